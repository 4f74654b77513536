//! Finds the *domain*, a condition that every reachable position satisfies. It is made of facts,
//! such as `x >= 0`, that hold at every start and that every move keeps.
//!
//! The declared bounds say nothing about a position after a move. So many facts are suggested, and
//! any that a start or a move can break is dropped, until the rest hold together.

use std::collections::BTreeSet;

use crate::game::TermKind;
use crate::setting::Setting;
use crate::solver::{Decider, Decision, Effort};
use crate::stop::{Stepped, Stop};
use crate::translate::{Piece, PyValue, Seq};
use boyi_term::{Column, FoldOp, Node, Ranges, Term, subterms};

/// How many constants of the rules are tried as bounds.
const MAX_CONSTANTS: usize = 12;
/// When a bound such as `len(a) <= 6` proves false, all bounds on that term with a constant in this
/// range are dropped with it. See [`is_hardly_weaker`].
const SMALL_BOUNDS: std::ops::Range<i128> = 3..256;
/// Facts about pairs are suggested for positions with at most this many numbers.
const MAX_PAIRED: usize = 8;

/// The numbers that `terms` compare with or divide by.
pub(crate) fn constants(terms: &[Term]) -> BTreeSet<i128> {
    let constant = |part: Term| match *part.node() {
        Node::AtMostZero(x) | Node::IsZero(x) => Some(-x.linear().0),
        Node::Binary(_, _, b) => b.constant(),
        _ => None,
    };
    let all = subterms(terms, |_| true).into_iter().filter_map(constant);
    all.filter(|c| c.abs() < 1 << 121).collect()
}

fn suggestions(setting: &Setting, kind: &TermKind) -> Vec<Term> {
    let (game, input) = (&setting.game, setting.input);
    let mut ranges = Ranges::implied_by(input.legal);
    let mut bounds = BTreeSet::from([-1, 0, 1, 2]);
    for part in game.start_parts() {
        let numbers = &part.contents.numbers;
        for start in numbers.iter().copied().chain([Term::sum(numbers.clone())]) {
            bounds.extend(
                [ranges.of(start).least(), ranges.of(start).greatest()].into_iter().flatten(),
            );
        }
    }
    let declared = constants(&[input.legal]);
    bounds.extend(declared.iter().flat_map(|&c| [c, c + 1, -c, -c - 1]));
    bounds.extend(declared.last().and_then(|greatest| greatest.checked_mul(2)));
    let rules = game.move_terms();
    bounds.extend(
        constants(&rules).iter().rev().take(MAX_CONSTANTS).flat_map(|&c| [c - 1, c, c + 1]),
    );

    // Look in the conditions for exceptions too: if the moves read `a[i]`, the length of `a`
    // appears only in the condition for "index out of range".
    let faults = Vec::from_iter(kind.faults.iter().map(|fault| fault.when));
    let fields = input.variables_in(&[&rules[..], &faults].concat());

    let numbers = &kind.variables.numbers;
    let lengths = kind.variables.lists.iter().map(|list| list.1);
    let total = (numbers.len() > 1).then(|| Term::sum(numbers.clone()));
    let mut facts = vec![Term::truth(false)];
    for x in numbers.iter().copied().chain(lengths).chain(total) {
        facts.extend(bounds.iter().flat_map(|&c| [x.at_least(c), x.at_most(c)]));
        facts.extend([0, 1].map(|parity| x.remainder(2).equals(parity)));
        facts.extend(fields.iter().flat_map(|&field| {
            [x.at_least(field), x.above(field), x.at_most(field), x.below(field)]
        }));
    }
    // The length of a tuple may be bounded by a field, as when play stops at `k` piles.
    let size = numbers.len() as i128;
    facts.extend(fields.iter().flat_map(|field| [field.at_most(size), field.below(size)]));
    // Two lists from which the players take in turn keep about the same length.
    if let [(_, a), (_, b)] = kind.variables.lists[..] {
        facts.extend((-1..=1).flat_map(|gap| [a.at_least(b + gap), a.at_most(b + gap)]));
    }
    for (nth, &a) in numbers.iter().enumerate().take(MAX_PAIRED) {
        for &b in &numbers[..nth] {
            facts.extend([a.at_least(b), a.above(b), a.at_most(b), a.below(b), a.differs(b)]);
        }
    }
    for sign in [1, -1] {
        let extremes = kind.list_folds(FoldOp::Max, |x| x * sign);
        for (&(column, length), extreme) in kind.variables.lists.iter().zip(extremes) {
            facts.extend(bounds.iter().map(|&c| extreme.at_most(c * sign)));
            facts.extend(fields.iter().map(|&field| extreme.at_most(field * sign)));
            // A list that the rules keep sorted has its least and greatest elements at its ends.
            for end in [Term::int(0), length.greatest(0) - 1].map(|end| Term::at(column, end)) {
                if rules.iter().any(|rule| rule.mentions(end)) {
                    facts.push(length.above(0).implies(extreme.equals(end * sign)));
                }
            }
        }
    }
    // A condition on the input, from `valid` or from a field's declared `step`, may hold of every
    // position too: if `n` is even, perhaps every pile is.
    for part in game.starts_like(kind) {
        let mut pairs = part.contents.paired_with(numbers);
        pairs.retain(|pair| pair.0.is_unknown());
        let read_back =
            input.legal.conjuncts().into_iter().map(|fact| (fact, fact.substitute(&pairs)));
        facts.extend(read_back.filter(|(old, new)| old != new).map(|pair| pair.1));
        for (list, &own) in part.contents.lists.iter().zip(&kind.variables.lists) {
            let read_back = |fact: Term| said_of_list(fact, list, own);
            let all = input.legal.conjuncts().into_iter().filter_map(read_back);
            facts.extend(all.filter(|fact| fact.symbols().contains(&own.0.0)));
        }
    }
    for (_, _, part) in game.arrivals().filter(|_| kind.has_lists()) {
        if game.kinds[part.kind].shape == kind.shape {
            facts.retain(|&fact| game.at(part, fact).is_ok());
        }
    }
    facts.sort_unstable();
    facts.dedup();
    facts
}

/// Rewrites `term`, which is about an input field, to be about the position's list `own`. `list` is
/// what `start` builds from that field. `None` unless it is built from one field, element by
/// element.
pub(crate) fn said_of_list(term: Term, list: &Seq, own: (Column, Term)) -> Option<Term> {
    let [Piece { binders, value: PyValue::Int(element), .. }] = &list.pieces[..] else {
        return None;
    };
    let (read, field) = element.parts().into_iter().find_map(|part| match *part.node() {
        Node::At(column, _) => Some((part, column)),
        _ => None,
    })?;
    // Recovers the input's element from the position's element `x`, where `start` applied `int(c)`
    // or `c == "1"` to it. Any other function is taken to leave the element as it is.
    let original = |x: Term| match (*element - read, element.node()) {
        (shift, _) if shift.constant().is_some() => x - shift,
        (_, &Node::IfElse(test, a, _)) => match constants(&[test]).first() {
            Some(&code) => x.above(0).iff(a.above(0)).if_else(code, code ^ 1),
            None => x,
        },
        _ => x,
    };
    fn renamed(term: Term, rule: &dyn Fn(Term) -> Option<Term>) -> Term {
        term.rewrite(&mut |part| match *part.node() {
            Node::At(column, index) => rule(Term::at(column, renamed(index, rule))),
            _ => rule(part),
        })
    }
    let length = binders.first()?.to;
    Some(renamed(term, &|part| match *part.node() {
        Node::At(column, index) if column == field => Some(original(Term::at(own.0, index))),
        _ if part == length => Some(own.1.greatest(0)),
        Node::Variable(_) if part.greatest(0) == length => Some(own.1),
        _ => None,
    }))
}

/// All of `facts`, without the bounds that a tighter one makes needless.
fn conjunction(facts: &[Term]) -> Term {
    let sides: Vec<_> = facts.iter().map(|fact| fact.excess().map(Term::linear)).collect();
    let is_needless = |own: &Option<(i128, _)>| {
        own.as_ref().is_some_and(|own| {
            sides.iter().flatten().any(|other| other.1 == own.1 && other.0 > own.0)
        })
    };
    Term::all(facts.iter().zip(&sides).filter(|fact| !is_needless(fact.1)).map(|fact| *fact.0))
}

/// Whether `fact` and `broken` bound the same term by small constants, like `len(a) <= 7` and
/// `len(a) <= 6`. The samples are short lists and satisfy many such false bounds. Refuting each
/// would take a query, so all are dropped when one breaks.
fn is_hardly_weaker(fact: Term, broken: Term) -> bool {
    let small_bound_on = |fact: Term| {
        let (constant, parts) = fact.excess()?.linear();
        let is_of_elements = |part: &(Term, i128)| part.0.as_fold().is_some();
        (SMALL_BOUNDS.contains(&-constant) && !parts.iter().any(is_of_elements)).then_some(parts)
    };
    small_bound_on(broken).is_some_and(|parts| small_bound_on(fact) == Some(parts))
}

/// For each kind of position, the conjunction of the suggested facts that hold throughout play.
pub(crate) fn find(setting: &Setting, decider: &mut Decider) -> Stepped<Vec<Term>> {
    let game = &setting.game;
    let mut facts: Vec<_> = game.kinds.iter().map(|kind| suggestions(setting, kind)).collect();
    for (facts, states) in facts.iter_mut().zip(&setting.samples.states) {
        for state in states {
            let mut evaluator = state.model.evaluator();
            facts.retain(|&fact| evaluator.value(fact) != Some(0));
        }
    }
    let sources = Vec::from_iter([None].into_iter().chain((0..game.kinds.len()).map(Some)));
    let mark = decider.settled.len();
    loop {
        // Only the queries of a round that drops nothing are part of the proof.
        decider.settled.truncate(mark);
        let mut has_dropped = false;
        for &source in &sources {
            while let Some(broken) = broken_facts(setting, decider, &facts, source)? {
                for (kind, fact) in broken {
                    let is_passed =
                        |kept: Term| setting.input.is_long() && is_hardly_weaker(kept, fact);
                    facts[kind].retain(|&kept| kept != fact && !is_passed(kept));
                }
                has_dropped |= source.is_some();
            }
        }
        if !has_dropped {
            return Ok(facts.iter().map(|facts| conjunction(facts)).collect());
        }
    }
}

/// Some of `facts` that a move from a position of the kind `source` may break, or that a start may
/// break if `source` is `None`. Each comes with its kind of position. `None` if all facts are kept.
fn broken_facts(
    setting: &Setting,
    decider: &mut Decider,
    facts: &[Vec<Term>],
    source: Option<usize>,
) -> Stepped<Option<Vec<(usize, Term)>>> {
    let game = &setting.game;
    let before = source.map_or(Term::truth(true), |kind| conjunction(&facts[kind]));
    let (mut breaches, mut each) = (Vec::new(), Vec::new());
    for (_, step, part) in game.arrivals().filter(|arrival| arrival.0 == source) {
        let is_reached = step.is_allowed() & part.is_present();
        breaches.push(is_reached & !game.at(part, conjunction(&facts[part.kind]))?);
        each.push((is_reached, part));
    }
    let breach = Term::any(breaches);
    let model = match setting.decide(decider, before & breach, &[], Effort::Full)? {
        Decision::Never => return Ok(None),
        other => other.hint(),
    };
    let mut broken = Vec::new();
    for (model, (is_reached, part)) in
        model.iter().flat_map(|model| each.iter().map(move |one| (model, one)))
    {
        let mut evaluator = model.evaluator();
        for &fact in facts[part.kind].iter().filter(|_| model.value(*is_reached) != Some(0)) {
            if evaluator.value(game.at(part, fact)?) == Some(0) {
                broken.push((part.kind, fact));
            }
        }
    }
    if !broken.is_empty() {
        return Ok(Some(broken));
    }
    // The SMT solver has not shown which fact breaks. Ask about each one alone, and drop those that
    // it cannot prove.
    for (is_reached, part) in each {
        for fact in conjunction(&facts[part.kind]).conjuncts() {
            let breach = before & is_reached & !game.at(part, fact)?;
            if !setting.excludes(decider, breach)? {
                let holds_it = |own: &&Term| own.conjuncts().contains(&fact) || own.is_false();
                broken
                    .extend(facts[part.kind].iter().filter(holds_it).map(|&own| (part.kind, own)));
                if broken.is_empty() {
                    return Err(Stop::undecided("play stays within bounds"));
                }
            }
        }
    }
    Ok(Some(broken).filter(|broken| !broken.is_empty()))
}
