//! The state of the work on one case, and the search of it on a graph of moves that the worker
//! lists. The Python side is `worker/boyi_worker/search.py`.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::time::{Duration, Instant};

use boyi_cases::Case;
use boyi_engine::Failure;
use boyi_game::Turn;
use boyi_search::graph::{Graph, Node, keyed};
use boyi_search::{AutoSolver, Keyed, Meter, Nimber, Rating, SearchError, Valuation};
use boyi_syntax::tree::Constant;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::batch;
use super::native::{Native, TOO_MANY_POSITIONS, search_failure};
use crate::loaded::Loaded;
use crate::wire::SentCase;
use crate::worker::{Request, Worker};

/// The steps charged for each integer in a batch of moves, for Python's time in producing it.
const STEPS_PER_WORD: u64 = 35;

/// The positions and moves that the worker has listed, with their solver. Cases share one graph if
/// they agree on the fields that `moves` depends on.
struct ListedGraph {
    graph: Graph,
    solver: AutoSolver<()>,
}

/// A running worker, and a graph for each of its tables of positions.
#[derive(Default)]
pub(super) struct LiveWorker {
    /// The session's own worker. It is `None` until a request leaves state in a worker. Until then,
    /// each request borrows an idle worker.
    worker: Option<Worker>,
    /// The total time spent starting Python. It does not count against any search's time limit.
    pub(super) starting_time: Duration,
    /// Maps a hash of the fields that `moves` depends on to an index into `tables`.
    indices: HashMap<u128, usize>,
    tables: Vec<ListedGraph>,
    pub(super) worker_bytes: usize,
    table_bytes: usize,
}

impl LiveWorker {
    pub(super) fn exchange<T: DeserializeOwned>(
        &mut self,
        file: &Loaded,
        (op, arguments): (&str, &impl Serialize),
        meter: &mut Meter,
    ) -> Result<(T, Vec<i64>), Failure> {
        if let Some(worker) = &mut self.worker {
            return worker.exchange(op, arguments, meter);
        }
        let asked = Instant::now();
        file.idle_workers.lend(|idle| {
            if idle.is_none() {
                *idle = Some(file.fresh_worker()?);
            }
            self.starting_time += asked.elapsed();
            meter.extend(asked.elapsed());
            let reply = idle.as_mut().expect("it is started").exchange(op, arguments, meter);
            self.worker = idle.take_if(|worker| !worker.is_as_new);
            reply
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.worker_bytes + self.table_bytes
    }
}

pub(super) struct Work<'a> {
    pub(super) file: &'a Loaded,
    pub(super) live: &'a mut LiveWorker,
    pub(super) native: &'a mut Native,
    pub(super) case: &'a Case,
    pub(super) meter: &'a mut Meter,
    /// The index of the case's table, which the worker uses too. `None` until the case is first
    /// sent to the worker.
    pub(super) table: Option<usize>,
    /// Whether the worker can take another request.
    pub(super) is_worker_usable: bool,
    /// The steps left for rating moves that an explanation could do without. `None` if every move
    /// must be rated.
    pub(super) spare_steps: Option<u64>,
}

/// Makes a case the worker's current one.
#[derive(Serialize)]
pub(super) struct Select<'a, A> {
    table: usize,
    /// `None` if the worker has the case already. An explanation makes a request for every move,
    /// and should not resend a large case each time.
    case: Option<SentCase<'a>>,
    is_native: bool,
    arguments: Option<&'a A>,
}

/// The worker's reply that accompanies a batch of expanded positions.
#[derive(Deserialize)]
struct Expansion {
    /// Whether positions still wait to be expanded.
    more: bool,
    /// The worker's memory.
    bytes: usize,
}

/// A position that the worker asks to have solved: the graph's nodes for its parts, and whose turn
/// it is.
#[derive(Deserialize)]
pub(super) struct Root {
    parts: Vec<Node>,
    turn: u8,
    expansion: Expansion,
}

pub(super) fn turn(number: u8) -> Turn {
    if number == 0 { Turn::First } else { Turn::Second }
}

impl<'a> Work<'a> {
    pub(super) fn call<R: Request>(&mut self, request: &R) -> Result<R::Reply, Failure> {
        Ok(self.exchange(R::OP, request)?.0)
    }

    pub(super) fn exchange<T: DeserializeOwned>(
        &mut self,
        op: &str,
        arguments: &impl Serialize,
    ) -> Result<(T, Vec<i64>), Failure> {
        // The worker's memory limit is the budget minus what this process already holds.
        self.meter.hold_back(self.live.table_bytes + self.native.bytes());
        let reply = self.live.exchange(self.file, (op, arguments), self.meter);
        self.meter.hold_back(0);
        reply.inspect_err(|_| self.is_worker_usable = false)
    }

    fn table_index(&mut self) -> usize {
        let (declaration, values) = (&self.file.declaration, self.case.values());
        let LiveWorker { indices, tables, table_bytes, .. } = &mut *self.live;
        *self.table.get_or_insert_with(|| {
            let mut hasher = Xxh3Default::new();
            declaration.rule_fields.iter().for_each(|&field| values[field].hash(&mut hasher));
            *indices.entry(hasher.digest128()).or_insert_with(|| {
                *table_bytes += size_of::<ListedGraph>();
                let graph = Graph::new(declaration.play(), declaration.sided);
                tables.push(ListedGraph { graph, solver: AutoSolver::default() });
                tables.len() - 1
            })
        })
    }

    pub(super) fn select<'b, A>(&mut self, arguments: Option<&'b A>) -> Select<'b, A>
    where
        'a: 'b,
    {
        Select {
            case: self.table.is_none().then(|| self.file.sent(self.case)),
            table: self.table_index(),
            is_native: self.native.is_on(),
            arguments,
        }
    }

    /// Runs `task` on the case's table, with all other memory counted against the budget.
    fn with_table<T>(&mut self, task: impl FnOnce(&mut ListedGraph, &mut Meter) -> T) -> T {
        let index = self.table_index();
        let (all_bytes, table) =
            (self.live.bytes() + self.native.bytes(), &mut self.live.tables[index]);
        let others = self.live.table_bytes - table.graph.bytes() - table.solver.bytes();
        self.meter.hold_back(all_bytes - table.solver.bytes());
        let result = task(table, self.meter);
        self.meter.hold_back(0);
        self.live.table_bytes = others + table.graph.bytes() + table.solver.bytes();
        result
    }

    /// Charges for work in the worker, which now holds `worker_bytes`.
    pub(super) fn spend(&mut self, steps: u64, worker_bytes: usize) -> Result<(), SearchError> {
        self.live.worker_bytes = worker_bytes;
        let bytes = self.live.bytes() + self.native.bytes();
        self.meter.spend(steps, || bytes).and_then(|()| self.meter.check(bytes))
    }

    /// Adds batches of moves from the worker to the graph, until every position reachable from
    /// `root` is known.
    fn explore(
        &mut self,
        root: Root,
        mut batch: Vec<i64>,
    ) -> Result<(Vec<Keyed<()>>, Turn), Failure> {
        let Root { parts, turn: mover, mut expansion } = root;
        loop {
            self.with_table(|table, _| batch::absorb(&mut table.graph, &batch)).ok_or_else(
                || Failure::Broken("the points of one move exceed 64 bits".to_owned()),
            )?;
            let spent = self.spend(batch.len() as u64 * STEPS_PER_WORD, expansion.bytes);
            if !expansion.more {
                return Ok((parts.iter().map(keyed).collect(), turn(mover)));
            }
            if let Err(error) = spent {
                self.is_worker_usable &= error == SearchError::OutOfSteps;
                if self.is_worker_usable {
                    self.exchange::<()>("roll_back", &())?;
                }
                return Err(Failure::OverBudget(error, TOO_MANY_POSITIONS.to_owned()));
            }
            (expansion, batch) = self.exchange("expand", &())?;
        }
    }

    pub(super) fn graph_value(
        &mut self,
        root: Root,
        batch: Vec<i64>,
    ) -> Result<Valuation, Failure> {
        let (parts, turn) = self.explore(root, batch)?;
        self.with_table(|table, meter| table.solver.value(&mut &table.graph, &parts, turn, meter))
            .map_err(search_failure)
    }

    /// The Grundy value of `position`, or of the start if `position` is `None`.
    pub(super) fn graph_nimber(&mut self, position: Option<&Constant>) -> Result<Nimber, Failure> {
        let position = position.map(Constant::to_string);
        let select = self.select(position.as_ref());
        let (root, batch) = self.exchange("select", &select)?;
        let (parts, _) = self.explore(root, batch)?;
        Ok(self.with_table(|table, meter| table.solver.nimber(&mut &table.graph, &parts, meter))?)
    }

    /// Rates the moves of each distinct part, in a game that is not over.
    pub(super) fn graph_ratings(
        &mut self,
        root: Root,
        batch: Vec<i64>,
    ) -> Result<Vec<Option<Rating>>, Failure> {
        let (parts, turn) = self.explore(root, batch)?;
        let mut spare_steps = self.spare_steps;
        let ratings = self.with_table(|ListedGraph { graph, solver }, meter| {
            let (mut met, mut offers) = (HashSet::new(), Vec::new());
            for (index, part) in parts.iter().enumerate().filter(|(_, part)| met.insert(part.key)) {
                offers.extend(
                    graph.edges(part.key as Node, turn).map(|edge| (index, edge.map(keyed))),
                );
            }
            meter.spend(offers.len() as u64 * STEPS_PER_WORD, || 0)?;
            solver.rate(&mut &*graph, (&parts, turn), &offers, spare_steps.as_mut(), meter)
        });
        self.spare_steps = spare_steps;
        ratings.map_err(search_failure)
    }
}
