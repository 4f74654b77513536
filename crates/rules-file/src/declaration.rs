//! What a rules file declares, as the worker reports it, and the input format built from that.

use std::collections::BTreeMap;

use boyi_cases::{Format, FormatError, Tests};
use boyi_engine::{JudgeLimits, Judging};
use boyi_game::Play;
use serde::Deserialize;

use crate::field::{FieldDeclaration, SourceLine};
use crate::wire::Number;

#[derive(Deserialize)]
pub(crate) struct Declaration {
    /// The path of the real interpreter. It starts faster than a shim such as pyenv's.
    pub(crate) python: String,
    tests: Option<TestsDeclaration>,
    lines: Vec<Vec<FieldDeclaration>>,
    play: String,
    /// Whether `moves` has a `turn` parameter, so that the two players may have different moves.
    pub(crate) sided: bool,
    /// The indices of the input fields that `moves` depends on. These are its parameters, or all
    /// fields if it reads a global that another function changes. Cases that agree on these fields
    /// share a table of search results.
    pub(crate) rule_fields: Vec<usize>,
    /// Whether `moves` reads globals that `start` sets, and that nothing changes afterwards.
    pub(crate) is_fixed_by_start: bool,
    pub(crate) words: Vec<String>,
    pub(crate) has_output: bool,
    pub(crate) has_start: bool,
    /// Whether the answer depends on the value or the winning moves of the start position.
    pub(crate) needs_start: bool,
    pub(crate) samples: Vec<SampleDeclaration>,
    pub(crate) has_checker: bool,
    /// Whether the checker asks for a result of search.
    pub(crate) checker_searches: bool,
    /// Whether `moves` changes something that it reads, such as a dict of results.
    pub(crate) has_memo: bool,
    pub(crate) start_sets_globals: bool,
    pub(crate) ignore_case: Option<bool>,
    limits: Limits,
    /// The text of each local module that the rules file imports.
    pub(crate) neighbours: Vec<String>,
    /// The integers in `start`, `moves`, `output` and all that they use, in ascending order.
    pub(crate) constants: Vec<Number>,
    /// The parameter names of `start`, `moves` and `features`, for each one that the file defines.
    pub(crate) parameters: BTreeMap<String, Vec<String>>,
    /// The file's global names, except those that hold what `from boyi import *` gave them.
    pub(crate) own_names: Vec<String>,
    pub(crate) interactive: Option<Interactive>,
    /// Warnings about code that is legal but probably a mistake, such as `10^9` in a limit.
    pub(crate) slips: Vec<String>,
    pub(crate) has_guess: bool,
    pub(crate) has_valid: bool,
    pub(crate) has_generate: bool,
}

#[derive(Deserialize)]
pub(crate) struct SampleDeclaration {
    pub(crate) input: String,
    pub(crate) output: String,
    pub(crate) place: SourceLine,
}

#[derive(Deserialize)]
struct Limits {
    seconds: Option<f64>,
    mib: Option<u64>,
}

#[derive(Deserialize)]
pub(crate) struct Interactive {
    /// Which player the program is, 0 or 1. `None` if it chooses.
    pub(crate) turn: Option<u8>,
    /// The two words that the program may print to choose its side: to move first, and to move
    /// second.
    pub(crate) words: Vec<String>,
    /// The line that the judge sends when the program has won.
    pub(crate) won: Option<String>,
    /// Whether the file has a `hear` function, to read a move that `moves` may not list.
    pub(crate) hears: bool,
}

#[derive(Deserialize)]
struct TestsDeclaration {
    max: usize,
    /// Whether the file gives no `max`, so that boyi's default is used.
    is_max_assumed: bool,
    eof: bool,
    until: Option<String>,
    sums: Vec<(String, Number)>,
    place: SourceLine,
}

impl Declaration {
    pub(crate) fn play(&self) -> Play {
        match self.play.as_str() {
            "misere" => Play::Misere,
            "score" => Play::Score,
            _ => Play::Normal,
        }
    }

    pub(crate) fn judging(&self) -> Judging {
        match self.interactive {
            Some(Interactive { turn, hears, .. }) => {
                Judging::Play { moves_first: turn.map(|turn| turn == 0), is_searched: !hears }
            }
            None if self.has_checker => Judging::Checker,
            None => Judging::Comparison,
        }
    }

    pub(crate) fn limits(&self) -> JudgeLimits {
        JudgeLimits { seconds: self.limits.seconds, mib: self.limits.mib }
    }

    pub(crate) fn assumes_case_cap(&self) -> bool {
        self.tests.as_ref().is_some_and(|tests| tests.is_max_assumed)
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &FieldDeclaration> {
        self.lines.iter().flatten()
    }

    /// The input format, or what is wrong with it and where.
    pub(crate) fn format(&self) -> Result<Format, String> {
        let tests = match &self.tests {
            None => Tests::Single,
            Some(TestsDeclaration { until: Some(line), max, .. }) => {
                Tests::Until { line: line.clone(), max: *max }
            }
            Some(TestsDeclaration { eof: true, max, .. }) => Tests::Eof { max: *max },
            Some(TestsDeclaration { max, .. }) => Tests::Count { max: *max },
        };
        let lines =
            self.lines.iter().map(|line| line.iter().map(FieldDeclaration::field).collect());
        let mut sums = self.tests.iter().flat_map(|tests| &tests.sums);
        Format::new(tests, lines.collect())
            .and_then(|format| {
                sums.try_fold(format, |format, (name, cap)| format.with_sum_cap(name, cap.0))
            })
            .map_err(|error| self.locate(&error))
    }

    fn locate(&self, error: &FormatError) -> String {
        let place = match error.field() {
            Some(name) => self.lines.iter().flatten().rev().find_map(|field| field.place_of(name)),
            None => self.tests.as_ref().map(|tests| &tests.place),
        };
        place.map_or(error.to_string(), |(file, line)| {
            format!("{error}\n  File \"{file}\", line {line}")
        })
    }
}
