//! The builder with which another crate holds its formula against its rules.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::OnceLock;

use arbitrary::Unstructured;
use boyi_cases::{Case, Dice, Format, Int, Kind};
use boyi_engine::table::Table;
use boyi_engine::{
    About, Checker, Definition, Failure, Report, RustGame, Verdict, VerifyOptions, verify,
};
use boyi_game::{Game, Outcome};
use boyi_search::Budget;

use crate::any_game::AnyGame;
use crate::strategy::Cases;
use crate::target::fuzz_with;

/// A formula, to be held against a search of its game's rules.
///
/// ```
/// use boyi_harness::Differential;
/// use boyi_harness::cases::{Field, Format, Tests};
/// use boyi_harness::rules::{Outcome, bash::Bash};
///
/// let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 1_000_000_000)]])?;
/// let take_three = Differential::new(
///     "take-three",
///     format,
///     |case| (Bash { m: 3 }, case.int(0) as u64),
///     |_, &pile| Some(Outcome::from_win(pile % 4 != 0)),
/// );
/// take_three.assert_agrees();
/// # Ok::<(), boyi_harness::cases::FormatError>(())
/// ```
///
/// Keep it in a `static` with [`LazyLock`](std::sync::LazyLock) to use [`fuzz`](Self::fuzz) or
/// [`cases`](Self::cases).
pub struct Differential<G: Game> {
    format: Format,
    about: About,
    definition: Definition<G>,
    built: OnceLock<RustGame>,
}

impl<G> Differential<G>
where
    G: Game<Position: Debug + Send, Move: Debug> + Clone + Eq + Hash + Send + 'static,
{
    /// `start` gives the rules and the first position of a case of `format`. `formula` gives the outcome
    /// of a position for the player to move. It must answer for every start; the more positions one move
    /// on it answers for, the more is checked beyond the reach of search.
    pub fn new(
        name: &'static str,
        format: Format,
        start: fn(&Case) -> (G, G::Position),
        formula: fn(&G, &G::Position) -> Option<Outcome>,
    ) -> Self {
        let definition = Definition {
            start,
            formula,
            best_move: None,
            any_move: |_, _, _| None,
            second_method: |_, _| None,
            symmetric: |_| Vec::new(),
            case_of: |_, _| None,
            describe: |_, choice| format!("play {choice:?}"),
            show: |position| format!("{position:?}"),
        };
        let about = About { name, words: &["Win", "Loss", "Draw"], ..About::default() };
        Self { format, about, definition, built: OnceLock::new() }
    }

    fn changed(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        Self { built: OnceLock::new(), ..self }
    }

    /// The words of reports for a win, a loss and perhaps a draw.
    pub fn words(self, words: &'static [&'static str]) -> Self {
        self.changed(|own| own.about.words = words)
    }

    /// The formula's move that wins or holds a draw, which is then checked too. Without it, a claimed win
    /// beyond search is checked only if it has at most 256 moves, or one of the first 256 wins. The
    /// formula must answer for the position that this move leads to.
    pub fn best_move(self, best_move: fn(&G, &G::Position) -> Option<G::Move>) -> Self {
        self.changed(|own| own.definition.best_move = Some(best_move))
    }

    /// A random move, for positions with too many to list.
    pub fn any_move(self, any_move: fn(&G, &G::Position, &mut Dice) -> Option<G::Move>) -> Self {
        self.changed(|own| own.definition.any_move = any_move)
    }

    /// A draft of a case where formulas go wrong, given the greatest value of the format and a length.
    /// It is made to fit the format.
    pub fn hard_case(self, hard_case: fn(&mut Dice, Int, usize) -> Case) -> Self {
        self.changed(|own| own.about.hard_case = Some(hard_case))
    }

    /// A move in the game's own terms, for explanations.
    pub fn describe(self, describe: fn(&G, &G::Move) -> String) -> Self {
        self.changed(|own| own.definition.describe = describe)
    }

    /// The game as a [`Problem`](crate::Problem), for [`hack`](crate::hack) or a [`Checker`].
    pub fn game(&self) -> &RustGame {
        self.built.get_or_init(|| {
            let limits =
                self.format.all_fields().into_iter().filter_map(|field| match field.kind() {
                    Kind::Int { hi, .. } | Kind::Ints { hi, .. } => hi.constant(),
                    _ => None,
                });
            RustGame::new::<G, AnyGame<G>>(
                self.format.clone(),
                limits.max().unwrap_or(1),
                self.about,
                self.definition,
            )
        })
    }

    /// Checks the smallest cases and random ones by search, and larger ones up to the format's limits
    /// by one ply. Without a time in `options` the work is fixed, and takes about a second when optimised.
    pub fn verify(&self, options: &VerifyOptions) -> Result<Report, Failure> {
        verify(self.game(), None, options)
    }

    /// The report of [`verify`](Self::verify) with the default options.
    ///
    /// # Panics
    ///
    /// Unless the verdict is agreement: with the shrunk counterexample, and why its answer is right.
    #[track_caller]
    pub fn assert_agrees(&self) -> Report {
        match self.verify(&VerifyOptions::default()) {
            Ok(report) if report.verdict == Verdict::Agree => report,
            Ok(report) => panic!("the formula was not confirmed\n{report:#}"),
            Err(failure) => panic!("{}: {failure}", self.about.name),
        }
    }

    /// Checks one case, as from [`cases`](Self::cases) or a regression file.
    ///
    /// # Panics
    ///
    /// If the formula is wrong on it. The case is not shrunk, since proptest does that.
    #[track_caller]
    pub fn assert_agrees_on(&self, case: &Case) {
        match Checker::new(self.game(), None).agrees(case) {
            Ok(agrees) => assert!(
                agrees,
                "the formula and the rules disagree on {}",
                self.format.inline(case)
            ),
            Err(failure) => panic!("{}: {failure}", self.about.name),
        }
    }

    /// The outcomes by search of the cases in `ranges`, as text for a snapshot. A field with no range
    /// gets a small one.
    ///
    /// # Panics
    ///
    /// If the formula differs on one of them, so that accepting a snapshot cannot bless a disagreement;
    /// or if a range is wrong, or a search needs over 1 GiB.
    #[track_caller]
    pub fn table(&self, ranges: &[(&str, Int, Int)]) -> String {
        let ranges: Vec<_> =
            ranges.iter().map(|&(name, lo, hi)| (name.to_owned(), lo, hi)).collect();
        let table = Table::new(self.game(), &ranges, false, &mut Budget::default().meter());
        let table = table.unwrap_or_else(|failure| panic!("{}: {failure}", self.about.name));
        for (case, cell) in table.rows() {
            let (game, start) = (self.definition.start)(case);
            let claim = (self.definition.formula)(&game, &start);
            assert_eq!(
                claim,
                cell.outcome(),
                "the formula and search disagree on {}",
                self.format.inline(case)
            );
        }
        table.to_string()
    }

    /// The legal case that a fuzzer's bytes stand for.
    pub fn arbitrary_case(&self, bytes: &mut Unstructured) -> Case {
        Checker::new(self.game(), None).arbitrary_case(bytes)
    }

    /// The body of a fuzz target.
    ///
    /// # Panics
    ///
    /// With the shrunk counterexample, if the formula is wrong on the case that `bytes` stand for.
    pub fn fuzz(&'static self, bytes: &[u8]) {
        fuzz_with(self.about.name, bytes, || Checker::new(self.game(), None));
    }

    /// A proptest strategy of legal cases, which shrinks.
    pub fn cases(&'static self) -> Cases {
        Cases::of(self.game())
    }
}
