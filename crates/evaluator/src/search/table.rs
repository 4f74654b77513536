//! What is known of one game, and the choice of how to find out more.

use boyi_search::graph::{Play, Turn, Valuation};
use boyi_search::{Nimber, SearchError};

use super::lazy::{self, Goal};
use super::listing::Recorder;
use super::solved::Total;
use super::whole_graph::WholeGraph;
use super::{Context, Game};
use crate::key_map::KeyMap;
use crate::runtime::value::Value;
use crate::stop::{Result, Stop};

/// The positions for one value of the fields that `moves` asks for.
pub(crate) struct Table {
    /// Outcomes or leads; `None` once they have met what only the graph solver can value.
    values: Option<KeyMap>,
    /// Grundy values; `None` if the game has none.
    nimbers: Option<KeyMap>,
    /// Whether some move makes several parts of one.
    splits: bool,
    whole: Option<Box<WholeGraph>>,
}

/// What a position is worth, and whether the game is over there.
pub(crate) type Worth = (Valuation, bool);

fn worth(value: i64, is_over: bool) -> Worth {
    (Valuation::new(value.into(), is_over.then_some(0)), is_over)
}

impl Table {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            values: Some(match game.play {
                Play::Score => KeyMap::new(game.has_turns),
                _ => KeyMap::of_bytes(game.has_turns),
            }),
            nimbers: (game.play == Play::Normal && !game.has_turns).then(|| KeyMap::new(false)),
            splits: false,
            whole: None,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let maps = [&self.values, &self.nimbers].into_iter().flatten().map(KeyMap::bytes);
        let whole = self.whole.as_ref().map_or(0, |whole| size_of::<WholeGraph>() + whole.bytes());
        // The rest is what the allocator and the index of tables take.
        2 * size_of::<Self>() + maps.sum::<usize>() + whole
    }

    /// Runs `work` on one of the table's pieces, with the rest counted against the budget. If that
    /// piece cannot value the game, the machine is made ready for another try.
    fn attempt<T>(
        &mut self,
        context: &mut Context,
        own_bytes: usize,
        work: impl FnOnce(&mut Self, &mut Context) -> Result<T>,
    ) -> Result<T> {
        let (depth, others) = (context.machine.depth(), context.machine.other_bytes);
        context.machine.other_bytes += self.bytes() - own_bytes;
        let result = work(self, context);
        context.machine.other_bytes = others;
        if matches!(result, Err(Stop::NeedsGraph | Stop::NeedsGrundy)) {
            context.machine.unwind(depth);
        }
        result
    }

    /// The Grundy values of `parts` together; `None` if the game has none.
    pub(crate) fn total(
        &mut self,
        context: &mut Context,
        parts: &[Value],
    ) -> Result<Option<Total>> {
        let own_bytes = self.nimbers.as_ref().map_or(0, KeyMap::bytes);
        let total = self.attempt(context, own_bytes, |table, context| {
            let map = table.nimbers.as_mut().ok_or(Stop::NeedsGraph)?;
            parts.iter().try_fold(Total::default(), |total, &part| {
                Ok(total.plus(Total::of(lazy::solve(
                    context,
                    map,
                    Goal::Grundy,
                    part,
                    Turn::First,
                )?)))
            })
        });
        if total.is_err_and(|stop| stop == Stop::NeedsGraph) {
            self.nimbers = None;
            return Ok(None);
        }
        total.map(Some)
    }

    pub(crate) fn worth(
        &mut self,
        context: &mut Context,
        parts: &[Value],
        turn: Turn,
    ) -> Result<Worth> {
        if let (&[position], Some(map), false) = (parts, &self.values, self.splits) {
            let goal = if context.game.play == Play::Score { Goal::Lead } else { Goal::Outcome };
            let solved = self.attempt(context, map.bytes(), |table, context| {
                lazy::solve(
                    context,
                    table.values.as_mut().ok_or(Stop::NeedsGraph)?,
                    goal,
                    position,
                    turn,
                )
            });
            match solved {
                Err(Stop::NeedsGrundy) => (self.values, self.splits) = (None, true),
                Err(Stop::NeedsGraph) => self.values = None,
                _ => return solved.map(|solved| worth(solved.value(), solved.is_over())),
            }
        }
        if (self.splits || parts.len() != 1)
            && let Some(total) = self.total(context, parts)?
        {
            return Ok(worth(total.worth(), total.over.is_some()));
        }
        self.on_graph(context, parts, turn, |whole, state, context| {
            let valuation = whole.solver.value(&whole.graph, state, context.meter)?;
            Ok((valuation, whole.graph.over(state).is_some()))
        })
    }

    pub(crate) fn nimber(&mut self, context: &mut Context, parts: &[Value]) -> Result<Nimber> {
        match self.total(context, parts)? {
            Some(total) => total.nimber().ok_or(SearchError::NotNormalPlay.into()),
            // The graph solver says why there is none, or finds that the game has one after all.
            None => self.on_graph(context, parts, Turn::First, |whole, state, context| {
                Ok(whole.solver.nimber(&whole.graph, state, context.meter)?)
            }),
        }
    }

    fn on_graph<T>(
        &mut self,
        context: &mut Context,
        parts: &[Value],
        turn: Turn,
        solve: impl FnOnce(&mut WholeGraph, &boyi_search::graph::State, &mut Context) -> Result<T>,
    ) -> Result<T> {
        let mut whole =
            self.whole.take().unwrap_or_else(|| Box::new(WholeGraph::new(context.game)));
        let state = self.attempt(context, 0, |_, context| whole.explore(context, parts, turn))?;
        let machine = &context.machine;
        let beside = machine.other_bytes + machine.bytes() + machine.heap.bytes(0) + self.bytes();
        let before = context.meter.hold_back(beside + whole.bytes() - whole.solver.bytes());
        let result = solve(&mut whole, &state, context);
        context.meter.hold_back(before);
        self.whole = Some(whole);
        result
    }
}
