//! The builder that ties a game's rules to its input and its formula.

use std::fmt::Debug;
use std::sync::{Arc, OnceLock};

use boyi_cases::{Case, Dice, Format, Int};
use boyi_engine::{Boxes, JudgeLimits, Mistake, Periodic, Ranges};
use boyi_game::{Game, Outcome, Scored};
use boyi_search::{GameSolver, Solver};

use crate::definition::{Claim, Definition, Searchable, search_leads, search_outcomes};
use crate::input::Input;
use crate::problem::Built;

/// A formula, to be held against a search of its game's rules.
///
/// ```
/// use boyi_harness::Differential;
/// use boyi_harness::input::int;
/// # use boyi_rules::bash::Bash;
///
/// Differential::new(
///     "take 1 to m",
///     (int("n", 0..=1_000_000_000), int("m", 1..=100)),
///     |(n, m)| (Bash { m }, n),
///     |game, pile| pile % (game.m + 1) != 0,
/// )
/// .assert_agrees();
/// ```
pub struct Differential<G: Game> {
    pub(crate) definition: Definition<G>,
    pub(crate) posing: Posing,
    pub(crate) built: OnceLock<Built>,
}

/// The options that do not depend on the game's types: its input, words, limits and samples.
pub(crate) struct Posing {
    pub(crate) name: String,
    pub(crate) format: Format,
    pub(crate) words: &'static [&'static str],
    pub(crate) samples: Vec<(String, String)>,
    pub(crate) limits: JudgeLimits,
    pub(crate) ignores_case: Option<bool>,
    pub(crate) assumes_case_cap: bool,
    pub(crate) mistakes: Vec<Mistake>,
    pub(crate) usual_table: Option<Ranges>,
    pub(crate) boxes: Boxes,
}

impl<G: Searchable<Position: Debug, Move: Debug>> Differential<G> {
    /// `start` gives the rules and the first position for the fields of a case. `formula` says
    /// whether the player to move wins a position, and must answer for every first position. A case
    /// too large to search is checked against the formula's own answers one move later, so the
    /// more positions it covers, the more is checked.
    pub fn new<I: Input, C: Claim<Outcome>>(
        name: &str,
        input: I,
        start: impl Fn(I::Fields<'_>) -> (G, G::Position) + Send + Sync + 'static,
        formula: impl Fn(&G, &G::Position) -> C + Send + Sync + 'static,
    ) -> Self {
        Self::of_values(name, input, start, formula).words(&["Win", "Loss", "Draw"])
    }

    /// Like [`new`](Self::new), for a game of points. `formula` gives the lead of the player to
    /// move: their points from here on, less the opponent's.
    pub fn scored<I: Input, C: Claim<i128>>(
        name: &str,
        input: I,
        start: impl Fn(I::Fields<'_>) -> (G, G::Position) + Send + Sync + 'static,
        formula: impl Fn(&G, &G::Position) -> C + Send + Sync + 'static,
    ) -> Self
    where
        G: Scored,
    {
        let mut own = Self::of_values(name, input, start, formula);
        own.definition.points = Some(G::points);
        own.definition.new_search = search_leads;
        own
    }

    fn of_values<I: Input, Question, C: Claim<Question>>(
        name: &str,
        input: I,
        start: impl Fn(I::Fields<'_>) -> (G, G::Position) + Send + Sync + 'static,
        formula: impl Fn(&G, &G::Position) -> C + Send + Sync + 'static,
    ) -> Self {
        let definition = Definition {
            start: Box::new(move |case| start(I::read(case))),
            formula: Box::new(move |game, position| formula(game, position).value()),
            new_search: search_outcomes::<G, GameSolver<G>>,
            points: None,
            best_move: None,
            any_move: Box::new(|_, _, _| None),
            second_method: None,
            symmetric: Box::new(|_| Vec::new()),
            case_of: None,
            describe: Box::new(|_, choice| format!("play {choice:?}")),
            show: Box::new(|position| format!("{position:?}")),
        };
        let posing = Posing {
            name: name.to_owned(),
            format: input.into_format(),
            words: &[],
            samples: Vec::new(),
            limits: JudgeLimits::default(),
            ignores_case: None,
            assumes_case_cap: false,
            mistakes: Vec::new(),
            usual_table: None,
            boxes: Boxes::default(),
        };
        Self { definition, posing, built: OnceLock::new() }
    }
}

/// Options that check more.
impl<G: Searchable> Differential<G> {
    /// The move that achieves the formula's answer: its win, draw or lead. The move is checked too,
    /// and the formula must answer for the position after it. Without this option, a claimed win in
    /// a case too large to search is checked only if the position has at most 256 moves, or one of
    /// the first 256 wins.
    pub fn best_move(
        mut self,
        best_move: impl Fn(&G, &G::Position) -> Option<G::Move> + Send + Sync + 'static,
    ) -> Self {
        self.definition.best_move = Some(Box::new(best_move));
        self
    }

    /// A random move, for positions with too many to list.
    pub fn any_move(
        mut self,
        any_move: impl Fn(&G, &G::Position, &mut Dice) -> Option<G::Move> + Send + Sync + 'static,
    ) -> Self {
        self.definition.any_move = Box::new(any_move);
        self
    }

    /// A generator of cases on which formulas are likely to go wrong. It gets the greatest value to
    /// use, and a length for lists. Its case need not be legal: boyi adjusts it to fit the format.
    pub fn hard_case(
        self,
        hard_case: impl Fn(&mut Dice, Int, usize) -> Case + Send + Sync + 'static,
    ) -> Self {
        self.posed(|posing| posing.boxes.hard_case = Some(Arc::new(hard_case)))
    }

    /// An independent way to compute the outcome. Cases too large to search are then checked
    /// against it, and not by one ply. Use it in a game with draws, where one ply proves too
    /// little: the formula "always a draw" never contradicts itself.
    pub fn second_method(
        mut self,
        method: impl Fn(&G, &G::Position) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        assert!(!self.definition.is_score(), "a method for outcomes cannot find a lead");
        self.definition.second_method = Some(Box::new(method));
        self
    }

    /// Other positions with the same value by a symmetry of the rules, such as the reversed row. In
    /// a case too large to search, the formula must give them all one answer. It needs
    /// [`best_move`](Self::best_move).
    pub fn symmetric(
        mut self,
        twins: impl Fn(&G::Position) -> Vec<G::Position> + Send + Sync + 'static,
    ) -> Self {
        self.definition.symmetric = Box::new(twins);
        self
    }

    /// Boxes of cases that are quick to search: the `exhaustive` ones are searched whole, and cases
    /// are drawn from the `sampled` ones. Exhaustive boxes must not overlap. Threads divide a box
    /// by its first field, so list first the field that changes the rules (`m` in "take 1 to m").
    pub fn boxes(self, exhaustive: &'static [Ranges], sampled: &'static [Ranges]) -> Self {
        self.posed(|posing| (posing.boxes.exhaustive, posing.boxes.sampled) = (exhaustive, sampled))
    }

    /// The same format with wider limits, on which the formula must hold too. It needs
    /// [`boxes`](Self::boxes).
    pub fn also_holds_on(self, widest: Format) -> Self {
        self.posed(|posing| posing.boxes.widest = Some(widest))
    }

    /// Checks the formula of a subtraction game for every heap size: the game's outcomes are proved
    /// to repeat, so finitely many sizes suffice. It needs [`boxes`](Self::boxes).
    pub fn periodic(self, periodic: Periodic) -> Self {
        self.posed(|posing| posing.boxes.periodic = Some(periodic))
    }

    /// Searches outcomes with `S`, in place of the solver that suits any game.
    pub fn solver<S: Solver<G> + Send + 'static>(mut self) -> Self {
        assert!(!self.definition.is_score(), "a solver of outcomes cannot find a lead");
        self.definition.new_search = search_outcomes::<G, S>;
        self
    }

    fn posed(mut self, change: impl FnOnce(&mut Posing)) -> Self {
        change(&mut self.posing);
        Self { built: OnceLock::new(), ..self }
    }
}

/// Options for reports.
impl<G: Searchable> Differential<G> {
    /// The words for a win, a loss and perhaps a draw.
    pub fn words(self, words: &'static [&'static str]) -> Self {
        self.posed(|posing| posing.words = words)
    }

    /// How reports describe a move, such as "take 3 from pile 2".
    pub fn describe(
        mut self,
        describe: impl Fn(&G, &G::Move) -> String + Send + Sync + 'static,
    ) -> Self {
        self.definition.describe = Box::new(describe);
        self
    }

    /// How reports show a position, in one short line.
    pub fn show(mut self, show: impl Fn(&G::Position) -> String + Send + Sync + 'static) -> Self {
        self.definition.show = Box::new(show);
        self
    }
}

/// Options for a game of the catalog, which the `boyi` command poses to other people's programs.
impl<G: Searchable> Differential<G> {
    /// A whole input of the statement, with its output.
    pub fn sample(self, input: &str, output: &str) -> Self {
        self.posed(|posing| posing.samples.push((input.to_owned(), output.to_owned())))
    }

    /// The judge's limits on a program.
    pub fn limits(self, seconds: f64, mib: u64) -> Self {
        self.posed(|posing| posing.limits = JudgeLimits { seconds: Some(seconds), mib: Some(mib) })
    }

    /// Whether the judge takes `yes` for `YES`.
    pub fn ignore_case(self, ignores: bool) -> Self {
        self.posed(|posing| posing.ignores_case = Some(ignores))
    }

    /// Says that the original problem does not limit the number of cases in an input, so the
    /// format's limit is an assumption. A program is then not blamed for failing only because an
    /// input has more cases than the judge is known to allow.
    pub fn assumed_case_cap(self) -> Self {
        self.posed(|posing| posing.assumes_case_cap = true)
    }

    /// Adds a known mistake: a wrong formula that boyi's own check, and any test set that boyi
    /// generates for the game, must catch.
    pub fn mistake(
        self,
        name: &'static str,
        description: &'static str,
        answer: fn(&Case) -> Outcome,
    ) -> Self {
        self.posed(|posing| posing.mistakes.push(Mistake::new(name, description, answer)))
    }

    /// What `boyi table` shows unless told otherwise.
    pub fn usual_table(self, ranges: Ranges) -> Self {
        self.posed(|posing| posing.usual_table = Some(ranges))
    }

    /// Turns a position into the case that starts from it, which need not be legal. A program can
    /// then be checked by one ply: it is also run on the cases that are one move further on.
    pub fn case_of(
        mut self,
        case_of: impl Fn(&G, &G::Position) -> Case + Send + Sync + 'static,
    ) -> Self {
        self.definition.case_of = Some(Box::new(case_of));
        self
    }
}
