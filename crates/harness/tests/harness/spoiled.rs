//! A game whose formula is spoiled in one way at a time. Each way needs another part of the check.

use boyi_harness::cases::{Case, Dice, Field, Format, FormatError, Int, Tests};
use boyi_harness::rules::Outcome;
use boyi_harness::search::Memo;
use boyi_harness::{
    CatalogGame, Counterexample, Entry, Evidence, Mistake, Periodic, Ranges, Verdict, verify,
};
use boyi_rules::bash::Bash;

use crate::seeded;

pub(crate) const SOUND: u8 = 0;
/// Wrong on one case that is searched.
pub(crate) const ONE_CASE: u8 = 1;
/// Wrong, in answer and move alike, from a million on.
pub(crate) const LARGE: u8 = 2;
/// The same, but only beyond the judge's limits.
const BEYOND: u8 = 3;
/// Wrong for one `m` that only the proof of the period reaches.
const ONE_PARAMETER: u8 = 4;
const LOSING_MOVE: u8 = 5;
const LOSING_MOVE_IF_LARGE: u8 = 6;
const ILLEGAL_MOVE: u8 = 7;
const NO_MOVE: u8 = 8;
pub(crate) const PANIC: u8 = 9;
/// Calls every large pile lost, so that no winning move gives it away.
const ALL_LOST: u8 = 10;
const ALL_WON: u8 = 11;

/// Take 1 to `m` from a pile.
struct Spoiled<const FAULT: u8>;

impl<const FAULT: u8> Spoiled<FAULT> {
    /// The stones above the last losing pile.
    fn excess(n: u64, m: u64) -> u64 {
        let wrapped = |modulus: u128| (u128::from(n) % modulus % (u128::from(m) + 1)) as u64;
        match FAULT {
            ONE_CASE if (n, m) == (37, 5) => 0,
            LARGE => wrapped(1 << 20),
            BEYOND => wrapped(1 << 40),
            ONE_PARAMETER if (n, m) == (700, 345) => 0,
            ALL_LOST if n > 1 << 20 => 0,
            ALL_WON if n > 1 << 20 => wrapped(1 << 64).max(1),
            PANIC if n > 20 && n % 7 == m => panic!("spoiled on purpose"),
            _ => wrapped(1 << 64),
        }
    }
}

impl<const FAULT: u8> Entry for Spoiled<FAULT> {
    type Game = Bash;
    type Solver = Memo<Bash>;

    const NAME: &str = "spoiled";
    const SOURCE: &str = "";
    const RULES: &str = "";
    const WORDS: &[&str] = &["first", "second"];
    const SAMPLES: &[(&str, &str)] = &[];
    const LIMIT: Int = 1_000_000_000;
    const EXHAUSTIVE: &[Ranges] = &[&[("m", 1, 6), ("n", 0, 99)], &[("m", 7, 50), ("n", 0, 9)]];
    const SAMPLED: &[Ranges] = &[&[("m", 1, 20), ("n", 0, 200)]];
    const TABLE: Ranges = &[];
    const MISTAKES: &[Mistake] = &[];
    const PERIODIC: Option<Periodic> =
        Some(Periodic::new((340, 350), |m| (1..=m).collect(), |m| Some(3 * (m + 1))));

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(Tests::Single, vec![vec![Field::int("n", 0, limit), Field::int("m", 1, limit)]])
    }

    fn start(case: &Case) -> (Bash, u64) {
        (Bash { m: case.int(1) as u64 }, case.int(0) as u64)
    }

    fn formula(game: &Bash, &n: &u64) -> Option<Outcome> {
        Some(Outcome::from_win(Self::excess(n, game.m) > 0))
    }

    fn best_move(game: &Bash, &n: &u64) -> Option<u64> {
        let take = Some(Self::excess(n, game.m)).filter(|&take| take > 0)?;
        match FAULT {
            LOSING_MOVE => Some(1),
            LOSING_MOVE_IF_LARGE if n > 1 << 20 => Some(1),
            // It reaches a losing pile, but takes too many.
            ILLEGAL_MOVE => Some(n),
            NO_MOVE => None,
            _ => Some(take),
        }
    }

    fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
        Case::of_ints([dice.any_magnitude(0, limit), dice.any_magnitude(1, limit)])
    }

    fn describe(_: &Bash, take: &u64) -> String {
        format!("take {take}")
    }

    fn show(n: &u64) -> String {
        format!("{n} left")
    }
}

pub(crate) fn spoiled<const FAULT: u8>() -> CatalogGame {
    CatalogGame::of::<Spoiled<FAULT>>()
}

#[track_caller]
fn caught<const FAULT: u8>(verdict: Verdict) -> Counterexample {
    let report = verify(&spoiled::<FAULT>(), None, &seeded(1)).unwrap();
    assert_eq!(report.verdict, verdict, "{report}");
    report.counterexample.unwrap()
}

#[track_caller]
fn assert_says(found: &Counterexample, words: &str) {
    assert!(found.to_string().contains(words), "{found}");
}

#[test]
fn the_sound_formula_agrees() {
    let report = verify(&spoiled::<SOUND>(), None, &seeded(1)).unwrap();
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
}

#[test]
fn one_wrong_case_is_found_by_search() {
    let found = caught::<ONE_CASE>(Verdict::WrongAnswer);
    assert_eq!((&*found.input, found.oracle), ("37 5\n", Some(Evidence::Search)));
    assert_eq!((found.expected.as_deref(), &*found.got), (Some("first\n"), "second\n"));
}

#[test]
fn a_fault_at_large_scale_is_found_by_one_ply() {
    let faults = [caught::<LARGE>, caught::<ALL_LOST>, caught::<ALL_WON>];
    for found in faults.map(|catch| catch(Verdict::WrongAnswer)) {
        assert_eq!(found.oracle, Some(Evidence::OnePly));
        assert!(((1 << 20)..=1_000_000_000).contains(&found.cases[0].int(0)), "{found}");
        assert_says(&found, "contradicts itself");
    }
}

#[test]
fn a_fault_beyond_the_judges_limits_is_found_and_named_so() {
    let found = caught::<BEYOND>(Verdict::WrongAnswer);
    assert!(found.cases[0].int(0) >= 1 << 40, "{found}");
    assert_says(&found, "beyond the judge's limits");
}

#[test]
fn one_wrong_case_beyond_search_is_found_by_the_period() {
    let found = caught::<ONE_PARAMETER>(Verdict::WrongAnswer);
    assert_eq!((&*found.input, found.oracle), ("700 345\n", Some(Evidence::Period)));
}

#[test]
fn a_right_answer_with_a_wrong_move_is_caught() {
    let found = caught::<LOSING_MOVE>(Verdict::WrongAnswer);
    assert_eq!(found.input, "2 2\n");
    assert_says(&found, "The formula's move (take 1)");
    assert_says(&caught::<ILLEGAL_MOVE>(Verdict::WrongAnswer), "The formula's move (take 3)");
    assert_says(&caught::<NO_MOVE>(Verdict::WrongAnswer), "gives no move");
    assert!(caught::<LOSING_MOVE_IF_LARGE>(Verdict::WrongAnswer).cases[0].int(0) > 1 << 20);
}

#[test]
fn a_panic_is_a_runtime_error_with_its_input() {
    let found = caught::<PANIC>(Verdict::RuntimeError);
    assert_eq!(found.input, "22 1\n");
    assert_says(&found, "spoiled on purpose");
}
