//! Searching a rules file: the worker lists moves, and the graph solver does the rest.

use std::collections::HashMap;

use boyi_cases::{Case, Value};
use boyi_harness::{Answer, Evidence, Explanation, Failure, Next, Problem, Session, word_for};
use boyi_rules::{Game, Outcome};
use boyi_search::graph::{Graph, GraphSolver, Play, State, Turn, Valuation};
use boyi_search::{Meter, Nimber, SearchError};

use crate::narrator::Narrator;
use crate::wire::{self, Guess, Reply, Successor, case_json};
use crate::worker::Worker;
use crate::{RulesFile, batch};

/// The steps that one integer of a batch counts for: Python is that much slower than Rust.
const STEPS_PER_WORD: u64 = 35;

/// The positions of the game for one value of the fields that `moves` asks for.
pub(crate) struct Table {
    pub(crate) graph: Graph,
    pub(crate) solver: GraphSolver,
}

/// A worker, and the tables that mirror its own.
struct Live {
    worker: Worker,
    indices: HashMap<Vec<Value>, usize>,
    tables: Vec<Table>,
    /// The memory of the worker, and of the tables.
    worker_bytes: usize,
    table_bytes: usize,
}

impl Live {
    fn new(file: &RulesFile) -> Result<Self, Failure> {
        Ok(Self {
            worker: file.fresh_worker()?,
            indices: HashMap::new(),
            tables: Vec::new(),
            worker_bytes: 0,
            table_bytes: 0,
        })
    }
}

/// One case being worked on.
pub(crate) struct Work<'a> {
    worker: &'a mut Worker,
    pub(crate) table: &'a mut Table,
    pub(crate) meter: &'a mut Meter,
    worker_bytes: &'a mut usize,
    /// Whether the worker waits for the next request, with no call of the user's code under way.
    is_idle: bool,
}

impl Work<'_> {
    pub(crate) fn request(&mut self, op: &str, arguments: &str) -> Result<Reply, Failure> {
        self.worker.request(op, arguments, self.meter).inspect_err(|_| self.is_idle = false)
    }

    /// Takes in batches until every position reachable from that of `reply` is known.
    fn explore(&mut self, mut reply: Reply) -> Result<State, Failure> {
        let state = State::new(&reply.parts.take().unwrap_or_default(), Turn::First);
        loop {
            batch::absorb(&mut self.table.graph, &reply.batch).ok_or_else(|| {
                Failure::Broken("the points of one move exceed 64 bits".to_owned())
            })?;
            *self.worker_bytes = reply.bytes;
            let bytes = reply.bytes + self.table.graph.bytes();
            let spent = self.meter.spend(reply.batch.len() as u64 * STEPS_PER_WORD, || bytes);
            if !reply.more {
                return Ok(state);
            }
            if let Err(error) = spent {
                self.is_idle &= error == SearchError::OutOfSteps;
                if self.is_idle {
                    self.request("roll_back", "")?;
                }
                return Err(Failure::OverBudget(
                    error,
                    " with positions still to expand: there are too many, or no end of them"
                        .to_owned(),
                ));
            }
            reply = self.request("expand", "")?;
        }
    }

    fn value(&mut self, state: &State) -> Result<Valuation, Failure> {
        self.table.solver.value(&self.table.graph, state, self.meter).map_err(search_failure)
    }

    /// Calls the user's `output`, and solves each position that it asks for.
    fn output(
        &mut self,
        start: &State,
        value: Option<i128>,
        needs_winning: bool,
    ) -> Result<String, Failure> {
        let Table { graph, solver } = &mut *self.table;
        let mut winning = Vec::new();
        if needs_winning && graph.over(start).is_none() {
            for choice in graph.moves(start) {
                let worth = solver
                    .value_of_move(graph, start, &choice, self.meter)
                    .map_err(search_failure)?;
                winning.extend(
                    worth.filter(|worth| worth.value > 0).map(|_| [choice.part, choice.edge]),
                );
            }
        }
        let value = value.map_or("null".to_owned(), |value| value.to_string());
        self.is_idle = false;
        let mut reply =
            self.request("output", &format!(r#""value":{value},"winning":{winning:?}"#))?;
        while reply.parts.is_some() {
            let state = self.explore(reply)?;
            let value = self.value(&state)?.value;
            self.meter.check(0)?;
            reply = self.request("value", &format!(r#""value":{value}"#))?;
        }
        self.is_idle = true;
        Ok(reply.texts.concat())
    }
}

pub(crate) fn search_failure(error: SearchError) -> Failure {
    match error {
        SearchError::Cycle => Failure::Broken(
            "play can return to an earlier position; a cycle in a score game is an error"
                .to_owned(),
        ),
        other => other.into(),
    }
}

pub(crate) struct PythonSession<'a> {
    file: &'a RulesFile,
    /// `None` after the file has proved broken.
    live: Option<Live>,
}

impl<'a> PythonSession<'a> {
    pub(crate) fn new(file: &'a RulesFile) -> Result<Self, Failure> {
        Ok(Self { file, live: Some(Live::new(file)?) })
    }

    /// Runs `work`, which also says whether the worker can go on. If not, it is replaced now, so that
    /// starting Python is not charged to the next search.
    fn with_live<T>(
        &mut self,
        work: impl FnOnce(&mut Live) -> (Result<T, Failure>, bool),
    ) -> Result<T, Failure> {
        let mut live = self.live.take().map_or_else(|| Live::new(self.file), Ok)?;
        let (result, is_reusable) = work(&mut live);
        if is_reusable {
            self.live = Some(live);
        } else if !matches!(result, Err(Failure::Broken(_))) {
            drop(live);
            self.live = Live::new(self.file).ok();
        }
        result.map_err(|failure| match failure {
            Failure::Broken(problem) => {
                Failure::Broken(format!("{}: {problem}", self.file.statement().name()))
            }
            other => other,
        })
    }

    fn request(&mut self, op: &str, arguments: &str, meter: &mut Meter) -> Result<Reply, Failure> {
        self.with_live(|live| {
            let reply = live.worker.request(op, arguments, meter);
            let is_reusable = reply.is_ok();
            (reply, is_reusable)
        })
    }

    /// Selects `case`, explores from its start if `explore`, and runs `then` on that start.
    fn solve<T>(
        &mut self,
        case: &Case,
        explore: bool,
        meter: &mut Meter,
        then: impl FnOnce(&mut Work, &State) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let declaration = &self.file.declaration;
        meter.check(0)?;
        self.with_live(|Live { worker, indices, tables, worker_bytes, table_bytes }| {
            let key =
                declaration.rule_fields.iter().map(|&field| case.values()[field].clone()).collect();
            let index = *indices.entry(key).or_insert_with(|| {
                *table_bytes += size_of::<Table>();
                tables.push(Table {
                    graph: Graph::new(declaration.play(), declaration.sided),
                    solver: GraphSolver::default(),
                });
                tables.len() - 1
            });
            let held = |table: &Table| table.graph.bytes() + table.solver.bytes();
            let others = *table_bytes - held(&tables[index]);
            let mut work =
                Work { worker, table: &mut tables[index], meter, worker_bytes, is_idle: true };
            let arguments =
                format!(r#""table":{index},"case":{},"start":{explore}"#, case_json(case));
            let result = work
                .request("select", &arguments)
                .and_then(|reply| work.explore(reply))
                .and_then(|start| then(&mut work, &start));
            *table_bytes = others + held(work.table);
            // Starting afresh is the one way to get memory back from Python.
            let is_reusable =
                work.is_idle && *work.worker_bytes + *table_bytes < work.meter.max_bytes() / 2;
            (result, is_reusable)
        })
    }

    fn is_legal(&mut self, case: &Case, meter: &mut Meter) -> Result<bool, Failure> {
        Ok(self.file.statement().format().admits(case) && self.is_valid(case, meter)?)
    }
}

impl Session for PythonSession<'_> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        let (declaration, format) = (&self.file.declaration, self.file.statement().format());
        let needs_start = declaration.needs_value || declaration.needs_winning;
        self.solve(case, needs_start, meter, |work, start| {
            let worth = needs_start.then(|| work.value(start)).transpose()?;
            let text = match worth {
                Some(worth) if !declaration.has_output && declaration.words.is_empty() => {
                    worth.value.to_string()
                }
                Some(worth) if !declaration.has_output => {
                    word_for(&declaration.words, worth.outcome()).cloned().ok_or_else(|| {
                        Failure::Broken(format!(
                            "the case {} is a draw, but `output` has no third word for a draw",
                            format.inline(case)
                        ))
                    })?
                }
                _ => {
                    work.output(start, worth.map(|worth| worth.value), declaration.needs_winning)?
                }
            };
            Ok(Answer::new(text, worth.map(Valuation::outcome)))
        })
    }

    fn formula(&mut self, cases: &[Case], meter: &mut Meter) -> Result<Vec<Answer>, Failure> {
        let (declaration, name) = (&self.file.declaration, self.file.statement().name());
        if !declaration.has_guess {
            return Err(Failure::Unavailable(format!("{name} has no `guess` function")));
        }
        let arguments =
            format!(r#""cases":[{}]"#, cases.iter().map(case_json).collect::<Vec<_>>().join(","));
        let answer = |guess| match guess {
            Guess::FirstWins(wins) => Answer::new(
                declaration.words[usize::from(!wins)].clone(),
                Some(Outcome::from_win(wins)),
            ),
            Guess::Output(text) => {
                let is_its_word =
                    |outcome: &Outcome| word_for(&declaration.words, *outcome) == Some(&text);
                let outcome =
                    [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().find(is_its_word);
                Answer::new(text, outcome)
            }
        };
        Ok(self.request("guess", &arguments, meter)?.guesses.into_iter().map(answer).collect())
    }

    fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        self.solve(case, true, meter, |work, start| {
            Ok(work.table.solver.nimber(&work.table.graph, start, work.meter)?)
        })
    }

    fn explain(&mut self, case: &Case, meter: &mut Meter) -> Result<Explanation, Failure> {
        let is_score = self.file.declaration.play() == Play::Score;
        self.solve(case, true, meter, |work, start| {
            let (worth, is_over) = (work.value(start)?, work.table.graph.over(start).is_some());
            let score = is_score.then_some(worth.value);
            let explanation = Explanation::of(
                &mut Narrator(work),
                start,
                worth.outcome(),
                score,
                Evidence::Search,
            )?;
            Ok(if is_over { explanation.over_at_start() } else { explanation })
        })
    }

    fn successors(
        &mut self,
        case: &Case,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Next>>, Failure> {
        let reply = self.request(
            "successors",
            &format!(r#""case":{},"limit":{limit}"#, case_json(case)),
            meter,
        )?;
        let mut next = |successor| {
            Ok(match successor {
                Successor::End(0) => Next::End(Outcome::Draw),
                Successor::End(worth) => Next::End(Outcome::from_win(worth > 0)),
                Successor::Case(values) => {
                    let case = Case::new(wire::values(values));
                    if self.is_legal(&case, meter)? { Next::Case(case) } else { Next::Other }
                }
                Successor::Other => Next::Other,
            })
        };
        reply.successors.map(|all| all.into_iter().map(&mut next).collect()).transpose()
    }

    fn is_valid(&mut self, case: &Case, meter: &mut Meter) -> Result<bool, Failure> {
        Ok(!self.file.declaration.has_valid
            || self.request("valid", &format!(r#""case":{}"#, case_json(case)), meter)?.valid)
    }

    fn generate(
        &mut self,
        seed: u64,
        size: u64,
        meter: &mut Meter,
    ) -> Result<Option<Result<Case, String>>, Failure> {
        if !self.file.declaration.has_generate {
            return Ok(None);
        }
        let format = self.file.statement().format();
        let case = Case::new(wire::values(
            self.request("generate", &format!(r#""seed":{seed},"size":{size}"#), meter)?.case,
        ));
        Ok(Some(if !format.admits(&case) {
            let error = format.parse(&format.print(std::slice::from_ref(&case))).err();
            Err(error
                .map_or("a sequence has the wrong length".to_owned(), |error| error.to_string()))
        } else if self.is_valid(&case, meter)? {
            Ok(case)
        } else {
            Err("`valid` refuses it".to_owned())
        }))
    }
}
