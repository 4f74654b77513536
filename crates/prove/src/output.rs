//! What is printed: by `guess`, and for a value of the game.

use crate::task::Task;
use crate::translate::{Machine, Translated, Value};
use boyi_term::{Model, Term};

#[derive(Clone)]
enum Printed {
    Text(String),
    Number(Term),
}

/// Each thing that may be printed, with the condition for it. Where none holds, nothing can be.
#[derive(Clone)]
pub(crate) struct Output(Vec<(Term, Printed)>);

impl Output {
    /// What is printed when `guess` returns `value`.
    pub(crate) fn of_guess(task: &Task, machine: &mut Machine, value: &Value) -> Translated<Self> {
        let mut outputs = Vec::new();
        for (when, value) in value.alternatives() {
            match (value, task.words) {
                (Value::Bool(wins), [win, loss, ..]) => {
                    outputs.push((when & wins, Printed::Text(win.clone())));
                    outputs.push((when & !wins, Printed::Text(loss.clone())));
                }
                (Value::Bool(_), _) => {
                    machine.raises_if(when, "a boolean, for which `output` has no word")
                }
                (Value::Int(number), _) => outputs.push((when, Printed::Number(number))),
                (Value::Text(text), _) => {
                    outputs.push((when, Printed::Text(text.trim_end_matches('\n').to_owned())))
                }
                (Value::None, _) => machine.raises_if(when, "`None` in place of an answer"),
                (Value::Never, _) => {}
                (other, _) => {
                    return machine.refuse(format!("{} as an answer", other.description()));
                }
            }
        }
        Ok(Self(outputs))
    }

    /// What must be printed when the start is worth `value` to the first player.
    pub(crate) fn of_value(task: &Task, value: Term) -> Self {
        if task.words.is_empty() {
            return Self(vec![(Term::truth(true), Printed::Number(value))]);
        }
        let outcomes = [value.above(0), value.below(0), value.equals(0)];
        Self(outcomes.into_iter().zip(task.words.iter().cloned().map(Printed::Text)).collect())
    }

    pub(crate) fn agrees_with(&self, other: &Self, task: &Task) -> Term {
        let is_same = |a: &Printed, b: &Printed| match (a, b) {
            (Printed::Text(a), Printed::Text(b)) => Term::truth((task.is_same_output)(a, b)),
            (Printed::Number(a), Printed::Number(b)) => a.equals(*b),
            (Printed::Number(number), Printed::Text(text))
            | (Printed::Text(text), Printed::Number(number)) => {
                let value = text.trim().parse::<i128>().ok();
                let value = value.filter(|value| (task.is_same_output)(&value.to_string(), text));
                value.map_or(Term::truth(false), |value| number.equals(value))
            }
        };
        let pairs = self.0.iter().flat_map(|ours| other.0.iter().map(move |theirs| (ours, theirs)));
        Term::any(pairs.map(|(ours, theirs)| ours.0 & theirs.0 & is_same(&ours.1, &theirs.1)))
    }

    /// A value of the game for which this would be printed.
    pub(crate) fn value(&self, task: &Task) -> Term {
        if task.words.is_empty() {
            let number = |printed: &Printed| match printed {
                Printed::Number(number) => *number,
                Printed::Text(text) => Term::int(text.trim().parse().unwrap_or(0)),
            };
            let choices = self.0.iter().rev().map(|(when, printed)| (*when, number(printed)));
            let merged =
                choices.reduce(|rest, (when, number)| (when, when.if_else(number, rest.1)));
            return merged.map_or(Term::int(0), |merged| merged.1);
        }
        let is = |value| self.agrees_with(&Self::of_value(task, Term::int(value)), task);
        is(1).if_else(1, is(0).if_else(0, -1))
    }

    pub(crate) fn text(&self, model: &Model) -> Option<String> {
        match &self.0.iter().find(|output| model.holds(output.0))?.1 {
            Printed::Text(text) => Some(text.clone()),
            Printed::Number(number) => Some(model.value(*number)?.to_string()),
        }
    }
}
