//! What a catalog file declares: one trait that ties a format, rules, a formula and known mistakes.

use std::hash::Hash;

use boyi_cases::{Case, Dice, Format, FormatError, Int};
use boyi_game::{Game, Outcome};
use boyi_search::Solver;

use crate::mistake::Mistake;
use crate::source::periodic::Periodic;
use crate::source::region::Ranges;

/// The position of an entry's game.
pub type Position<E> = <<E as Entry>::Game as Game>::Position;
/// The move of an entry's game.
pub type Move<E> = <<E as Entry>::Game as Game>::Move;

/// One game of the catalog. `docs/contributing/adding-a-game.md` has a worked example.
pub trait Entry: 'static {
    /// The rules.
    type Game: Game<Position: Send> + Clone + Eq + Hash + Send;
    /// The searcher that is its oracle.
    type Solver: Solver<Self::Game> + Send;

    /// Its name on the command line.
    const NAME: &str;
    /// Where it was set.
    const SOURCE: &str;
    /// The rules in a sentence.
    const RULES: &str;
    /// The output for a win, a loss and perhaps a draw.
    const WORDS: &[&str];
    /// Whole inputs with their outputs.
    const SAMPLES: &[(&str, &str)];
    /// The judge's limit on the values that [`format`](Self::format) lets grow.
    const LIMIT: Int;
    /// Boxes that do not overlap, searched whole, fewest values first. The work is split on the first
    /// field of each, which should be the one that the rules depend on.
    const EXHAUSTIVE: &[Ranges];
    /// Larger boxes, still quick to search, from which cases are drawn.
    const SAMPLED: &[Ranges];
    /// What `boyi table` shows unless told otherwise.
    const TABLE: Ranges;
    /// Wrong formulas that the check must refute.
    const MISTAKES: &[Mistake];
    /// Wrong formulas that fail on so few cases that only a coverage-guided fuzzer finds one.
    const NEEDLES: &[Mistake] = &[];
    /// Whether the statement caps the number of cases in an input. If not, the format's cap is a guess.
    const STATES_CASE_CAP: bool = true;
    /// What a proof for every heap size needs.
    const PERIODIC: Option<Periodic> = None;

    /// The input format, with values up to `limit`: the judge's, or `u64::MAX`.
    fn format(limit: Int) -> Result<Format, FormatError>;

    /// The rules and the first position of a case.
    fn start(case: &Case) -> (Self::Game, Position<Self>);

    /// The formula. It must answer for every start, and should for the positions one move on.
    fn formula(game: &Self::Game, position: &Position<Self>) -> Option<Outcome>;

    /// The formula's move that wins, or holds a draw.
    fn best_move(game: &Self::Game, position: &Position<Self>) -> Option<Move<Self>>;

    /// A random move, for positions with too many to list.
    fn any_move(
        _game: &Self::Game,
        _position: &Position<Self>,
        _dice: &mut Dice,
    ) -> Option<Move<Self>> {
        None
    }

    /// The outcome by another method, for a game where one-ply consistency proves too little.
    fn second_method(_game: &Self::Game, _position: &Position<Self>) -> Option<Outcome> {
        None
    }

    /// Other positions that a symmetry of the rules gives the same outcome.
    fn symmetric(_position: &Position<Self>) -> Vec<Position<Self>> {
        Vec::new()
    }

    /// A draft of a case where solutions go wrong, with values up to `limit` and `length` elements.
    fn hard_case(dice: &mut Dice, limit: Int, length: usize) -> Case;

    /// The case that starts from `position`, if positions can be written as cases.
    fn case_of(_game: &Self::Game, _position: &Position<Self>) -> Option<Case> {
        None
    }

    /// A move in the game's own terms.
    fn describe(game: &Self::Game, choice: &Move<Self>) -> String;

    /// A position in a short line.
    fn show(position: &Position<Self>) -> String;
}
