//! Depth-first search that takes each move as it is made, and leaves a position at its first win.

use boyi_search::graph::{Ending, Play, Turn};

use super::Context;
use super::made::{self, Made, Parts};
use super::solved::{INSTANT_WIN, Solved, Total};
use crate::key::{self, Key, Probe};
use crate::key_map::{ABSENT, KeyMap};
use crate::keys::{self, Keys};
use crate::machine::{Event, Flow, Sink};
use crate::runtime::heap::Heap;
use crate::runtime::value::{Kind, Value};
use crate::stop::{Result, Stop};

/// When this many positions are open, most are given up and opened again later. A game of ten million
/// moves then needs no stack to speak of, for about twice the calls of `moves`.
const DEEPEST: usize = 1 << 15;
/// The entry of a position on the present line of play.
const OPEN: i64 = 2;
const NO_MOVE_YET: i64 = i64::MIN;

/// What is worked out for each position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// 1, 0 or -1.
    Outcome,
    Lead,
    Grundy,
}

/// A position whose moves are being tried.
#[derive(Clone, Copy)]
struct Node {
    key: Key,
    turn: Turn,
    /// The best value so far. For a Grundy value: a bit for each value below 64 that a move reaches.
    best: i64,
    /// The points of the move being tried.
    gain: i64,
    /// Where its larger Grundy values begin in `Lazy::reached`.
    first_reached: u32,
    is_won: bool,
}

struct Lazy<'a> {
    map: &'a mut KeyMap,
    goal: Goal,
    play: Play,
    has_turns: bool,
    /// What to do after a winning move.
    after_win: Flow,
    node: Node,
    /// The turn in the keys of the node's successors.
    next_turn: Turn,
    waiting: Vec<Node>,
    reached: Vec<u32>,
    /// The position that the last move led to, if it must be solved first.
    unsolved: Option<(Value, Key)>,
    cost: usize,
}

impl Lazy<'_> {
    fn switch_to(&mut self, node: Node) {
        self.node = node;
        self.next_turn = if self.has_turns { node.turn.other() } else { Turn::First };
    }

    fn fresh(&self, key: Key, turn: Turn) -> Node {
        let best = if self.goal == Goal::Grundy { 0 } else { NO_MOVE_YET };
        Node { key, turn, best, gain: 0, first_reached: self.reached.len() as u32, is_won: false }
    }

    #[inline(always)]
    fn entry(&self, heap: &Heap, keys: &Keys, key: Key) -> i64 {
        heap.charge(self.cost);
        self.map.get(keys.probe(key.with_turn(self.next_turn)))
    }

    /// The entry of one part of the next position, and its key.
    #[inline(always)]
    fn look_up(&self, heap: &mut Heap, keys: &mut Keys, part: Value) -> Result<(i64, Key)> {
        let key = keys.of_position(heap, part)?;
        Ok((self.entry(heap, keys, key), key))
    }

    /// A move has led to a position that is not solved.
    #[inline(never)]
    fn descend(
        &mut self,
        heap: &mut Heap,
        keys: &Keys,
        position: Value,
        key: Key,
        entry: i64,
    ) -> Result<Flow> {
        if self.node.is_won {
            return Ok(Flow::Go);
        }
        if entry == OPEN {
            return Err(Stop::NeedsGraph);
        }
        let stored = self.map.insert(keys.probe(key.with_turn(self.next_turn)), OPEN, heap)?;
        self.unsolved = Some((keys::frozen(heap, position)?, stored));
        Ok(Flow::Pause)
    }

    #[inline(always)]
    fn win(&mut self) -> Flow {
        self.node.is_won = true;
        self.after_win
    }

    /// Takes in a move that is worth `worth`, apart from its points.
    #[inline(always)]
    fn rate(&mut self, worth: i64) -> Result<Flow> {
        match self.goal {
            Goal::Outcome | Goal::Grundy if worth > 0 => return Ok(self.win()),
            Goal::Outcome => self.node.best = self.node.best.max(worth),
            Goal::Lead => {
                let total = std::mem::take(&mut self.node.gain).checked_add(worth);
                let total = total.filter(|&total| total != NO_MOVE_YET).ok_or(Stop::NeedsGraph)?;
                self.node.best = self.node.best.max(total);
            }
            Goal::Grundy if worth == 0 => return Err(Stop::NeedsGraph),
            Goal::Grundy => {}
        }
        Ok(Flow::Go)
    }

    #[inline(always)]
    fn reach(&mut self, total: Total) -> Result<Flow> {
        match total {
            Total { over: Some(worth), .. } => return self.rate(-worth),
            // To offer a win at once counts as no move.
            Total { has_instant_win: true, .. } => {}
            Total { piles: piles @ ..64, .. } => self.node.best |= 1 << piles,
            Total { piles, .. } => self.reached.push(piles as u32),
        }
        Ok(Flow::Go)
    }

    #[inline(always)]
    fn answer(&mut self, reply: Solved) -> Result<Flow> {
        if self.goal == Goal::Grundy {
            self.reach(Total::of(reply))
        } else {
            self.rate(-reply.value())
        }
    }

    #[inline(always)]
    fn take_position(&mut self, heap: &mut Heap, keys: &mut Keys, position: Value) -> Result<Flow> {
        match self.look_up(heap, keys, position)? {
            (entry, _) if entry & 1 == 1 => self.answer(Solved(entry)),
            (entry, key) => self.descend(heap, keys, position, key, entry),
        }
    }

    #[inline(never)]
    fn take_object(&mut self, heap: &mut Heap, keys: &mut Keys, any_move: Value) -> Result<Flow> {
        let gain = self.node.gain;
        let flow = match made::read(heap, any_move, &mut self.node.gain, self.play)? {
            Made::End(ending) => self.rate(self.worth(ending)),
            Made::To(sum) if heap.kind(sum) == Kind::SUM => self.take_nested(heap, keys, &[sum]),
            Made::To(position) => self.take_position(heap, keys, position),
        };
        if self.unsolved.is_some() {
            // The move will be read once more.
            self.node.gain = gain;
        }
        flow
    }

    #[inline(never)]
    fn take_nested(&mut self, heap: &mut Heap, keys: &mut Keys, sums: &[Value]) -> Result<Flow> {
        let parts: Parts = made::parts_of(heap, sums)?;
        match parts[..] {
            _ if self.goal == Goal::Grundy => self.take_parts(heap, keys, &parts),
            [] => self.rate(-self.without_moves()),
            [position] => self.take_position(heap, keys, position),
            _ => Err(Stop::NeedsGrundy),
        }
    }

    #[inline(always)]
    fn take_parts(&mut self, heap: &mut Heap, keys: &mut Keys, parts: &[Value]) -> Result<Flow> {
        let mut total = Total::default();
        for &part in parts {
            match self.look_up(heap, keys, part)? {
                (entry, _) if entry & 1 == 1 => total = total.plus(Total::of(Solved(entry))),
                (entry, key) => return self.descend(heap, keys, part, key, entry),
            }
        }
        self.reach(total)
    }

    fn worth(&self, ending: Ending) -> i64 {
        // Points that the rules give fit 63 bits.
        ending.worth(self.node.turn) as i64
    }

    fn without_moves(&self) -> i64 {
        match self.play {
            Play::Misere => 1,
            Play::Score => 0,
            _ => -1,
        }
    }

    /// The entry of the node, once `moves` has given `result`.
    #[inline]
    fn conclude(&mut self, heap: &Heap, result: Value) -> Result<Solved> {
        let Node { best, first_reached, is_won, .. } = self.node;
        if result != Value::NONE {
            return Solved::new(self.worth(made::ending(heap, result, self.play)?), true);
        }
        let value = match self.goal {
            Goal::Grundy if is_won => INSTANT_WIN,
            Goal::Grundy if best != -1 => best.trailing_ones().into(),
            Goal::Grundy => least_missing(&self.reached[first_reached as usize..]),
            _ if is_won => 1,
            _ if best == NO_MOVE_YET => self.without_moves(),
            _ => best,
        };
        self.reached.truncate(first_reached as usize);
        Solved::new(value, false)
    }

    /// Forgets the open positions, but for those at the depths `kept`.
    fn close(&mut self, kept: &[usize]) {
        self.waiting.push(self.node);
        for (depth, node) in self.waiting.drain(..).enumerate() {
            if !kept.contains(&depth) {
                self.map.update(node.key, ABSENT);
            }
        }
        self.reached.clear();
    }

    /// Solves the node, which has just been opened; or else gives two deep positions to solve first.
    #[inline]
    fn search(&mut self, context: &mut Context) -> Result<std::result::Result<Solved, [Node; 2]>> {
        loop {
            let result = match (context.machine.run(self, context.meter)?, self.unsolved.take()) {
                (Event::Returned(result), _) => result,
                (_, None) => Value::NONE,
                (_, Some((position, key))) => {
                    self.waiting.push(self.node);
                    self.switch_to(self.fresh(key, self.node.turn.other()));
                    if self.waiting.len() == DEEPEST {
                        let deep = [self.waiting[DEEPEST / 2], self.node];
                        self.close(&[0, DEEPEST / 2, DEEPEST]);
                        return Ok(Err(deep));
                    }
                    let position = context.machine.tidy(position);
                    context.open(position, self.node.turn);
                    self.poll(context)?;
                    continue;
                }
            };
            let solved = self.conclude(&context.machine.heap, result)?;
            self.map.update(self.node.key, solved.0);
            context.machine.deactivate(false);
            match self.waiting.pop() {
                Some(node) => self.switch_to(node),
                None => return Ok(Ok(solved)),
            }
        }
    }

    #[inline]
    fn poll(&mut self, context: &mut Context) -> Result<()> {
        if context.machine.is_due() {
            self.cost = self.map.cost() as usize;
            context.machine.poll(self.bytes(), context.meter)?;
        }
        Ok(())
    }
}

impl Sink for Lazy<'_> {
    #[inline(always)]
    fn take(&mut self, heap: &mut Heap, keys: &mut Keys, any_move: Value) -> Result<Flow> {
        if any_move.is_int() {
            self.take_position(heap, keys, any_move)
        } else {
            self.take_object(heap, keys, any_move)
        }
    }

    #[inline(always)]
    fn take_tuple(&mut self, heap: &mut Heap, keys: &mut Keys, items: &[Value]) -> Result<Flow> {
        let entry = key::short_naturals(Kind::TUPLE, items).map(|key| self.entry(heap, keys, key));
        if let Some(entry) = entry.filter(|entry| entry & 1 == 1) {
            return self.answer(Solved(entry));
        }
        let position = heap.object(Kind::TUPLE, items);
        self.take_object(heap, keys, position)
    }

    #[inline(always)]
    fn take_sum(&mut self, heap: &mut Heap, keys: &mut Keys, parts: &[Value]) -> Result<Flow> {
        if self.goal == Goal::Grundy && parts.iter().all(|part| part.is_int()) {
            self.take_parts(heap, keys, parts)
        } else {
            self.take_nested(heap, keys, parts)
        }
    }

    #[inline(always)]
    fn gain(&mut self, points: Value) -> Result<()> {
        made::add_points(&mut self.node.gain, points, self.play)
    }

    fn bytes(&self) -> usize {
        self.map.bytes() + size_of_val(&self.waiting[..]) + size_of_val(&self.reached[..])
    }
}

/// The least number from 64 up that is not among `values`.
fn least_missing(values: &[u32]) -> i64 {
    let mut is_present = vec![false; values.len()];
    for &value in values {
        is_present.get_mut(value as usize - 64).into_iter().for_each(|mark| *mark = true);
    }
    64 + is_present.iter().take_while(|&&mark| mark).count() as i64
}

/// Solves one part. If that stops, the machine is left where it was, for an account of the place.
pub(crate) fn solve(
    context: &mut Context,
    map: &mut KeyMap,
    goal: Goal,
    position: Value,
    turn: Turn,
) -> Result<Solved> {
    let (game, machine) = (context.game, &mut *context.machine);
    let key = machine.keys.of_position(&mut machine.heap, position)?;
    let probe: Probe =
        machine.keys.probe(key.with_turn(if game.has_turns { turn } else { Turn::First }));
    machine.heap.charge(map.cost() as usize);
    let entry = map.get(probe);
    if entry & 1 == 1 {
        return Ok(Solved(entry));
    }
    let key = map.insert(probe, OPEN, &machine.heap)?;
    let node = Node { key, turn, best: 0, gain: 0, first_reached: 0, is_won: false };
    let mut lazy = Lazy {
        cost: map.cost() as usize,
        map,
        goal,
        play: game.play,
        has_turns: game.has_turns,
        after_win: if game.must_finish { Flow::Go } else { Flow::Pause },
        node,
        next_turn: turn,
        waiting: Vec::new(),
        reached: Vec::new(),
        unsolved: None,
    };
    // Positions of the present line of play, each far deeper than the one before.
    let mut postponed = Vec::new();
    let (depth, floor) = (machine.depth(), machine.heap.top());
    let mut position = keys::frozen(&mut machine.heap, position);
    let mut next = node;
    let stop = loop {
        lazy.switch_to(lazy.fresh(next.key, next.turn));
        let searched = position.and_then(|position| {
            context.open(position, next.turn);
            lazy.poll(context)?;
            lazy.search(context)
        });
        match searched {
            Ok(Ok(solved)) if postponed.is_empty() => {
                context.machine.heap.release(floor);
                return Ok(solved);
            }
            Ok(Ok(_)) => {}
            Ok(Err(deep)) => postponed.extend([next, deep[0], deep[1]]),
            Err(stop) => break stop,
        }
        let machine = &mut *context.machine;
        machine.unwind(depth);
        machine.heap.release(floor);
        next = postponed.pop().unwrap_or(next);
        position = machine.keys.value_of(&mut machine.heap, next.key, lazy.map);
    };
    if matches!(stop, Stop::OverBudget(_)) {
        context.stopped_at(lazy.node.key, lazy.map);
    }
    lazy.waiting.extend(postponed);
    lazy.close(&[]);
    lazy.unsolved.into_iter().for_each(|(_, key)| map.update(key, ABSENT));
    Err(stop)
}
