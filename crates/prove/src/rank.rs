//! Why play ends: a measure of a position that is bounded below, and falls with every move.

use crate::game::{NextPart, TermGame, TermKind};
use crate::setting::Setting;
use crate::simplify::unfiltered;
use crate::solver::{Decider, Effort};
use crate::stop::Stepped;
use crate::translate::Binder;
use boyi_term::{FoldOp, Model, Ranges, Term};

/// A measure counts as bounded below if it never goes under this. Any constant would be sound.
const FLOOR: i128 = -(10i128.pow(37));
const MAX_COMPONENTS: usize = 4;
/// Differences such as `a - b` are tried as measures only among the first this many numbers of a
/// position.
const MAX_PAIRED: usize = 4;

/// An integer function of a position: one term for each kind of position.
pub(crate) type Measure = Vec<Term>;

/// A proof that play ends: every move lowers the tuple of `measures`, in dictionary order, or keeps
/// it and lowers `order`.
#[derive(Default)]
pub(crate) struct Rank {
    pub(crate) measures: Vec<Measure>,
    /// An order on lists, which a move must lower if it changes none of `measures`.
    pub(crate) order: Option<ListOrder>,
}

/// The dictionary order on lists of one length, whose elements times `sign` are bounded below. It
/// suits coin-turning games: a move may add heads, so no sum falls, but the last coin that it turns
/// always goes from heads to tails.
#[derive(Clone, Copy)]
pub(crate) struct ListOrder {
    pub(crate) is_from_end: bool,
    pub(crate) sign: i128,
}

impl ListOrder {
    /// A term that is 1 if the move `way` makes the position's list smaller in this order, and else
    /// 0.
    fn fall(self, game: &TermGame, way: &Transition) -> Option<Term> {
        let [old, new] =
            [way.kind, way.part.kind].map(|kind| &game.kinds[kind].variables.lists[..]);
        let (&[(old, length)], &[(new, new_length)]) = (old, new) else { return None };
        let i = Binder::over_indices(length.greatest(0));
        let change = game.at(way.part, Term::at(new, i.variable)).ok()? - Term::at(old, i.variable);
        let differs = change.differs(0);
        let place = if self.is_from_end { i.last(differs) } else { i.first(differs) };
        let falls_here = (i.range() & (change * self.sign).below(0)).replace(i.variable, place);
        Some((game.at(way.part, new_length.greatest(0)).ok()?.equals(i.to) & falls_here).count())
    }

    /// The least value of `x * sign` over the elements `x` of the position's list. The order shows that
    /// play ends only if this is also proved to be bounded below.
    fn least(self, kind: &TermKind) -> Term {
        -Term::sum(kind.list_folds(FoldOp::Max, |x| x * -self.sign))
    }
}

/// The measures that might fall, simplest first.
pub(crate) fn suggestions(setting: &Setting) -> Vec<Measure> {
    let kinds = &setting.game.kinds;
    let mut all: Vec<Measure> = Vec::new();
    let mut add = |measure: &dyn Fn(&TermKind) -> Term| {
        let measure: Measure = kinds.iter().map(measure).collect();
        for signed in [measure.clone(), measure.iter().map(|&term| -term).collect()] {
            if !all.contains(&signed) {
                all.push(signed);
            }
        }
    };
    // The sum of `share(x, i)` over the numbers `x` of a position and their places `i`.
    let total = |kind: &TermKind, share: &dyn Fn(Term, Term) -> Term| {
        let numbers =
            kind.variables.numbers.iter().zip(0..).map(|(&x, nth)| share(x, Term::int(nth)));
        Term::sum(numbers.chain(kind.list_folds(FoldOp::Sum, |x| share(x, Term::index()))))
    };
    let number = |kind: &TermKind, nth: usize| {
        kind.variables.numbers.get(nth).copied().unwrap_or(Term::int(0))
    };
    let width = kinds.iter().map(|kind| kind.variables.numbers.len()).max().unwrap_or(0);
    if setting.game.has_lists() {
        add(&|kind| total(kind, &|_, _| Term::int(1)));
    }
    add(&|kind| total(kind, &|x, _| x));
    (0..width).for_each(|nth| add(&|kind| number(kind, nth)));
    add(&|kind| total(kind, &|_, _| Term::int(1)));
    add(&|kind| total(kind, &|x, _| x.abs()));
    add(&|kind| total(kind, &|x, _| x).abs());
    if !setting.game.has_lists() {
        add(&|kind| total(kind, &|x, i| x * (i + 1)));
        add(&|kind| total(kind, &|x, i| x * (Term::int(width as i128) - i)));
    }
    // The sum of `2 * x - 1` over the piles falls when a pile is split in two, as well as when it
    // shrinks.
    add(&|kind| total(kind, &|x, _| (x * 2 - 1).greatest(0)));
    add(&|kind| {
        kind.variables.numbers.iter().copied().reduce(Term::greatest).unwrap_or(Term::int(0))
    });
    for (i, j) in (0..width.min(MAX_PAIRED)).flat_map(|i| (0..i).map(move |j| (i, j))) {
        add(&|kind| number(kind, i) - number(kind, j));
        add(&|kind| (number(kind, i) - number(kind, j)).abs());
    }
    add(&|kind| Term::int(kind.turn.unwrap_or(0).into()));
    all
}

/// A move from a position of one kind, with one of the parts that it leaves.
struct Transition<'a> {
    kind: usize,
    part: &'a NextPart,
    /// The condition that the move is made, and that no earlier component of the rank falls.
    is_taken: Term,
    examples: Vec<Model>,
}

/// Whether `measure` is proved to be bounded below on the positions that play can reach.
pub(crate) fn is_bounded(
    setting: &Setting,
    decider: &mut Decider,
    measure: &Measure,
) -> Stepped<bool> {
    for (&domain, &term) in setting.domain.iter().zip(measure) {
        let is_evident = Ranges::implied_by(domain).of(term).least().is_some();
        if !is_evident && !setting.excludes(decider, domain & term.below(FLOOR))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Looks for a rank that is proved to fall with every move. `None` if none was found.
pub(crate) fn find(setting: &Setting, decider: &mut Decider) -> Stepped<Option<Rank>> {
    let mut transitions = Vec::new();
    for (kind, own) in setting.game.kinds.iter().enumerate() {
        for (step, made) in own.moves.iter().enumerate() {
            let examples =
                setting.samples.moves.iter().filter(|sample| (sample.0, sample.1) == (kind, step));
            let examples: Vec<_> = examples.map(|sample| sample.2.clone()).collect();
            for part in &made.parts {
                let is_taken = setting.domain[kind] & made.is_allowed() & part.is_present();
                transitions.push(Transition { kind, part, is_taken, examples: examples.clone() });
            }
        }
    }
    let (suggestions, mut rank) = (suggestions(setting), Rank::default());
    while rank.measures.len() < MAX_COMPONENTS {
        let unused = Vec::from_iter(suggestions.iter().filter(|one| !rank.measures.contains(one)));
        if let Some((last, _)) = first_to_fall(setting, decider, &mut transitions, &unused, 1)? {
            rank.measures.push(last);
            return Ok(Some(rank));
        }
        rank.order = falling_order(setting, decider, &mut transitions)?;
        if rank.order.is_some() {
            return Ok(Some(rank));
        }
        let Some((next, falls)) = first_to_fall(setting, decider, &mut transitions, &unused, 0)?
        else {
            break;
        };
        rank.measures.push(next);
        for (way, fall) in transitions.iter_mut().zip(falls) {
            way.is_taken = way.is_taken & fall.equals(0);
        }
    }
    Ok(None)
}

/// The first of `measures` that is bounded below and that every move lowers by at least
/// `least_fall`, with the amount by which it falls in each of `transitions`.
fn first_to_fall(
    setting: &Setting,
    decider: &mut Decider,
    transitions: &mut [Transition],
    measures: &[&Measure],
    least_fall: i128,
) -> Stepped<Option<(Measure, Vec<Term>)>> {
    for &measure in measures {
        let fall = |way: &Transition| {
            let after = setting.game.at(way.part, measure[way.part.kind]).ok()?;
            Some(measure[way.kind] - unfiltered(after, setting.domain[way.kind]))
        };
        if let Some(falls) = transitions.iter().map(fall).collect::<Option<Vec<_>>>()
            && holds(setting, decider, transitions, &falls, least_fall)?
            && is_bounded(setting, decider, measure)?
        {
            return Ok(Some((measure.clone(), falls)));
        }
    }
    Ok(None)
}

fn falling_order(
    setting: &Setting,
    decider: &mut Decider,
    transitions: &mut [Transition],
) -> Stepped<Option<ListOrder>> {
    let game = &setting.game;
    for (is_from_end, sign) in [(true, 1), (true, -1), (false, 1), (false, -1)] {
        let order = ListOrder { is_from_end, sign };
        let falls = transitions.iter().map(|way| order.fall(game, way)).collect::<Option<Vec<_>>>();
        if let Some(falls) = falls
            && holds(setting, decider, transitions, &falls, 1)?
            && is_bounded(setting, decider, &game.kinds.iter().map(|k| order.least(k)).collect())?
        {
            return Ok(Some(order));
        }
    }
    Ok(None)
}

/// Whether each of `falls`, the drop of a measure in one of `transitions`, is proved to be at least
/// `least_fall`. If that is 0, the measure must also drop in some sample move, or it would be
/// useless.
fn holds(
    setting: &Setting,
    decider: &mut Decider,
    transitions: &mut [Transition],
    falls: &[Term],
    least_fall: i128,
) -> Stepped<bool> {
    let seen = |test: &dyn Fn(Term) -> Term| {
        transitions.iter().zip(falls).any(|(way, &fall)| {
            let condition = way.is_taken & test(fall);
            way.examples.iter().any(|model| model.holds(condition))
        })
    };
    if seen(&|fall| fall.below(least_fall)) || least_fall == 0 && !seen(&|fall| fall.above(0)) {
        return Ok(false);
    }
    let mark = decider.settled.len();
    for kind in 0..setting.game.kinds.len() {
        let own = transitions.iter().zip(falls).filter(|way| way.0.kind == kind);
        let breach = Term::any(own.map(|(way, fall)| way.is_taken & fall.below(least_fall)));
        let (domain, numbers) = (setting.domain[kind], &setting.game.kinds[kind].variables.numbers);
        let answer = setting.decide(decider, domain & breach, numbers, Effort::Brief)?;
        if !answer.is_never() {
            let model = answer.hint();
            for way in transitions.iter_mut().filter(|way| way.kind == kind) {
                way.examples.extend(model.clone());
            }
            decider.settled.truncate(mark);
            return Ok(false);
        }
    }
    Ok(true)
}
