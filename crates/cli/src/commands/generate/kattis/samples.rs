//! Short samples, for a problem that declares none.

use boyi_cases::{Case, Pack};
use boyi_engine::{Answer, Evidence, Problem, Statement, Suite, Test};
use boyi_search::Budget;

/// A case with more numbers and letters than this becomes a sample only if no case is shorter.
const SHORT_VALUES: usize = 24;
/// Like `SHORT_VALUES`, for the bytes of a case's text. A reader should be able to play a sample
/// out by hand.
const SHORT_BYTES: usize = 3 * SHORT_VALUES;
/// The most cases in the samples. Each has a different answer.
const SHOWN_CASES: usize = 3;
/// The samples' cases are chosen from this many of the smallest cases in the tests.
const CANDIDATES: usize = 40;

/// Puts short samples first in `suite`, unless it has samples already. Returns how many of the
/// first tests may be new, so that the programs have yet to be run on them.
pub(super) fn add_if_none(
    problem: &dyn Problem,
    statement: &Statement,
    suite: &mut Suite,
) -> anyhow::Result<usize> {
    if suite.tests.iter().any(|test| test.kind == "sample") {
        return Ok(0);
    }
    let mut packs: Vec<(Pack, Vec<Answer>)> = Vec::new();
    for (case, answer) in shown_cases(problem, statement, suite)? {
        if let Some((pack, answers)) = packs.last_mut()
            && pack.push(case.clone()).is_ok()
        {
            answers.push(answer);
        } else {
            let mut pack = Pack::new(statement.format());
            pack.push(case).ok();
            packs.push((pack, vec![answer]));
        }
    }
    if packs.is_empty() {
        let shortest = (0..suite.tests.len()).min_by_key(|&nth| suite.tests[nth].input.len());
        let mut sample = suite.tests[shortest.unwrap_or(0)].clone();
        sample.kind = "sample";
        put_first(suite, vec![sample]);
        return Ok(0);
    }
    let sample = |(pack, answers): &(Pack, Vec<Answer>)| {
        let input = statement.input(pack.cases());
        let twin = suite.tests.iter().find(|test| test.input == input);
        let mut test = twin.unwrap_or(&suite.tests[0]).clone();
        if twin.is_none() {
            (test.input, test.output) = (input, statement.output(answers));
            (test.cases, test.oracle, test.refutes) = (answers.len(), Evidence::Search, Vec::new());
        }
        test.kind = "sample";
        test
    };
    let samples = packs.iter().map(sample).collect();
    put_first(suite, samples);
    Ok(packs.len())
}

fn put_first(suite: &mut Suite, samples: Vec<Test>) {
    let is_secret = |test: &Test| samples.iter().all(|sample| sample.input != test.input);
    // A package must have a secret test, even if that repeats a sample.
    if suite.tests.iter().any(is_secret) {
        suite.tests.retain(is_secret);
    }
    suite.tests.splice(..0, samples);
}

/// Chooses the cases for the samples: among the suite's smallest cases, the largest one for each of
/// a few different answers.
fn shown_cases(
    problem: &dyn Problem,
    statement: &Statement,
    suite: &Suite,
) -> anyhow::Result<Vec<(Case, Answer)>> {
    let format = statement.format();
    let mut cases = Vec::new();
    for test in suite.tests.iter().filter(|test| test.oracle == Evidence::Search) {
        cases.extend(format.parse(&test.input)?);
    }
    cases.sort_by_cached_key(Case::size);
    cases.dedup();
    let is_short = |case: &Case| {
        case.value_count() <= SHORT_VALUES && format.inline(case).len() <= SHORT_BYTES
    };
    let mut session = problem.open()?;
    let mut shown: Vec<(Case, Answer)> = Vec::new();
    let candidates = cases.iter().enumerate().filter(|(nth, case)| *nth == 0 || is_short(case));
    for (_, case) in candidates.take(CANDIDATES).collect::<Vec<_>>().into_iter().rev() {
        if shown.len() == SHOWN_CASES {
            break;
        }
        if let Ok(answer) = session.search(case, &mut Budget::default().meter())
            && shown.iter().all(|(_, other)| other.text != answer.text)
        {
            shown.insert(0, (case.clone(), answer));
        }
    }
    Ok(shown)
}
