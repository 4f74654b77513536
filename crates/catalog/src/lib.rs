//! The games that come with `boyi`, and the bodies of its fuzz targets.

pub mod bash;
pub mod calendar;
mod common;
pub mod duel;
pub mod ervin_joker;
pub mod fibonacci;
pub mod fuzz;
pub mod misere_nim;
pub mod nim;
pub mod one_two_k;
pub mod stone_game;
pub mod wythoff;

use std::ops::Deref;
use std::sync::LazyLock;

use boyi_engine::{CaseTester, Mistake, Problem, Regions};

/// A game of the catalog. It dereferences to its [`Problem`].
pub struct Entry {
    /// The contest problems that pose this game, such as `HDU 1846`.
    pub source: &'static str,
    /// The rules in a sentence.
    pub rules: &'static str,
    /// The same game as a rules file, with a guess for `boyi prove`. A test holds its rules and its
    /// guess against those in Rust.
    pub rules_file: &'static str,
    /// Wrong formulas that fail on so few cases that only a coverage-guided fuzzer finds one.
    pub needles: Vec<Mistake>,
    problem: Box<dyn Problem + Send>,
}

impl Entry {
    /// Its name on the command line.
    pub fn name(&self) -> &str {
        self.statement().name()
    }

    /// The wrong formula of this name: a known mistake, or one of [`needles`](Self::needles).
    pub fn mistake(&self, name: &str) -> Option<&Mistake> {
        self.known_mistakes().iter().chain(&self.needles).find(|mistake| mistake.name() == name)
    }

    /// Its boxes of cases that are quick to search.
    pub fn boxes(&self) -> &Regions {
        self.regions().expect("every game of the catalog has boxes")
    }

    /// Checks `mistake`, or the formula if there is none, one case at a time.
    pub fn tester<'a>(&'a self, mistake: Option<&'a Mistake>) -> CaseTester<'a> {
        CaseTester::new(&**self, self.boxes(), mistake)
    }
}

impl Deref for Entry {
    type Target = dyn Problem;

    fn deref(&self) -> &Self::Target {
        &*self.problem
    }
}

static GAMES: LazyLock<[Entry; 10]> = LazyLock::new(|| {
    [
        ervin_joker::entry(),
        stone_game::entry(),
        duel::entry(),
        one_two_k::entry(),
        calendar::entry(),
        bash::entry(),
        wythoff::entry(),
        fibonacci::entry(),
        nim::entry(),
        misere_nim::entry(),
    ]
});

/// Every game.
pub fn games() -> &'static [Entry] {
    &*GAMES
}

/// The game of this name.
pub fn find(name: &str) -> Option<&'static Entry> {
    games().iter().find(|game| game.name() == name)
}
