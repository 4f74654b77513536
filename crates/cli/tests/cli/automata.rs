//! Automata over digits and the mirror rule, through the command line and against search.
//!
//! In the corpus, `*_wrong.py` must be refuted, `*_trap.py` must never be proved, and the rest must
//! be proved. No test here has an SMT solver.

use boyi_cases::{Case, Dice, Scale};
use boyi_engine::Problem;
use boyi_prove::{Allowance, Outcome};
use boyi_rules_file::RulesFile;
use boyi_search::Budget;

use crate::fixture::{Fixture, repository};

/// A lost position of Wythoff's game that no search reaches.
const FAR_LOSS: &str = "609854959 986766052";

fn source(game: &str) -> String {
    std::fs::read_to_string(repository("corpus/prove").join(game).with_extension("py")).unwrap()
}

fn without_guess(source: &str) -> &str {
    &source[..source.find("def guess").unwrap()]
}

fn load(source: &str) -> Option<RulesFile> {
    RulesFile::from_text("game.py", source, "python3".as_ref()).ok()
}

fn outcome(file: &RulesFile) -> Outcome {
    let ample = Allowance::of_time(std::time::Duration::from_secs(900));
    file.prove(&Default::default(), ample).unwrap().outcome
}

/// Games that take a second or more, and are left to the long sweep.
const SLOW: [&str; 8] = [
    "far_move_trap",
    "fibonacci_limit",
    "mark_piles",
    "mark_three",
    "wythoff_digits",
    "wythoff_digits_wrong",
    "wythoff_misere",
    "wythoff_three",
];

fn assert_as_named(folder: &str, are_slow: bool) {
    let entries = std::fs::read_dir(repository("corpus/prove").join(folder)).unwrap();
    for path in entries.map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if SLOW.contains(&name) != are_slow {
            continue;
        }
        let found = outcome(&RulesFile::load(&path, "python3".as_ref()).unwrap());
        let fits = match found {
            Outcome::Proved => !name.ends_with("_wrong") && !name.ends_with("_trap"),
            Outcome::Refuted(_) => name.ends_with("_wrong") || name.ends_with("_trap"),
            Outcome::Unknown(_) => name.ends_with("_trap"),
        };
        assert!(fits, "{name}: {found:?}");
    }
}

#[test]
fn games_over_digits_come_out_as_named() {
    assert_as_named("digits", false);
}

#[test]
#[ignore = "a long sweep"]
fn slow_games_over_digits_come_out_as_named() {
    assert_as_named("digits", true);
}

#[test]
fn mirror_games_come_out_as_named() {
    assert_as_named("mirror", false);
}

#[test]
fn a_proof_names_its_digits_and_saves_its_automaton() {
    let boyi = Fixture::new();
    boyi.write("game.py", source("digits/mark"));
    let report = boyi.run("prove game.py --time 900 --out proof").exits(0);
    assert!(report.contains("5 states") && report.contains("base 2"), "{report}");
    let mut saved =
        std::fs::read_dir(boyi.path("proof")).unwrap().map(|entry| entry.unwrap().path());
    let certificate = saved.find(|path| path.to_string_lossy().ends_with("automaton.txt")).unwrap();
    insta::assert_snapshot!(std::fs::read_to_string(certificate).unwrap());
}

#[test]
fn a_wrong_guess_is_refuted_where_its_comment_says() {
    for (game, input) in
        [("digits/mark_wrong", "4398046511104"), ("mirror/ervin_joker_wrong", "700000001 12345")]
    {
        let file = load(&source(game)).unwrap();
        let Outcome::Refuted(refutation) = outcome(&file) else { panic!("{game} is not refuted") };
        assert_eq!(file.statement().input(&[refutation.case]).trim(), input);
        assert_eq!([refutation.expected, refutation.got], ["First", "Second"]);
    }
}

#[test]
fn rules_with_no_guess_get_a_formula_for_any_size() {
    let file = load(without_guess(&source("digits/wythoff"))).unwrap();
    let formula = file.derive_formula(&mut Budget::default().meter()).unwrap();
    let lost = Vec::from_iter(FAR_LOSS.split(' ').map(|number| number.parse::<i128>().unwrap()));
    let answer = |a, b| formula.answer(&Case::of_ints([a, b])).unwrap().text.to_string();
    assert_eq!([answer(lost[0], lost[1]), answer(lost[0], lost[1] + 1)], ["Second", "First"]);
    assert!(file.derive_formula(&mut Budget::default().steps(1_000).meter()).is_none());
}

/// `source` with one number or operator changed, in the rules or in the guess.
fn mutated(source: &str, dice: &mut Dice) -> String {
    const CHANGES: [(&str, &str); 12] = [
        ("1", "2"),
        ("2", "1"),
        ("2", "3"),
        ("0", "1"),
        (" + 1", ""),
        (" - ", " - 1 - "),
        ("> ", ">= "),
        ("min", "max"),
        ("==", "!="),
        (" or ", " and "),
        ("2 * ", ""),
        ("output", "play = \"misere\"\noutput"),
    ];
    let first = source.find("def start").unwrap();
    // A changed `while` may never end.
    let last = source.find("while").unwrap_or(source.len());
    let places = |&(old, new): &(&'static str, &'static str)| {
        source[first..last].match_indices(old).map(move |(at, _)| (first + at, old, new))
    };
    let (at, old, new) = dice.pick(&Vec::from_iter(CHANGES.iter().flat_map(places)));
    format!("{}{new}{}", &source[..at], &source[at + old.len()..])
}

/// Gives how many mutants had a solution, and how many of their guesses were proved.
fn hold_mutants_against_search(count: u64) -> (usize, usize) {
    let games = [
        "digits/mark",
        "digits/less_than_double",
        "digits/wythoff",
        "digits/dawson_rows",
        "mirror/ervin_joker",
        "mirror/coin_ring",
    ];
    let (mut solved, mut proved) = (0, 0);
    for (game, seed) in games.iter().flat_map(|game| (0..count).map(move |seed| (game, seed))) {
        let dice = &mut Dice::seeded(seed, game.len() as u64);
        let mutant = mutated(&source(game), dice);
        let Some(file) = load(&mutant) else { continue };
        let Some(solution) = file.solution(&mut Budget::default().steps(20_000_000).meter()) else {
            continue;
        };
        let is_proved = matches!(outcome(&file), Outcome::Proved);
        let (format, mut session) = (file.statement().format(), file.open().unwrap());
        for _ in 0..40 {
            let case = format.generate(dice, Scale::lengths(3).values(24)).unwrap();
            let meter = &mut Budget::default().meter();
            let searched =
                session.search(&case, meter).unwrap_or_else(|error| panic!("{error}\n{mutant}"));
            let wins = i128::from(&*searched.text == "First");
            assert_eq!(solution.value(&case), Some(2 * wins - 1), "{case:?}\n{mutant}");
            if let Some(term) = solution.wins() {
                assert_eq!(term.integer(&format.data(&case)[..]), Some(wins), "{case:?}\n{mutant}");
            }
            if is_proved {
                assert_eq!(
                    session.formula(&[case], meter).unwrap()[0].text,
                    searched.text,
                    "{mutant}"
                );
            }
        }
        solved += 1;
        proved += usize::from(is_proved);
    }
    (solved, proved)
}

#[test]
fn solutions_and_proofs_of_mutants_agree_with_search() {
    let (solved, proved) = hold_mutants_against_search(2);
    assert!(solved >= 4, "{solved} were solved, and {proved} proved");
}

#[test]
#[ignore = "a long sweep"]
fn solutions_and_proofs_of_many_mutants_agree_with_search() {
    let (solved, proved) = hold_mutants_against_search(15);
    println!("{solved} were solved, and {proved} proved");
    assert!(solved >= 30 && proved >= 1);
}
