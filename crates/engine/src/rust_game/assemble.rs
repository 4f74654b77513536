//! Making a [`RustGame`], and what it offers the engine.

use std::hash::Hash;
use std::panic::AssertUnwindSafe;

use boyi_cases::{Case, Dice, Format, Int, Kind, Value};
use boyi_game::Game;
use boyi_search::Solver;

use crate::failure::Failure;
use crate::mistake::Mistake;
use crate::problem::Problem;
use crate::rust_game::definition::{About, Definition};
use crate::rust_game::entry::Entry;
use crate::rust_game::game::{OpenSession, RustGame};
use crate::rust_game::session::RustSession;
use crate::session::Session;
use crate::source::region::{Ranges, Region, Regions};
use crate::statement::Statement;
use crate::verdict::Evidence;

impl RustGame {
    /// A game that `S` searches, with no boxes known to be searchable. `limit` is its greatest value.
    #[doc(hidden)]
    pub fn new<G, S>(format: Format, limit: Int, about: About, definition: Definition<G>) -> Self
    where
        G: Game<Position: Send> + Clone + Eq + Hash + Send + 'static,
        S: Solver<G> + Send + 'static,
    {
        let words = about.words.iter().map(|&word| word.to_owned()).collect();
        let judged = Region::new(&format, limit, &[], about.hard_case);
        let open_session: OpenSession =
            Box::new(move |game| Box::new(RustSession::<G, S>::new(game, definition)));
        Self {
            statement: Statement::new(about.name, format, words),
            about,
            regions: Regions {
                exhaustive: Vec::new(),
                sampled: Vec::new(),
                judged,
                widened: None,
                periodic: None,
            },
            open_session: AssertUnwindSafe(open_session),
        }
    }

    /// The game that `E` declares. Panics if its format or its ranges are malformed.
    pub fn of<E: Entry>() -> Self {
        let about = About {
            name: E::NAME,
            source: E::SOURCE,
            rules: E::RULES,
            words: E::WORDS,
            samples: E::SAMPLES,
            mistakes: E::MISTAKES,
            needles: E::NEEDLES,
            table: Some(E::TABLE),
            hard_case: Some(E::hard_case),
        };
        let definition = Definition {
            start: E::start,
            formula: E::formula,
            best_move: Some(E::best_move),
            any_move: E::any_move,
            second_method: E::second_method,
            symmetric: E::symmetric,
            case_of: E::case_of,
            describe: E::describe,
            show: E::show,
        };
        let format =
            |limit| E::format(limit).unwrap_or_else(|error| panic!("{}: {error}", E::NAME));
        let (judged, widest) = (format(E::LIMIT), format(u64::MAX.into()));
        let regions = |boxes: &[Ranges]| {
            boxes
                .iter()
                .map(|ranges| Region::new(&judged, E::LIMIT, ranges, about.hard_case))
                .collect()
        };
        let mut game = Self::new::<E::Game, E::Solver>(judged.clone(), E::LIMIT, about, definition);
        game.statement = game.statement.assuming_case_cap(!E::STATES_CASE_CAP);
        game.regions = Regions {
            exhaustive: regions(E::EXHAUSTIVE),
            sampled: regions(E::SAMPLED),
            widened: allows_more(&widest, &judged)
                .then(|| Region::new(&widest, u64::MAX.into(), &[], about.hard_case)),
            periodic: E::PERIODIC,
            ..game.regions
        };
        game
    }
}

fn allows_more(wide: &Format, narrow: &Format) -> bool {
    let largest =
        Case::new(Vec::from_iter(narrow.fields().iter().map(|field| match field.kind() {
            Kind::Int { .. } if field.is_length() => Value::Int(1),
            Kind::Int { .. } => Value::Int(Int::MAX),
            _ => Value::Ints(vec![Int::MAX]),
        })));
    narrow.fit(&largest) != wide.fit(&largest)
}

impl Problem for RustGame {
    fn statement(&self) -> &Statement {
        &self.statement
    }

    fn formula_evidence(&self) -> Option<Evidence> {
        Some(Evidence::Formula)
    }

    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        Ok((self.open_session.0)(self))
    }

    fn samples(&self) -> Vec<Vec<Case>> {
        let parse = |(input, _): &(&str, &str)| {
            self.statement.format().parse(input).expect("a sample is legal")
        };
        self.about.samples.iter().map(parse).collect()
    }

    fn is_searchable(&self, case: &Case) -> Option<bool> {
        self.has_boxes().then(|| self.regions.is_searchable(case))
    }

    fn hard_case(&self, dice: &mut Dice, length: usize) -> Option<Case> {
        self.regions.judged.hard_case(dice, length)
    }

    fn known_mistakes(&self) -> &[Mistake] {
        self.about.mistakes
    }

    fn usual_table(&self) -> Option<Ranges> {
        self.about.table
    }

    fn regions(&self) -> Option<&Regions> {
        self.has_boxes().then_some(&self.regions)
    }

    fn as_catalog_game(&self) -> Option<&RustGame> {
        Some(self)
    }
}
