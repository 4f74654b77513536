//! The proof for one length of the lists, or for all lengths at once.

use boyi_cases::Case;

use crate::argument::{self, Argument};
use crate::domain::move_terms;
use crate::game::{Game, View};
use crate::input::Input;
use crate::obligations::Claim;
use crate::output::Output;
use crate::proof::Refutation;
use crate::rank::Measure;
use crate::refute::{Failure, as_in, best_worth, is_below, least_failure};
use crate::relations::Relations;
use crate::samples::Samples;
use crate::setting::{Setting, Stepped, Stop, placed};
use crate::solver::{Answer, Decider, Effort, Halt};
use crate::strategy::Strategy;
use crate::task::{Play, Python, Task};
use crate::translate::{Fault, Machine};
use crate::{claims, cross_check, domain, rank, samples, tuning};
use boyi_term::{Model, Term};

const WRITE_A_CLAIM: &str = "Add `def claim(p, ...)`, which gives the value of any position that play can reach, or its Grundy value if it is part of a `Sum`.";

pub(crate) enum Finding {
    /// No input of these lengths is legal.
    NoInput,
    Proved(Argument),
    Refuted(Refutation),
}

pub(crate) struct Attempt<'a, 'b> {
    pub(crate) task: &'a Task<'a>,
    pub(crate) decider: &'a mut Decider<'b>,
    pub(crate) python: &'a mut dyn Python,
}

/// What the guess prints, and inputs that are known to be legal.
struct Subject {
    guess: Output,
    cases: Vec<Case>,
}

impl Attempt<'_, '_> {
    pub(crate) fn run(&mut self, mut input: Input) -> Stepped<Finding> {
        let Some(subject) = self.read_guess(&mut input)? else { return Ok(Finding::NoInput) };
        let by_parts =
            Game::translate(self.task, &input, View::Parts).ok().filter(|game| game.has_sums);
        let mark = self.decider.settled.len();
        let first = match by_parts.map(|game| self.play(&input, game, &subject)) {
            Some(Err(Stop::Open(unknown))) => Some(unknown),
            Some(finding) => return finding,
            None => None,
        };
        self.decider.settled.truncate(mark);
        let whole = Game::translate(self.task, &input, View::Whole).map_err(Stop::from);
        match (whole.and_then(|game| self.play(&input, game, &subject)), first) {
            (Err(Stop::Open(_)), Some(unknown)) => Err(Stop::Open(unknown)),
            (finding, _) => finding,
        }
    }

    /// Narrows `input` by `valid`, and translates `guess`. `None` if no input is legal.
    fn read_guess(&mut self, input: &mut Input) -> Stepped<Option<Subject>> {
        let (task, entries) = (self.task, &self.task.program.entries);
        self.decider.topic = "input".to_owned();
        if input.legal.is_false() {
            return Ok(None);
        }
        if let Some(&valid) = entries.get("valid") {
            let mut machine = Machine::new(task.program);
            let verdict = machine.call_entry(valid, &[], &input.fields)?;
            let is_valid = machine.truth(&verdict)?;
            self.rule_out_on_inputs(input, "valid", &machine.faults)?;
            input.legal = input.legal & is_valid;
        }
        let mut machine = Machine::new(task.program);
        let guess = machine.need(entries.get("guess"), "a file with no `guess`")?;
        let result = machine.call_entry(*guess, &[], &input.fields)?;
        let guess = Output::of_guess(task, &mut machine, &result)?;
        self.rule_out_on_inputs(input, "guess", &machine.faults)?;

        let mut cases =
            cross_check::legal_cases(task, input, &guess, self.python, samples::cases(input))?;
        if cases.is_empty() {
            let found = match self.decider.decide(input.legal, &input.variables(), Effort::Full)? {
                Answer::Never => return Ok(None),
                other => other
                    .hint()
                    .and_then(|model| input.case(&model))
                    .filter(|case| task.format.admits(case)),
            };
            cases =
                cross_check::legal_cases(task, input, &guess, self.python, Vec::from_iter(found))?;
        }
        if cases.is_empty() {
            Err(Stop::undecided("any input is legal"))
        } else {
            Ok(Some(Subject { guess, cases }))
        }
    }

    fn rule_out_on_inputs(
        &mut self,
        input: &Input,
        function: &str,
        faults: &[Fault],
    ) -> Stepped<()> {
        let describe = |model: &Model| match input.case(model) {
            Some(case) => format!("the input {}", input.format.inline(&case)),
            None => "some input".to_owned(),
        };
        rule_out(self.decider, input.legal, &input.variables(), function, faults, &describe)
    }

    fn play(&mut self, input: &Input, game: Game, subject: &Subject) -> Stepped<Finding> {
        self.decider.topic = "input".to_owned();
        self.rule_out_on_inputs(input, "start", &game.start_faults)?;
        let samples = Samples::by_play(&game, input, &subject.cases);
        let mut setting = Setting { task: self.task, input, game, samples, domain: Vec::new() };
        self.decider.topic = "domain".to_owned();
        setting.domain = domain::find(&setting, self.decider)?;
        for (nth, kind) in setting.game.kinds.iter().enumerate() {
            let faults: Vec<_> =
                kind.faults.iter().map(|fault| fault.when).chain([setting.domain[nth]]).collect();
            let (region, describe) =
                (setting.domain[nth] & input.context(&faults), |model: &Model| {
                    setting.describe(nth, model)
                });
            rule_out(
                self.decider,
                region,
                &kind.variables.numbers,
                "moves",
                &kind.faults,
                &describe,
            )?;
        }
        cross_check::check_play(&setting, self.python, &subject.cases)?;

        self.decider.topic = "rank".to_owned();
        let rank = rank::find(&setting, self.decider)?;
        let endless = || {
            Stop::open(
                "no measure was found that falls with every move, so play may go on for ever",
                "Check that the rules always end. If endless play is a draw, the guess must say where.",
            )
        };
        if rank.is_none() && (setting.game.view == View::Parts || self.task.play == Play::Score) {
            return Err(endless());
        }
        let stated = claims::stated(&setting);
        let claims = claims::suggestions(&setting, &subject.guess, stated.clone().unwrap_or(None));
        let mut first = stated.err().map(Stop::from);
        let mark = self.decider.settled.len();
        for (nth, (claim, failures)) in claims.into_iter().enumerate().take(tuning::MAX_CLAIMS) {
            // A claim that fails on samples can still be corrected, but only one position at a time.
            if nth > 0 && failures > tuning::MAX_CORRECTIONS {
                break;
            }
            self.decider.settled.truncate(mark);
            let result = match &rank {
                Some(rank) => self.with_rank(&setting, subject, claim, rank),
                None => self
                    .with_cycles(&setting, subject, &claim)
                    .and_then(|finding| finding.ok_or_else(endless)),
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

    /// Proves `claim` in a game that ends, correcting it where it fails.
    fn with_rank(
        &mut self,
        setting: &Setting,
        subject: &Subject,
        mut claim: Claim,
        rank: &[Measure],
    ) -> Stepped<Finding> {
        let game = &setting.game;
        let (mark, mut corrected) = (self.decider.settled.len(), Vec::new());
        let mut first = None;
        loop {
            self.decider.settled.truncate(mark);
            let terms: Vec<_> = game
                .kinds
                .iter()
                .flat_map(move_terms)
                .chain(claim.0.clone())
                .chain(setting.domain.clone())
                .collect();
            let mut fields = setting.input.variables();
            fields.retain(|&field| terms.iter().any(|term| term.mentions(field)));
            let (mut strategies, failure) = self.check(setting, &claim, None, &fields)?;
            let Some(failure) = failure else {
                let argument =
                    argument::write(setting, &claim, &strategies, argument::Ending::Falls(rank));
                return self.compare(setting, subject, &claim, argument);
            };
            let fails_at = |failure: &Failure| {
                let what = if game.view == View::Parts { "Grundy value" } else { "value" };
                let place = setting.describe(failure.kind, &failure.model);
                format!("the {what} that was claimed for {place} does not follow from its moves")
            };
            // The value of a fold in a model is the solver's choice, so no true value follows from it.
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
                least_failure(setting, self.decider, &mut strategies, rank, fixed, failure)?;
            first.get_or_insert_with(|| fails_at(&failure));
            let truth = best_worth(setting, self.decider, &claim, &failure, &fields)?;
            let is_here = as_in(&failure.model, &game.kinds[failure.kind].variables.numbers);
            // A position is first corrected for all values of the fields, as most end the same way.
            let is_again = corrected.contains(&(failure.kind, is_here));
            corrected.push((failure.kind, is_here));
            claim.0[failure.kind] = (if is_again { is_here & fixed } else { is_here })
                .if_else(truth, claim.0[failure.kind]);
            let is_known = |kind| {
                fixed
                    & (is_below(rank, &limits, kind) | is_here & Term::truth(kind == failure.kind))
            };
            if let Some(refutation) = self.find_difference(setting, subject, &claim, &is_known)? {
                return Ok(Finding::Refuted(refutation));
            }
        }
    }

    /// Proves `claim` in a game that may not end. `None` if no measure shows that its wins are won.
    fn with_cycles(
        &mut self,
        setting: &Setting,
        subject: &Subject,
        claim: &Claim,
    ) -> Stepped<Option<Finding>> {
        let none = vec![Term::int(0); setting.game.kinds.len()];
        let (mark, mut tried) = (self.decider.settled.len(), 0);
        for measure in [none].into_iter().chain(rank::suggestions(setting)) {
            self.decider.settled.truncate(mark);
            self.decider.topic = "rank".to_owned();
            if tried == tuning::MAX_CYCLIC_RANKS
                || !rank::is_bounded(setting, self.decider, &measure)?
            {
                continue;
            }
            tried += 1;
            if let (strategies, None) = self.check(setting, claim, Some(&measure), &[])? {
                let argument = argument::write(
                    setting,
                    claim,
                    &strategies,
                    argument::Ending::WinnerLowers(&measure),
                );
                return self.compare(setting, subject, claim, argument).map(Some);
            }
        }
        Ok(None)
    }

    /// Checks the obligations of every kind of position, up to the first that fails.
    fn check<'s>(
        &mut self,
        setting: &'s Setting,
        claim: &Claim,
        progress: Option<&Measure>,
        fields: &[Term],
    ) -> Stepped<(Vec<Strategy<'s>>, Option<Failure>)> {
        let kinds = (0..setting.game.kinds.len()).filter(|&kind| !setting.domain[kind].is_false());
        let strategies =
            kinds.map(|kind| Strategy::new(setting, self.decider, claim, kind, progress, fields));
        let mut strategies = strategies.collect::<Stepped<Vec<_>>>()?;
        for strategy in &mut strategies {
            if let Some(model) = strategy.find_failure(self.decider, Term::truth(true))? {
                let kind = strategy.kind;
                return Ok((strategies, Some(Failure { kind, model })));
            }
        }
        Ok((strategies, None))
    }

    /// Compares the guess with a claim that is proved.
    fn compare(
        &mut self,
        setting: &Setting,
        subject: &Subject,
        claim: &Claim,
        argument: Argument,
    ) -> Stepped<Finding> {
        let difference = self.find_difference(setting, subject, claim, &|_| Term::truth(true))?;
        Ok(difference.map_or(Finding::Proved(argument), Finding::Refuted))
    }

    /// A legal input on which the guess differs from `claim`, among those whose start `is_known` to
    /// have the claimed value.
    fn find_difference(
        &mut self,
        setting: &Setting,
        subject: &Subject,
        claim: &Claim,
        is_known: &dyn Fn(usize) -> Term,
    ) -> Stepped<Option<Refutation>> {
        let (task, input, game) = (self.task, setting.input, &setting.game);
        self.decider.topic = "start".to_owned();
        for start in &game.starts {
            let expected = Output::of_value(task, claim.of_start(game, start)?);
            let mut differs = start.guard & !subject.guess.agrees_with(&expected, task);
            for part in start.parts.iter().filter(|_| game.view == View::Whole) {
                differs = differs & game.at(part, is_known(part.kind))?;
            }
            let mut answer =
                self.decider.decide(input.legal & differs, &input.variables(), Effort::Full)?;
            if input.is_long() && !matches!(answer, Answer::Never) {
                let samples: Vec<_> = subject.cases.iter().map(|case| input.model(case)).collect();
                let relations =
                    Relations::find(setting, self.decider, input.legal, differs, &samples)?;
                answer = self.decider.decide(
                    input.legal & relations.strengthen(differs),
                    &[],
                    Effort::Full,
                )?;
            }
            match answer {
                Answer::Never => {}
                Answer::Example(model)
                    if setting.is_concrete() && model.exact().holds(input.legal & differs) =>
                {
                    return self.replay(input, &expected, &model.exact()).map(Some);
                }
                _ => {
                    return Err(Stop::undecided(
                        "the guess prints what the proved claim gives, at every start",
                    ));
                }
            }
        }
        Ok(None)
    }

    /// Has Python confirm that the input of `model` is legal, and that `guess` gets it wrong.
    fn replay(&mut self, input: &Input, expected: &Output, model: &Model) -> Stepped<Refutation> {
        let task = self.task;
        let case = input.case(model).filter(|case| task.format.admits(case));
        let case = case.ok_or_else(|| {
            Stop::open(
                "the guess is wrong at an input that the format does not admit",
                "Rule that input out with `valid`.",
            )
        })?;
        let place = task.format.inline(&case);
        let Some(expected) = expected.text(model) else {
            return Err(Stop::open(
                format!("the input {place} is a draw, but `output` has no third word for a draw"),
                "Add that word.",
            ));
        };
        let broken = |problem: String| {
            Halt::Broken(format!("Python did not confirm the counterexample {place}: {problem}"))
        };
        let got = self.python.guess(&case).map_err(broken)?;
        if (task.is_same_output)(&expected, &got) || !self.python.is_valid(&case).map_err(broken)? {
            return Err(
                broken("the guess is right there, or the input is not valid".to_owned()).into()
            );
        }
        Ok(Refutation { case, expected, got })
    }
}

/// Shows that none of the `faults` of `function` occurs where `region` holds.
fn rule_out(
    decider: &mut Decider,
    region: Term,
    wanted: &[Term],
    function: &str,
    faults: &[Fault],
    describe: &dyn Fn(&Model) -> String,
) -> Stepped<()> {
    let any = Term::any(faults.iter().map(|fault| fault.when));
    let model = match decider.decide(region & any, wanted, Effort::Full)? {
        Answer::Never => return Ok(()),
        other => other.hint(),
    };
    let found = model.and_then(|model| {
        Some((faults.iter().find(|fault| model.holds(fault.when))?, describe(&model)))
    });
    Err(match found {
        None => Stop::undecided(&format!("`{function}` can raise")),
        Some((fault, place)) if fault.raises => Stop::open(
            format!("`{function}` may raise at {place}: {}", placed(&fault.cause)),
            "Mend that line, or guard it so that it cannot be reached there.",
        ),
        Some((fault, _)) => fault.cause.clone().into(),
    })
}
