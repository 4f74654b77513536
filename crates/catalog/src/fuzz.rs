//! The bodies of this repository's fuzz targets. Each panics with a report when it finds a
//! disagreement.

use boyi_cases::{Dice, Scale, decode, laws};
use boyi_engine::{CaseTester, Failure};
use boyi_game::{Game, Step};
use boyi_harness::fuzz_with;
use boyi_heaps::Rule;
use boyi_rules::Piles;
use boyi_search::{Budget, GameSolver, Nimber};

use crate::Entry;

/// If this environment variable names a known mistake, a game's fuzz target tests that mistake in
/// place of the right formula.
const MISTAKE_VARIABLE: &str = "BOYI_MISTAKE";
/// Up to this heap size, the heap solver's values are also compared with the generic search's.
const GENERIC_HEAPS: u64 = 40;

/// A tester for the named catalog game: of the formula, or of the named mistake.
pub fn tester(game: &str, mistake: Option<&str>) -> Result<CaseTester<'static>, Failure> {
    let game =
        crate::find(game).ok_or_else(|| Failure::Broken(format!("there is no game {game}")))?;
    tester_of(game, mistake)
}

fn tester_of(game: &'static Entry, mistake: Option<&str>) -> Result<CaseTester<'static>, Failure> {
    let unknown = |name| Failure::Broken(format!("{} has no mistake {name}", game.name()));
    Ok(game
        .tester(mistake.map(|name| game.mistake(name).ok_or_else(|| unknown(name))).transpose()?))
}

/// The body of a game's fuzz target. It takes the game and not its name, so that the target links
/// no other game: after each input, libFuzzer reads a counter for every branch that is linked.
pub fn game(game: &'static Entry, bytes: &[u8]) {
    fuzz_with(game.name(), bytes, || {
        let mistake = std::env::var(MISTAKE_VARIABLE).ok().filter(|name| !name.is_empty());
        tester_of(game, mistake.as_deref()).unwrap_or_else(|why| panic!("{why}"))
    });
}

/// Fuzzes the input parser. The first byte picks a game, and the rest is the text. Checks that any
/// cases parsed from the text, and one case generated from it, are legal and stay the same when
/// printed and parsed again. Returns whether the parser accepted the text.
pub fn parser(bytes: &[u8]) -> bool {
    let Some((&selector, text)) = bytes.split_first() else { return false };
    let games = crate::games();
    let format = games[usize::from(selector) % games.len()].statement().format();
    // The catalog uses only a few kinds of field, so also try the bytes on test formats that cover
    // every kind.
    laws::parser(bytes);
    let generated = format.generate(&mut Dice::from_bytes(text), Scale::lengths(8));
    laws::assert_legal(format, &[generated.expect("the format has cases")]);
    decode(text)
        .and_then(|text| format.parse(&text))
        .map(|cases| laws::assert_legal(format, &cases))
        .is_ok()
}

/// Compares every solver with the naive one, on a game whose moves form a random graph, and on
/// sums of its positions.
pub fn searchers(bytes: &[u8]) {
    boyi_search::cross_check::searchers_agree(bytes);
}

/// Compares the fast heap solver with the plain one, and with the generic Grundy search.
pub fn heaps(bytes: &[u8]) {
    let checked = boyi_heaps::check::fast_against_plain(bytes);
    let (game, mut grundy, mut meter) =
        (Heaps(&checked.rule), GameSolver::default(), Budget::default().meter());
    for (heap, &value) in (0..=GENERIC_HEAPS).zip(&checked.values) {
        let generic = grundy.nimber(&game, &Piles::from_slice(&[heap]), &mut meter);
        assert_eq!(generic, Ok(Nimber::Pile(value)), "heap {heap} of {}", checked.rule);
    }
}

struct Heaps<'a>(&'a Rule);

impl Game for Heaps<'_> {
    type Position = Piles;
    /// The index of a heap, and the sizes of the two heaps that replace it. Size 0 means no heap.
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
