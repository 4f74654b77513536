//! The drawn cases of a hunt: hard, grown, largest and random.

use boyi_cases::{Case, Dice, Format, Int, Kind, Scale, Value};
use boyi_rules::Outcome;

use super::{Stage, Supply};
use crate::hunt::Beyond;
use crate::hunt::ladder::Rung;
use crate::{Answer, Failure, grouped};

/// The tries at a valid case before a turn is given up.
const ATTEMPTS: u32 = 12;
/// The further tries at a case with a given outcome.
const REDRAWS: u32 = 4;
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
    /// The greatest size at which the generator has worked, and the least at which it has raised an error.
    good_size: u64,
    bad_size: Option<u64>,
    /// The values in the smallest case on which `valid` was too slow.
    too_slow_to_validate: Option<usize>,
    /// The greatest value that each field has had in a largest input, where it is an integer.
    reached: Vec<Int>,
}

impl Rejections {
    pub(super) fn notes(&self, format: &Format) -> Vec<String> {
        let mut notes = Vec::new();
        for (field, &reached) in format.fields().iter().zip(&self.reached) {
            if let Kind::Int { hi, .. } = field.kind()
                && field.is_length()
                && hi.constant().is_some_and(|hi| reached < hi - hi / 100)
            {
                notes.push(format!(
                    "The largest inputs reached only {} = {reached}, of {hi}.",
                    field.name()
                ));
            }
        }
        notes.extend(self.too_slow_to_validate.map(|values| format!("`valid` was too slow or too deep for a case of {} values, so cases were kept smaller.", grouped(values as u64))));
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
        let mut case = self.draw_valid(stage, nth, dice)?;
        // With one case a run, the outcomes take turns: a program that always loses hides among losses.
        if self.most_cases == 1 && stage != Stage::Random && self.oracle.beyond == Beyond::Formula {
            let outcomes =
                &[Outcome::Win, Outcome::Loss, Outcome::Draw][..self.statement.words().len()];
            for _ in 0..REDRAWS {
                let Some(drawn) = &case else { break };
                let answers = self.oracle.beyond_search(std::slice::from_ref(drawn))?;
                if answers.is_none_or(|expected| {
                    expected.answers[0].outcome == Some(outcomes[nth as usize % outcomes.len()])
                }) {
                    break;
                }
                case = self.draw_valid(stage, nth, dice)?;
            }
        }
        if let (Stage::Largest, Some(case)) = (stage, &case) {
            self.rejections.reached.resize(case.values().len(), 0);
            for (reached, value) in self.rejections.reached.iter_mut().zip(case.values()) {
                *reached = if let Value::Int(x) = value { *x.max(reached) } else { 0 };
            }
        }
        Ok(case)
    }

    fn draw_valid(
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
            if attempt > 0 && self.is_slice_over() {
                break;
            }
            length = length.min(
                self.rejections
                    .too_slow_to_validate
                    .map_or(usize::MAX, |values| values.div_ceil(16)),
            );
            if self.may_have_generator && (attempt > 0 || dice.one_in(2)) {
                let size =
                    dice.any_magnitude(1, (length as Int).min(LARGEST_GENERATED.into())) as u64;
                if let Some(case) = self.generate(dice, size)? {
                    return Ok(Some(case));
                }
            }
            let scale = Scale::lengths(length as u128 - 1);
            let scale = if stage == Stage::Largest { scale.longest() } else { scale };
            let Some(mut case) = (0..draws).filter_map(|_| self.random(dice, scale)).max() else {
                continue;
            };
            if at_limits && attempt == 0 {
                case = format.fit(&Case::new(maximise(case.values()))).unwrap_or(case);
            }
            let Some(is_valid) = self.oracle.is_valid(&case)? else {
                self.rejections.too_slow_to_validate = Some(case.size().values());
                continue;
            };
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
        let size =
            size.min(tally.bad_size.map_or(LARGEST_GENERATED, |bad| tally.good_size.midpoint(bad)));
        let generated = match self.oracle.generate(dice.between(0, u64::MAX.into()) as u64, size) {
            // A generator need not be written for sizes beyond the limits.
            Err(Failure::Broken(error)) if tally.generated > 0 && size > tally.good_size => {
                tally.bad_size = Some(size);
                Some(Err(error.lines().next().unwrap_or_default().to_owned()))
            }
            result => result?,
        };
        match generated {
            None => self.may_have_generator = false,
            Some(Ok(case)) => {
                tally.generated += 1;
                tally.good_size = tally.good_size.max(size);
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
            let Some(rung) = self.ladders.next(dice, self.may_have_generator) else { break };
            let (before, budget) = (self.oracle.spent, self.oracle.steps());
            let case = match rung {
                Rung::Generated(size) => self.generate(dice, size)?,
                Rung::Random(scale) => match self.random(dice, scale) {
                    Some(case) if self.oracle.is_valid(&case)? == Some(true) => Some(case),
                    _ => None,
                },
            };
            let answer = case.as_ref().map(|case| self.oracle.search(case)).transpose()?;
            let found = answer.as_ref().map(Option::is_some);
            self.ladders.record(found, self.oracle.spent - before, budget);
            self.skipped += u64::from(found == Some(false));
            if let (Some(case), Some(Some(answer))) = (case, answer) {
                return Ok(Some((case, Some(answer))));
            }
            if self.is_slice_over() {
                break;
            }
        }
        Ok(None)
    }
}
