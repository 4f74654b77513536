//! The drawn cases of a hunt: hard, grown, largest and random.

use boyi_cases::{Case, Dice, Int, Scale, Value};

use super::{Stage, Supply};
use crate::hunt::ladder::{Growth, Ladder};
use crate::{Answer, Failure, grouped};

/// The tries at a valid case before a turn is given up.
const ATTEMPTS: u32 = 12;
/// The greatest size that a generator is asked for.
const LARGEST_GENERATED: u64 = 1 << 18;
/// A generator that gives this many illegal cases before its first legal one is at fault.
const ILLEGAL_FROM_GENERATOR: u64 = 30;

/// How often a drawn case could not be used.
#[derive(Default)]
pub(super) struct Rejections {
    /// Large random cases shown to `valid`, and those it refused.
    shown: u64,
    refused: u64,
    generated: u64,
    /// Illegal cases from the game's generator, and why the first was.
    illegal: u64,
    first_illegal: String,
    dead_end: Option<String>,
}

impl Rejections {
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.refused >= 6 && self.refused * 4 >= self.shown * 3 && self.generated == 0 {
            notes.push(format!(
                "`valid` refused {} of {} large random cases, so few were tried. Define `generate(rng, size)` to make legal ones.",
                grouped(self.refused), grouped(self.shown)
            ));
        }
        if self.illegal > 0 {
            notes.push(format!(
                "{} cases from `generate` were not legal and were left out; the first: {}",
                grouped(self.illegal),
                self.first_illegal
            ));
        }
        notes.extend(
            self.dead_end
                .iter()
                .map(|flaw| format!("Some random cases could not be completed: {flaw}")),
        );
        notes
    }
}

/// Raises every number of a draft as far as it will go.
fn maximise(values: &[Value]) -> Vec<Value> {
    let raise = |value: &Value| match value {
        Value::Int(_) => Value::Int(Int::MAX),
        Value::Ints(list) => Value::Ints(vec![Int::MAX; list.len()]),
        Value::Rows(rows) => Value::Rows(rows.iter().map(|row| maximise(row)).collect()),
        other => other.clone(),
    };
    values.iter().map(raise).collect()
}

impl Supply<'_> {
    /// One case for the `nth` input of a stage.
    pub(super) fn draw(
        &mut self,
        stage: Stage,
        nth: u64,
        dice: &mut Dice,
    ) -> Result<Option<Case>, Failure> {
        let format = self.statement.format();
        let mut length = match stage {
            // The most cases, rather than the longest, are a largest input too.
            Stage::Largest if nth % 4 == 3 && self.most_cases > 1 => 1,
            Stage::Largest => usize::MAX,
            _ => {
                let longest = dice.pick(&[6, 6, 12, 12, 64, 3000]);
                dice.between(1, longest) as usize
            }
        };
        // With no sequence to lengthen, a large case is the largest of several.
        let draws = if stage == Stage::Largest && !format.has_sequences() && self.most_cases <= 1000
        {
            8
        } else {
            1
        };
        let at_limits = stage == Stage::Largest && nth == 1;
        if (stage == Stage::Hard || (stage == Stage::Largest && !at_limits && nth % 5 != 4))
            && let Some(case) =
                (0..draws).filter_map(|_| self.oracle.problem.hard_case(dice, length)).max()
        {
            return Ok(Some(case));
        }
        for attempt in 0..ATTEMPTS {
            if self.may_have_generator && (attempt > 0 || dice.one_in(2)) {
                let size =
                    dice.any_magnitude(1, (length as Int).min(LARGEST_GENERATED.into())) as u64;
                if let Some(case) = self.generate(dice, size)? {
                    return Ok(Some(case));
                }
            }
            let scale = Scale::lengths(length as u128 - 1);
            let Some(mut case) =
                self.random(dice, if stage == Stage::Largest { scale.longest() } else { scale })
            else {
                continue;
            };
            if at_limits && attempt == 0 {
                case = format.fit(&Case::new(maximise(case.values()))).unwrap_or(case);
            }
            let is_valid = self.oracle.is_valid(&case)? == Some(true);
            if stage == Stage::Largest && attempt < 3 {
                self.rejections.shown += 1;
                self.rejections.refused += u64::from(!is_valid);
            }
            if is_valid {
                return Ok(Some(case));
            }
            // What `valid` refuses at full size it may allow smaller.
            length =
                if attempt < 2 { length } else { length.min(case.size().values()).div_ceil(4) };
        }
        Ok(None)
    }

    fn random(&mut self, dice: &mut Dice, scale: Scale) -> Option<Case> {
        let case = self.statement.format().generate(dice, scale);
        case.map_err(|flaw| self.rejections.dead_end = Some(flaw.to_string())).ok()
    }

    /// A legal case from the game's own generator.
    fn generate(&mut self, dice: &mut Dice, size: u64) -> Result<Option<Case>, Failure> {
        let tally = &mut self.rejections;
        match self.oracle.generate(dice.between(0, u64::MAX.into()) as u64, size)? {
            None => self.may_have_generator = false,
            Some(Ok(case)) => {
                tally.generated += 1;
                return Ok(Some(case));
            }
            Some(Err(reason)) => {
                if tally.illegal == 0 {
                    tally.first_illegal = format!("at size {size}, {reason}");
                }
                tally.illegal += 1;
                if tally.illegal >= ILLEGAL_FROM_GENERATOR && tally.generated == 0 {
                    return Err(Failure::Broken(format!(
                        "`generate` gives no legal case: {}",
                        tally.first_illegal
                    )));
                }
            }
        }
        Ok(None)
    }

    /// A random case that search can just reach, with its answer.
    pub(super) fn climb(
        &mut self,
        dice: &mut Dice,
    ) -> Result<Option<(Case, Option<Answer>)>, Failure> {
        for _ in 0..10 * ATTEMPTS {
            let is_possible =
                |ladder: &Ladder| self.may_have_generator || ladder.growth != Growth::Generator;
            self.ladders.retain(|ladder| is_possible(ladder) && !ladder.is_hopeless());
            let Some(index) = (0..self.ladders.len()).min_by_key(|&i| self.ladders[i].spent) else {
                break;
            };
            let ladder = &self.ladders[index];
            let (size, scale, before, budget) =
                (ladder.size, ladder.scale(dice), self.oracle.spent, self.oracle.steps());
            let case = if ladder.growth == Growth::Generator {
                let size = if dice.one_in(2) { size } else { dice.between(1, size.into()) as u64 };
                self.generate(dice, size.min(LARGEST_GENERATED))?
            } else {
                match self.random(dice, scale) {
                    Some(case) if self.oracle.is_valid(&case)? == Some(true) => Some(case),
                    _ => None,
                }
            };
            let answer = case.as_ref().map(|case| self.oracle.search(case)).transpose()?;
            let (ladder, steps) = (&mut self.ladders[index], self.oracle.spent - before);
            ladder.spent += 1 + steps;
            match (case, answer.flatten()) {
                (Some(case), Some(answer)) => {
                    ladder.succeeded(steps, budget);
                    if self.statement.format().has_sequences() {
                        ladder.turn_to_lengths();
                    }
                    return Ok(Some((case, Some(answer))));
                }
                (Some(_), None) => {
                    ladder.overran();
                    self.skipped += 1;
                    if !ladder.has_succeeded {
                        break;
                    }
                }
                (None, _) => ladder.missed(),
            }
        }
        Ok(None)
    }
}
