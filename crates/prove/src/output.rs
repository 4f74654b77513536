//! What is printed: by `guess`, and for a value of the game.

use boyi_term::{Model, Node, Op, Term};

use crate::task::{Play, Task};
use crate::translate::{Machine, PyValue, Seq, SeqKind, Translated};
use crate::tuning;

#[derive(Clone, PartialEq)]
enum Token {
    Word(String),
    Number(Term),
    LineBreak,
}

/// Each text that may be printed, with the condition for it. If no condition holds, there is no
/// output.
#[derive(Clone)]
pub(crate) struct Output(Vec<(Term, Vec<Token>)>);

fn words(text: &str) -> Vec<Token> {
    let line = |line: &str| {
        Vec::from_iter(line.split_ascii_whitespace().map(|word| Token::Word(word.to_owned())))
    };
    Vec::from_iter(text.trim_end_matches('\n').split('\n').map(line)).join(&Token::LineBreak)
}

impl Output {
    /// What is printed when `guess` returns `value`. Unlike in `output`, a boolean selects the word
    /// for a win or a loss.
    pub(crate) fn of_guess(
        task: &Task,
        machine: &mut Machine,
        value: &PyValue,
    ) -> Translated<Self> {
        let mut outputs = Vec::new();
        for (when, value) in value.alternatives() {
            match (value, task.words) {
                (PyValue::Bool(wins), [win, loss, ..]) => {
                    outputs.extend([(when & wins, words(win)), (when & !wins, words(loss))])
                }
                (PyValue::Bool(_), _) => {
                    machine.raises_if(when, "a boolean, for which `output` has no word")
                }
                (other, _) => outputs.extend(Self::rendered(machine, &other, when)?.0),
            }
        }
        Ok(Self(outputs))
    }

    /// What is printed for `value`, following `render` in the Python worker. Each text's condition
    /// includes `reached`.
    pub(crate) fn rendered(
        machine: &mut Machine,
        value: &PyValue,
        reached: Term,
    ) -> Translated<Self> {
        let mut outputs = Vec::new();
        for (when, value) in value.alternatives() {
            let when = when & reached;
            match value {
                PyValue::Bool(holds) => {
                    outputs.extend([(when & holds, words("True")), (when & !holds, words("False"))])
                }
                PyValue::Int(number) => outputs.push((when, vec![Token::Number(number)])),
                PyValue::Text(text) => outputs.push((when, words(&text))),
                PyValue::None => machine.raises_if(when, "`None` in place of an answer"),
                PyValue::Never => {}
                PyValue::Seq(seq @ Seq { kind: SeqKind::Tuple | SeqKind::List, .. }) => {
                    outputs.extend(Self::joined(machine, &seq, when)?.0)
                }
                other => return machine.refuse(format!("{} as an answer", other.description())),
            }
        }
        outputs.retain(|output| !output.0.is_false());
        Ok(Self(outputs))
    }

    /// The elements of `seq` on one line, or on a line each if some of them are sequences.
    fn joined(machine: &mut Machine, seq: &Seq, reached: Term) -> Translated<Self> {
        let places = machine.need(seq.places(), "an `output` or a guess of any length")?;
        let has_lines = places.iter().any(|place| matches!(place.1, PyValue::Seq(_)));
        let (mut complete, mut prefixes) = (Vec::new(), vec![(reached, Vec::new())]);
        for (nth, (is_present, item)) in places.into_iter().enumerate() {
            let separator = Vec::from_iter((has_lines && nth > 0).then_some(Token::LineBreak));
            for (when, tokens) in std::mem::take(&mut prefixes) {
                for (when, more) in Self::rendered(machine, &item, when & is_present)?.0 {
                    prefixes.push((when, [&tokens[..], &separator, &more].concat()));
                }
                complete.push((when & !is_present, tokens));
            }
            if prefixes.len() > tuning::MAX_OUTPUTS {
                return machine.refuse("an `output` or a guess with so many choices of words");
            }
        }
        Ok(Self([complete, prefixes].concat()))
    }

    /// What a file with no `output` function prints when the start is worth `value`.
    pub(crate) fn of_value(task: &Task, value: Term) -> Self {
        if task.words.is_empty() {
            return Self(vec![(Term::truth(true), vec![Token::Number(value)])]);
        }
        let outcomes = [value.above(0), value.below(0), value.equals(0)];
        Self(outcomes.into_iter().zip(task.words.iter().map(|word| words(word))).collect())
    }

    pub(crate) fn replace(&self, old: Term, new: Term) -> Self {
        let token = |token: &Token| match token {
            Token::Number(number) => Token::Number(number.replace(old, new)),
            other => other.clone(),
        };
        let output = |(when, tokens): &(Term, Vec<Token>)| {
            (when.replace(old, new), tokens.iter().map(token).collect())
        };
        Self(self.0.iter().map(output).collect())
    }

    /// The condition under which this output is accepted, if `expected` is the right one.
    pub(crate) fn agrees_with(&self, expected: &Self, task: &Task) -> Term {
        let is_same_token = |(expected, got): (&Token, &Token)| match (expected, got) {
            (Token::Word(a), Token::Word(b)) => Term::truth((task.is_same_output)(a, b)),
            (Token::Number(a), Token::Number(b)) => a.equals(*b),
            (Token::Number(number), Token::Word(word))
            | (Token::Word(word), Token::Number(number)) => {
                let value = word.parse::<i128>().ok().filter(|value| value.to_string() == *word);
                value.map_or(Term::truth(false), |value| number.equals(value))
            }
            _ => Term::truth(false),
        };
        let is_same = |expected: &[Token], got: &[Token]| {
            let (expected, got) = (visible(expected), visible(got));
            Term::truth(expected.len() == got.len())
                & Term::all(expected.into_iter().zip(got).map(is_same_token))
        };
        let pairs = expected.0.iter().flat_map(|right| self.0.iter().map(move |own| (right, own)));
        Term::any(pairs.map(|(right, own)| right.0 & own.0 & is_same(&right.1, &own.1)))
    }

    /// Works back from this output to a value of the game that would print it: "First" gives 1,
    /// say. `right` is the right output in terms of the variable `value`. The result only suggests
    /// a claim, so it need not be right.
    pub(crate) fn value(&self, task: &Task, right: &Self, value: Term) -> Term {
        if task.play != Play::Score || !task.words.is_empty() {
            let is = |worth| self.agrees_with(&right.replace(value, Term::int(worth)), task);
            // An `output` function often has no case for a draw, and prints what it does for a
            // loss.
            let is_draw = if task.words.is_empty() { is(0) & !is(-1) } else { is(0) };
            return is(1).if_else(1, is_draw.if_else(0, -1));
        }
        let solved = |tokens: &[Token]| {
            let mut pairs = right.0.iter().flat_map(|right| {
                visible(&right.1).into_iter().zip(visible(tokens)).collect::<Vec<_>>()
            });
            let score = pairs.find_map(|pair| match pair {
                (Token::Number(formula), Token::Number(got)) => solve(*formula, *got, value),
                (Token::Number(formula), Token::Word(got)) => {
                    solve(*formula, Term::int(got.parse().ok()?), value)
                }
                _ => None,
            });
            score.unwrap_or(Term::int(0))
        };
        let choices = self.0.iter().rev().map(|(when, tokens)| (*when, solved(tokens)));
        let merged = choices.reduce(|rest, (when, score)| (when, when.if_else(score, rest.1)));
        merged.map_or(Term::int(0), |merged| merged.1)
    }

    pub(crate) fn text(&self, model: &Model) -> Option<String> {
        let tokens = &self.0.iter().find(|output| model.holds(output.0))?.1;
        let word = |token: &Token| match token {
            Token::Word(word) => Some(word.clone()),
            Token::Number(number) => Some(model.value(*number)?.to_string()),
            Token::LineBreak => None,
        };
        let line =
            |line: &[Token]| Some(line.iter().map(word).collect::<Option<Vec<_>>>()?.join(" "));
        let lines = tokens.split(|token| *token == Token::LineBreak).map(line);
        Some(lines.collect::<Option<Vec<_>>>()?.join("\n"))
    }
}

fn visible(tokens: &[Token]) -> Vec<&Token> {
    tokens.iter().filter(|token| **token != Token::LineBreak).collect()
}

/// Solves `formula == result` for `unknown`, assuming that each division is exact.
fn solve(formula: Term, result: Term, unknown: Term) -> Option<Term> {
    if formula == unknown {
        return Some(result);
    }
    match *formula.node() {
        Node::Binary(Op::Divide, dividend, divisor) => solve(dividend, result * divisor, unknown),
        Node::Linear(_, ref parts) => {
            let &(part, factor) = parts.iter().find(|part| part.0.mentions(unknown))?;
            solve(part, (result - formula + part * factor).quotient(factor), unknown)
        }
        _ => None,
    }
}
