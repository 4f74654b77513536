//! The functions of one rules file, compiled, with the tables of its games.

mod entries;
mod rating;

use std::collections::HashMap;
use std::sync::Arc;

use boyi_search::graph::{Play, Turn, Valuation};
use boyi_search::{Meter, Nimber};

use self::entries::{Entries, Entry};
pub use self::rating::Rating;
use crate::compile::flow;
use crate::halt::Halt;
use crate::listed::{Became, Exporter, Listing, export_parts};
use crate::machine::{Event, Machine, WORK_PER_STEP};
use crate::runtime::compare::truth;
use crate::runtime::numbers::make_int;
use crate::runtime::transfer::{import, render};
use crate::runtime::value::{Kind, Value};
use crate::search::listing;
use crate::search::made::{Parts, parts_of};
use crate::search::table::Table;
use crate::search::{Context, Game, Sampler};
use crate::stop::{Result, Stop};
use boyi_syntax::tree::{Constant, Program};

/// What a rules file declares, as far as its functions depend on it.
#[derive(Clone, Debug)]
pub struct Rules {
    /// What happens to a player with no move.
    pub play: Play,
    /// The names of a case's fields.
    pub fields: Vec<String>,
}

/// A position to be solved.
#[derive(Clone, Copy, Debug)]
pub enum Root<'a> {
    /// What `start` gives.
    Start,
    /// These frozen parts, with this player to move.
    Parts(&'a [Constant], Turn),
}

/// Runs a rules file's functions and searches its game, one case at a time.
pub struct Evaluator {
    program: Arc<Program>,
    rules: Rules,
    entries: Entries,
    machine: Machine,
    game: Game,
    sampler: Sampler,
    /// The constants end here, and then the fields of the case.
    floors: [usize; 2],
    /// `None` if the case holds what the evaluator does not cover.
    fields: Option<Vec<Value>>,
    tables: Vec<Table>,
    /// By the code of the fields that `moves` asks for.
    table_indices: HashMap<u64, usize>,
    table: usize,
    table_bytes: usize,
    outside_bytes: usize,
    /// Whether a search has begun and not ended well.
    in_search: bool,
}

impl Evaluator {
    /// The functions of a rules file that it can run.
    pub const ENTRIES: [&str; 4] = ["moves", "start", "valid", "output"];

    /// Compiles `program`.
    pub fn new(program: Arc<Program>, rules: Rules) -> std::result::Result<Self, Halt> {
        let (entries, machine) = Entries::compile(&program, &rules)?;
        let functions = flow::reachable(&program, program.entries["moves"]);
        let is_sided = entries.moves.asks_for_turn();
        let game = Game {
            routine: entries.moves.routine,
            arguments: Default::default(),
            play: rules.play,
            is_sided,
            has_turns: is_sided || flow::may_name_a_player(&program, &functions),
            must_finish: flow::may_return_late(functions[0]),
        };
        Ok(Self {
            floors: [machine.heap.top(); 2],
            program,
            rules,
            entries,
            machine,
            game,
            sampler: Sampler::default(),
            fields: None,
            tables: Vec::new(),
            table_indices: HashMap::new(),
            table: 0,
            table_bytes: 0,
            outside_bytes: 0,
            in_search: false,
        })
    }

    /// Whether the program calls a library function for which it needs [`MODELS`](crate::MODELS).
    pub fn lacks_models(&self) -> bool {
        self.machine.code.lacks_models
    }

    /// The memory held.
    pub fn bytes(&self) -> usize {
        self.table_bytes + self.machine.bytes() + self.machine.heap.bytes(0)
    }

    /// The steps that it has spent in all.
    pub fn steps(&self) -> u64 {
        self.machine.work_done / WORK_PER_STEP
    }

    /// Forgets every position, and gives the memory back.
    pub fn forget(&mut self) {
        if let Ok(mut fresh) = Self::new(Arc::clone(&self.program), self.rules.clone()) {
            (fresh.game.routine, fresh.machine.work_done) =
                (self.game.routine, self.machine.work_done);
            fresh.sampler = std::mem::take(&mut self.sampler);
            *self = fresh;
        }
    }

    /// Makes a case the present one. `outside_bytes` count against the same budget.
    pub fn select(&mut self, fields: &[Constant], outside_bytes: usize, meter: &Meter) {
        let heap = &mut self.machine.heap;
        heap.release(self.floors[0]);
        heap.limit(meter.max_bytes());
        heap.charge(150);
        self.outside_bytes = outside_bytes;
        self.sampler.samples.clear();
        self.fields = fields.iter().map(|field| import(heap, field)).collect::<Result<_>>().ok();
        self.floors[1] = heap.top();
        self.table = usize::MAX;
    }

    /// Some of the positions that were opened since the last call, for CPython to list too.
    pub fn take_samples(&mut self) -> Vec<(Constant, Turn)> {
        std::mem::take(&mut self.sampler.samples)
    }

    /// Runs `work` from a clean machine, and leaves one.
    fn guarded<T>(
        &mut self,
        meter: &mut Meter,
        mut work: impl FnMut(&mut Self, &mut Meter) -> Result<T>,
    ) -> std::result::Result<T, Halt> {
        if self.fields.is_none() {
            return Err(Halt::declined("an input with a letter beyond ASCII, or too large a one"));
        }
        loop {
            self.in_search = false;
            self.machine.other_bytes = self.outside_bytes + self.table_bytes;
            let result = self.machine.poll(0, meter).and_then(|()| work(self, meter));
            let tables_are_small = self.table_bytes + self.machine.bytes() < meter.max_bytes() / 8;
            let (machine, position) = (&self.machine, self.sampler.last.take());
            let halt = |stop| {
                let program = &self.program;
                (
                    stop,
                    Halt::new(stop, machine, program, tables_are_small, self.in_search, position),
                )
            };
            let result = result.map_err(halt);
            self.machine.unwind(0);
            self.machine.heap.release(self.floors[1]);
            self.machine.shrink();
            // What is left over is charged, but it is too late to take the answer back for it.
            let _ = self.machine.poll(0, meter);
            match result {
                Err((Stop::UnsettledMove, _))
                    if self.game.routine != self.entries.listing_moves =>
                {
                    self.game.routine = self.entries.listing_moves;
                }
                _ => return result.map_err(|(_, halt)| halt),
            }
        }
    }

    /// Runs `work` with the table of the present case.
    fn with_table<T>(
        &mut self,
        meter: &mut Meter,
        work: impl FnOnce(&mut Table, &mut Context) -> Result<T>,
    ) -> Result<T> {
        if self.table == usize::MAX {
            self.find_table()?;
        }
        let table = &mut self.tables[self.table];
        let others = self.table_bytes - table.bytes();
        self.machine.other_bytes = self.outside_bytes + others;
        let (machine, sampler) = (&mut self.machine, &mut self.sampler);
        let result = work(table, &mut Context { machine, game: &self.game, sampler, meter });
        self.in_search = result.is_err();
        self.table_bytes = others + table.bytes();
        self.machine.other_bytes = self.outside_bytes + self.table_bytes;
        result
    }

    fn find_table(&mut self) -> Result<()> {
        let (fields, machine) = (self.fields.as_deref().unwrap_or_default(), &mut self.machine);
        for (turn, arguments) in (0..).zip(&mut self.game.arguments) {
            arguments.clear();
            arguments.extend(self.entries.moves.arguments(fields, Value::int(turn)));
        }
        let rule_fields: Parts = self.entries.moves.fields().map(|field| fields[field]).collect();
        let rule_fields = machine.heap.object(Kind::TUPLE, &rule_fields);
        let code = machine.keys.exact_code(&mut machine.heap, rule_fields)?;
        self.table = *self.table_indices.entry(code).or_insert_with(|| {
            let table = Table::new(&self.game);
            machine.heap.charge(300);
            self.table_bytes += table.bytes();
            self.tables.push(table);
            self.tables.len() - 1
        });
        Ok(())
    }

    /// Calls one of the file's functions, other than `moves`, and keeps its result in the heap.
    fn call(
        &mut self,
        entry: fn(&Entries) -> &Option<Entry>,
        value: Value,
        meter: &mut Meter,
    ) -> Result<Value> {
        let entry = entry(&self.entries).as_ref().ok_or(Stop::Uncovered)?;
        let arguments: Parts =
            entry.arguments(self.fields.as_deref().unwrap_or_default(), value).collect();
        self.machine.activate(entry.routine, None, &arguments);
        loop {
            match listing::run_without_moves(&mut self.machine, meter)? {
                Event::Solve(position) => {
                    let parts = parts_of(&self.machine.heap, &[position])?;
                    let value = self.worth(&parts, Turn::First, meter)?.value;
                    let value = make_int(&mut self.machine.heap, value);
                    self.machine.answer(value);
                }
                Event::Returned(result) => {
                    self.machine.deactivate(true);
                    return Ok(result);
                }
                Event::Paused => return Err(Stop::Uncovered),
            }
        }
    }

    fn worth(&mut self, parts: &[Value], turn: Turn, meter: &mut Meter) -> Result<Valuation> {
        self.with_table(meter, |table, context| Ok(table.worth(context, parts, turn)?.0))
    }

    fn parts(&mut self, root: Root, meter: &mut Meter) -> Result<(Parts, Turn)> {
        let Root::Parts(parts, turn) = root else {
            let start = self.call(|entries| &entries.start, Value::NONE, meter)?;
            return Ok((parts_of(&self.machine.heap, &[start])?, Turn::First));
        };
        let parts = parts.iter().map(|part| import(&mut self.machine.heap, part));
        Ok((parts.collect::<Result<_>>()?, turn))
    }

    /// What a position is worth to the player to move.
    pub fn value(&mut self, root: Root, meter: &mut Meter) -> std::result::Result<Valuation, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, turn) = this.parts(root, meter)?;
            this.worth(&parts, turn, meter)
        })
    }

    /// The Grundy value of a position.
    pub fn nimber(&mut self, root: Root, meter: &mut Meter) -> std::result::Result<Nimber, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, _) = this.parts(root, meter)?;
            this.with_table(meter, |table, context| table.nimber(context, &parts))
        })
    }

    /// The parts of the start, and whether their order may differ from CPython's.
    pub fn start(&mut self, meter: &mut Meter) -> std::result::Result<(Became, bool), Halt> {
        self.guarded(meter, |this, meter| {
            this.machine.heap.has_shuffled = false;
            let (parts, _) = this.parts(Root::Start, meter)?;
            let Machine { heap, keys, .. } = &mut this.machine;
            Ok((export_parts(heap, keys, &parts)?, heap.has_shuffled))
        })
    }

    /// Whether the start has more than `limit` moves. It makes no more than that.
    pub fn has_more_moves(
        &mut self,
        limit: usize,
        meter: &mut Meter,
    ) -> std::result::Result<bool, Halt> {
        self.guarded(meter, |this, meter| {
            let (parts, turn) = this.parts(Root::Start, meter)?;
            this.with_table(meter, |_, context| listing::exceeds(context, &parts, turn, limit))
        })
    }

    /// Whether `valid` accepts the case.
    pub fn is_valid(&mut self, meter: &mut Meter) -> std::result::Result<bool, Halt> {
        self.guarded(meter, |this, meter| {
            let result = this.call(|entries| &entries.valid, Value::NONE, meter)?;
            truth(&this.machine.heap, result)
        })
    }

    /// Whether `output` is a function that asks only for fields, `value` and `solve`.
    pub fn has_output(&self) -> bool {
        self.entries.output.is_some()
    }

    /// The text that `output` gives, where the start is worth `value`.
    pub fn output(
        &mut self,
        value: Option<i128>,
        meter: &mut Meter,
    ) -> std::result::Result<String, Halt> {
        self.guarded(meter, |this, meter| {
            let value = value.map_or(Value::NONE, |value| make_int(&mut this.machine.heap, value));
            let result = this.call(|entries| &entries.output, value, meter)?;
            render(&mut this.machine.heap, result, 0)
        })
    }

    /// All the moves of one frozen position, and whether their order may differ from CPython's.
    pub fn list(
        &mut self,
        position: &Constant,
        turn: Turn,
        meter: &mut Meter,
    ) -> std::result::Result<(Listing, bool), Halt> {
        self.guarded(meter, |this, meter| {
            let position = import(&mut this.machine.heap, position)?;
            this.machine.heap.has_shuffled = false;
            let mut exporter = Exporter::default();
            let ending = this.with_table(meter, |_, context| {
                // The position is no news to the sampler.
                let (machine, game, sampler) =
                    (&mut *context.machine, context.game, &mut Sampler::never());
                listing::list(
                    &mut Context { machine, game, sampler, meter: context.meter },
                    position,
                    turn,
                    &mut exporter,
                )
            })?;
            let listing = ending
                .map_or(Listing::Moves(exporter.moves), |x| Listing::Over(Became::of_ending(x)));
            Ok((listing, this.machine.heap.has_shuffled))
        })
    }
}
