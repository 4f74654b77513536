//! What the evaluator can be asked about the present case.

use boyi_game::{Ending, Play, Turn};
use boyi_search::graph::Edge;
use boyi_search::{Keyed, Meter, Moves, Nimber, Quota, Rating, Valuation};
use boyi_syntax::tree::Constant;

use super::{Evaluator, Root};
use crate::halt::Halt;
use crate::listed::{Became, Collector, ListedMove, Listing, WordedListing, export_parts};
use crate::machine::{Event, Outlet, ending};
use crate::runtime::compare::truth;
use crate::runtime::numbers::make_int;
use crate::runtime::transfer::{export, import, render};
use crate::runtime::value::PyValue;
use crate::search::{Running, Sampler};
use crate::stop::{self, require};

/// A position whose moves CPython has listed, to be rated in that order.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct ListedPosition {
    /// Its distinct parts, in the order in which they first occur.
    pub distinct: Vec<Constant>,
    /// The moves of each distinct part. It may be empty for [`Evaluator::best_moves`].
    pub moves: Vec<Vec<ListedMove>>,
    /// Each part, as an index into `distinct`.
    pub parts: Vec<usize>,
}

/// Best moves of a [`ListedPosition`].
pub struct BestMoves {
    /// The moves, in the order in which the rules list them.
    pub moves: Vec<BestMove>,
    /// Whether every move was rated, so that no best one is missing.
    pub is_complete: bool,
}

/// One of [`BestMoves`].
pub struct BestMove {
    /// The part that it moves in, as an index into `distinct`.
    pub kind: usize,
    /// The move.
    pub listed: ListedMove,
    /// The words that name the move in the output, if the rules gave it as `Move(words, ...)`.
    pub words: Option<Constant>,
    /// What it is worth.
    pub rating: Rating,
}

impl Evaluator {
    /// What a position is worth to the player to move.
    pub fn value(&mut self, root: Root, meter: &mut Meter) -> Result<Valuation, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, turn) = this.parts(root, meter)?;
            this.with_table(|table, game| table.value(game, &parts, turn, meter))
        })
    }

    /// The Grundy value of a position.
    pub fn nimber(&mut self, root: Root, meter: &mut Meter) -> Result<Nimber, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, _) = this.parts(root, meter)?;
            this.with_table(|table, game| table.nimber(game, &parts, meter))
        })
    }

    /// Rates the moves of each distinct part, as [`boyi_search::AutoSolver::rate`] does.
    pub fn rate(
        &mut self,
        position: &ListedPosition,
        turn: Turn,
        mut spare_steps: Option<&mut u64>,
        meter: &mut Meter,
    ) -> Result<Vec<Option<Rating>>, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, firsts) = this.keyed_parts(position)?;
            let mut offers = Vec::new();
            for (index, moves) in firsts.into_iter().zip(&position.moves) {
                for listed in moves {
                    offers.push((index, this.edge(listed)?));
                }
            }
            let spare_steps = spare_steps.as_deref_mut();
            this.with_table(|table, game| {
                table.rate(game, (&parts, turn), &offers, spare_steps, meter)
            })
        })
    }

    /// The keys of a position's parts, and the index at which each distinct part first occurs.
    fn keyed_parts(
        &mut self,
        position: &ListedPosition,
    ) -> stop::Result<(Vec<Keyed<()>>, Vec<usize>)> {
        let (distinct, mut firsts) = (self.keyed(&position.distinct)?, Vec::new());
        for (index, &kind) in position.parts.iter().enumerate() {
            if kind == firsts.len() {
                firsts.push(index);
            }
        }
        Ok((position.parts.iter().map(|&kind| distinct[kind].clone()).collect(), firsts))
    }

    fn edge(&mut self, listed: &ListedMove) -> stop::Result<Edge<Keyed<()>>> {
        let edge = match listed.became.read() {
            Ok(ending) => {
                let is_score = matches!(listed.became, Became::Score(_));
                require(is_score == (self.rules.play == Play::Score)).map(|()| Edge::end(ending))?
            }
            Err(parts) => Edge::to(&self.keyed(parts)?),
        };
        Ok(Edge { gain: listed.gain, again: listed.again, ..edge })
    }

    /// The parts of the start, and whether their order may differ from CPython's.
    pub fn start(&mut self, meter: &mut Meter) -> Result<(Became, bool), Halt> {
        self.guarded(meter, |this, meter| {
            this.machine.heap.has_shuffled = false;
            let (parts, _) = this.parts(Root::Start, meter)?;
            this.machine.poll(0, meter)?;
            Ok((export_parts(&mut this.machine, &parts)?, this.machine.heap.has_shuffled))
        })
    }

    /// Whether the start has more than `limit` moves. Listing stops as soon as that is known.
    pub fn has_more_moves(&mut self, limit: usize, meter: &mut Meter) -> Result<bool, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, turn) = this.parts(Root::Start, meter)?;
            this.with_table(|_, game| {
                let mut quota = Quota::new(limit);
                game.must_finish = false;
                for part in &parts {
                    game.list(part, turn, &mut quota, meter)?;
                    if quota.is_exceeded() {
                        return Ok(true);
                    }
                }
                Ok(false)
            })
        })
    }

    /// Whether `valid` accepts the case.
    pub fn is_valid(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        self.guarded(meter, |this, meter| {
            let result = this.call(|entries| &entries.valid, PyValue::NONE, meter)?;
            truth(&this.machine.heap, result)
        })
    }

    /// Whether `output` is a function that asks only for fields, `value` and `solve`.
    pub fn has_output(&self) -> bool {
        self.entries.output.is_some()
    }

    /// The text that `output` gives, where the start is worth `value`.
    pub fn output(&mut self, value: Option<i128>, meter: &mut Meter) -> Result<String, Halt> {
        self.guarded(meter, |this, meter| {
            let value =
                value.map_or(PyValue::NONE, |value| make_int(&mut this.machine.heap, value));
            let result = this.call(|entries| &entries.output, value, meter)?;
            render(&mut this.machine.heap, result, 0)
        })
    }

    /// All the moves of one position, and whether their order may differ from CPython's.
    pub fn list(
        &mut self,
        position: &Constant,
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<(Listing, bool), Halt> {
        self.guarded(meter, |this, meter| {
            let parts = this.keyed(std::slice::from_ref(position))?;
            this.table_index()?;
            this.machine.heap.has_shuffled = false;
            this.in_search = true;
            this.machine.wake_skims();
            // The caller has named this position, so it need not be sampled for the audit.
            let (mut collector, sampler) = (Collector::default(), &mut Sampler::never());
            let mut game = Running::new(&mut this.machine, &this.moves, sampler);
            let listing = match game.list(&parts[0], turn, &mut collector, meter)? {
                Some(ending) => Listing::Over(Became::of_ending(ending)),
                None => Listing::Moves(collector.export(&mut this.machine, meter)?),
            };
            Ok((listing, this.machine.heap.has_shuffled))
        })
    }

    /// Like `list`. For each move given as `Move(words, ...)`, it also returns those words.
    pub fn list_with_words(
        &mut self,
        position: &Constant,
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<WordedListing, Halt> {
        self.guarded(meter, |this, meter| {
            this.table_index()?;
            let position = import(&mut this.machine.heap, position)?;
            this.machine.heap.has_shuffled = false;
            let (mut collector, mut words) = (Collector::default(), Vec::new());
            let listing = match this.collect(position, turn, &mut collector, &mut words, meter)? {
                Some(ending) => Listing::Over(Became::of_ending(ending)),
                None => Listing::Moves(collector.export(&mut this.machine, meter)?),
            };
            Ok((listing, words, this.machine.heap.has_shuffled))
        })
    }

    /// Adds the moves of a position to `collector` and their words to `words`, or gives its ending.
    fn collect(
        &mut self,
        position: PyValue,
        turn: Turn,
        collector: &mut Collector,
        words: &mut Vec<Option<Constant>>,
        meter: &mut Meter,
    ) -> stop::Result<Option<Ending>> {
        let (machine, play) = (&mut self.machine, self.rules.play);
        let arguments = &self.moves.arguments[turn as usize];
        machine.activate(self.entries.listing_moves, Some(position), arguments);
        collector.pauses = true;
        let ending = loop {
            let mut outlet = Outlet::new(collector, play);
            match machine.run(&mut outlet, meter)? {
                Event::Returned(PyValue::NONE) => break None,
                Event::Returned(end) => break Some(ending(&machine.heap, end, play)?),
                _ => words.push(outlet.words.map(|x| export(&machine.heap, x, 0)).transpose()?),
            }
        };
        machine.deactivate(false);
        Ok(ending)
    }

    /// The first best move of a position, and any others that `spare_steps` show to be as good. An
    /// explanation shows only one move of a lost position, so there it spends none of those steps.
    ///
    /// `None` if the position has at most `fewest` moves, if a part of it is over, or if CPython
    /// might list the moves in another order.
    pub fn best_moves(
        &mut self,
        position: &ListedPosition,
        turn: Turn,
        fewest: usize,
        spare_steps: &mut u64,
        meter: &mut Meter,
    ) -> Result<Option<BestMoves>, Halt> {
        self.guarded(meter, |this, meter| {
            this.table_index()?;
            let (parts, firsts) = this.keyed_parts(position)?;
            let (mut offers, mut words) = (Vec::new(), Vec::new());
            this.machine.heap.has_shuffled = false;
            for index in firsts {
                let part = this.machine.keys.value_of(&mut this.machine.heap, parts[index].key)?;
                let mut collector = Collector::default();
                if this.collect(part, turn, &mut collector, &mut words, meter)?.is_some() {
                    return Ok(None);
                }
                offers.extend(collector.edges.into_iter().map(|edge| (index, edge)));
            }
            if offers.len() <= fewest || this.machine.heap.has_shuffled {
                return Ok(None);
            }
            let is_score = this.rules.play == Play::Score;
            let ratings = this.with_table(|table, game| {
                let is_lost = !is_score && table.value(game, &parts, turn, meter)?.value < 0;
                let spare_steps = if is_lost { &mut 0 } else { &mut *spare_steps };
                table.rate(game, (&parts, turn), &offers, Some(spare_steps), meter)
            })?;
            let is_complete = ratings.iter().all(Option::is_some);
            let best_value = ratings.iter().flatten().map(|rating| rating.value).max();
            let mut best = Vec::new();
            for (((index, edge), words), rating) in offers.into_iter().zip(words).zip(ratings) {
                if let Some(rating) = rating.filter(|rating| Some(rating.value) == best_value) {
                    let listed = ListedMove::of(&mut this.machine, edge)?;
                    best.push(BestMove { kind: position.parts[index], listed, words, rating });
                }
            }
            Ok(Some(BestMoves { moves: best, is_complete }))
        })
    }
}
