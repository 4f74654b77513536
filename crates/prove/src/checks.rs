//! The checks that every route to a proof passes. A route gets the input and the guess only as a
//! [`Subject`], and the rules only as a [`Setting`]. Building those two checks that:
//!
//! - some input is legal, and Python confirms it;
//! - no function of the file can raise, or leave what the translation models;
//! - the translation gives what Python gives, on sample inputs and positions;
//! - a counterexample is replayed in Python.

use boyi_cases::Case;
use boyi_term::{Model, Ranges, Term};

use crate::cross_check;
use crate::game::TermGame;
use crate::input::Input;
use crate::output::Output;
use crate::proof::{Reason, Refutation};
use crate::samples::{self, Samples};
use crate::setting::Setting;
use crate::solver::{Decider, Decision, Effort};
use crate::stop::{Stepped, Stop};
use crate::task::{Python, Task};
use crate::translate::{Fault, Machine, PyValue, Translated};

/// A decision procedure: an SMT solver, or automata.
pub(crate) trait Decide {
    /// Whether some values of the variables satisfy `condition`. If so, the answer has such values,
    /// and values for `wanted` too.
    fn can_hold(&mut self, condition: Term, wanted: &[Term]) -> Stepped<Decision>;
}

impl Decide for Decider<'_> {
    fn can_hold(&mut self, condition: Term, wanted: &[Term]) -> Stepped<Decision> {
        self.decide(condition, wanted, Effort::Full)
    }
}

/// The legal inputs, what the guess prints for them and what should be printed, all as terms.
pub(crate) struct Subject {
    /// The input as variables. `input.legal` includes the file's `valid` as well as the declared
    /// bounds.
    pub(crate) input: Input,
    /// What the guess prints, if the file has one.
    pub(crate) guess: Option<Output>,
    /// Inputs that Python has confirmed to be legal. There is at least one.
    pub(crate) cases: Vec<Case>,
    /// A variable for what the start is worth to the first player.
    value: Term,
    /// The right output as a function of `value`, and the condition under which the file's `output`
    /// raises instead.
    right: Output,
    has_no_output: Term,
}

impl Subject {
    pub(crate) fn read(
        task: &Task,
        mut input: Input,
        python: &mut dyn Python,
        decide: &mut dyn Decide,
    ) -> Stepped<Self> {
        if input.legal.is_false() {
            return Err(Stop::Open(Reason::NoLegalInput));
        }
        let entries = &task.program.entries;
        if let Some(&valid) = entries.get("valid") {
            let mut machine = Machine::new(task.program);
            let verdict = machine.call_entry(valid, &[], &input.fields)?;
            let is_valid = machine.truth(&verdict)?;
            rule_out_on_inputs(decide, &input, "valid", &machine.faults)?;
            input.legal = input.legal & is_valid;
        }
        let value = Term::variable("value");
        let (right, has_no_output) = right_output(task, &input, value)?;
        let mut guess = None;
        if let Some(&function) = entries.get("guess") {
            let mut machine = Machine::new(task.program);
            let result = machine.call_entry(function, &[], &input.fields)?;
            guess = Some(Output::of_guess(task, &mut machine, &result)?);
            rule_out_on_inputs(decide, &input, "guess", &machine.faults)?;
        }
        let drawn = samples::cases(&input);
        let mut subject = Self { input, guess, cases: Vec::new(), value, right, has_no_output };
        subject.cases = cross_check::legal_cases(task, &subject, python, drawn)?;
        if subject.cases.is_empty() {
            let input = &subject.input;
            let found = match decide.can_hold(input.legal, &input.variables())? {
                Decision::Never => return Err(Stop::Open(Reason::NoLegalInput)),
                other => other.hint().and_then(|model| input.case(&model)),
            };
            let found = Vec::from_iter(found.filter(|case| task.format.admits(case)));
            subject.cases = cross_check::legal_cases(task, &subject, python, found)?;
        }
        if subject.cases.is_empty() {
            return Err(Stop::undecided("any input is legal"));
        }
        Ok(subject)
    }

    /// What must be printed when the start is worth `value` to the first player.
    pub(crate) fn printed(&self, value: Term) -> Output {
        self.right.replace(self.value, value)
    }

    /// The condition under which the file's `output` may raise for `value`. Loop variables are free
    /// in it.
    pub(crate) fn has_no_output(&self, value: Term) -> Term {
        self.has_no_output.replace(self.value, value)
    }

    /// The condition under which the guess is wrong, if the start is worth `value`. With no guess
    /// it always holds.
    pub(crate) fn is_wrong_if(&self, task: &Task, value: Term) -> Term {
        let Some(guess) = &self.guess else { return Term::truth(true) };
        !guess.agrees_with(&self.printed(value), task) | self.has_no_output(value)
    }

    /// A value of the game for which `output` would be right. It is a heuristic: use it only to
    /// suggest a claim.
    pub(crate) fn value_of(&self, task: &Task, output: &Output) -> Term {
        output.value(task, &self.right, self.value)
    }

    /// Confirms a counterexample in Python: the input in `model` must be legal, and the guess must
    /// not print the output for `value`. The caller has proved that the start is worth `value`.
    pub(crate) fn replay(
        &self,
        task: &Task,
        python: &mut dyn Python,
        value: Term,
        model: &Model,
    ) -> Stepped<Refutation> {
        let Some(case) = self.input.case(model).filter(|case| task.format.admits(case)) else {
            return Err(Stop::open(
                "the guess is wrong on a case that is no legal input by itself",
                "Rule that case out with `valid`, or mend the guess.",
            ));
        };
        let place: String = task.format.inline(&case).chars().take(200).collect();
        let expected = match model.value(value) {
            Some(value) if task.program.entry("output").is_some() => {
                python.output(&case, value).map_err(|error| {
                    Stop::open(format!("`output` fails on the input {place}: {error}"), "Mend it.")
                })?
            }
            _ => self.printed(value).text(model).ok_or_else(|| {
                let lack = "`output` has no third word for a draw";
                Stop::open(format!("the input {place} is a draw, but {lack}"), "Add that word.")
            })?,
        };
        let unconfirmed = |problem: String| {
            Stop::differs(format!("Python did not confirm the counterexample {place}: {problem}"))
        };
        let got = python.guess(&case).map_err(unconfirmed)?;
        if (task.is_same_output)(&expected, &got) || !python.is_valid(&case).map_err(unconfirmed)? {
            let problem = "the guess is right there, or the input is not valid";
            return Err(unconfirmed(problem.to_owned()));
        }
        Ok(Refutation { case, expected, got })
    }
}

/// The right output as a function of the variable `value`, and the condition under which the file's
/// `output` raises instead.
fn right_output(task: &Task, input: &Input, value: Term) -> Translated<(Output, Term)> {
    let Some(&function) = task.program.entries.get("output") else {
        return Ok((Output::of_value(task, value), Term::truth(false)));
    };
    let mut machine = Machine::new(task.program);
    for parameter in &task.program.functions[function].parameters {
        let name = parameter.name.as_str();
        let is_field = input.fields.iter().any(|field| field.0 == name);
        if ["solve", "winning", "best"].contains(&name) && !is_field {
            return machine.refuse(format!("an `output` function that asks for `{name}`"));
        }
    }
    let available = [&input.fields[..], &[("value".to_owned(), PyValue::Int(value))]].concat();
    let result = machine.call_entry(function, &[], &available)?;
    let output = Output::rendered(&mut machine, &result, Term::truth(true))?;
    Ok((output, Term::any(machine.faults.iter().map(|fault| fault.when))))
}

impl<'a> Setting<'a> {
    /// Builds a [`Setting`], once `start` and `moves` are shown not to raise and to agree with
    /// Python. For each kind of position, `find_domain` must return a condition that it has proved
    /// for every reachable position.
    pub(crate) fn checked<D: Decide>(
        task: &'a Task<'a>,
        subject: &'a Subject,
        game: TermGame,
        python: &mut dyn Python,
        decide: &mut D,
        find_domain: impl FnOnce(&Self, &mut D) -> Stepped<Vec<Term>>,
    ) -> Stepped<Self> {
        let input = &subject.input;
        rule_out_on_inputs(decide, input, "start", &game.start_faults)?;
        let samples = Samples::by_play(&game, input, &subject.cases);
        let mut setting = Self { task, subject, input, game, samples, domain: Vec::new() };
        setting.domain = find_domain(&setting, decide)?;
        for (nth, kind) in setting.game.kinds.iter().enumerate() {
            let mut terms = Vec::from_iter(kind.faults.iter().map(|fault| fault.when));
            terms.push(setting.domain[nth]);
            let region = setting.domain[nth] & input.context(&terms);
            let describe = |model: &Model| setting.describe(nth, model);
            rule_out(decide, region, &kind.variables.numbers, "moves", &kind.faults, &describe)?;
        }
        cross_check::check_play(&setting, python)?;
        Ok(setting)
    }
}

fn rule_out_on_inputs(
    decide: &mut dyn Decide,
    input: &Input,
    function: &'static str,
    faults: &[Fault],
) -> Stepped<()> {
    let describe = |model: &Model| match input.case(model) {
        Some(case) => format!("the input {}", input.format.inline(&case)),
        None => "some input".to_owned(),
    };
    rule_out(decide, input.legal, &input.variables(), function, faults, &describe)
}

/// Proves that `function` neither raises nor passes a limit of the translation (its `faults`) where
/// `region` holds.
fn rule_out(
    decide: &mut dyn Decide,
    region: Term,
    wanted: &[Term],
    function: &'static str,
    faults: &[Fault],
    describe: &dyn Fn(&Model) -> String,
) -> Stepped<()> {
    let mut ranges = Ranges::implied_by(region);
    let is_possible = |when: &Term| !when.conjuncts().into_iter().any(|fact| ranges.refutes(fact));
    let any = Term::any(faults.iter().map(|fault| fault.when).filter(is_possible));
    let model = match decide.can_hold(region & any, wanted)? {
        Decision::Never => return Ok(()),
        other => other.hint(),
    };
    let found = model.and_then(|model| {
        // The SMT solver treats a fold as a free variable, so its model may be false. Skip a fault
        // that exact evaluation rules out.
        let occurs = |when: Term| model.holds(when) && model.exact().value(when) != Some(0);
        Some((faults.iter().find(|fault| occurs(fault.when))?, describe(&model)))
    });
    Err(match found {
        None => Stop::undecided(&format!("`{function}` can raise")),
        Some((fault, place)) if fault.raises => {
            Stop::Open(Reason::MayRaise { function, place, cause: fault.cause.clone() })
        }
        Some((fault, _)) => fault.cause.clone().into(),
    })
}
