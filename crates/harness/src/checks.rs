//! The ways to run a [`Differential`]: as a test, a snapshot, a fuzz target or a strategy.

use std::slice;

use arbitrary::Unstructured;
use boyi_cases::{Case, Int};
use boyi_engine::table::Table;
use boyi_engine::{CaseTester, Failure, Problem, Report, Verdict, VerifyOptions};
use boyi_search::Budget;

use crate::definition::Searchable;
use crate::differential::Differential;
use crate::strategy::Cases;
use crate::target::fuzz_with;

impl<G: Searchable> Differential<G> {
    /// Checks the smallest cases and random ones by search, and larger ones up to the input's
    /// limits by one ply. Without a time in `options` the work is fixed, and takes about a second
    /// when optimised.
    pub fn verify(&self, options: &VerifyOptions) -> Result<Report, Failure> {
        boyi_engine::verify(self, None, options)
    }

    /// The report of [`verify`](Self::verify) with the default options.
    ///
    /// # Panics
    ///
    /// If the verdict is not agreement. The message is the report, with any shrunk counterexample
    /// and an explanation of its right answer.
    #[track_caller]
    pub fn assert_agrees(&self) -> Report {
        let report = self.or_panic(self.verify(&VerifyOptions::default()));
        assert!(report.verdict == Verdict::Agree, "the formula was not confirmed\n{report:#}");
        report
    }

    /// Checks one case, as from [`cases`](Self::cases) or a regression file.
    ///
    /// # Panics
    ///
    /// If the formula is wrong on it. The case is not shrunk, since proptest does that.
    #[track_caller]
    pub fn assert_agrees_on(&self, case: &Case) {
        let agrees = self.or_panic(self.tester().agrees(case));
        assert!(agrees, "the formula and the rules disagree on {}", self.inline(case));
    }

    /// The answers by search of the cases in `ranges`, as text for a snapshot. A field with no
    /// range gets a small one.
    ///
    /// # Panics
    ///
    /// If the formula and search disagree on one of the cases, so that updating a snapshot cannot
    /// hide a wrong formula. Also if a range is invalid, or a search needs over 1 GiB.
    #[track_caller]
    pub fn table(&self, ranges: &[(&str, Int, Int)]) -> String {
        let ranges: Vec<_> =
            ranges.iter().map(|&(name, lo, hi)| (name.to_owned(), lo, hi)).collect();
        let meter = &mut Budget::default().meter();
        let table = self.or_panic(Table::new(self, &ranges, false, meter));
        let mut session = self.or_panic(self.open());
        for (case, _) in table.rows() {
            let searched = self.or_panic(session.search(&case, meter));
            let claimed = self.or_panic(session.formula(slice::from_ref(&case), meter));
            let agrees = claimed == [searched];
            assert!(agrees, "the formula and search disagree on {}", self.inline(&case));
        }
        table.to_string()
    }

    /// The legal case that a fuzzer's bytes stand for.
    pub fn arbitrary_case(&self, bytes: &mut Unstructured) -> Case {
        self.tester().arbitrary_case(bytes)
    }

    /// The body of a fuzz target. Keep `self` in a `static` with [`LazyLock`](std::sync::LazyLock),
    /// because its search tables are reused from one input to the next.
    ///
    /// # Panics
    ///
    /// With the shrunk counterexample, if the formula is wrong on the case that `bytes` stand for.
    pub fn fuzz(&'static self, bytes: &[u8]) {
        fuzz_with(&self.posing.name, bytes, || self.tester());
    }

    /// A proptest strategy of legal cases, which shrinks.
    pub fn cases(&self) -> Cases<'_> {
        Cases::new(self, &self.built().regions)
    }

    fn tester(&self) -> CaseTester<'_> {
        CaseTester::new(self, &self.built().regions, None)
    }

    pub(crate) fn inline(&self, case: &Case) -> String {
        self.posing.format.inline(case)
    }

    #[track_caller]
    fn or_panic<T>(&self, result: Result<T, Failure>) -> T {
        match result {
            Ok(value) => value,
            Err(failure) => panic!("{}: {failure}", self.posing.name),
        }
    }
}
