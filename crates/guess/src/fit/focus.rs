//! Finds a few terms that determine the label (an example's answer), and fits a formula to those
//! alone.
//!
//! Listing terms by cost never gets as far as arithmetic on two counts, since there are thousands
//! of things to count. But we can tell that the label depends on just those two without knowing the
//! formula: examples that agree on both counts have the same label. The two counts then become the
//! inputs of a new, smaller task.

mod covering;

use boyi_cases::Int;
use boyi_term::synthesis::Candidate;
use boyi_term::{Datum, Written};
use hashbrown::{HashMap, HashSet};

use super::projection::Projection;
use super::{Example, Task};
use crate::formula::{Formula, substituted, value};
use crate::inputs::{FormulaInput, NUMBER_COST, Shape};

const MAX_TERMS: usize = 5;
const BEAM_WIDTH: usize = 6;
/// At each step of the beam search, the best `THOROUGH` sets are extended with every term, and the
/// other sets only with terms from a shortlist. Each set adds its best `SHORTLISTED` terms to that
/// list.
const THOROUGH: usize = 2;
const SHORTLISTED: usize = 150;
/// How many of the best sets of terms are checked to determine the answer on more examples, and how
/// many that pass get a formula fitted to them.
const CHECKED_SETS: usize = 6;
const FITTED_SETS: usize = 2;
/// That check uses at most this many more examples, each with at most `MAX_CHECKED_SIZE` numbers.
const CHECKED_EXAMPLES: usize = 4_000;
const MAX_CHECKED_SIZE: usize = 100;
/// The most examples that are added to the sample at once because the chosen terms cannot tell them
/// from an example with another answer.
const MAX_MARKED: usize = 128;
/// `covering`, the exact search for terms that determine the answer, is run at most `COVERINGS`
/// times. It starts with the sample and the `SMALLEST` smallest examples, which are the likeliest
/// to agree on many terms.
const COVERINGS: usize = 5;
const SMALLEST: usize = 1_500;
/// In ranking sets of terms, one bit of a term counts as this many bits of unexplained answers,
/// since examples resemble each other and are not independent evidence.
const COST_WEIGHT: f32 = 2.0;
/// A pseudocount for predicting an example's answer from its *class*: the examples that agree with
/// it on the chosen terms. The smaller this is, the more a class with mixed answers is penalised.
const MIXING: f32 = 0.25;
/// A term's *code* is its value modulo this. Values with one code count as equal, so that counts
/// fit in a small array.
const CODES: usize = 1024;

/// Some terms, and the classes of examples that agree on all of them.
#[derive(Clone)]
struct Selection {
    terms: Vec<usize>,
    /// The class of each example.
    classes: Vec<u32>,
    /// The score, lower being better: the bits that it takes to describe the terms, and then the
    /// answers within each class.
    bits: f32,
}

/// An example in a list that is sorted by class and then by label.
struct Member {
    example: usize,
    /// Two indices in the list: the first member of its class, and the first member with both its
    /// class and its label.
    starts: [u32; 2],
    /// The bits that its label costs if no earlier member of its class has that label.
    first_bits: f32,
}

struct Selector<'a> {
    sample: &'a Task<'a>,
    terms: &'a [Candidate],
    codes: Vec<Vec<u16>>,
    first_bits: Vec<f32>,
    /// The logarithm of each count of examples, plus [`MIXING`] and plus half of it.
    logarithms: Vec<[f32; 2]>,
}

impl<'a> Selector<'a> {
    fn new(sample: &'a Task<'a>, terms: &'a [Candidate]) -> Self {
        let labels = sample.labels();
        let first_bits = |label: &Int| {
            let share = labels.iter().filter(|&other| other == label).count() as f32;
            -(MIXING * share / labels.len() as f32).log2()
        };
        let codes =
            |term: &Candidate| term.values.iter().map(|&x| (x as usize % CODES) as u16).collect();
        let logarithms = |count| [MIXING, MIXING / 2.0].map(|more| (count as f32 + more).log2());
        Self {
            sample,
            terms,
            codes: terms.iter().map(codes).collect(),
            first_bits: labels.iter().map(first_bits).collect(),
            logarithms: (0..=labels.len()).map(logarithms).collect(),
        }
    }

    fn members(&self, classes: &[u32]) -> Vec<Member> {
        let key = |&example: &usize| (classes[example], self.sample.examples[example].label);
        let mut order = Vec::from_iter(0..classes.len());
        order.sort_by_key(key);
        let mut starts = [0; 2];
        let member = |place: usize| {
            let (own, before) = (key(&order[place]), key(&order[place.saturating_sub(1)]));
            if own.0 != before.0 {
                starts[0] = place as u32;
            }
            if own != before {
                starts[1] = place as u32;
            }
            Member { example: order[place], starts, first_bits: self.first_bits[order[place]] }
        };
        (0..order.len()).map(member).collect()
    }

    /// For each of `terms`, the bits that it takes to encode the examples' labels (answers) once
    /// that term has split the `classes` further. A class is the examples that agree on the terms
    /// so far.
    ///
    /// Each label is predicted from the earlier ones of its class. So a large class with one label
    /// is nearly free, and a term gains nothing by giving each example a class of its own.
    fn bits_after_each(&self, terms: &[usize], classes: &[u32]) -> Vec<f32> {
        self.sample.effort.spend(terms.len() * classes.len());
        let members = self.members(classes);
        // For each code (a term's value modulo `CODES`), two pairs `(group, count)`: how often the
        // code has occurred in the current class, and how often in the current run of one label.
        // `offset` gives each term new group numbers, so the array is never cleared.
        let (mut met, mut offset) = (vec![[(0, 0); 2]; CODES], 1);
        let bits_after = |&term: &usize| {
            let (codes, mut bits) = (&self.codes[term], 0.0);
            for member in &members {
                let met = &mut met[usize::from(codes[member.example])];
                let [in_class, alike] = [0, 1].map(|level| {
                    let group = offset + member.starts[level];
                    let count: u32 = if met[level].0 == group { met[level].1 } else { 0 };
                    met[level] = (group, count + 1);
                    count as usize
                });
                let own = if alike == 0 { member.first_bits } else { -self.logarithms[alike][1] };
                bits += self.logarithms[in_class][0] + own;
            }
            offset += members.len() as u32;
            bits
        };
        terms.iter().map(bits_after).collect()
    }

    fn with(&self, selection: &Selection, term: usize, bits: f32) -> Selection {
        let mut numbers = HashMap::new();
        let class = |pair: (&u32, &u16)| {
            let next = numbers.len() as u32;
            *numbers.entry((*pair.0, *pair.1)).or_insert(next)
        };
        let classes = selection.classes.iter().zip(&self.codes[term]).map(class).collect();
        Selection { terms: [&selection.terms[..], &[term]].concat(), classes, bits }
    }

    fn bits_of_term(&self, term: usize) -> f32 {
        COST_WEIGHT * self.terms[term].cost as f32
    }

    /// Scores each of `terms` as an addition to `selection`, the best first. The score is the bits
    /// that it takes to describe the terms and then the examples' answers.
    fn ranked(&self, selection: &Selection, terms: &[usize]) -> Vec<(f32, usize)> {
        let paid: f32 = selection.terms.iter().map(|&term| self.bits_of_term(term)).sum();
        let after = self.bits_after_each(terms, &selection.classes).into_iter().zip(terms);
        let mut ranked = Vec::from_iter(
            after.map(|(bits, &term)| (paid + self.bits_of_term(term) + bits, term)),
        );
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// A beam search for the sets of terms that best predict the answers for their cost.
    fn best(&self) -> Vec<Selection> {
        let every_term = Vec::from_iter(0..self.terms.len());
        let none = Selection {
            terms: Vec::new(),
            classes: vec![0; self.first_bits.len()],
            bits: f32::MAX,
        };
        // Start from each number of the input too. Such a number may say nothing alone, and help
        // only beside another term, as `k` does in `count > k`.
        let numbers = every_term.iter().filter(|&&term| self.terms[term].cost <= NUMBER_COST);
        let mut beam = Vec::from_iter(numbers.map(|&term| self.with(&none, term, f32::MAX)));
        beam.insert(0, none);
        let (mut all, mut shortlist) =
            (Vec::new(), Vec::from_iter(0..self.terms.len().min(SHORTLISTED)));
        while !beam.is_empty() && !self.sample.effort.is_over() {
            let mut longer = Vec::new();
            for (nth, selection) in beam.iter().enumerate() {
                let ranked =
                    self.ranked(selection, if nth < THOROUGH { &every_term } else { &shortlist });
                shortlist.extend(ranked.iter().take(SHORTLISTED).map(|entry| entry.1));
                shortlist.sort_unstable();
                shortlist.dedup();
                let better =
                    ranked.iter().take(BEAM_WIDTH).filter(|entry| entry.0 < selection.bits);
                longer.extend(better.map(|&(bits, term)| self.with(selection, term, bits)));
            }
            beam = best_distinct(longer);
            all.extend(beam.iter().cloned());
            beam.retain(|selection| selection.terms.len() < MAX_TERMS);
            beam.truncate(BEAM_WIDTH);
        }
        best_distinct(all)
    }
}

/// Sorts `all`, best first. Of selections that split the examples into the same classes, only the
/// best is kept.
fn best_distinct(mut all: Vec<Selection>) -> Vec<Selection> {
    all.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    let mut novelty = super::bits::Novelty::default();
    all.retain(|one| novelty.is_new(&one.classes));
    all
}

fn projected<'a>(task: &Task<'a>, terms: &[&Candidate]) -> Option<Projection<'a>> {
    Projection::of(task, terms.len(), |data| {
        terms.iter().map(|one| value(one.term, data).map(Datum::Int)).collect()
    })
}

/// The `atoms` that `term` is made of.
fn atoms_in(term: Written, atoms: &HashSet<Written>) -> Vec<Written> {
    if atoms.contains(&term) {
        return vec![term];
    }
    term.node().children().into_iter().flat_map(|child| atoms_in(Written(child), atoms)).collect()
}

/// The formula that `fit` gives for the values of `terms`, with the terms put back in.
fn fit_to(
    terms: &[&Candidate],
    examples: &[Example],
    task: &Task,
    fit: impl Fn(&Task) -> Option<Formula>,
) -> Option<Formula> {
    let input = |(place, one): (usize, &&Candidate)| {
        FormulaInput::new(place, &format!("term{place}"), one.term.sort(), one.extent)
    };
    let inputs = Vec::from_iter(terms.iter().enumerate().map(input));
    let mut formula = fit(&Task { inputs: &inputs, hunches: &[], ..task.on(examples) })?;
    let mut pairs: Vec<(Written, Written)> = Vec::new();
    for (input, one) in inputs.iter().zip(terms) {
        if formula.mentions(input.term) {
            // A term is paid for once, however often it is used.
            formula.rules[0].cost += one.cost.saturating_sub(NUMBER_COST);
            pairs.push((input.term, one.term));
        }
    }
    Some(formula.map(|term| substituted(term, &pairs)))
}

/// Picks a few of `terms` that determine the answer, and calls `fit` on a task that has them as its
/// inputs. `terms` are built from `atoms`, such as `n` or `max(a)`, and carry their values on
/// `sample`.
///
/// If `is_thorough`, the exact search of `covering` runs before the beam search. Examples of `task`
/// that the best terms do not explain are marked `is_hard`, so that later samples include them.
pub(super) fn fit(
    task: &Task,
    sample: &Task,
    terms: &[Candidate],
    atoms: &HashSet<Written>,
    is_thorough: bool,
    fit: impl Fn(&Task) -> Option<Formula>,
) -> Option<Formula> {
    let small = task.examples.iter().copied().filter(|one| one.size <= MAX_CHECKED_SIZE);
    let spread = small.step_by(task.examples.len().div_ceil(CHECKED_EXAMPLES));
    let checked = task.on(sample.examples.iter().copied().chain(spread));
    let scalars = task.inputs.iter().filter(|input| input.shape == Shape::Scalar);
    let scalars = Vec::from_iter(scalars.map(|input| input.term));
    let among =
        |wanted: &[Written]| Vec::from_iter(terms.iter().filter(|x| wanted.contains(&x.term)));
    let (mut tried, mut fitted) = (Vec::new(), 0);
    let plain = || terms.iter().filter(|one| atoms.contains(&one.term));
    let mut telling =
        Vec::from_iter(task.examples.iter().take(SMALLEST).chain(&sample.examples).copied());
    for _ in (0..COVERINGS).filter(|_| is_thorough && !task.has_only_numbers()) {
        let Some(wanted) = covering::cheapest(&task.on(telling.clone()), plain()) else { break };
        let (chosen, projection) = (among(&wanted), projected(task, &among(&wanted))?);
        if projection.conflicts.is_empty() {
            // If nearly all examples differ in the chosen terms, those determine any answer
            // trivially. Fit only if merging the examples that agree on them at least halves their
            // number.
            let is_telling = 2 * projection.examples.len() <= task.examples.len();
            match is_telling.then(|| fit_to(&chosen, &projection.examples, task, &fit)).flatten() {
                None => break,
                formula => return formula,
            }
        }
        telling.extend(projection.conflicts.iter().take(MAX_MARKED).flatten());
    }
    for selection in Selector::new(sample, terms).best().into_iter().take(CHECKED_SETS) {
        let mut wanted = Vec::from_iter(selection.terms.iter().map(|&term| terms[term].term));
        if !task.has_only_numbers() {
            // Keep only the building blocks, such as `max(a)` and `n` of `max(a) - n`. The fit on
            // those few inputs can try far more arithmetic than the enumeration of all terms could.
            wanted = wanted.into_iter().flat_map(|term| atoms_in(term, atoms)).collect();
        }
        let mut projection = projected(&checked, &among(&wanted))?;
        if tried.is_empty() {
            let step = projection.conflicts.len().div_ceil(MAX_MARKED).max(1);
            for [_, later] in projection.conflicts.iter().step_by(step) {
                later.is_hard.set(true);
            }
        }
        if task.has_only_numbers() || !projection.conflicts.is_empty() {
            wanted.extend(&scalars);
            projection = projected(&checked, &among(&wanted))?;
        }
        let chosen = among(&wanted);
        let names = Vec::from_iter(chosen.iter().map(|one| one.term));
        let is_new = !tried.contains(&names) && names.iter().any(|term| !scalars.contains(term));
        tried.push(names);
        if is_new && projection.conflicts.is_empty() {
            let formula = fit_to(&chosen, &projection.examples, task, &fit);
            fitted += 1;
            if formula.is_some() || fitted == FITTED_SETS {
                return formula;
            }
        }
    }
    None
}
