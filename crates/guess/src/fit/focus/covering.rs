//! An exact search for the cheapest set of atoms (values such as `n` or `max(a)`) that determines
//! the label, which is an example's answer.
//!
//! A beam search cannot find `{n, max(a), gcd_of(a)}` for the parity of `max(a) // gcd_of(a) - n`,
//! since no two of the three tell anything. But two examples with different labels must differ in
//! some atom of the set. So each such *conflict* gives a short list of atoms to choose from, and
//! the search branches on it.

use boyi_term::Written;
use boyi_term::synthesis::Candidate;
use hashbrown::HashMap;

use crate::fit::Task;
use crate::fit::bench::Bench;
use crate::fit::memo::{Handle, row_key};

/// A set of atoms, the candidate terms such as `max(a)`, with one bit for each.
type AtomSet = u128;

const MAX_COST: u32 = 20;
const MAX_NODES: usize = 300_000;
/// How many conflicts are recorded each time a set of atoms fails. A conflict is two examples that
/// agree on those atoms but have different answers.
const KEPT_CONFLICTS: usize = 8;

struct Covering<'a> {
    task: &'a Task<'a>,
    /// The cost of each atom, in ascending order, and its values.
    costs: Vec<u32>,
    columns: Vec<Vec<Handle>>,
    /// For each known conflict, the atoms in which its examples differ. The smallest sets come
    /// first.
    conflicts: Vec<AtomSet>,
    nodes: usize,
}

fn members(set: AtomSet) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Covering<'_> {
    /// Whether examples that agree on the `chosen` atoms always have the same answer. If not, some
    /// pairs that do not are recorded in `conflicts`.
    fn determines(&mut self, chosen: AtomSet) -> bool {
        let columns = Vec::from_iter(members(chosen).map(|atom| &self.columns[atom][..]));
        let (examples, mut firsts, mut found) = (&self.task.examples, HashMap::new(), Vec::new());
        for place in 0..examples.len() {
            let first = *firsts.entry(row_key(&columns, place)).or_insert(place);
            if examples[first].label != examples[place].label && found.len() < 8 * KEPT_CONFLICTS {
                let differs = |column: &Vec<Handle>| AtomSet::from(column[first] != column[place]);
                found.push(self.columns.iter().rfold(0, |set, column| set << 1 | differs(column)));
            }
        }
        self.task.effort.spend(8 * examples.len());
        self.nodes += examples.len() / 8;
        found.sort_by_key(|set: &AtomSet| set.count_ones());
        self.conflicts.extend(found.iter().take(KEPT_CONFLICTS));
        self.conflicts.sort_by_key(|set| set.count_ones());
        found.is_empty()
    }

    /// Extends `chosen` until examples that agree on it always have the same answer. The added
    /// atoms must not be `barred`, and may cost at most `room` together.
    fn complete(&mut self, chosen: AtomSet, mut barred: AtomSet, room: u32) -> Option<AtomSet> {
        self.nodes += 1;
        let open = |own: &Self| own.conflicts.iter().copied().find(|set| set & chosen == 0);
        if open(self).is_none() && self.determines(chosen) {
            return Some(chosen);
        }
        for atom in members(open(self)? & !barred) {
            let room = room.checked_sub(self.costs[atom]).filter(|_| self.nodes < MAX_NODES)?;
            if let Some(all) = self.complete(chosen | 1 << atom, barred, room) {
                return Some(all);
            }
            barred |= 1 << atom;
        }
        None
    }
}

/// The cheapest set of `atoms` such that examples that agree on them have the same answer. `atoms`
/// are in order of cost, and only the first 128 are considered.
pub(super) fn cheapest<'c>(
    task: &Task,
    atoms: impl Iterator<Item = &'c Candidate>,
) -> Option<Vec<Written>> {
    let bench = Bench::new(task);
    let evaluated = atoms.filter_map(|atom| Some((atom, bench.evaluate(atom.term, 1)?)));
    let (atoms, columns): (Vec<_>, _) = evaluated.take(AtomSet::BITS as usize).unzip();
    let costs = atoms.iter().map(|atom| atom.cost).collect();
    let mut search = Covering { task, costs, columns, conflicts: Vec::new(), nodes: 0 };
    let chosen = (1..=MAX_COST).find_map(|room| search.complete(0, 0, room));
    task.effort.spend(16 * search.nodes);
    Some(members(chosen?).map(|atom| atoms[atom].term).collect())
}
