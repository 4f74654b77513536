//! The state of a translation from Python to terms: the calls under way, their variables, and the
//! conditions under which Python raises or the translation is not exact.

use boyi_syntax::tree::{Function, Program, Slot, Target, Unsupported};

use super::sets::SetSize;
use super::{Binder, Piece, PyValue, Seq, SeqKind};
use crate::tuning;
use boyi_term::Term;

pub(crate) type Translated<T> = Result<T, Unsupported>;

pub(super) const UNSET: PyValue = PyValue::Unreadable("a variable that may not be set");

/// A case in which the translation does not say what Python returns.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// The condition under which it occurs. Loop variables are free in it: any value of them
    /// counts.
    pub(crate) when: Term,
    pub(crate) cause: Unsupported,
    /// Whether Python raises there. If not, the case is beyond a limit of the translation.
    pub(crate) raises: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) value: PyValue,
    /// Whether nothing else can refer to the same list. Only then may it be changed in place.
    pub(super) is_owned: bool,
}

/// The variables of a call, and `path`, the condition under which execution gets to this point.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) path: Term,
    pub(super) variables: Vec<Variable>,
}

impl State {
    /// Merges two states, of which execution reaches at most one. Each variable has its value from
    /// `self` where `condition` holds, and else from `other`.
    pub(super) fn or_else(self, condition: Term, other: Self) -> Self {
        if self.path.is_false() || other.path.is_false() {
            return if self.path.is_false() { other } else { self };
        }
        let variables = self.variables.into_iter().zip(other.variables).map(|(a, b)| Variable {
            is_owned: a.is_owned && b.is_owned,
            value: a.value.or_else(condition, b.value),
        });
        Self { path: self.path | other.path, variables: variables.collect() }
    }

    pub(super) fn joined_with(self, others: Vec<Self>) -> Self {
        others.into_iter().rev().fold(self, |rest, state| {
            let path = state.path;
            state.or_else(path, rest)
        })
    }
}

/// The state of one call of a Python function.
#[derive(Clone)]
pub(super) struct Frame<'p> {
    pub(super) number: usize,
    pub(super) function: &'p Function,
    /// For a closure, the `number` of the frame that defined it.
    pub(super) outer: Option<usize>,
    pub(super) state: State,
    pub(super) returns: Vec<(Term, PyValue)>,
    /// The states at each `break`, and at each `continue`, of the innermost loop.
    pub(super) breaks: Vec<State>,
    pub(super) continues: Vec<State>,
    pub(super) yielded: Seq,
    /// Each variable read, in order.
    pub(super) reads: Vec<Slot>,
    /// How many of `reads` came before the current statement.
    pub(super) earlier_reads: usize,
    /// The variables that the iterator of an enclosing `for` reads. Python reads them lazily, but
    /// the translation has read them already, so a change to one is refused.
    pub(super) pinned: Vec<Slot>,
    /// The variables set by `:=`, in order.
    pub(super) named: Vec<Slot>,
    /// How many conditional parts of an expression, such as the right side of `and`, enclose this
    /// point.
    pub(super) open_conditions: usize,
    /// How many loops of unknown length enclose this point in this call. The body of each is run
    /// once, for an unknown element.
    pub(super) open_loops: usize,
}

#[derive(Clone)]
pub(crate) struct Machine<'p> {
    pub(super) program: &'p Program,
    pub(super) frames: Vec<Frame<'p>>,
    /// The conditions under which the callers, and the enclosing loops and expressions, reach this
    /// point. Those of the current call's `if` statements are in its `state.path`.
    pub(super) assumed: Term,
    pub(crate) faults: Vec<Fault>,
    pub(super) line: u32,
    pub(super) steps: usize,
    /// The translation gives up when [`Term::made`], the count of terms built so far, passes this.
    most_terms: usize,
    /// How many loops of unknown length are open, in all the calls under way.
    nested_loops: usize,
    pub(super) set_sizes: Vec<SetSize>,
}

impl<'p> Machine<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        let assumed = Term::truth(true);
        Self {
            program,
            frames: Vec::new(),
            assumed,
            faults: Vec::new(),
            line: 0,
            steps: 0,
            most_terms: tuning::MAX_TERMS.min(Term::made() + tuning::MAX_FUNCTION_TERMS),
            nested_loops: 0,
            set_sizes: Vec::new(),
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame<'p> {
        self.frames.last_mut().expect("statements and expressions are run inside a call")
    }

    /// All that is known to hold at this point.
    pub(super) fn context(&self) -> Term {
        self.frames.last().map_or(self.assumed, |frame| self.assumed & frame.state.path)
    }

    pub(crate) fn refuse<T>(&self, construct: impl Into<String>) -> Translated<T> {
        Err(Unsupported { construct: construct.into(), line: self.line })
    }

    /// Unwraps `found`. If it is `None`, fails with the error that `construct` cannot be
    /// translated.
    pub(crate) fn need<T>(&self, found: Option<T>, construct: &str) -> Translated<T> {
        found.map_or_else(|| self.refuse(construct), Ok)
    }

    pub(super) fn step(&mut self, line: u32) -> Translated<()> {
        (self.line, self.steps) = (line, self.steps + 1);
        if self.steps > tuning::MAX_STEPS || Term::made() > self.most_terms {
            return self.refuse("code that is too long once its loops and calls are written out");
        }
        Ok(())
    }

    /// Runs `body` inside the loops of the comprehension `piece`, and fails if loops of unknown
    /// length then nest too deeply. Recursion along a list would nest them without end, and each
    /// level costs as much as all those inside it.
    pub(super) fn inside<T>(
        &mut self,
        piece: &Piece,
        body: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<T> {
        if self.nested_loops + piece.binders.len() > tuning::MAX_NESTED_LOOPS {
            return self.refuse("recursion that nests so many loops of unknown length");
        }
        self.nested_loops += piece.binders.len();
        let result = body(self);
        self.nested_loops -= piece.binders.len();
        result
    }

    fn fault(&mut self, condition: Term, construct: &str, raises: bool) {
        if condition.is_false() {
            return;
        }
        let when = self.context() & condition;
        if !when.is_false() {
            let cause = Unsupported { construct: construct.to_owned(), line: self.line };
            self.faults.push(Fault { when, cause, raises });
        }
    }

    /// Records that Python raises at this point if `condition` holds.
    pub(crate) fn raises_if(&mut self, condition: Term, cause: &str) {
        self.fault(condition, cause, true);
    }

    /// Records that the translation is not exact at this point if `condition` holds. The proof must
    /// rule that out.
    pub(crate) fn limit(&mut self, condition: Term, construct: &str) {
        self.fault(condition, construct, false);
    }

    /// Translates a part of an expression that Python reaches only where `condition` holds.
    pub(crate) fn assuming<T>(&mut self, condition: Term, part: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.assumed;
        self.assumed = outer & condition;
        let mark = self.frames.last_mut().map(|frame| {
            frame.open_conditions += 1;
            frame.named.len()
        });
        let result = part(self);
        self.assumed = outer;
        if let (Some(mark), Some(frame)) = (mark, self.frames.last_mut()) {
            frame.open_conditions -= 1;
            for slot in frame.named.split_off(mark) {
                frame.state.variables[slot].value =
                    PyValue::Unreadable("a variable that `:=` may have set");
            }
        }
        result
    }

    /// Applies `operation` to each type that `value` may have, such as an integer on one branch and
    /// `None` on another. If it fails for only some, that is recorded as a [`Fault`], since the
    /// proof may show that those never occur.
    pub(crate) fn split(
        &mut self,
        value: &PyValue,
        operation: &mut dyn FnMut(&mut Self, &PyValue) -> Translated<PyValue>,
    ) -> Translated<PyValue> {
        let PyValue::Either(condition, a, b) = value else {
            return match value {
                PyValue::Never => Ok(PyValue::Never),
                PyValue::Unreadable(construct) => self.refuse(*construct),
                _ => operation(self, value),
            };
        };
        let [a, b] = [(*condition, a), (!*condition, b)].map(|(condition, side)| {
            self.assuming(condition, |machine| {
                machine.split(side, operation).inspect_err(|refusal| {
                    machine.line = refusal.line;
                    machine.limit(Term::truth(true), &refusal.construct);
                })
            })
        });
        match (a, b) {
            (Err(refusal), Err(_)) => Err(refusal),
            (a, b) => {
                Ok(a.unwrap_or(PyValue::Never).or_else(*condition, b.unwrap_or(PyValue::Never)))
            }
        }
    }

    /// An integer or a boolean, as an integer.
    pub(crate) fn integer(&mut self, value: &PyValue) -> Translated<Term> {
        let number = self.split(value, &mut |machine, value| match *value {
            PyValue::Int(x) => Ok(PyValue::Int(x)),
            PyValue::Bool(holds) => Ok(PyValue::Int(holds.count())),
            _ => machine.refuse(format!("{} in place of a number", value.description())),
        })?;
        Ok(if let PyValue::Int(x) = number { x } else { Term::int(0) })
    }

    /// Like [`Self::split`], for a `test` that gives a condition: it is applied to each type that
    /// `value` may have.
    pub(crate) fn test(
        &mut self,
        value: &PyValue,
        test: &mut dyn FnMut(&mut Self, &PyValue) -> Translated<Term>,
    ) -> Translated<Term> {
        let result =
            self.split(value, &mut |machine, value| test(machine, value).map(PyValue::Bool))?;
        Ok(if let PyValue::Bool(holds) = result { holds } else { Term::truth(false) })
    }

    /// Whether `if value` is taken.
    pub(crate) fn truth(&mut self, value: &PyValue) -> Translated<Term> {
        self.test(value, &mut |machine, value| match value {
            PyValue::Bool(holds) => Ok(*holds),
            PyValue::Int(x) => Ok(x.differs(0)),
            PyValue::None => Ok(Term::truth(false)),
            PyValue::Text(text) => Ok(Term::truth(!text.is_empty())),
            PyValue::Word(codes) => Ok(codes.length().above(0)),
            PyValue::Dict(pairs) => Ok(Term::truth(!pairs.is_empty())),
            PyValue::Seq(seq) if seq.kind != SeqKind::Iterator => Ok(seq.length().above(0)),
            _ => machine.refuse(format!("{} as a condition", value.description())),
        })
    }

    /// The elements that `for x in value` visits, as a list.
    pub(crate) fn elements(&mut self, value: &PyValue) -> Translated<Seq> {
        let distinct = self.split(value, &mut |machine, value| match value {
            PyValue::Seq(set) if set.kind == SeqKind::Set => {
                Ok(PyValue::Seq(machine.without_repeats(set)?))
            }
            other => Ok(other.clone()),
        })?;
        self.members(&distinct)
    }

    /// Like [`Self::elements`], but an element of a set may occur more than once.
    pub(super) fn members(&mut self, value: &PyValue) -> Translated<Seq> {
        let list = self.split(value, &mut |machine, value| {
            Ok(PyValue::Seq(match value {
                PyValue::Seq(seq) | PyValue::Sum(seq) => seq.as_kind(SeqKind::List),
                PyValue::Dict(pairs) => {
                    Seq::of(SeqKind::List, pairs.iter().map(|pair| pair.0.clone()))
                }
                PyValue::Text(text) => Seq::of(
                    SeqKind::List,
                    text.chars().map(|c| PyValue::Text(c.to_string().into())),
                ),
                PyValue::Word(codes) => codes.as_letters().as_kind(SeqKind::List),
                _ => return machine.refuse(format!("a loop over {}", value.description())),
            }))
        })?;
        Ok(if let PyValue::Seq(seq) = list { seq } else { Seq::of(SeqKind::List, []) })
    }

    /// Like `elements`, but a range's variable gets the name of the loop's `target`, for the
    /// written proof.
    pub(super) fn elements_for(&mut self, target: &Target, value: &PyValue) -> Translated<Seq> {
        let elements = self.elements(value)?;
        let Target::Local(slot) = *target else { return Ok(elements) };
        let name = &self.frame().function.locals[slot];
        let pieces = elements.pieces.iter().map(|piece| piece.renamed_as(Some(name)));
        Ok(Seq::new(elements.kind, pieces.collect(), elements.is_ordered))
    }

    /// Concatenates the sequences that `expand` returns for each element of `seq`.
    pub(crate) fn flat_map(
        &mut self,
        seq: &Seq,
        expand: &mut dyn FnMut(&mut Self, &PyValue) -> Translated<Seq>,
    ) -> Translated<Seq> {
        let (mut pieces, mut is_ordered) = (Vec::new(), seq.is_ordered);
        for piece in seq.pieces.iter().map(Piece::renamed) {
            self.step(self.line)?;
            let is_met = Binder::ranges(&piece.binders) & piece.guard;
            let inner = self.inside(&piece, |machine| {
                machine.assuming(is_met, |machine| expand(machine, &piece.value))
            })?;
            // In `for x in a: yield f(x); yield g(x)`, Python interleaves the two results. A `Seq`
            // stores all `f(x)` and then all `g(x)`, so its order is marked as unknown.
            is_ordered &= inner.is_ordered && (piece.binders.is_empty() || inner.pieces.len() <= 1);
            pieces.extend(inner.pieces.iter().map(|inner| inner.within(&piece)));
        }
        Ok(Seq::new(seq.kind, pieces, is_ordered))
    }

    pub(crate) fn map(
        &mut self,
        seq: &Seq,
        change: &mut dyn FnMut(&mut Self, &PyValue) -> Translated<PyValue>,
    ) -> Translated<Seq> {
        self.flat_map(seq, &mut |machine, item| {
            let changed = change(machine, item)?;
            Ok(Seq::of(SeqKind::List, [machine.storable(changed)?]))
        })
    }

    /// Refuses to store an iterator. The translation computes one at once and could read it twice,
    /// which matches Python only if it is used where it is made.
    pub(super) fn storable(&self, value: PyValue) -> Translated<PyValue> {
        if value.is_lazy() { self.refuse("an iterator that is kept for later") } else { Ok(value) }
    }
}
