//! Looking for things in a sequence of any length: the first or last place that passes a test,
//! and elements that occur twice.

use boyi_syntax::tree::{BinaryOp, CompareOp, Constant, Expr, ExprKind, Stmt, StmtKind, Target};
use boyi_term::{FoldOp, NO_MAXIMUM, Node, Term};

use super::machine::{Fault, Machine, Translated};
use super::sequences::NESTED;
use super::value::{Binder, Piece, PyValue, Seq, SeqKind};

/// A set that was made from a long list. Its size is a count that solvers cannot follow, so it is
/// kept with the two questions that programs use it for.
#[derive(Clone, Copy)]
pub(super) struct SetSize {
    size: Term,
    /// The length of the list.
    length: Term,
    has_twins: Term,
    is_mixed: Term,
}

impl Binder {
    /// The first of its values for which `test` holds, or else `to`.
    pub(crate) fn first(self, test: Term) -> Term {
        -Self::fold(&[self], test, FoldOp::Max, -self.variable).greatest(-self.to)
    }

    /// The last of its values for which `test` holds, or else the one before `from`.
    pub(crate) fn last(self, test: Term) -> Term {
        Self::fold(&[self], test, FoldOp::Max, self.variable).greatest(self.from - 1)
    }
}

impl Machine<'_> {
    /// Records that `first` and `last` are wrong for a range that passes the empty maximum.
    pub(super) fn limit_range(&mut self, binder: Binder) {
        let is_huge = binder.to.above(-NO_MAXIMUM) | binder.from.at_most(NO_MAXIMUM);
        self.limit(is_huge, "a number beyond 2^122");
    }

    /// An index over `tests`, and the truth of the test there.
    fn test_by_index(&mut self, tests: &Seq) -> Translated<(Binder, Term)> {
        let binder = Binder::over_indices(tests.length());
        self.limit_range(binder);
        let test = self.element(tests, binder.variable)?;
        Ok((binder, self.truth(&test)?))
    }

    /// The index of the first true element of `tests`, or else their number.
    pub(super) fn first_place(&mut self, tests: &Seq) -> Translated<Term> {
        let Some(places) = tests.places() else {
            let (binder, test) = self.test_by_index(tests)?;
            return Ok(binder.first(test));
        };
        let mut first = tests.length();
        for (nth, (is_present, test)) in places.iter().enumerate().rev() {
            first = (*is_present & self.truth(test)?).if_else(nth as i128, first);
        }
        Ok(first)
    }

    /// The index of the last true element of `tests`, or else -1.
    pub(super) fn last_place(&mut self, tests: &Seq) -> Translated<Term> {
        let Some(places) = tests.places() else {
            let (binder, test) = self.test_by_index(tests)?;
            return Ok(binder.last(test));
        };
        let mut last = Term::int(-1);
        for (nth, (is_present, test)) in places.iter().enumerate() {
            last = (*is_present & self.truth(test)?).if_else(nth as i128, last);
        }
        Ok(last)
    }

    /// Whether `seq` has an element, and the first one.
    pub(super) fn first_element(&mut self, seq: &Seq) -> Translated<(Term, PyValue)> {
        let (mut is_found, mut first) = (Term::truth(false), PyValue::Never);
        for piece in seq.pieces.iter().rev() {
            let (is_here, value) = match piece.binders[..] {
                _ if !seq.is_ordered => return self.refuse("the order of a set"),
                [] => (piece.guard, piece.value.clone()),
                [binder] => {
                    self.limit_range(binder);
                    let place = binder.first(piece.guard);
                    let value = piece.value.map(&mut |term| term.replace(binder.variable, place));
                    (place.below(binder.to), value)
                }
                _ => return self.refuse(NESTED),
            };
            (is_found, first) = (is_found | is_here, value.or_else(is_here, first));
        }
        Ok((is_found, first))
    }

    /// Each element of a long list with each later one, as `combinations(seq, 2)` gives them.
    pub(super) fn pairs(&mut self, seq: &Seq) -> Translated<Seq> {
        let first = Binder::over_indices(seq.length());
        let second = Binder::new("j", first.variable + 1, first.to);
        let pair = PyValue::tuple([
            self.element(seq, first.variable)?,
            self.element(seq, second.variable)?,
        ]);
        let piece = Piece { binders: vec![first, second], ..Piece::single(pair) };
        Ok(Seq::new(SeqKind::Iterator, vec![piece], true))
    }

    /// Runs `while test: i += 1`, or `i -= 1`, in one step, if `test` reads a list and also bounds
    /// `i`. `false` if it is no such loop.
    pub(super) fn counting_loop(&mut self, test: &Expr, body: &[Stmt]) -> Translated<bool> {
        let [Stmt { kind: StmtKind::Update(Target::Local(slot), op, by), .. }] = body else {
            return Ok(false);
        };
        let sign = match (op, &by.kind) {
            (BinaryOp::Add, ExprKind::Constant(Constant::Int(1))) => 1,
            (BinaryOp::Sub, ExprKind::Constant(Constant::Int(1))) => -1,
            _ => return Ok(false),
        };
        let PyValue::Int(start) = self.frame().state.variables[*slot].value else {
            return Ok(false);
        };
        let (before, faults, named) =
            (self.frame().state.clone(), self.faults.len(), self.frame().named.len());
        let i = Term::variable("i");
        self.frame().state.variables[*slot].value = PyValue::Int(i);
        let holds = self.condition(test);
        let sets_a_variable = !self.frame().named.split_off(named).is_empty();
        let is_owned =
            Vec::from_iter(self.frame().state.variables.iter().map(|variable| variable.is_owned));
        self.frame().state = before;
        let met = self.faults.split_off(faults);
        let Ok(holds) = holds else { return Ok(false) };
        let reads_a_list = holds
            .parts()
            .iter()
            .any(|part| matches!(*part.node(), Node::At(..)) && part.mentions(i));
        // The last value that passes this bound.
        let limit = |fact: Term| Some(i - fact.excess()? * sign).filter(|limit| !limit.mentions(i));
        let (Some(limit), true) =
            (holds.conjuncts().into_iter().find_map(limit), reads_a_list && !sets_a_variable)
        else {
            return Ok(false);
        };
        let (from, to) = if sign == 1 {
            (start, (limit + 1).greatest(start))
        } else {
            (limit.least(start + 1), start + 1)
        };
        let binder = Binder { variable: i, from, to, is_proper: true };
        self.limit_range(binder);
        let end = if sign == 1 { binder.first(!holds) } else { binder.last(!holds) };
        let is_tested = (i * sign).within(start * sign, end * sign + 1);
        self.faults
            .extend(met.into_iter().map(|fault| Fault { when: fault.when & is_tested, ..fault }));
        for (variable, is_owned) in self.frame().state.variables.iter_mut().zip(is_owned) {
            variable.is_owned = is_owned;
        }
        self.bind(&Target::Local(*slot), PyValue::Int(end))?;
        Ok(true)
    }

    /// The elements of a long list, each where it first occurs.
    pub(super) fn long_set(&mut self, seq: &Seq) -> Translated<Seq> {
        // Equal numbers or letters cannot be told apart, so their order does not matter.
        let numbers = seq.as_codes().unwrap_or_else(|| seq.clone());
        let numbers = Seq { is_ordered: true, ..numbers };
        let length = seq.length();
        let here = Binder::over_indices(length);
        let number = |index: Term| match numbers.at(index) {
            Some(PyValue::Int(number)) => Ok(number),
            _ => self.refuse("a set of unknown size whose elements are not numbers or letters"),
        };
        let earlier = Binder::new("j", Term::int(0), here.variable);
        let is_twin = number(here.variable)?.equals(number(earlier.variable)?);
        let is_other = number(here.variable)?.differs(number(Term::int(0))?);
        let exists = |binders: &[Binder], test: Term| Binder::tally(binders, test).above(0);
        let element = self.element(&Seq { is_ordered: true, ..seq.clone() }, here.variable)?;
        let piece = Piece::over(here, element).guarded(!exists(&[earlier], is_twin));
        let (has_twins, is_mixed) = (exists(&[here, earlier], is_twin), exists(&[here], is_other));
        let set = Seq::new(SeqKind::Set, vec![piece], false);
        self.set_sizes.push(SetSize { size: set.length(), length, has_twins, is_mixed });
        Ok(set)
    }

    /// Whether some element of `seq` occurs twice.
    pub(crate) fn has_twins(&mut self, seq: &Seq) -> Translated<Term> {
        let set = self.set_of(seq)?;
        let (size, length) = (PyValue::Int(set.length()), PyValue::Int(seq.length()));
        self.compare(CompareOp::NotEq, &size, &length)
    }

    /// `own op other`, where `own` is the size of a set and the answer needs no count.
    pub(super) fn compare_size(&self, op: CompareOp, own: Term, other: Term) -> Option<Term> {
        let set = self.set_sizes.iter().find(|set| set.size == own)?;
        let is_against_two = matches!(op, CompareOp::Lt | CompareOp::GtE);
        let gap = match other.constant() {
            _ if other == set.length => -set.has_twins.count(),
            Some(limit @ (1 | 2)) if limit == 1 || is_against_two => {
                set.is_mixed.if_else(2, set.length.above(0).count()) - limit
            }
            _ => return None,
        };
        match op {
            CompareOp::Eq => Some(gap.equals(0)),
            CompareOp::NotEq => Some(gap.differs(0)),
            CompareOp::Lt => Some(gap.below(0)),
            CompareOp::LtE => Some(gap.at_most(0)),
            CompareOp::Gt => Some(gap.above(0)),
            CompareOp::GtE => Some(gap.at_least(0)),
            _ => None,
        }
    }
}
