//! A formula in Rust, or a known mistake, put through the engine one case at a time.

use arbitrary::Unstructured;
use boyi_cases::{Case, Dice, Format};

use crate::drivers::lineups;
use crate::drivers::verify::{confirm, domain, kind_of};
use crate::examiner::{Examiner, SubjectKind};
use crate::failure::Failure;
use crate::finding::Finding;
use crate::mistake::Mistake;
use crate::oracle::SearchEffort;
use crate::problem::Problem;
use crate::report::Counterexample;
use crate::source::fuzzed::{self, Numbers};
use crate::source::region::Regions;
use crate::subject::formula::FormulaOf;
use crate::tuning::USUAL_STEPS;

/// Holds a game's formula, or one of its known mistakes, against its rules.
///
/// The fuzz targets, the property tests and the regression cases all go through this.
pub struct CaseTester<'a> {
    regions: &'a Regions,
    examiner: Examiner<'a>,
    numbers: Numbers,
}

impl<'a> CaseTester<'a> {
    /// A tester of `mistake`, or of the formula if there is none.
    pub fn new(game: &'a dyn Problem, regions: &'a Regions, mistake: Option<&'a Mistake>) -> Self {
        let subject =
            mistake.map_or_else(|| FormulaOf(game).subject(), |&mistake| Box::new(mistake));
        let examiner = Examiner::new(lineups::of_formula(game, kind_of(mistake)), subject);
        Self { regions, examiner, numbers: Numbers::default() }
    }

    fn is_formula(&self) -> bool {
        self.examiner.lineup.kind == SubjectKind::Formula
    }

    /// The format of the cases that the subject must get right. For the formula its limits may go
    /// up to `u64::MAX`; for a known mistake they are the judge's.
    pub fn format(&self) -> &'a Format {
        domain(self.examiner.lineup.problem, self.examiner.lineup.kind)
    }

    /// A random case: one that search reaches, one within the judge's limits, or one with values up
    /// to `u64::MAX`. If `long`, its lists and words are as long as the judge allows.
    pub fn draw(&self, dice: &mut Dice, long: bool) -> Case {
        self.regions.draw(dice, self.is_formula(), long)
    }

    /// Decodes a fuzzer's bytes into a case. Usually each value is read directly from the bytes, so
    /// that the fuzzer can write a constant that it has seen into a field.
    pub fn arbitrary_case(&self, bytes: &mut Unstructured) -> Case {
        fuzzed::case_of(self.regions, self.is_formula(), bytes)
    }

    /// Calls [`refute`](Self::refute) on the case that a fuzzer's bytes decode to. Any eight bytes
    /// near the start that spell a number not tried lately are also tried as the value of each
    /// field.
    pub fn refute_bytes(&mut self, bytes: &[u8]) -> Result<Option<Counterexample>, Failure> {
        let case = self.arbitrary_case(&mut Unstructured::new(bytes));
        let variants =
            self.numbers.variants(self.format(), self.regions.judged.limit, &case, bytes);
        // `case` runs after its variants. libFuzzer remembers only the latest comparisons, and it
        // needs those of the case that its bytes spell.
        let mut refutations = variants.iter().chain([&case]).map(|case| self.refute(case));
        refutations.find_map(Result::transpose).transpose()
    }

    /// Whether the subject gets `case` right.
    pub fn agrees(&mut self, case: &Case) -> Result<bool, Failure> {
        Ok(self.find(case)?.is_none())
    }

    /// If the subject gets `case` wrong, the counterexample that `case` shrinks to.
    pub fn refute(&mut self, case: &Case) -> Result<Option<Counterexample>, Failure> {
        let (finding, format) = (self.find(case)?, self.format());
        finding.map(|finding| Ok(confirm(&mut self.examiner, format, finding)?.1)).transpose()
    }

    fn find(&mut self, case: &Case) -> Result<Option<Finding>, Failure> {
        // `Wary` skips searches that are likely to fail, which would otherwise take all of a fuzzer's time.
        Ok(self.examiner.examine_case(case, SearchEffort::Wary(USUAL_STEPS))?.finding)
    }
}
