//! Verdicts on rules files that nobody wrote by hand, held against search and against CPython.

use std::path::PathBuf;

use boyi_cases::Dice;
use boyi_engine::Problem;
use boyi_prove::{Allowance, Outcome, Reason};
use boyi_rules_file::RulesFile;
use boyi_search::Budget;

use super::{AMPLE, game, games_in, outcome};
use crate::fixture::has;

const BRIEF: Allowance = Allowance { time: AMPLE, ..Allowance::BRIEF };

const CHANGES: [(&str, &str); 23] = [
    ("<=", "<"),
    (" > ", " >= "),
    (" >= ", " > "),
    ("!=", "=="),
    ("== 1", "== 0"),
    ("+ 1", "+ 2"),
    ("- 1", "- 2"),
    ("(1, ", "(0, "),
    ("(1, ", "(2, "),
    ("% 2", "% 4"),
    ("% 3", "% 6"),
    (" or ", " and "),
    ("min(", "max("),
    ("1::2", "::2"),
    ("lstrip", "rstrip"),
    ("not in", "in"),
    ("-= ", "+= "),
    ("[-1]", "[0]"),
    ("[1:]", "[2:]"),
    ("ceil", "floor"),
    (", distinct=True", ""),
    ("Int(1,", "Int(0,"),
    ("def start", "play = \"misere\"\ndef start"),
];

/// How many files were proved, and how many refuted.
#[derive(Debug, Default)]
struct Tally {
    proved: usize,
    refuted: usize,
}

impl Tally {
    /// Proves `source` with no search before it, and holds the verdict against search.
    fn add(&mut self, source: &str, allowance: Allowance) {
        let Ok(file) = RulesFile::from_text("game.py", source, "python3".as_ref()) else { return };
        let (mut session, meter) =
            (file.open().unwrap(), &mut Budget::default().time(AMPLE).meter());
        match outcome(&file, allowance) {
            Outcome::Proved => {
                self.proved += 1;
                let smallest = file.statement().format().bands().flat_map(|band| band.cases);
                for (_, case) in smallest.take(400) {
                    if session.is_valid(&case, meter).unwrap() {
                        let searched = session.search(&case, meter).unwrap();
                        let guessed = session.formula(&[case], meter).unwrap();
                        assert_eq!(guessed[0].text, searched.text, "{source}");
                    }
                }
            }
            Outcome::Refuted(refutation) => {
                self.refuted += 1;
                let searched = session.search(&refutation.case, meter).unwrap();
                assert_eq!(searched.text, refutation.expected, "{source}");
            }
            Outcome::Unknown(reason) => {
                let is_fault = matches!(reason, Reason::DiffersFromPython(_) | Reason::Panicked);
                assert!(!is_fault, "{reason}\n{source}");
            }
        }
    }
}

/// Makes `count` small changes to each game, one at a time.
fn of_mutants(games: &[PathBuf], count: usize) -> Tally {
    let (mut dice, mut tally) = (Dice::seeded(1, 0), Tally::default());
    for path in games {
        let source = std::fs::read_to_string(path).unwrap();
        let source = source.split_once('\n').unwrap().1;
        let source = source.replace("10**9", "9").replace("10**18", "30").replace("10**5", "7");
        let sites = CHANGES
            .iter()
            .flat_map(|&(old, new)| source.match_indices(old).map(move |(at, _)| (at, old, new)));
        let mut sites = Vec::from_iter(sites);
        dice.shuffle(&mut sites);
        for (at, old, new) in sites.into_iter().take(count) {
            tally.add(&format!("{}{new}{}", &source[..at], &source[at + old.len()..]), BRIEF);
        }
        println!("after {}: {tally:?}", path.display());
    }
    tally
}

#[test]
fn verdicts_on_mutants_agree_with_search() {
    if has("cvc5") {
        let games = ["bash", "buttons", "score_shares", "split_row", "differing_pair"].map(game);
        let tally = of_mutants(&games, 3);
        assert!(tally.proved > 0 && tally.refuted > 0, "{tally:?}");
    }
}

/// `BOYI_GAMES="nim duel"` runs it on those games alone.
#[test]
#[ignore = "takes minutes; `just proofs` runs it"]
fn verdicts_on_the_mutants_of_every_game_agree_with_search() {
    let mut games = games_in("corpus/prove");
    games.retain(|path| {
        !["_trap.py", "_wrong.py"].iter().any(|end| path.to_string_lossy().ends_with(end))
    });
    if let Ok(names) = std::env::var("BOYI_GAMES") {
        games = names.split_whitespace().map(game).collect();
    }
    let tally = of_mutants(&games, 4);
    assert!(tally.proved > 0 && tally.refuted > 0);
}

/// What `moves` may return for a pile of 2, of which the first four have a Grundy value.
const ODD_MOVES: [&str; 11] = [
    "[1]",
    "[Sum([1, 1]), LOSE]",
    "[Sum([-1, -2])]",
    "[-2, 0]",
    "LOSE",
    "WIN",
    "DRAW",
    "[-1]",
    "[Again(1)]",
    "[SECOND]",
    "[p, 0]",
];

/// `gcd` is not translated, so only the search of parts can settle these.
#[test]
fn verdicts_on_sums_with_one_odd_part_agree_with_search() {
    if !has("cvc5") {
        return;
    }
    let mut tally = Tally::default();
    for (moves, value) in ODD_MOVES.iter().flat_map(|moves| [(moves, 0), (moves, 1)]) {
        let source = format!(
            "from math import gcd\nfrom boyi import *\n\
             line(n=Int(1, 10**5))\nline(a=Ints('n', 0, 2))\ndef start(a): return Sum(a)\n\
             def moves(p):\n    if p < 0: return LOSE if p == -1 else WIN\n    \
             return {moves} if gcd(p, 0) == 2 else [0] * p\noutput = ('A', 'B', 'draw')\n\
             def guess(a): return xor({value} if x == 2 else x for x in a) != 0\n"
        );
        tally.add(&source, Allowance::of_time(AMPLE));
    }
    assert_eq!([tally.proved, tally.refuted], [4, 4]);
}

/// Each `@` stands for another expression. They mix booleans with integers, and ask about identity,
/// caches and iterators, which is where a translation could quietly change a type.
const FORMS: [&str; 34] = [
    "int(@ / 2)",
    "(@ / 2 < @)",
    "len({@, @} - {1})",
    "sum({@, @})",
    "(@ is True)",
    "(@ is False)",
    "(@ is not None and @)",
    "(@ == @)",
    "(@ < @)",
    "(not @)",
    "(@ and @)",
    "(@ or @)",
    "(@ if @ else @)",
    "(@ + @)",
    "(@ & @)",
    "(@ ^ @)",
    "(+@)",
    "abs(@)",
    "max(@, @)",
    "min([@, @], default=@)",
    "sum([x for x in (@, @) if x > n], @)",
    "xor([@])",
    "sorted([@, @])[0]",
    "max({@, @})",
    "{0: @, 1: @}[@ > 0]",
    "(@, @)[@ > 0]",
    "next((x for x in (@, @) if x), @)",
    "reduce(lambda x, y: x | y, [@, @])",
    "same(@)",
    "cached(@)",
    "sum(once(@))",
    "last([@, @])",
    "divmod(@, 2)[1]",
    "(@ ** (@ > 0))",
];
const LEAVES: [&str; 7] = ["n", "(n > 1)", "(n % 2 == 0)", "True", "False", "0", "1"];
const HELPERS: &str = "\
from functools import cache, reduce
from boyi import *
line(n=Int(0, 4))
play = 'score'
def start(n): return 0
def moves(p): return []
def same(x): return x
@cache
def cached(x): return x
def once(x): yield x
def last(items):
    found = False
    for x in items:
        found |= x
    return found
";

fn expression(dice: &mut Dice, depth: usize) -> String {
    let form = dice.pick(if depth == 0 { &LEAVES[..] } else { &FORMS });
    let mut pieces = form.split('@');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| {
        let inner = dice.below(depth);
        text + &expression(dice, inner) + piece
    })
}

/// Each guess prints the values of some expressions, and a boolean prints otherwise than 0 or 1.
fn of_generated(count: u64) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..count {
        let dice = &mut Dice::seeded(seed, 0);
        let values = [2, 2, 3].map(|depth| expression(dice, depth)).join(", ");
        tally.add(&format!("{HELPERS}def guess(n): return [{values}]\n"), BRIEF);
    }
    tally
}

#[test]
fn generated_expressions_are_translated_exactly_or_refused() {
    if has("cvc5") {
        assert!(of_generated(16).refuted >= 4);
    }
}

#[test]
#[ignore = "takes minutes; `just proofs` runs it"]
fn many_generated_expressions_are_translated_exactly_or_refused() {
    let tally = of_generated(400);
    println!("{tally:?}");
    assert!(tally.refuted >= 100);
}
