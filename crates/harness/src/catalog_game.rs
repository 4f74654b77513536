//! An [`Entry`] as a value, ready for the drivers.

use boyi_cases::{Case, Dice, Format, Int, Kind, Scale, Value};
use boyi_rules::Outcome;
use boyi_search::{Meter, Nimber};

use crate::referee::{EntryReferee, Referee};
use crate::{
    Answer, Entry, Evidence, Explanation, Failure, Mistake, Next, Periodic, Problem, Ranges,
    Session, Statement, word_for,
};

/// A set of cases to enumerate or draw from.
pub(crate) struct Region {
    pub(crate) format: Format,
    pub(crate) ranges: Ranges,
    /// The greatest value and the greatest length in it.
    limit: Int,
    longest: usize,
}

impl Region {
    fn new(whole: &Format, limit: Int, ranges: Ranges) -> Self {
        let narrow = |format: Format, &(name, lo, hi)| {
            format.narrowed(name, lo..=hi).expect("a range names a field")
        };
        let mut region = Self {
            format: ranges.iter().fold(whole.clone(), narrow),
            ranges,
            limit: 0,
            longest: 1,
        };
        for field in whole.fields() {
            let range_end =
                ranges.iter().find(|range| range.0 == field.name()).map(|range| range.2);
            match field.kind() {
                Kind::Int { hi, .. } if field.is_length() => {
                    region.longest = range_end.or(hi.constant()).unwrap_or(1) as usize
                }
                _ => region.limit = region.limit.max(range_end.unwrap_or(limit)),
            }
        }
        region
    }

    /// Whether a legal case lies in the box.
    fn holds(&self, case: &Case) -> bool {
        self.format.fields().iter().zip(case.values()).all(|(field, value)| {
            let Some(&(_, lo, hi)) = self.ranges.iter().find(|range| range.0 == field.name())
            else {
                return true;
            };
            match value {
                Value::Int(x) => (lo..=hi).contains(x),
                Value::Ints(list) => list.iter().all(|x| (lo..=hi).contains(x)),
                Value::Str(word) => (lo..=hi).contains(&(word.len() as Int)),
                _ => false,
            }
        })
    }

    pub(crate) fn describe(&self) -> String {
        let one = |&(name, lo, hi): &(&str, Int, Int)| {
            if lo == hi { format!("{name}={lo}") } else { format!("{name}={lo}..{hi}") }
        };
        self.ranges.iter().map(one).collect::<Vec<_>>().join(" ")
    }
}

/// A game with a formula, written in Rust.
pub struct CatalogGame {
    statement: Statement,
    source: &'static str,
    rules: &'static str,
    words: &'static [&'static str],
    samples: &'static [(&'static str, &'static str)],
    mistakes: &'static [Mistake],
    table: Ranges,
    pub(crate) periodic: Option<Periodic>,
    pub(crate) exhaustive: Vec<Region>,
    pub(crate) sampled: Vec<Region>,
    /// The judge's limits, and those of `u64`.
    pub(crate) judged: Region,
    pub(crate) widest: Region,
    draft_hard_case: fn(&mut Dice, Int, usize) -> Case,
    pub(crate) new_referee: fn() -> Box<dyn Referee>,
}

impl CatalogGame {
    /// The game that `E` declares. Panics if its format or its ranges are malformed.
    pub fn of<E: Entry>() -> Self {
        let format =
            |limit| E::format(limit).unwrap_or_else(|error| panic!("{}: {error}", E::NAME));
        let (judged, widest) = (format(E::LIMIT), format(u64::MAX.into()));
        let regions = |boxes: &[Ranges]| {
            boxes.iter().map(|ranges| Region::new(&judged, E::LIMIT, ranges)).collect()
        };
        Self {
            statement: Statement::new(
                E::NAME,
                judged.clone(),
                E::WORDS.iter().map(|&word| word.to_owned()).collect(),
            ),
            source: E::SOURCE,
            rules: E::RULES,
            words: E::WORDS,
            samples: E::SAMPLES,
            mistakes: E::MISTAKES,
            table: E::TABLE,
            periodic: E::PERIODIC,
            exhaustive: regions(E::EXHAUSTIVE),
            sampled: regions(E::SAMPLED),
            judged: Region::new(&judged, E::LIMIT, &[]),
            widest: Region::new(&widest, u64::MAX.into(), &[]),
            draft_hard_case: E::hard_case,
            new_referee: EntryReferee::<E>::boxed,
        }
    }

    /// Its name on the command line.
    pub fn name(&self) -> &str {
        self.statement.name()
    }

    /// Where it was set.
    pub fn source(&self) -> &'static str {
        self.source
    }

    /// The rules in a sentence.
    pub fn rules(&self) -> &'static str {
        self.rules
    }

    /// The statement's samples: whole inputs with their outputs.
    pub fn sample_texts(&self) -> &'static [(&'static str, &'static str)] {
        self.samples
    }

    /// Its known mistakes.
    pub fn mistakes(&self) -> &'static [Mistake] {
        self.mistakes
    }

    /// The known mistake of this name.
    pub fn mistake(&self, name: &str) -> Option<&'static Mistake> {
        self.mistakes.iter().find(|mistake| mistake.name() == name)
    }

    /// The ranges of its usual table.
    pub fn table_ranges(&self) -> Ranges {
        self.table
    }

    pub(crate) fn answer(&self, outcome: Outcome) -> Answer {
        Answer::new(word_for(self.words, outcome).copied().unwrap_or("(a draw)"), Some(outcome))
    }

    /// Whether the limits of `u64` allow more than the judge's.
    pub(crate) fn widens(&self) -> bool {
        let largest = Case::new(Vec::from_iter(self.judged.format.fields().iter().map(|field| {
            match field.kind() {
                Kind::Int { .. } if field.is_length() => Value::Int(1),
                Kind::Int { .. } => Value::Int(Int::MAX),
                _ => Value::Ints(vec![Int::MAX]),
            }
        })));
        self.judged.format.fit(&largest) != self.widest.format.fit(&largest)
    }

    fn hard_case_in(&self, region: &Region, dice: &mut Dice, length: usize) -> Option<Case> {
        region
            .format
            .fit(&(self.draft_hard_case)(dice, region.limit, length.clamp(1, region.longest)))
            .ok()
    }

    /// A hard or a random case of `region`: with sequences of up to `length`, or exactly if `longest`.
    pub(crate) fn draw(
        &self,
        region: &Region,
        dice: &mut Dice,
        length: usize,
        longest: bool,
    ) -> Case {
        let length = length.min(region.longest);
        let case = if dice.one_in(3) {
            let scale = Scale::lengths(length as u128);
            region.format.generate(dice, if longest { scale.longest() } else { scale }).ok()
        } else {
            let length = if longest { length } else { 1 + dice.below(length) };
            self.hard_case_in(region, dice, length)
        };
        case.or_else(|| region.format.every_case().next()).expect("a range holds a case")
    }
}

impl Problem for CatalogGame {
    fn statement(&self) -> &Statement {
        &self.statement
    }

    fn formula_evidence(&self) -> Option<Evidence> {
        Some(Evidence::Formula)
    }

    fn samples(&self) -> Vec<Vec<Case>> {
        self.samples
            .iter()
            .map(|(input, _)| self.judged.format.parse(input).expect("a sample is legal"))
            .collect()
    }

    fn is_searchable(&self, case: &Case) -> Option<bool> {
        Some(self.exhaustive.iter().chain(&self.sampled).any(|region| region.holds(case)))
    }

    fn hard_case(&self, dice: &mut Dice, length: usize) -> Option<Case> {
        self.hard_case_in(&self.judged, dice, length)
    }

    fn as_catalog_game(&self) -> Option<&CatalogGame> {
        Some(self)
    }

    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        Ok(Box::new(CatalogSession { game: self, referee: (self.new_referee)() }))
    }
}

struct CatalogSession<'a> {
    game: &'a CatalogGame,
    referee: Box<dyn Referee>,
}

impl Session for CatalogSession<'_> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        Ok(self.game.answer(self.referee.search(case, meter)?))
    }

    fn formula(&mut self, cases: &[Case], _: &mut Meter) -> Result<Vec<Answer>, Failure> {
        Ok(cases.iter().map(|case| self.game.answer(self.referee.formula(case))).collect())
    }

    fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        Ok(self.referee.nimber(case, meter)?)
    }

    fn explain(&mut self, case: &Case, meter: &mut Meter) -> Result<Explanation, Failure> {
        self.referee.explain(case, self.game.is_searchable(case) == Some(true), meter)
    }

    fn successors(
        &mut self,
        case: &Case,
        limit: usize,
        _: &mut Meter,
    ) -> Result<Option<Vec<Next>>, Failure> {
        let legal = |next| match next {
            Next::Case(case) if !self.game.judged.format.admits(&case) => Next::Other,
            next => next,
        };
        Ok(self.referee.successors(case, limit).map(|all| all.into_iter().map(legal).collect()))
    }
}
