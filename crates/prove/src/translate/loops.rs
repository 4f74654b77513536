//! Loops. A loop over few elements is unrolled. A loop over a range of unknown length is run once,
//! for an unknown element. That is exact as long as its rounds affect each other only through
//! running totals, as in `total += x`.

use std::mem::{replace, take};

use boyi_syntax::tree::{Expr, ExprKind, Slot, Stmt, StmtKind, Target};

use super::accumulators::Accumulator;
use super::machine::{Machine, State, Translated, Variable};
use super::statements::changing_call;
use super::{Binder, Piece, PyValue, Seq, SeqKind};
use boyi_term::{Node, Term};

const CARRIED: PyValue =
    PyValue::Unreadable("a variable that a loop of unknown length has changed");
const ENTANGLED: &str = "a loop of unknown length whose rounds depend on each other";

/// The variables that some statements change.
#[derive(Default)]
pub(super) struct Changes {
    assigned: Vec<Slot>,
    /// Those changed by `+=` or a similar operator, or in place as by `append`.
    updated: Vec<Slot>,
    pub(super) has_continue: bool,
}

impl Changes {
    pub(super) fn of(statements: &[Stmt]) -> Self {
        let mut changes = Self::default();
        changes.add(statements);
        changes
    }

    /// The variables that more than one of `targets` sets.
    pub(super) fn set_twice<'a>(targets: impl Iterator<Item = &'a Target>) -> Vec<Slot> {
        let mut changes = Self::default();
        targets.for_each(|target| changes.add_target(target));
        let is_repeated =
            |slot: &Slot| changes.assigned.iter().filter(|own| *own == slot).count() > 1;
        changes.all().into_iter().filter(is_repeated).collect()
    }

    fn add_target(&mut self, target: &Target) {
        match target {
            Target::Local(slot) => self.assigned.push(*slot),
            Target::Unpack(targets) => targets.iter().for_each(|target| self.add_target(target)),
            Target::Starred(target) => self.add_target(target),
            Target::Index(object, _) => self.add_object(object),
            Target::Outer(..) => {}
        }
    }

    fn add_object(&mut self, object: &Expr) {
        if let ExprKind::Local(slot) = object.kind {
            self.updated.push(slot);
        }
    }

    fn add(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Assign(targets, value) => {
                    targets.iter().for_each(|target| self.add_target(target));
                    self.updated.extend(changing_call(value).map(|call| call.0));
                }
                StmtKind::Update(Target::Local(slot), ..) => self.updated.push(*slot),
                StmtKind::Update(target, ..) => self.add_target(target),
                StmtKind::Delete(object, _) => self.add_object(object),
                StmtKind::Expr(expr) => self.updated.extend(changing_call(expr).map(|call| call.0)),
                StmtKind::If(_, a, b) | StmtKind::While(_, a, b) => {
                    [a, b].into_iter().for_each(|block| self.add(block))
                }
                StmtKind::For(target, _, a, b) => {
                    self.add_target(target);
                    [a, b].into_iter().for_each(|block| self.add(block));
                }
                StmtKind::Continue => self.has_continue = true,
                StmtKind::Break | StmtKind::Return(_) | StmtKind::Raise => {}
                StmtKind::Yield(_) | StmtKind::YieldFrom(_) | StmtKind::Assert(_) => {}
                StmtKind::Unsupported(_) => {}
            }
        }
    }

    pub(super) fn all(&self) -> Vec<Slot> {
        let mut all = [&self.assigned[..], &self.updated[..]].concat();
        all.sort_unstable();
        all.dedup();
        all
    }
}

/// What one round of a loop does, for an unknown element and unknown totals so far.
struct Round {
    /// The variables at the start of the round. Each one that the loop changes holds an unknown
    /// from `totals`.
    entry: State,
    totals: Vec<Term>,
    end: State,
    breaks: Vec<State>,
    returns: Vec<(Term, PyValue)>,
    yielded: Seq,
}

impl Machine<'_> {
    /// Runs a loop by calling `rounds`, and then its `else` block, `other`, unless a `break` was
    /// taken.
    pub(super) fn in_loop(
        &mut self,
        other: &[Stmt],
        rounds: impl FnOnce(&mut Self) -> Translated<()>,
    ) -> Translated<()> {
        let frame = self.frame();
        let (path, returns) = (frame.state.path, frame.returns.len());
        let outer = (take(&mut frame.breaks), take(&mut frame.continues));
        rounds(self)?;
        let frame = self.frame();
        let breaks = replace(&mut frame.breaks, outer.0);
        frame.continues = outer.1;
        self.block(other)?;
        let frame = self.frame();
        frame.state = frame.state.clone().joined_with(breaks);
        if other.is_empty() && frame.returns.len() == returns && !frame.state.path.is_false() {
            frame.state.path = path;
        }
        Ok(())
    }

    pub(super) fn round(&mut self, body: &[Stmt]) -> Translated<()> {
        let frame = self.frame();
        let (path, exits) = (frame.state.path, frame.breaks.len() + frame.returns.len());
        self.block(body)?;
        let frame = self.frame();
        frame.state = frame.state.clone().joined_with(take(&mut frame.continues));
        if frame.breaks.len() + frame.returns.len() == exits && !frame.state.path.is_false() {
            frame.state.path = path;
        }
        Ok(())
    }

    pub(super) fn for_loop(
        &mut self,
        target: &Target,
        iterable: &Expr,
        body: &[Stmt],
        other: &[Stmt],
    ) -> Translated<()> {
        let (reads, pinned) = (self.frame().reads.len(), self.frame().pinned.len());
        let value = self.evaluate(iterable)?;
        let elements = self.elements_for(target, &value)?;
        self.in_loop(other, |machine| {
            if value.is_lazy() {
                let frame = machine.frame();
                frame.pinned.extend_from_slice(&frame.reads[reads..]);
            }
            machine.rounds(target, &elements, body)?;
            machine.frame().pinned.truncate(pinned);
            Ok(())
        })
    }

    /// Runs `body` with `target` set to each of `elements`.
    pub(super) fn rounds(
        &mut self,
        target: &Target,
        elements: &Seq,
        body: &[Stmt],
    ) -> Translated<()> {
        let mut kinds = Vec::new();
        for piece in elements.pieces.iter() {
            if self.frame().state.path.is_false() {
                break;
            }
            if piece.binders.is_empty() && elements.is_ordered {
                let round = |machine: &mut Self| {
                    machine.bind(target, piece.value.clone())?;
                    machine.round(body)
                };
                self.branch(piece.guard, round, |_| Ok(()))?;
            } else {
                self.all_rounds(piece.renamed(), target, body, elements.is_ordered, &mut kinds)?;
            }
        }
        Ok(())
    }

    /// Runs the loop's body once for all the elements of `piece`, one stretch of the sequence.
    /// `kinds` records how each variable accumulated over earlier stretches. If the order of the
    /// elements is unknown, a variable may not switch, say, from a sum to a maximum.
    fn all_rounds(
        &mut self,
        mut piece: Piece,
        target: &Target,
        body: &[Stmt],
        is_ordered: bool,
        kinds: &mut Vec<(Slot, Accumulator)>,
    ) -> Translated<()> {
        let (line, mut changes) = (self.line, Changes::of(body));
        changes.add_target(target);
        let mut round =
            self.inside(&piece, |machine| machine.unknown_round(&piece, target, body, &changes))?;
        self.line = line;
        let paths = round
            .breaks
            .iter()
            .map(|state| state.path)
            .chain(round.returns.iter().map(|exit| exit.0));
        let exit = Term::any(paths);
        if exit.mentions_any(&round.totals) || !exit.is_false() && !is_ordered {
            return self.refuse(ENTANGLED);
        }
        let (mut is_left, mut last_round) = (Term::truth(false), Vec::new());
        if !exit.is_false() {
            if self.ends_as_search(&piece, &round, exit, &changes)? {
                return Ok(());
            }
            (is_left, last_round) = self.stop_at_first(&mut piece, &round, exit)?;
            round.end = round.end.joined_with(take(&mut round.breaks));
        }

        let repeated = |seq: &Seq| {
            let pieces = seq.pieces.iter().map(|inner| inner.within(&piece)).collect();
            let keeps_order =
                seq.pieces.is_empty() || is_ordered && seq.is_ordered && seq.pieces.len() == 1;
            let seq = Seq::new(seq.kind, pieces, keeps_order);
            (!PyValue::Seq(seq.clone()).mentions_any(&round.totals)).then_some(seq)
        };
        self.emit(&self.need(repeated(&round.yielded), ENTANGLED)?);
        for slot in changes.all() {
            let before = self.frame().state.variables[slot].value.clone();
            let (entry, end) =
                (&round.entry.variables[slot].value, &round.end.variables[slot].value);
            let value = match (before, end) {
                (PyValue::Seq(list), PyValue::Additions(added)) => {
                    repeated(added).map_or(CARRIED, |added| PyValue::Seq(list.followed_by(&added)))
                }
                (PyValue::Additions(list), PyValue::Additions(added)) => {
                    PyValue::Additions(list.followed_by(&self.need(repeated(added), ENTANGLED)?))
                }
                (before @ PyValue::Int(_), PyValue::Int(_))
                | (before @ PyValue::Bool(_), PyValue::Bool(_)) => {
                    let found =
                        Accumulator::find(entry, end, &round.totals).filter(|&(kind, _)| {
                            is_ordered
                                || kinds.iter().all(|known| known.0 != slot || known.1 == kind)
                        });
                    kinds.extend(found.map(|(kind, _)| (slot, kind)));
                    found
                        .and_then(|(kind, share)| self.accumulate(kind, &before, &piece, share))
                        .unwrap_or(CARRIED)
                }
                // The variable has changed its type, so this round does not show what the next one
                // does.
                (PyValue::Int(_) | PyValue::Bool(_), _) => return self.refuse(ENTANGLED),
                _ => CARRIED,
            };
            self.frame().state.variables[slot].value = value;
        }
        if round.returns.is_empty() {
            return self.branch(is_left, |machine| machine.statement(&StmtKind::Break), |_| Ok(()));
        }
        self.return_from(&round, &changes, is_left, last_round)
    }

    /// Records the `return` inside a loop of unknown length. `is_left` is the condition that some
    /// round returns, and `known` gives the loop variable's value in that round. Running totals get
    /// their values from the rounds before it.
    fn return_from(
        &mut self,
        round: &Round,
        changes: &Changes,
        is_left: Term,
        mut known: Vec<(Term, Term)>,
    ) -> Translated<()> {
        for (slot, &total) in changes.all().into_iter().zip(&round.totals) {
            match (&round.entry.variables[slot].value, &self.frame().state.variables[slot].value) {
                (PyValue::Int(_), &PyValue::Int(value)) => known.push((total, value)),
                (PyValue::Bool(_), &PyValue::Bool(flag)) => known.push((total, flag.count())),
                _ => {}
            }
        }
        let exits = round.returns.iter().cloned();
        let value = exits.fold(PyValue::Never, |rest, (path, value)| value.or_else(path, rest));
        let value = value.map(&mut |term| term.substitute(&known));
        if value.mentions_any(&round.totals) {
            return self.refuse(ENTANGLED);
        }
        let frame = self.frame();
        frame.returns.push((frame.state.path & is_left, value));
        frame.state.path = frame.state.path & !is_left;
        Ok(())
    }

    /// Runs one round of a loop, with unknown values in the variables that rounds change. The state
    /// is restored afterwards, except that a list which gained an alias in the round stays marked
    /// as shared.
    fn unknown_round(
        &mut self,
        piece: &Piece,
        target: &Target,
        body: &[Stmt],
        changes: &Changes,
    ) -> Translated<Round> {
        let (assumed, mut totals) = (self.assumed, Vec::new());
        self.assumed = self.context() & Binder::ranges(&piece.binders) & piece.guard;
        let frame = self.frame();
        let mut entry = State { path: Term::truth(true), ..frame.state.clone() };
        for slot in changes.all() {
            let Variable { value, is_owned } = &mut entry.variables[slot];
            let total = Term::variable("total");
            totals.push(total);
            *value = match value {
                PyValue::Int(_) => PyValue::Int(total),
                PyValue::Bool(_) => PyValue::Bool(total.above(0)),
                PyValue::Seq(seq) | PyValue::Additions(seq)
                    if *is_owned && seq.can_grow() && !changes.assigned.contains(&slot) =>
                {
                    PyValue::Additions(Seq::of(seq.kind, []))
                }
                _ => CARRIED,
            };
        }
        let mut before = replace(&mut frame.state, entry.clone());
        let outer = (take(&mut frame.breaks), take(&mut frame.returns));
        let yielded = replace(&mut frame.yielded, Seq::of(SeqKind::Iterator, []));
        frame.open_loops += 1;
        self.bind(target, piece.value.clone())?;
        self.round(body)?;
        self.assumed = assumed;
        let frame = self.frame();
        frame.open_loops -= 1;
        for state in frame.breaks.iter().chain([&frame.state]) {
            for (old, new) in before.variables.iter_mut().zip(&state.variables) {
                old.is_owned &= new.is_owned;
            }
        }
        Ok(Round {
            entry,
            totals,
            end: replace(&mut frame.state, before),
            breaks: replace(&mut frame.breaks, outer.0),
            returns: replace(&mut frame.returns, outer.1),
            yielded: replace(&mut frame.yielded, yielded),
        })
    }

    /// Translates a loop that only looks for an element, and does the same whichever one it finds,
    /// as in `for x in a: if x > 5: return True`. Returns `false` if it is not such a loop.
    fn ends_as_search(
        &mut self,
        piece: &Piece,
        round: &Round,
        exit: Term,
        changes: &Changes,
    ) -> Translated<bool> {
        let variables = piece.binders.iter().map(|binder| binder.variable);
        let varying: Vec<_> = variables.chain(round.totals.iter().copied()).collect();
        let is_kept = |state: &State, slot: Slot| {
            // `CARRIED` marks a variable whose value a loop has made unknown. Two such marks
            // compare equal, but an inner loop may still have changed the variable.
            let entry = &round.entry.variables[slot].value;
            state.variables[slot].value == *entry && *entry != CARRIED
        };
        let adds = |state: &State| {
            let is_list =
                |&slot: &Slot| matches!(round.entry.variables[slot].value, PyValue::Additions(_));
            changes.all().into_iter().filter(is_list).any(|slot| !is_kept(state, slot))
        };
        let is_one_exit = match (&round.returns[..], &round.breaks[..]) {
            ([(_, value), others @ ..], []) => {
                !value.mentions_any(&varying) && others.iter().all(|other| other.1 == *value)
            }
            ([], [state]) => !adds(state),
            _ => false,
        };
        let accumulates = |slot: Slot| {
            let (entry, end) =
                (&round.entry.variables[slot].value, &round.end.variables[slot].value);
            entry != end && Accumulator::find(entry, end, &round.totals).is_some()
        };
        let is_retyped = |slot: Slot| {
            let (entry, end) =
                (&round.entry.variables[slot].value, &round.end.variables[slot].value);
            matches!(entry, PyValue::Int(_) | PyValue::Bool(_))
                && entry.description() != end.description()
        };
        let has_effects =
            changes.all().into_iter().any(|slot| accumulates(slot) || is_retyped(slot));
        if !is_one_exit || has_effects || adds(&round.end) || !round.yielded.pieces.is_empty() {
            return Ok(false);
        }
        let is_found = Binder::tally(&piece.binders, piece.guard & exit).above(0);
        let frame = self.frame();
        for slot in changes.all().into_iter().filter(|&slot| !is_kept(&round.end, slot)) {
            frame.state.variables[slot].value = CARRIED;
        }
        let mut left = State { path: frame.state.path & is_found, ..frame.state.clone() };
        frame.state.path = frame.state.path & !is_found;
        match round.breaks.first() {
            None => frame.returns.push((left.path, round.returns[0].1.clone())),
            Some(state) => {
                for slot in changes.all().into_iter().filter(|&slot| !is_kept(state, slot)) {
                    let value = &state.variables[slot].value;
                    left.variables[slot].value =
                        if value.mentions_any(&varying) { CARRIED } else { value.clone() };
                }
                frame.breaks.push(left);
            }
        }
        Ok(true)
    }

    /// For a loop that stops when `exit` holds: narrows `piece` to the rounds that reach the end of
    /// the body or a `break`. Returns the condition that some round leaves the loop, and the loop
    /// variable's value in that round.
    fn stop_at_first(
        &mut self,
        piece: &mut Piece,
        round: &Round,
        exit: Term,
    ) -> Translated<(Term, Vec<(Term, Term)>)> {
        let is_plain =
            round.returns.is_empty() || round.breaks.is_empty() && round.yielded.pieces.is_empty();
        let (&[binder], true) = (&piece.binders[..], is_plain) else {
            return self.refuse(ENTANGLED);
        };
        let (index, exit_at) = (binder.variable, |index| exit.replace(binder.variable, index));
        let reads_a_list = exit
            .parts()
            .iter()
            .any(|part| matches!(*part.node(), Node::At(..)) && part.mentions(index));
        // A `break` that tests only the loop variable is usually a bound, such as `k > n`, which
        // stays true in later rounds. Assume so, and record the other case as one that the proof
        // must rule out.
        if round.returns.is_empty() && piece.guard.is_true() && !reads_a_list {
            let resumes = index.within(binder.from, binder.to - 1) & exit & !exit_at(index + 1);
            self.limit(resumes, "a `break` that later rounds of the loop would not take");
            piece.guard = index.equals(binder.from) | !exit_at(index - 1);
            return Ok((binder.from.below(binder.to) & exit_at(binder.to - 1), Vec::new()));
        }
        self.limit_range(binder);
        let first = binder.first(piece.guard & exit);
        let to = if round.returns.is_empty() { (first + 1).least(binder.to) } else { first };
        piece.binders = vec![Binder { to, ..binder }];
        Ok((first.below(binder.to), vec![(index, first)]))
    }
}
