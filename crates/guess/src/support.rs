//! What a formula was tested on.

use std::fmt;

use boyi_cases::{Case, Field, Int, Kind, Value};
use boyi_engine::{Solved, counted, grouped};
use hashbrown::HashSet;

use crate::inquiry::Survivor;
use crate::study::Study;

/// What a formula was tested on. It is shown as a few sentences, a line each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Support {
    /// How many different cases search solved. The formula agrees with all of them.
    pub searched: u64,
    /// How many of those were solved only after the formula was chosen.
    pub unseen: u64,
    /// How many of the smallest legal cases are among them, with none left out.
    pub smallest: u64,
    /// The greatest number of each field, or length of a word, that search reached.
    pub searched_up_to: Vec<(String, Int)>,
    /// On how many different cases the formula's answer agrees with its own answers one move later.
    pub one_ply: u64,
    /// Like `searched_up_to`, for the cases that `one_ply` counts.
    pub one_ply_up_to: Vec<(String, Int)>,
    /// How the formula is known to be right for every legal input; `None` if it is not proved.
    pub proof: Option<Proven>,
}

/// The ways in which a formula is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proven {
    /// Search solved every legal input.
    BySearch,
    /// The prover proved the Python that is printed.
    ByProver,
    /// The formula is an automaton over the digits of the fields, built from the rules and proved.
    AsAutomaton,
}

fn raise(greatest: &mut Vec<(String, Int)>, fields: &[Field], values: &[Value]) {
    for (field, value) in fields.iter().zip(values) {
        let (name, own) = match (value, field.kind()) {
            (Value::Int(x), _) => (field.name().into(), Some(*x)),
            (Value::Ints(list), Kind::Ints { .. }) => {
                (field.name().into(), list.iter().copied().max())
            }
            (Value::Str(word), _) => {
                (format!("len({})", field.name()), Some(word.chars().count() as Int))
            }
            _ => {
                field.visit_lines(value, |fields, values| raise(greatest, fields, values));
                continue;
            }
        };
        match (greatest.iter_mut().find(|known| known.0 == name), own) {
            (Some(known), Some(own)) => known.1 = known.1.max(own),
            (None, Some(own)) => greatest.push((name, own)),
            _ => {}
        }
    }
}

fn greatest<'a>(fields: &[Field], cases: impl Iterator<Item = &'a Case>) -> Vec<(String, Int)> {
    let mut greatest = Vec::new();
    cases.for_each(|case| raise(&mut greatest, fields, case.values()));
    greatest
}

/// Formats the greatest value of each field, as in `n = 1,000, k = 7`.
pub(crate) fn listed(greatest: &[(String, Int)]) -> String {
    let one = |(name, x): &(String, Int)| {
        format!("{name} = {}", u64::try_from(*x).map_or_else(|_| x.to_string(), grouped))
    };
    greatest.iter().map(one).collect::<Vec<_>>().join(", ")
}

/// The solved cases that show how far search reaches: those with no smaller case that was given up.
///
/// Search stops at the first winning move, so it solves some wins that are far larger than any loss
/// that it can solve. Counting those would overstate its reach.
pub(crate) fn within_reach<'s>(study: &'s Study) -> impl Iterator<Item = &'s Solved> {
    let fields = study.format().fields();
    let sizes = move |case: &Case| greatest(fields, [case].into_iter());
    let is_below = |small: &[(String, Int)], large: &[(String, Int)]| {
        small.iter().all(|(name, x)| large.iter().any(|own| own.0 == *name && own.1 >= *x))
    };
    let mut abandoned = Vec::from_iter(study.survey.abandoned());
    abandoned.sort();
    let mut walls: Vec<Vec<(String, Int)>> = Vec::new();
    for own in abandoned.into_iter().map(sizes) {
        if !walls.iter().any(|wall| is_below(wall, &own)) {
            walls.push(own);
        }
    }
    study.survey.solved().iter().filter(move |solved| {
        let own = sizes(&solved.case);
        solved.rank.is_some() || !walls.iter().any(|wall| is_below(wall, &own))
    })
}

pub(crate) fn reach(study: &Study) -> Vec<(String, Int)> {
    greatest(study.format().fields(), within_reach(study).map(|solved| &solved.case))
}

impl Support {
    /// `survivors` has the accepted formula for each word or number of the output.
    pub(crate) fn of(survivors: &[&Survivor], study: &Study) -> Self {
        let plies = || survivors.iter().flat_map(|survivor| &survivor.plies);
        Self {
            proof: if study.is_complete() { Some(Proven::BySearch) } else { survivors[0].proof },
            searched: study.survey.solved().len() as u64,
            unseen: survivors.iter().map(|survivor| survivor.unseen).min().unwrap_or(0) as u64,
            smallest: study.survey.census().count as u64,
            searched_up_to: reach(study),
            one_ply: plies().collect::<HashSet<_>>().len() as u64,
            one_ply_up_to: greatest(study.format().fields(), plies()),
        }
    }
}

impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let searched = counted(self.searched, "case");
        if let Some(proof) = self.proof {
            f.write_str("Proved for every legal input")?;
            return match proof {
                Proven::BySearch => write!(f, ": it agrees with search on all {searched}."),
                Proven::ByProver => write!(f, "; `boyi prove` shows how."),
                Proven::AsAutomaton => write!(
                    f,
                    ": an automaton that reads the numbers digit by digit.\nNo shorter formula was found."
                ),
            };
        }
        writeln!(f, "A conjecture: tested, not proved.")?;
        writeln!(
            f,
            "It agrees with search on {searched}, {} of them unseen when it was chosen:",
            grouped(self.unseen)
        )?;
        let (smallest, reach) = (grouped(self.smallest), listed(&self.searched_up_to));
        write!(
            f,
            "the smallest {smallest}, and others in which one field or another reaches {reach}."
        )?;
        if self.one_ply > 0 {
            let (positions, reach) =
                (counted(self.one_ply, "position"), listed(&self.one_ply_up_to));
            write!(f, "\nIt is consistent one move on from {positions}, reaching {reach}.")?;
        }
        Ok(())
    }
}
