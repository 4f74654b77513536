//! The bodies of the fuzz targets. Each panics with a report when it finds a disagreement.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{self, PanicHookInfo};

use boyi_cases::{Case, Dice, Pack, Scale, decode};
use boyi_heaps::Rule;
use boyi_rules::{Game, Piles, Step};
use boyi_search::{Budget, Grundy, Nimber};

use crate::checker::ordinary_length;
use crate::{Checker, Counterexample, Failure, Problem, catalog};

/// Names a known mistake for a game's target to hunt in place of the formula.
const MISTAKE_VARIABLE: &str = "BOYI_MISTAKE";
/// One input in this many gives a case of the greatest length.
const LONG_ODDS: usize = 1 << 17;
/// The heaps on which the heap solver is also held against the generic search.
const GENERIC_HEAPS: u64 = 40;

type Hook = Box<dyn Fn(&PanicHookInfo) + Send + Sync>;

/// A checker for the named catalog game: of the formula, or of the named mistake.
pub fn checker(game: &str, mistake: Option<&str>) -> Result<Checker<'static>, Failure> {
    let game =
        catalog::find(game).ok_or_else(|| Failure::Broken(format!("there is no game {game}")))?;
    let unknown = |name| Failure::Broken(format!("{} has no mistake {name}", game.name()));
    Ok(Checker::new(
        game,
        mistake.map(|name| game.mistake(name).ok_or_else(|| unknown(name))).transpose()?,
    ))
}

/// The case that a fuzzer's input stands for.
fn case_from(checker: &Checker, bytes: &[u8]) -> Case {
    // A hash decides the length, so that a fuzzer cannot keep its cases long and slow.
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let mut dice = Dice::seeded(hasher.finish(), 0);
    let length = if dice.one_in(LONG_ODDS) { usize::MAX } else { ordinary_length(&mut dice) };
    checker.draw_of_length(&mut Dice::from_bytes(bytes), length)
}

/// The shrunk counterexample that a fuzzer's input leads to, if there is one.
pub fn refute(checker: &mut Checker, bytes: &[u8]) -> Result<Option<Counterexample>, Failure> {
    checker.refute(&case_from(checker, bytes))
}

/// The target of a catalog game. One thread must keep to one game.
pub fn game(name: &str, bytes: &[u8]) {
    thread_local!(static KEPT: RefCell<Option<(Checker<'static>, Hook)>> = const { RefCell::new(None) });
    KEPT.with_borrow_mut(|kept| {
        let (checker, _) = kept.get_or_insert_with(|| {
            let mistake = std::env::var(MISTAKE_VARIABLE).ok().filter(|name| !name.is_empty());
            let checker = checker(name, mistake.as_deref()).unwrap_or_else(|why| panic!("{why}"));
            // libFuzzer's hook aborts at once, so it is held back until a formula's panic is shrunk.
            (checker, panic::take_hook())
        });
        let report = match refute(checker, bytes) {
            Ok(None) => return,
            Ok(Some(found)) => format!("the formula and the rules disagree\n{found}"),
            Err(failure) => failure.to_string(),
        };
        panic::set_hook(kept.take().expect("it was just filled").1);
        panic!("{name}: {report}");
    });
}

/// Any text is refused or read as legal cases that print and read back the same; and what is
/// generated reads back as itself. Returns whether the text was accepted.
pub fn parser(bytes: &[u8]) -> bool {
    let Some((&selector, text)) = bytes.split_first() else { return false };
    let games = catalog::games();
    let format = games[usize::from(selector) % games.len()].statement().format();
    let assert_round_trip = |cases: &[Case]| {
        let printed = format.print(cases);
        assert_eq!(
            format.parse(&printed).as_deref(),
            Ok(cases),
            "this does not read back:\n{printed}"
        );
        let mut pack = Pack::new(format);
        assert!(
            cases.iter().all(|case| format.admits(case) && pack.push(case.clone()).is_ok()),
            "not legal:\n{printed}"
        );
    };
    assert_round_trip(&[format
        .generate(&mut Dice::from_bytes(text), Scale::lengths(8))
        .expect("the format has cases")]);
    decode(text).and_then(|text| format.parse(&text)).map(|cases| assert_round_trip(&cases)).is_ok()
}

/// Every solver against the naive one, on a random graph and on sums of its nodes.
pub fn searchers(bytes: &[u8]) {
    boyi_search::cross_check::searchers_agree(bytes);
}

/// The fast heap solver against the plain one and against the generic Grundy search.
pub fn heaps(bytes: &[u8]) {
    let checked = boyi_heaps::check::fast_against_plain(bytes);
    let (game, mut grundy, mut meter) =
        (Heaps(&checked.rule), Grundy::default(), Budget::default().meter());
    for (heap, &value) in (0..=GENERIC_HEAPS).zip(&checked.values) {
        let generic = grundy.nimber(&game, &Piles::from_slice(&[heap]), &mut meter);
        assert_eq!(generic, Ok(Nimber::Pile(value)), "heap {heap} of {}", checked.rule);
    }
}

struct Heaps<'a>(&'a Rule);

impl Game for Heaps<'_> {
    type Position = Piles;
    /// The index of a heap, and the two heaps left of it, where 0 is none.
    type Move = (usize, (u64, u64));

    fn moves(&self, heaps: &Piles) -> impl Iterator<Item = Self::Move> {
        heaps
            .iter()
            .enumerate()
            .flat_map(|(index, &heap)| self.0.moves(heap).map(move |left| (index, left)))
    }

    fn play(&self, heaps: &Piles, &(index, (a, b)): &Self::Move) -> Option<Step<Piles>> {
        let mut next = heaps.clone();
        next.remove(index);
        next.extend([a, b].into_iter().filter(|&heap| heap > 0));
        Some(Step::To(next))
    }

    fn parts(&self, heaps: &Piles) -> impl Iterator<Item = Piles> {
        heaps.iter().map(|&heap| Piles::from_slice(&[heap]))
    }
}
