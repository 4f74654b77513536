//! The proof by induction over positions, with an SMT solver. It finds a claim and a rank, and
//! proves that each position's claimed value follows from those of its moves.

use crate::argument;
use crate::argument::Termination::{Falls, WinnerLowers};
use crate::attempt::Attempt;
use crate::checks::Subject;

use crate::game::{TermGame, View};
use crate::input::Input;
use crate::obligations::Claim;
use crate::proof::{Argument, Method, Proof};
use crate::rank::{Measure, Rank};
use crate::refute::{Failure, as_in, best_worth, is_below, least_failure};
use crate::relations::Relations;
use crate::setting::Setting;
use crate::simplify::{unclamped, unfiltered};
use crate::solver::{Decision, Effort};
use crate::stop::{Stepped, Stop};
use crate::strategy::Strategy;
use crate::task::Play;
use crate::{claims, domain, rank, tuning};
use boyi_term::Term;

const WRITE_A_CLAIM: &str = "Add `def claim(p, ...)`, which gives the value of any position that play can reach, or its Grundy value if it is part of a `Sum`.";

fn endless() -> Stop {
    Stop::open(
        "no measure was found that falls with every move, so play may go on for ever",
        "Check that the rules always end. If endless play is a draw, the guess must say where.",
    )
}

impl Attempt<'_> {
    /// Tries an induction over the Grundy values of parts if the game has sums, and then one over
    /// whole positions.
    pub(crate) fn by_induction(&mut self, input: Input) -> Stepped<Proof> {
        self.decider.topic = "input".to_owned();
        let subject = &Subject::read(self.task, input, self.python, &mut self.decider)?;
        let whole = |own: &mut Self| {
            own.play(TermGame::translate(own.task, &subject.input, View::Whole)?, subject)
        };
        match TermGame::translate(self.task, &subject.input, View::Parts) {
            Ok(game) if game.has_sums => self.either(|own| own.play(game, subject), whole),
            _ => whole(self),
        }
    }

    fn play(&mut self, game: TermGame, subject: &Subject) -> Stepped<Proof> {
        self.decider.topic = "domain".to_owned();
        let setting = Setting::checked(
            self.task,
            subject,
            game,
            self.python,
            &mut self.decider,
            domain::find,
        )?;
        self.decider.topic = "rank".to_owned();
        let rank = rank::find(&setting, &mut self.decider)?;
        if rank.is_none() && (setting.game.view == View::Parts || self.task.play == Play::Score) {
            return Err(endless());
        }
        let stated = claims::stated(&setting);
        let candidates = claims::candidates(&setting, stated.clone().unwrap_or(None));
        let best = claims::best(&setting, &candidates);
        // A claim that fails on samples can be corrected, but only one concrete position at a time.
        let can_be_corrected = setting.is_concrete() && setting.game.view == View::Whole;
        let most = if can_be_corrected { tuning::MAX_CORRECTIONS } else { 0 };
        let promising = best.iter().filter(|claim| claim.1 <= most).map(|claim| claim.0.clone());
        // Try the promising claims, then a claim learnt from solved positions (`None` here), and
        // last the best claim even if it fails on samples, to report where it fails.
        let turns = promising.map(Some).chain([None, best.first().map(|claim| claim.0.clone())]);
        let (mut first, mut tried) = (stated.err().map(Stop::from), Vec::new());
        let mark = self.decider.settled.len();
        for claim in turns {
            let claim = match claim {
                None if rank.is_some() => claims::learn(&setting, &self.decider, &candidates)?,
                given => given,
            };
            let Some(claim) = claim.filter(|claim| !tried.contains(claim)) else { continue };
            tried.push(claim.clone());
            self.decider.settled.truncate(mark);
            let result = match &rank {
                Some(rank) => self.with_rank(&setting, claim, rank),
                None => self.with_cycles(&setting, &claim),
            };
            match result {
                Err(stop @ Stop::Open(_)) => first = first.or(Some(stop)),
                settled => return settled,
            }
        }
        Err(first.unwrap_or_else(|| {
            Stop::open("the guess could not be read as a value of every position", WRITE_A_CLAIM)
        }))
    }

    /// Proves `claim` in a game that is known to end. Where the claim fails at a position, it is
    /// patched with that position's true value, and the proof is tried again.
    fn with_rank(&mut self, setting: &Setting, mut claim: Claim, ending: &Rank) -> Stepped<Proof> {
        let (game, rank) = (&setting.game, &ending.measures[..]);
        let (mark, mut corrected) = (self.decider.settled.len(), Vec::new());
        let mut first = None;
        loop {
            self.decider.settled.truncate(mark);
            let terms = [game.move_terms(), claim.0.clone(), setting.domain.clone()].concat();
            let fields = setting.input.variables_in(&terms);
            let (mut strategies, failure) = self.check(setting, &claim, None, &fields)?;
            let Some(failure) = failure else {
                for strategy in &mut strategies {
                    strategy.summarise(&mut self.decider, claim.0[strategy.kind])?;
                }
                let argument = argument::write(setting, &claim, &strategies, Falls(ending));
                return self.compare(setting, &claim, argument);
            };
            let fails_at = |failure: &Failure| {
                let what = if game.view == View::Parts { "Grundy value" } else { "value" };
                let place = setting.describe(failure.kind, &failure.model);
                format!("the {what} that was claimed for {place} does not follow from its moves")
            };
            // The SMT solver treats a fold as a free variable, so the value that it gives one may
            // be false. The failing position may then not be real, so the claim cannot be corrected
            // from it.
            let has_folds =
                terms.iter().chain(rank.iter().flatten()).any(|t| !t.folds().is_empty());
            if has_folds && setting.is_concrete() {
                return Err(Stop::open(
                    "the claim rests on the result of a loop of unknown length, which the solver cannot work out",
                    "Write that loop as arithmetic, or give it a fixed length.",
                ));
            }
            if game.view == View::Parts
                || !setting.is_concrete()
                || corrected.len() == tuning::MAX_CORRECTIONS
            {
                return Err(Stop::open(first.unwrap_or_else(|| fails_at(&failure)), WRITE_A_CLAIM));
            }
            let fixed = as_in(&failure.model, &fields);
            let (failure, limits) =
                least_failure(setting, &mut self.decider, &mut strategies, rank, fixed, failure)?;
            first.get_or_insert_with(|| fails_at(&failure));
            let truth = best_worth(setting, &mut self.decider, &claim, &failure, &fields)?;
            let is_here = as_in(&failure.model, &game.kinds[failure.kind].variables.numbers);
            // A position is first corrected for all values of the input fields, since its value
            // seldom depends on them. If the claim fails there again, it is corrected only for the
            // fields' values in this failure.
            let is_again = corrected.contains(&(failure.kind, is_here));
            corrected.push((failure.kind, is_here));
            claim.0[failure.kind] = (if is_again { is_here & fixed } else { is_here })
                .if_else(truth, claim.0[failure.kind]);
            let is_known = |kind| {
                fixed
                    & (is_below(rank, &limits, kind) | is_here & Term::truth(kind == failure.kind))
            };
            if let Some(refuted) = self.find_difference(setting, &claim, &is_known)? {
                return Ok(refuted);
            }
        }
    }

    /// Proves `claim` in a game that may not end. That needs a quantity which the winner's moves
    /// lower and the loser's cannot raise, so that the winner can force the end.
    fn with_cycles(&mut self, setting: &Setting, claim: &Claim) -> Stepped<Proof> {
        let none = vec![Term::int(0); setting.game.kinds.len()];
        let (mark, mut tried) = (self.decider.settled.len(), 0);
        for measure in [none].into_iter().chain(rank::suggestions(setting)) {
            self.decider.settled.truncate(mark);
            self.decider.topic = "rank".to_owned();
            if tried == tuning::MAX_CYCLIC_RANKS
                || !rank::is_bounded(setting, &mut self.decider, &measure)?
            {
                continue;
            }
            tried += 1;
            if let (strategies, None) = self.check(setting, claim, Some(&measure), &[])? {
                let argument = argument::write(setting, claim, &strategies, WinnerLowers(&measure));
                return self.compare(setting, claim, argument);
            }
        }
        Err(endless())
    }

    /// For each kind of position, checks that the claimed value follows from the moves. Stops at
    /// the first position where it does not.
    fn check<'s>(
        &mut self,
        setting: &'s Setting,
        claim: &Claim,
        progress: Option<&Measure>,
        fields: &[Term],
    ) -> Stepped<(Vec<Strategy<'s>>, Option<Failure>)> {
        let kinds = (0..setting.game.kinds.len()).filter(|&kind| !setting.domain[kind].is_false());
        let strategies = kinds
            .map(|kind| Strategy::new(setting, &mut self.decider, claim, kind, progress, fields));
        let mut strategies = strategies.collect::<Stepped<Vec<_>>>()?;
        for strategy in &mut strategies {
            if let Some(model) = strategy.find_failure(&mut self.decider, Term::truth(true))? {
                let kind = strategy.kind;
                return Ok((strategies, Some(Failure { kind, model })));
            }
        }
        Ok((strategies, None))
    }

    /// Compares the guess with a claim that is proved.
    fn compare(&mut self, setting: &Setting, claim: &Claim, argument: Argument) -> Stepped<Proof> {
        let difference = self.find_difference(setting, claim, &|_| Term::truth(true))?;
        Ok(difference.unwrap_or(Proof::proved(argument)))
    }

    /// Looks for a legal input on which the guess differs from `claim`, and returns the refutation.
    /// Only inputs whose start satisfies `is_known` count, since only there is the claim proved.
    fn find_difference(
        &mut self,
        setting: &Setting,
        claim: &Claim,
        is_known: &dyn Fn(usize) -> Term,
    ) -> Stepped<Option<Proof>> {
        let Setting { task, subject, input, ref game, .. } = *setting;
        self.decider.topic = "start".to_owned();
        for start in &game.starts {
            let value = claim.of_start(game, start)?;
            let mut differs = start.guard & subject.is_wrong_if(task, value);
            for part in start.parts.iter().filter(|_| game.view == View::Whole) {
                differs = differs & game.at(part, is_known(part.kind))?;
            }
            let legal = unclamped(input.legal, input.legal);
            let differs = unfiltered(unclamped(differs, input.legal), legal);
            let mut answer =
                self.decider.decide(legal & differs, &input.variables(), Effort::Full)?;
            if input.is_long() && !answer.is_never() {
                let samples: Vec<_> = subject.cases.iter().map(|case| input.model(case)).collect();
                let relations =
                    Relations::find(setting, &mut self.decider, legal, differs, &samples)?;
                let strengthened = legal & relations.strengthen(differs);
                answer = self.decider.decide(strengthened, &[], Effort::Full)?;
            }
            let is_wrong = legal & differs;
            let example = match answer {
                Decision::Never => continue,
                _ if input.is_long() => self.decider.example(is_wrong, &input.variables())?,
                Decision::Example(model) => {
                    Some(model.exact()).filter(|model| model.holds(is_wrong))
                }
                Decision::Open(_) => None,
            };
            let undecided =
                || Stop::undecided("the guess prints what the proved claim gives, at every start");
            let model = example.ok_or_else(undecided)?;
            let value = model.evaluator().with_steps(tuning::EXAMPLE_STEPS).value(value);
            let value = Term::int(value.ok_or_else(undecided)?);
            let refutation = subject.replay(task, self.python, value, &model)?;
            return Ok(Some(Proof::refuted(refutation, Method::Induction)));
        }
        Ok(None)
    }
}
