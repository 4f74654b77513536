//! Builds a [`TermGame`]: runs `start`, and then `moves` on each new shape of position that
//! appears.

use boyi_syntax::tree::Ending;
use boyi_term::{FoldOp, NO_MAXIMUM, Node, Term};

use super::{Move, NextPart, TermGame, TermKind, View};
use crate::input::Input;
use crate::position::{Contents, Layout, Variables, layouts, parts_of, whole_layouts};
use crate::task::{Play, Task};
use crate::translate::{Binder, Machine, Piece, PyValue, Seq, SeqKind, Translated};
use crate::tuning;

const NAMES_A_PLAYER: &str = "an ending that names a player";

/// A move whose next position is still a Python value.
struct Draft {
    piece: Piece,
    gain: Term,
    end: Option<Term>,
}

struct Builder<'a> {
    task: &'a Task<'a>,
    input: &'a Input,
    game: TermGame,
}

impl TermGame {
    pub(crate) fn translate(task: &Task, input: &Input, view: View) -> Translated<Self> {
        let asks_for_turn =
            task.moves_ask_for("turn") && input.fields.iter().all(|field| field.0 != "turn");
        let build = |turn: Option<u8>| {
            let game = Self {
                view,
                play: task.play,
                kinds: Vec::new(),
                starts: Vec::new(),
                start_faults: Vec::new(),
                has_sums: false,
            };
            Builder { task, input, game }.build(turn)
        };
        let game = match build(asks_for_turn.then_some(0)) {
            Err(refusal) if refusal.construct == NAMES_A_PLAYER => build(Some(0))?,
            other => other?,
        };
        if view == View::Parts
            && (task.play != Play::Normal || game.kinds.iter().any(|kind| kind.turn.is_some()))
        {
            return Machine::new(task.program).refuse("a sum that has no Grundy values");
        }
        Ok(game)
    }
}

impl Builder<'_> {
    fn build(mut self, turn: Option<u8>) -> Translated<TermGame> {
        let mut machine = Machine::new(self.task.program);
        let start =
            machine.need(self.task.program.entries.get("start"), "a file with no `start`")?;
        let start = machine.call_entry(*start, &[], &self.input.fields)?;
        let draft = Draft { piece: Piece::single(start), gain: Term::int(0), end: None };
        self.game.starts = self.settle(&mut machine, draft, turn)?;
        self.game.start_faults = machine.faults;
        let mut next = 0;
        while let Some(kind) = self.game.kinds.get(next) {
            let (position, turn) = (kind.variables.value.clone(), kind.turn);
            let mut machine = Machine::new(self.task.program);
            let (is_over, final_worth, drafts) = self.options(&mut machine, &position, turn)?;
            let mut moves = Vec::new();
            for mut draft in drafts {
                draft.piece.guard = draft.piece.guard & !is_over;
                moves.extend(self.settle(&mut machine, draft, turn.map(|turn| 1 - turn))?);
            }
            let kind = &mut self.game.kinds[next];
            (kind.is_over, kind.final_worth, kind.moves, kind.faults) =
                (is_over, final_worth, moves, machine.faults);
            next += 1;
        }
        Ok(self.game)
    }

    /// Runs `moves` on `position`. Returns the condition that the game is over, its worth in that
    /// case, and the moves.
    fn options(
        &self,
        machine: &mut Machine,
        position: &PyValue,
        turn: Option<u8>,
    ) -> Translated<(Term, Term, Vec<Draft>)> {
        let PyValue::Sum(parts) = position else {
            return self.options_of_part(machine, position, turn);
        };
        let (mut is_over, mut final_worth, mut drafts) =
            (Term::truth(false), Term::int(0), Vec::new());
        for (nth, part) in parts.pieces.iter().map(Piece::renamed).enumerate() {
            let is_present = Binder::ranges(&part.binders);
            let (is_ending, worth, own) = machine
                .assuming(is_present, |machine| self.options_of_part(machine, &part.value, turn))?;
            // Where several parts end the game, the player takes the best of them.
            if part.binders.is_empty() {
                final_worth = is_ending
                    .if_else(is_over.if_else(final_worth.greatest(worth), worth), final_worth);
                is_over = is_over | is_ending;
            } else {
                final_worth = Binder::fold(&part.binders, is_ending, FoldOp::Max, worth);
                is_over = final_worth.above(NO_MAXIMUM);
            }
            let index = PyValue::Int(
                part.binders.first().map_or(Term::int(nth as i128), |binder| binder.variable),
            );
            for mut draft in own {
                let changed = machine.assuming(is_present, |machine| match &draft.piece.value {
                    next @ PyValue::Int(_) => machine.with_element(parts, &index, next),
                    next if !parts.is_long() => machine.with_element(parts, &index, next),
                    next => Ok(machine
                        .without_element(parts, &index)?
                        .followed_by(&Seq::of(SeqKind::Tuple, [next.clone()]))),
                })?;
                draft.piece.value = PyValue::Sum(changed);
                drafts.push(Draft { piece: draft.piece.within(&part), ..draft });
            }
        }
        Ok((is_over, final_worth, drafts))
    }

    fn options_of_part(
        &self,
        machine: &mut Machine,
        part: &PyValue,
        turn: Option<u8>,
    ) -> Translated<(Term, Term, Vec<Draft>)> {
        let mut available = self.input.fields.clone();
        available
            .extend(turn.map(|turn| ("turn".to_owned(), PyValue::Int(Term::int(turn.into())))));
        let moves =
            machine.need(self.task.program.entries.get("moves"), "a file with no `moves`")?;
        let result = machine.call_entry(*moves, std::slice::from_ref(part), &available)?;
        let (mut is_over, mut final_worth, mut drafts) = (Term::truth(false), None, Vec::new());
        for (when, result) in result.alternatives() {
            machine.assuming(when, |machine| {
                match &result {
                    PyValue::Ending(_) | PyValue::Score(_) => {
                        let worth = self.worth(machine, &result, turn)?;
                        is_over = is_over | when;
                        final_worth = Some(when.if_else(worth, final_worth.unwrap_or(worth)));
                    }
                    PyValue::Seq(moves) => {
                        for piece in moves.pieces.iter().map(Piece::renamed) {
                            let draft =
                                Draft { piece: piece.guarded(when), gain: Term::int(0), end: None };
                            self.unwrap(machine, draft, turn, &mut drafts)?;
                        }
                    }
                    PyValue::Never => {}
                    PyValue::None => {
                        machine.raises_if(Term::truth(true), "`None` in place of a list of moves")
                    }
                    other => {
                        let found = other.description();
                        return machine.refuse(format!("{found} in place of a list of moves"));
                    }
                }
                Ok(())
            })?;
        }
        Ok((is_over, final_worth.unwrap_or(Term::int(0)), drafts))
    }

    /// Strips `Gain`, `Move` and endings from the value of `draft`, moving the points and the
    /// ending's worth into its fields. Adds the results to `drafts`.
    fn unwrap(
        &self,
        machine: &mut Machine,
        draft: Draft,
        turn: Option<u8>,
        drafts: &mut Vec<Draft>,
    ) -> Translated<()> {
        for (when, value) in draft.piece.value.alternatives() {
            let (piece, gain) = (draft.piece.clone().guarded(when), draft.gain);
            let is_made = Binder::ranges(&piece.binders) & piece.guard;
            let with = |value: &PyValue, gain, end| Draft {
                piece: Piece { value: value.clone(), ..piece.clone() },
                gain,
                end,
            };
            machine.assuming(is_made, |machine| {
                match &value {
                    PyValue::Gain(points, next) => {
                        self.check_points(machine, gain + *points);
                        self.check_points(machine, *points);
                        self.unwrap(machine, with(next, gain + *points, None), turn, drafts)?;
                    }
                    PyValue::Worded(inner) => {
                        self.unwrap(machine, with(inner, gain, None), turn, drafts)?
                    }
                    PyValue::Ending(_) | PyValue::Score(_) => {
                        let end = Some(self.worth(machine, &value, turn)?);
                        drafts.push(with(&PyValue::Int(Term::int(0)), gain, end));
                    }
                    _ => drafts.push(with(&value, gain, None)),
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn check_points(&self, machine: &mut Machine, points: Term) {
        let has_no_score = Term::truth(self.task.play != Play::Score);
        machine.raises_if(has_no_score, "points in a game without a score");
        machine.raises_if(points.abs().above(i128::from(i64::MAX)), "points beyond 64 bits");
    }

    /// What an ending is worth to the player whose `turn` it is.
    fn worth(&self, machine: &mut Machine, ending: &PyValue, turn: Option<u8>) -> Translated<Term> {
        let for_first = match *ending {
            PyValue::Score(points) => {
                self.check_points(machine, points);
                points
            }
            PyValue::Ending(ending) => {
                let has_score = Term::truth(self.task.play == Play::Score);
                machine.raises_if(has_score, "an ending without a score");
                match ending {
                    Ending::Win => return Ok(Term::int(1)),
                    Ending::Lose => return Ok(Term::int(-1)),
                    Ending::Draw => return Ok(Term::int(0)),
                    Ending::First => Term::int(1),
                    Ending::Second => Term::int(-1),
                }
            }
            _ => return machine.refuse("this ending"),
        };
        Ok(if machine.need(turn, NAMES_A_PLAYER)? == 0 { for_first } else { -for_first })
    }

    /// Converts `draft`, whose next position is a Python value, into moves between kinds of
    /// position. With [`View::Whole`] there is one move for each shape that the next position may
    /// have.
    fn settle(
        &mut self,
        machine: &mut Machine,
        draft: Draft,
        turn: Option<u8>,
    ) -> Translated<Vec<Move>> {
        let Draft { piece: Piece { binders, guard, value }, gain, end } = draft;
        let base = Move { binders, guard, gain, end, parts: Vec::new() };
        if end.is_some() || guard.is_false() {
            return Ok(Vec::from_iter((!guard.is_false()).then_some(base)));
        }
        self.game.has_sums |=
            value.alternatives().iter().any(|next| matches!(next.1, PyValue::Sum(_)));
        if self.game.view == View::Parts {
            let mut parts = Vec::new();
            for piece in parts_of(machine, &value)?.pieces.iter() {
                for layout in layouts(machine, &piece.value)? {
                    let (binders, guard) = (piece.binders.clone(), piece.guard & layout.when);
                    let kind = self.kind(machine, &layout, turn)?;
                    parts.push(NextPart { binders, guard, kind, contents: layout.contents });
                }
            }
            return Ok(vec![Move { parts, ..base }]);
        }
        let mut moves = Vec::new();
        for layout in whole_layouts(machine, &value)? {
            let (guard, always) = (guard & layout.when, Term::truth(true));
            if !guard.is_false() {
                let (kind, contents) = (self.kind(machine, &layout, turn)?, layout.contents);
                let parts = vec![NextPart { binders: Vec::new(), guard: always, kind, contents }];
                moves.push(Move { guard, parts, ..base.clone() });
            }
        }
        Ok(moves)
    }

    fn kind(&mut self, machine: &Machine, layout: &Layout, turn: Option<u8>) -> Translated<usize> {
        let kinds = &self.game.kinds;
        if let Some(known) =
            kinds.iter().position(|kind| kind.shape == layout.shape && kind.turn == turn)
        {
            return Ok(known);
        }
        if kinds.len() == tuning::MAX_KINDS {
            return machine.refuse("a position whose shape keeps changing");
        }
        let variables = match kinds.iter().find(|kind| kind.shape == layout.shape) {
            Some(twin) => twin.variables.clone(),
            None => {
                let parameter =
                    self.task.program.entry("moves").and_then(|own| own.parameters.first());
                let whole = parameter.map_or("p", |parameter| &parameter.name);
                let is_taken = |name: &String| self.task.moves_ask_for(name);
                let names = field_names(&layout.contents)
                    .filter(|names| kinds.is_empty() && !names.iter().any(is_taken));
                Variables::of(&layout.shape, whole, &names.unwrap_or_default())
            }
        };
        self.game.kinds.push(TermKind {
            shape: layout.shape.clone(),
            turn,
            variables,
            is_over: Term::truth(false),
            final_worth: Term::int(0),
            moves: Vec::new(),
            faults: Vec::new(),
        });
        Ok(self.game.kinds.len() - 1)
    }
}

/// The names of the input fields, if the start consists of distinct fields and nothing else, such
/// as `(a, b)`. The written proof then uses them for the position.
fn field_names(contents: &Contents) -> Option<Vec<String>> {
    let names: Vec<_> = match (&contents.numbers[..], &contents.lists[..]) {
        ([], [list]) => match list.pieces.first()?.value {
            PyValue::Int(element) => match *element.node() {
                Node::At(column, _) => vec![column.0],
                _ => return None,
            },
            _ => return None,
        },
        (numbers, []) => numbers.to_vec(),
        _ => return None,
    };
    let is_field = |(nth, name): (usize, &Term)| {
        matches!(*name.node(), Node::Variable(..)) && !names[..nth].contains(name)
    };
    names.iter().enumerate().all(is_field).then(|| names.iter().map(Term::to_string).collect())
}
