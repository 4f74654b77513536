//! The oracles and the acceptor with which each kind of subject starts.

use std::sync::Arc;

use boyi_cases::Case;

use crate::acceptor;
use crate::acceptor::equal::{Equal, EqualWithMoves};
use crate::acceptor::play::Opponent;
use crate::compare::Comparison;
use crate::drivers::options::HackOptions;
use crate::examiner::{Lineup, SubjectKind};
use crate::judging::Judging;
use crate::oracle::{BySamples, BySearch, FormulaOneMoveOn, Oracles, OwnFormula, PlayAlone};
use crate::problem::Problem;
use crate::sample::Sample;
use crate::statement::Statement;
use crate::verdict::Evidence;

/// The inputs of the problem's samples and of `others`, each once.
pub(super) fn sample_inputs(problem: &dyn Problem, others: &[Sample]) -> Vec<Vec<Case>> {
    let mut inputs = Vec::new();
    for sample in problem.stated_samples().iter().chain(others) {
        if !inputs.contains(&sample.cases) {
            inputs.push(sample.cases.clone());
        }
    }
    inputs
}

/// The oracles that need no vetting: search first, and then the verified formula if the problem has one,
/// or else the answers that the samples state.
fn sure_oracles<'a>(problem: &dyn Problem, has_formula: bool, samples: &[Sample]) -> Oracles<'a> {
    let search = Oracles::of(BySearch { heeds_regions: true });
    if has_formula {
        return search.then(OwnFormula::new(Evidence::Formula));
    }
    let all = problem.stated_samples().iter().chain(samples);
    let stated = all.flat_map(Sample::answered).map(|(case, it)| (case.clone(), it.clone()));
    let known = BySamples(stated.collect());
    if known.0.is_empty() { search } else { search.then(known) }
}

/// The lineup for a program. A guess or a reference is added later, once it has been vetted.
pub(super) fn of_program<'a>(
    problem: &'a dyn Problem,
    statement: &'a Statement,
    options: &HackOptions<'a>,
) -> Lineup<'a> {
    let comparison = options.comparison.under(statement);
    let (oracles, acceptor) = match problem.judging() {
        Judging::Play { moves_first, is_searched } => {
            let search = Oracles::of(BySearch { heeds_regions: true }).only(|_| is_searched);
            let opponent = Opponent::new(statement, moves_first, comparison, options.seed);
            (search.then(PlayAlone), Arc::new(opponent) as _)
        }
        Judging::Comparison | Judging::Checker => {
            let has_formula = problem.formula_evidence() == Some(Evidence::Formula);
            let acceptor = acceptor::of_outputs(problem, statement, comparison, options.checker);
            (sure_oracles(problem, has_formula, &options.samples), acceptor)
        }
    };
    Lineup { problem, statement, comparison, kind: SubjectKind::Program, oracles, acceptor }
}

/// The lineup for the problem's formula, or for a known mistake. Beyond search, the formula is held
/// against its own answers one move on, and a mistake is held against the formula.
pub(super) fn of_formula(problem: &dyn Problem, kind: SubjectKind) -> Lineup<'_> {
    let statement = problem.statement();
    // A guess is text from Python, in which spacing does not count.
    let is_guess = problem.formula_evidence() == Some(Evidence::Guess);
    let comparison =
        if is_guess { Comparison::Tokens.under(statement) } else { Comparison::Strict };
    let mut acceptor = acceptor::of_outputs(problem, statement, comparison, None);
    let mut oracles = sure_oracles(problem, kind == SubjectKind::Mistake, &[]);
    if kind == SubjectKind::Formula {
        oracles = oracles.then(FormulaOneMoveOn);
        if !is_guess {
            acceptor = Arc::new(EqualWithMoves(Equal { statement, comparison }));
        }
    }
    Lineup { problem, statement, comparison, kind, oracles, acceptor }
}
