//! Inputs that make a standard hash table slow, for a program that uses one.
//!
//! The tables of C++ and Python hash an integer to itself, so keys can be chosen to collide. For
//! each kind of table, this module makes one case of the largest size, with colliding keys in every
//! long list and column.

mod keys;

use std::collections::HashMap;

use boyi_cases::{Case, Dice, Format, Int, Scale, Value};
use boyi_engine::source::{CaseSize, Draft, Lane, Source};
use boyi_engine::{Statement, Verdict};
use boyi_process::{Limits, RunEnd, Runner};

use crate::source::tokens::words;
use crate::{Language, Program};
use keys::HashTable;

/// A list with fewer numbers than this is left alone: even if all collide, the table is quick.
const FEWEST_KEYS: usize = 5000;

const CPP_CURE: &str = "Use `map` or `set`, sort the values, or give the table a hash function with \
    a random seed, such as splitmix64.";
const PYTHON_CURE: &str = "Xor each key with one random number, use strings as keys, or sort the \
    values and compare neighbours.";

/// A lane for each kind of table that the source of `program` mentions.
pub(crate) fn lanes<'a>(
    program: &'a Program,
    limits: Limits,
    statement: &'a Statement,
) -> impl Iterator<Item = Lane<'a>> {
    let tables = tables_of(program).into_iter().filter(|_| statement.format().has_sequences());
    tables.map(move |table| Lane {
        name: "hash tables",
        share: 1,
        case_size: CaseSize::Largest,
        source: Box::new(Collisions { table, program, limits, statement, is_drawn: false }),
    })
}

fn tables_of(program: &Program) -> Vec<HashTable> {
    let Some(language) = program.language else { return Vec::new() };
    let words = words(&program.text, language);
    let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
    let is_pypy = program.launch.executable.to_string_lossy().contains("pypy");
    let has_unordered =
        has(&["unordered_map", "unordered_set", "unordered_multimap", "unordered_multiset"]);
    let has_dict =
        has(&["{", "dict", "Counter", "defaultdict", "OrderedDict", "cache", "lru_cache"]);
    let has_set = has(&["{", "set", "frozenset"]);
    let tables = match language {
        Language::Cpp => vec![
            (HashTable::Libstdcxx, has_unordered),
            (HashTable::LibstdcxxReserved(1), has_unordered && has(&["reserve", "rehash"])),
            (HashTable::LibstdcxxReserved(2), has_unordered && has(&["reserve", "rehash"])),
            (HashTable::Libcxx, has_unordered),
            (HashTable::PolicyBased, has(&["gp_hash_table", "cc_hash_table"])),
        ],
        Language::Python => vec![
            (HashTable::CpythonDict, !is_pypy && has_dict),
            (HashTable::CpythonSet, !is_pypy && has_set),
            (HashTable::Pypy, is_pypy && (has_dict || has_set)),
        ],
        _ => Vec::new(),
    };
    tables.into_iter().filter_map(|(table, is_used)| is_used.then_some(table)).collect()
}

struct Collisions<'a> {
    table: HashTable,
    program: &'a Program,
    limits: Limits,
    statement: &'a Statement,
    is_drawn: bool,
}

impl Collisions<'_> {
    fn case(&self, dice: &mut Dice) -> Option<Case> {
        let format = self.statement.format();
        let longest = format.generate(dice, Scale::lengths(u128::MAX).longest()).ok()?;
        let largest = format.maximised(&longest).ok()?;
        let drafted = |may_repeat| {
            with_columns(&largest, |column| {
                self.table.keys(column.len(), *column.iter().max()?, may_repeat)
            })
        };
        // Keys that repeat are the slowest, but the format may ask for distinct ones.
        let repeating = drafted(true)?;
        let fitted = format.fit(&repeating).ok()?;
        if distinct_numbers(&fitted) <= distinct_numbers(&repeating) + FEWEST_KEYS {
            return Some(fitted);
        }
        format.fit(&drafted(false)?).ok()
    }

    /// Whether the program is quick on an input of the same shape whose keys do not collide.
    fn is_quick_on_other_keys(&self, input: &[Case]) -> bool {
        let controls = input.iter().map(|case| scattered(self.statement.format(), case));
        let text = self.statement.input(&controls.collect::<Vec<_>>());
        let run = self.program.run(&mut Runner::new(), text.as_bytes(), &self.limits);
        run.is_ok_and(|run| {
            run.ending == RunEnd::Finished && run.cpu_time < self.limits.cpu_time / 2
        })
    }
}

impl Source for Collisions<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        let case = if self.is_drawn { None } else { self.case(dice) };
        self.is_drawn = true;
        case.map_or(Draft::End, Draft::Case)
    }

    fn begin_input(&mut self, _dice: &mut Dice, _most: usize) -> usize {
        1
    }

    fn cause(&self, input: &[Case], verdict: Verdict) -> Option<String> {
        if verdict != Verdict::TimeLimit || !self.is_quick_on_other_keys(input) {
            return None;
        }
        let cure =
            if self.program.language == Some(Language::Python) { PYTHON_CURE } else { CPP_CURE };
        Some(format!(
            "The numbers are chosen to collide in the hash table behind {}, so that each lookup \
             passes thousands of keys. With other numbers in their places the program is quick. {cure}",
            self.table.name()
        ))
    }
}

/// `case` with each distinct number of its long columns replaced by a random one.
fn scattered(format: &Format, case: &Case) -> Case {
    let (mut dice, mut replacements) = (Dice::seeded(0, 0), HashMap::new());
    let draft = with_columns(case, |column| {
        let greatest = (*column.iter().max()?).max(1);
        // The new keys range up to eight times the greatest old one. Keys that are all below the
        // size of the table would still crowd it.
        let mut replace =
            |key| *replacements.entry(key).or_insert_with(|| dice.between(1, 8 * greatest));
        Some(column.iter().map(|&key| replace(key)).collect())
    });
    draft.and_then(|draft| format.fit(&draft).ok()).unwrap_or_else(|| case.clone())
}

fn distinct_numbers(case: &Case) -> usize {
    let mut count = 0;
    with_columns(case, |column| {
        count += column.iter().collect::<std::collections::HashSet<_>>().len();
        None
    });
    count
}

/// `case` with each long column replaced by the result of `replace`. `None` if no column was
/// replaced.
fn with_columns(case: &Case, mut replace: impl FnMut(&[Int]) -> Option<Vec<Int>>) -> Option<Case> {
    let (mut values, mut is_changed) = (case.values().to_vec(), false);
    for column in values.iter_mut().flat_map(columns).filter(|it| it.len() >= FEWEST_KEYS) {
        let old: Vec<Int> = column.iter().map(|number| **number).collect();
        for (number, new) in column.into_iter().zip(replace(&old).unwrap_or_default()) {
            (*number, is_changed) = (new, true);
        }
    }
    is_changed.then(|| Case::new(values))
}

/// The groups of numbers in `value` that a program might put into one hash table: a list, a grid,
/// the weights of a graph, or one column of a list of rows.
fn columns(value: &mut Value) -> Vec<Vec<&mut Int>> {
    let rows: Vec<&mut [Value]> = match value {
        Value::Ints(list) => return vec![list.iter_mut().collect()],
        Value::Rows(rows) => rows.iter_mut().map(Vec::as_mut_slice).collect(),
        Value::Graph { edges, .. } => edges.iter_mut().map(|it| it.weights_mut()).collect(),
        _ => return Vec::new(),
    };
    let mut columns: Vec<Vec<&mut Int>> = Vec::new();
    for row in rows {
        columns.resize_with(columns.len().max(row.len()), Vec::new);
        for (column, cell) in columns.iter_mut().zip(row) {
            match cell {
                Value::Int(number) => column.push(number),
                Value::Ints(list) => column.extend(list),
                _ => {}
            }
        }
    }
    columns
}
