//! The functions of one rules file, compiled, with the tables of its games.

mod entries;
mod questions;

use std::sync::Arc;

use boyi_game::{Play, Turn};
use boyi_search::{AutoSolver, Convention, Meter};
use boyi_syntax::facts::Facts;
use boyi_syntax::tree::{Constant, Program};
use hashbrown::HashMap;
use smallvec::SmallVec;

use self::entries::{Entries, EntryPoint};
pub use self::questions::{BestMove, BestMoves, ListedPosition};
use crate::code::Op;
use crate::compile::flow;
use crate::halt::Halt;
use crate::machine::{Event, Machine, MachineCode, Parts, WORK_PER_STEP, add_parts};
use crate::runtime::numbers::make_int;
use crate::runtime::transfer::{FieldValue, import, import_field};
use crate::runtime::value::{PyValue, ValueKind};
use crate::search::{MovesCall, Running, Sampler, run_to_end};
use crate::stop::{Result, Stop};

/// The memory charged for a table besides its contents: the struct and its entry in the index.
const EMPTY_TABLE_BYTES: usize = 2 * size_of::<AutoSolver<()>>();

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
    /// The sum of these positions, with this player to move. They are frozen: they hold tuples and
    /// frozensets in place of lists and sets.
    Parts(&'a [Constant], Turn),
}

/// Runs a rules file's functions and has its game solved, one case at a time.
pub struct Evaluator {
    program: Arc<Program>,
    rules: Rules,
    entries: Entries,
    machine: Machine,
    moves: MovesCall,
    sampler: Sampler,
    /// Two heap addresses: the end of the constants, and the end of the present case's fields.
    floors: [usize; 2],
    /// `None` if the case holds what the evaluator does not cover.
    fields: Option<Vec<PyValue>>,
    tables: Vec<AutoSolver<()>>,
    /// Maps the values of the fields that `moves` takes, encoded by `Keys::exact_code`, to an index
    /// into `tables`. Cases that agree in those fields have the same rules, and share a table.
    table_indices: HashMap<u64, usize>,
    /// The index of the present case's table, once it has been needed.
    table: Option<usize>,
    /// The machine caches formulas for the moves of many positions (*stencils*), which hold for
    /// one table's game only. This is the index of that table.
    stenciled_table: usize,
    table_bytes: usize,
    outside_bytes: usize,
    /// Whether the code takes a slice anywhere.
    has_slices: bool,
    /// Whether a failure came from inside a search. If so, CPython must take the whole case.
    in_search: bool,
}

impl Evaluator {
    /// The names of the functions of a rules file that the evaluator can run.
    pub const ENTRIES: [&str; 4] = ["moves", "start", "valid", "output"];

    /// Compiles `program`.
    pub fn new(program: Arc<Program>, rules: Rules) -> std::result::Result<Self, Halt> {
        let (entries, machine) = Entries::compile(&program, &rules)?;
        let facts = Facts::of(&program, program.entries["moves"]);
        let is_sided = entries.moves.asks_for_turn();
        let moves = MovesCall {
            routine: entries.moves.routine,
            arguments: Default::default(),
            play: rules.play,
            convention: Convention::new(rules.play, is_sided, facts.may_name_a_player()),
            must_finish: flow::may_return_late(facts.functions()[0]),
        };
        Ok(Self {
            floors: [machine.heap.top(); 2],
            has_slices: machine.code.ops.iter().any(|op| matches!(op, Op::Slice(..))),
            program,
            rules,
            entries,
            machine,
            moves,
            sampler: Sampler::default(),
            fields: None,
            tables: Vec::new(),
            table_indices: HashMap::new(),
            table: None,
            stenciled_table: 0,
            table_bytes: 0,
            outside_bytes: 0,
            in_search: false,
        })
    }

    /// Sets when routines become machine code. This changes neither a result nor the steps spent.
    pub fn set_machine_code(&mut self, when: MachineCode) {
        self.machine.jit.set_policy(when, &self.machine.code);
    }

    /// How many times machine code has been made.
    pub fn compilations(&self) -> usize {
        self.machine.jit.compilations
    }

    /// Whether the program calls a library function for which it needs [`MODELS`](crate::MODELS).
    pub fn lacks_models(&self) -> bool {
        self.machine.code.lacks_models
    }

    /// The memory held.
    pub fn bytes(&self) -> usize {
        self.table_bytes + self.machine.bytes() + self.machine.heap.bytes(0)
    }

    /// The steps that the evaluator has spent on all cases so far.
    pub fn steps(&self) -> u64 {
        self.machine.work_done / WORK_PER_STEP
    }

    /// Forgets every position, and gives the memory back.
    pub fn forget(&mut self) {
        if let Ok(mut fresh) = Self::new(Arc::clone(&self.program), self.rules.clone()) {
            (fresh.moves.routine, fresh.machine.work_done) =
                (self.moves.routine, self.machine.work_done);
            fresh.sampler = std::mem::take(&mut self.sampler);
            fresh.set_machine_code(self.machine.jit.policy);
            *self = fresh;
        }
    }

    /// Sets the case that later calls ask about. `outside_bytes` is memory that the caller holds,
    /// which counts against the memory budget too.
    pub fn select(&mut self, fields: &[FieldValue], outside_bytes: usize, meter: &Meter) {
        if let Some(first) = self.table.filter(|_| self.table_indices.is_empty())
            && let Ok(code) = self.code_of_rules()
        {
            self.table_indices.insert(code, first);
        }
        let heap = &mut self.machine.heap;
        heap.release(self.floors[0]);
        heap.limit(meter.max_bytes());
        heap.charge(150);
        self.outside_bytes = outside_bytes;
        self.sampler.samples.clear();
        self.fields =
            fields.iter().map(|field| import_field(heap, field)).collect::<Result<_>>().ok();
        let sliced = self.fields.as_deref().filter(|_| self.has_slices).unwrap_or_default();
        if self.machine.keys.set_fields(heap, sliced).is_err() {
            self.fields = None;
        }
        self.floors[1] = heap.top();
        self.table = None;
    }

    /// A sample of the positions searched since the last call. The audit compares their moves with
    /// those that CPython gives.
    pub fn take_samples(&mut self) -> Vec<(Constant, Turn)> {
        std::mem::take(&mut self.sampler.samples)
    }

    /// Runs `work`, and resets the machine afterwards even if `work` fails. If a move might have
    /// changed after it was handed over, `work` runs again, with each list of moves built first.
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
            // Charge the last of the work. If that exceeds the budget, the answer still stands.
            let _ = self.machine.poll(0, meter);
            match result {
                Err((Stop::UnsettledMove, _))
                    if self.moves.routine != self.entries.listing_moves =>
                {
                    self.moves.routine = self.entries.listing_moves;
                }
                _ => return result.map_err(|(_, halt)| halt),
            }
        }
    }

    /// Runs `work` with the table and the game of the present case.
    fn with_table<T>(
        &mut self,
        work: impl FnOnce(&mut AutoSolver<()>, &mut Running) -> Result<T>,
    ) -> Result<T> {
        let index = self.table_index()?;
        let table = &mut self.tables[index];
        let others = self.table_bytes - table.bytes();
        self.machine.other_bytes = self.outside_bytes + others;
        let result =
            work(table, &mut Running::new(&mut self.machine, &self.moves, &mut self.sampler));
        self.in_search = result.is_err();
        self.table_bytes = others + table.bytes();
        self.machine.other_bytes = self.outside_bytes + self.table_bytes;
        result
    }

    /// Finds the table of the present case, and fills in the arguments of `moves`.
    fn table_index(&mut self) -> Result<usize> {
        if let Some(index) = self.table {
            return Ok(index);
        }
        let fields = self.fields.as_deref().unwrap_or_default();
        for (turn, arguments) in (0..).zip(&mut self.moves.arguments) {
            arguments.clear();
            arguments.extend(self.entries.moves.arguments(fields, PyValue::int(turn)));
        }
        // Encoding a large graph takes long, and `solve` often has one case only. So the first
        // table is entered in `table_indices` only when `select` is called again.
        let mut index = self.tables.len();
        if index > 0 {
            let code = self.code_of_rules()?;
            index = *self.table_indices.entry(code).or_insert(index);
        }
        if index == self.tables.len() {
            self.machine.heap.charge(300);
            self.table_bytes += EMPTY_TABLE_BYTES;
            self.tables.push(AutoSolver::default());
        }
        if std::mem::replace(&mut self.stenciled_table, index) != index {
            self.machine.forget_stencils();
        }
        Ok(*self.table.insert(index))
    }

    /// One number for the present values of the fields that `moves` takes.
    fn code_of_rules(&mut self) -> Result<u64> {
        let (fields, machine) = (self.fields.as_deref().unwrap_or_default(), &mut self.machine);
        let rule_fields: SmallVec<[PyValue; 8]> =
            self.entries.moves.fields().map(|field| fields[field]).collect();
        if rule_fields.is_empty() {
            return Ok(0);
        }
        let rule_fields = machine.heap.object(ValueKind::TUPLE, &rule_fields);
        machine.keys.exact_code(&mut machine.heap, rule_fields)
    }

    /// Calls one of the file's functions, other than `moves`, and keeps its result in the heap.
    fn call(
        &mut self,
        entry: fn(&Entries) -> &Option<EntryPoint>,
        value: PyValue,
        meter: &mut Meter,
    ) -> Result<PyValue> {
        let entry = entry(&self.entries).as_ref().ok_or(Stop::Uncovered)?;
        let arguments: SmallVec<[PyValue; 8]> =
            entry.arguments(self.fields.as_deref().unwrap_or_default(), value).collect();
        self.machine.activate(entry.routine, None, &arguments);
        loop {
            match run_to_end(&mut self.machine, self.rules.play, meter)? {
                Event::Solve(position) => {
                    let mut parts = Parts::new();
                    self.add_root(position, &mut parts)?;
                    let worth = self
                        .with_table(|table, game| table.value(game, &parts, Turn::First, meter))?;
                    let value = make_int(&mut self.machine.heap, worth.value);
                    self.machine.answer(value);
                }
                Event::Returned(result) => {
                    self.machine.deactivate(true);
                    return Ok(result);
                }
                Event::Paused(_) => return Err(Stop::Uncovered),
            }
        }
    }

    /// Adds the parts of a position from which a search may begin.
    fn add_root(&mut self, position: PyValue, parts: &mut Parts) -> Result<()> {
        let Machine { heap, keys, .. } = &mut self.machine;
        let position = keys.with_slices(heap, position);
        add_parts(heap, keys, position, parts, 0)
    }

    fn parts(&mut self, root: Root, meter: &mut Meter) -> Result<(Parts, Turn)> {
        let Root::Parts(constants, turn) = root else {
            let (start, mut parts) =
                (self.call(|entries| &entries.start, PyValue::NONE, meter)?, Parts::new());
            return self.add_root(start, &mut parts).map(|()| (parts, Turn::First));
        };
        Ok((self.keyed(constants)?, turn))
    }

    /// The key of each of `positions`.
    fn keyed(&mut self, positions: &[Constant]) -> Result<Parts> {
        let (mut parts, floor) = (Parts::new(), self.machine.heap.top());
        for position in positions {
            let position = import(&mut self.machine.heap, position)?;
            self.add_root(position, &mut parts)?;
            self.machine.heap.release(floor);
        }
        Ok(parts)
    }
}
