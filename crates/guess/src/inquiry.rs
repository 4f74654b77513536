//! The main loop: fit a formula, try to refute it, and fit again with the counterexamples. Simple
//! methods are tried before costly ones.

mod challenge;

use std::cell::Cell;

use boyi_cases::Case;
use boyi_engine::Failure;

use crate::derived::{self, Derived};
use crate::doubt::Doubt;
use crate::fit::{self, Example, PLAIN_COST, Patterns, STAGES, Stage, Task};
use crate::formula::Formula;
use crate::inputs::{FormulaInput, Shape};
use crate::layout::OutputLayout;
use crate::question::Question;
use crate::study::Study;
use crate::support::Proven;
use crate::{constants, parts};
pub(crate) use challenge::{Burden, Proving, Rejection, Survivor};

/// One method of fitting gives up after `MAX_REJECTED_OF_KIND` of its formulas are rejected, and
/// the whole inquiry after `MAX_REJECTED`. So many rejections suggest that no short formula exists.
const MAX_REJECTED_OF_KIND: usize = 5;
const MAX_REJECTED: usize = 12;
const WIDENING_STEPS: u64 = 16_000_000;
/// Each method may spend this many steps on fitting, even if its share of the remaining budget is
/// less.
const METHOD_STEPS: u64 = 300_000_000;
const PERIOD_STEPS: u64 = 16_000_000;
const QUICK_STAGES: [Stage; 2] = [STAGES[0].unfocused(), STAGES[1].unfocused()];
const LOOKUP_STEPS: u64 = 300_000_000;
const PERIOD_CENSUS: usize = 1_000;
const SLICES_CENSUS: usize = 5_000;

pub(crate) type Found = Result<Option<Survivor>, Failure>;

pub(crate) struct Inquiry<'s, 'a> {
    pub(crate) study: &'s mut Study<'a>,
    pub(crate) question: Question,
    pub(crate) examples: Vec<Example>,
    /// How many of the solved cases have been made into examples.
    read: usize,
    prover: Option<Proving<'s>>,
    fruitless_proofs: usize,
    /// One method may spend `1 / shares` of the remaining budget on fitting.
    shares: u64,
    pub(crate) rejected: Vec<(Formula, Rejection)>,
    pub(crate) patterns: Patterns,
    /// Whether some solved case could not be made an example: its output has an unexpected form, or
    /// the rules could not compute one of the formula's inputs.
    pub(crate) has_misfit: bool,
    pub(crate) has_tried_parts: bool,
    pub(crate) has_learnt_parts: bool,
    /// Whether this inquiry seeks the Grundy value of one part of a sum of games. The formula is
    /// then tested again in the whole game.
    pub(crate) is_about_part: bool,
}

impl<'s, 'a> Inquiry<'s, 'a> {
    pub(crate) fn new(
        study: &'s mut Study<'a>,
        question: Question,
        prover: Option<Proving<'s>>,
    ) -> Self {
        Self {
            study,
            question,
            examples: Vec::new(),
            read: 0,
            prover,
            fruitless_proofs: 0,
            shares: 3,
            rejected: Vec::new(),
            patterns: Patterns::default(),
            has_misfit: false,
            has_tried_parts: false,
            has_learnt_parts: false,
            is_about_part: false,
        }
    }

    /// Tries each method of finding a formula in turn, starting with the quick and common ones.
    pub(crate) fn run(&mut self) -> Found {
        // A game on a graph is often a sum of independent games. Try xoring their Grundy values
        // first, since a direct fit would find that formula only by chance.
        let hides_parts =
            self.question.inputs.iter().any(|input| matches!(input.shape, Shape::Graph { .. }));
        if hides_parts
            && let Some(survivor) = self.try_each(&[|inquiry| parts::try_sum(inquiry)])?
        {
            return Ok(Some(survivor));
        }
        let found = self.try_each(&[
            |inquiry| inquiry.try_plainest(),
            |inquiry| inquiry.try_period(2),
            |inquiry| parts::try_sum(inquiry),
            |inquiry| constants::try_small_ones(inquiry),
        ])?;
        if found.is_some() {
            return Ok(found);
        }
        let found = if self.awaits_proof() { None } else { self.try_usual_shapes()? };
        let found = if found.is_some() { found } else { self.try_automaton()? };
        if found.is_some() || self.awaits_proof() {
            return Ok(found);
        }
        // These are the last methods, so each may spend all of the remaining budget.
        self.shares = 1;
        self.try_each(&[
            |inquiry| inquiry.widen().and_then(|()| inquiry.try_direct(&STAGES[2])),
            |inquiry| inquiry.try_lookup(),
        ])
    }

    fn try_usual_shapes(&mut self) -> Found {
        self.try_each(&[|inquiry| inquiry.widen().map(|()| None)])?;
        if !self.task().has_only_numbers() {
            return self.try_each(&[
                |inquiry| inquiry.try_direct(&STAGES[1]),
                |inquiry| inquiry.pursue(|task, _| fit::scans::fit(task)),
                |inquiry| inquiry.pursue(|task, _| fit::greatest::fit(task)),
                |inquiry| inquiry.try_pieces_of_start(),
                |inquiry| inquiry.try_slices(&QUICK_STAGES),
            ]);
        }
        self.try_each(&[
            |inquiry| inquiry.try_direct(&QUICK_STAGES[1]),
            // For one part of a sum, try a table early: Grundy values without a simple formula are
            // usually just listed.
            |inquiry| if inquiry.is_about_part { inquiry.try_lookup() } else { Ok(None) },
            |inquiry| inquiry.pursue(|task, _| fit::recursion::fit(task, &QUICK_STAGES[1])),
            |inquiry| inquiry.try_slices(&QUICK_STAGES),
            |inquiry| inquiry.try_period(4),
            // This stage includes `fit::focus`, which is slow to fail when all inputs are numbers.
            // So it comes after recursion, slices and periods.
            |inquiry| inquiry.try_direct(&STAGES[1]),
            |inquiry| inquiry.pursue(|task, _| fit::greatest::fit(task)),
            |inquiry| inquiry.try_pieces_of_start(),
        ])
    }

    /// Whether the last formula was rejected only because search cannot reach the cases that would
    /// test it. Only a proof can help then, so longer formulas are not worth trying.
    pub(crate) fn awaits_proof(&self) -> bool {
        let is_unproved = |rejection: &Rejection| {
            matches!(rejection, Rejection::Doubted(Doubt::Constant(_) | Doubt::QuickWins))
        };
        self.rejected.last().is_some_and(|(_, rejection)| is_unproved(rejection))
    }

    /// Asks the prover for an automaton that reads the numbers digit by digit. An automaton comes
    /// with a proof but is unreadable, so it is tried only after the usual formulas.
    fn try_automaton(&mut self) -> Found {
        let proving =
            self.prover.filter(|_| matches!(self.question.layout, OutputLayout::Outcomes(_)));
        self.study.effort.tell("looking for an automaton");
        let Some(wins) = proving.and_then(|proving| proving.prover.automaton()) else {
            return Ok(None);
        };
        let formula = Formula::of(wins, 0);
        let is_right = self.task().mistakes(&formula).is_empty()
            && self.contradicted_sample(&formula)?.is_none();
        Ok(is_right.then(|| Survivor {
            formula,
            unseen: 0,
            plies: Vec::new(),
            proof: Some(Proven::AsAutomaton),
        }))
    }

    /// Like `run`, with only the quick methods of fitting.
    pub(crate) fn run_briefly(&mut self) -> Found {
        self.try_each(&[
            |inquiry| inquiry.try_plainest(),
            |inquiry| parts::try_sum(inquiry),
            |inquiry| inquiry.try_direct(&STAGES[1]),
        ])
    }

    fn try_each(&mut self, means: &[fn(&mut Self) -> Found]) -> Found {
        if self.examples.is_empty() {
            self.read_all()?;
        }
        for attempt in means {
            if self.is_open()
                && let Some(survivor) = attempt(self)?
            {
                return Ok(Some(survivor));
            }
        }
        Ok(None)
    }

    /// Whether `formula` is right on every case that has been solved by now.
    pub(crate) fn still_fits(&mut self, formula: &Formula) -> Result<bool, Failure> {
        self.read_solved()?;
        Ok(!self.has_misfit && self.task().mistakes(formula).is_empty())
    }

    fn is_open(&self) -> bool {
        let has_room = self.rejected.len() < MAX_REJECTED && !self.study.effort.is_over();
        has_room && !self.examples.is_empty() && !self.has_misfit
    }

    pub(crate) fn task(&self) -> Task<'_> {
        self.task_from(0)
    }

    /// The fitting problem for the examples from index `first` on.
    pub(crate) fn task_from(&self, first: usize) -> Task<'_> {
        let task = self.study.task(&self.question.inputs, &self.examples[first..]);
        Task { is_numeric: self.question.is_numeric(), hunches: &self.question.hunches, ..task }
    }

    /// Makes examples of the cases that have been solved since the last call.
    pub(crate) fn read_solved(&mut self) -> Result<(), Failure> {
        while let Some(solved) = self.study.survey.solved().get(self.read) {
            let (case, text) = (solved.case.clone(), solved.answer.text.clone());
            self.add_examples(&case, &text, Some(self.read))?;
            self.read += 1;
        }
        // Refresh each example's rank in the census, which may have grown to include its case.
        for example in &mut self.examples {
            example.rank = example.place.and_then(|place| self.study.survey.solved()[place].rank);
        }
        Ok(())
    }

    fn add_examples(
        &mut self,
        case: &Case,
        output: &str,
        place: Option<usize>,
    ) -> Result<(), Failure> {
        let labels = self.question.layout.labels(self.question.slot, output);
        // Once some case could not be made an example (`has_misfit`), no formula can cover every
        // case, so add no more. Also skip an output that lacks the number being fitted, as `NO`
        // does where other outputs are `YES 3`.
        if self.has_misfit || labels.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        match labels.zip(self.question.rows(case, self.study)?) {
            Some((labels, rows)) if labels.len() == rows.len() => {
                let (size, is_hard) = (case.value_count(), Cell::new(place.is_none()));
                let example = |(label, data)| Example {
                    data,
                    label,
                    place,
                    rank: None,
                    size,
                    is_hard: is_hard.clone(),
                };
                self.examples.extend(labels.into_iter().zip(rows).map(example));
            }
            _ => self.has_misfit = true,
        }
        Ok(())
    }

    /// Lets formulas read `more` inputs, and makes the examples again.
    pub(crate) fn adopt(&mut self, more: Vec<(Derived, FormulaInput)>) -> Result<(), Failure> {
        self.question.add_derived(more);
        (self.examples, self.read) = (Vec::new(), 0);
        self.read_all()
    }

    fn read_all(&mut self) -> Result<(), Failure> {
        self.read_solved()?;
        for (case, output) in self.study.refuting.clone() {
            self.add_examples(&case, &output, None)?;
        }
        Ok(())
    }

    /// Calls `fit` for a formula and tests it, again and again until one is accepted or this method
    /// gives up. `fit` is passed its last formula that was rejected.
    fn pursue(&mut self, fit: impl Fn(&Task, Option<&Formula>) -> Option<Formula>) -> Found {
        let (mut earlier, effort) = (None, self.study.effort);
        let mut steps = METHOD_STEPS.max(effort.left() / self.shares);
        for _ in 0..MAX_REJECTED_OF_KIND {
            self.study.effort.tell("fitting formulas");
            let is_open = self.is_open() && !self.awaits_proof();
            let before = effort.spent();
            let fit = || effort.within(steps, || fit(&self.task(), earlier.as_ref()));
            let fitted = is_open.then(fit).flatten();
            steps = steps.saturating_sub(effort.spent() - before);
            let Some(formula) = fitted else { break };
            if let Some(survivor) = self.challenge(&formula, Burden::Full)? {
                return Ok(Some(survivor));
            }
            let wrong = self.task().mistakes(&formula);
            if wrong.is_empty() {
                break;
            }
            fit::mark_as_hard(&wrong);
            earlier = Some(formula);
        }
        Ok(None)
    }

    fn try_plainest(&mut self) -> Found {
        let patterns = Patterns::default();
        let found = self.pursue(|task, _| {
            let period = fit::period::fit(task).filter(|formula| formula.cost() <= PLAIN_COST);
            let direct = || fit::direct(task, &STAGES[0], Some(&patterns));
            // For a numeric answer, arithmetic reads better than a periodic table. For a win or a
            // loss, `n % k` reads best.
            if task.is_numeric { direct().or(period) } else { period.or_else(direct) }
        });
        self.patterns.get_mut().extend(patterns.into_inner());
        found
    }

    /// Solves more cases. A fit that tries more terms needs them, or some formula would match the
    /// few small cases by chance.
    fn widen(&mut self) -> Result<(), Failure> {
        let steps = self.study.effort.share(WIDENING_STEPS);
        self.study.surveying(|survey| survey.extend(steps))?;
        self.read_solved()
    }

    fn try_direct(&mut self, stage: &Stage) -> Found {
        let patterns = Patterns::default();
        let (may_reduce, may_list) = (Cell::new(true), Cell::new(true));
        let found = self.pursue(|task, earlier| {
            let reduce = || fit::reduction::fit(task, stage);
            let reduced =
                may_reduce.get().then(|| task.effort.within(task.effort.left() / 2, reduce));
            let reduced = reduced.flatten();
            may_reduce.set(reduced.is_some());
            // `reduced` reads a list only through a view such as `sorted(a)`, which can give a poor
            // formula. So after one rejection, also fit the original inputs, and take the cheaper.
            let most = reduced.as_ref().map_or(u32::MAX, Formula::cost);
            if (reduced.is_some() && earlier.is_none()) || !may_list.get() {
                return reduced;
            }
            let direct = fit::direct(task, &stage.up_to(most), Some(&patterns));
            may_list.set(direct.is_some());
            direct.filter(|one| one.cost() <= most).or(reduced)
        });
        self.patterns.get_mut().extend(patterns.into_inner());
        found
    }

    fn extend_census(&mut self, cases: usize, full_steps: u64) -> Result<(), Failure> {
        let steps = self.study.effort.share(full_steps);
        self.study.surveying(|survey| survey.extend_census(cases, steps))?;
        self.read_solved()
    }

    /// Looks for a period in the answers, if just one number varies. After each failure it doubles
    /// the number of small cases solved, up to `doublings` times.
    fn try_period(&mut self, doublings: u32) -> Found {
        if !self.task().has_only_numbers() || self.task().varying_numbers().len() != 1 {
            return Ok(None);
        }
        for doubling in 0..=doublings {
            if doubling > 0 && self.is_open() {
                self.extend_census(PERIOD_CENSUS << doubling, PERIOD_STEPS << doubling >> 1)?;
            }
            if let Some(survivor) = self.pursue(|task, _| fit::period::fit(task))? {
                return Ok(Some(survivor));
            }
        }
        Ok(None)
    }

    fn try_slices(&mut self, stages: &[Stage; 2]) -> Found {
        if !fit::slices::applies(&self.task()) {
            return Ok(None);
        }
        self.extend_census(SLICES_CENSUS, 2 * PERIOD_STEPS)?;
        let fit_slice = |slice: &Task| {
            let period = fit::period::fit(slice);
            let short = period.clone().filter(|formula| formula.cost() <= PLAIN_COST);
            let direct = |stage| fit::direct(slice, stage, None);
            let plain = short.or_else(|| direct(&stages[0])).or(period);
            plain
                .or_else(|| fit::reduction::fit(slice, &STAGES[1]))
                .or_else(|| direct(&stages[1]))
                .or_else(|| fit::recursion::fit(slice, &stages[1]))
        };
        self.pursue(|task, earlier| fit::slices::fit(task, earlier, fit_slice))
    }

    /// Where there are few legal inputs, search solves them all, and the answers are listed.
    fn try_lookup(&mut self) -> Found {
        let Some(cases) = fit::lookup::cases_needed(&self.task()) else { return Ok(None) };
        self.extend_census(cases + 1, LOOKUP_STEPS)?;
        let is_complete = self.study.is_complete();
        self.pursue(|task, _| fit::lookup::fit(task).filter(|_| is_complete))
    }

    /// Fits again with the items of the start position as extra inputs. The rules' `start` often
    /// computes just what the answer depends on, such as the counts of odd and even piles.
    fn try_pieces_of_start(&mut self) -> Found {
        if matches!(self.question.layout, OutputLayout::EachPlace { .. }) {
            return Ok(None);
        }
        let pieces = derived::pieces(
            self.study,
            &self.question.inputs[..self.question.fields],
            self.question.inputs.len(),
        )?;
        if pieces.is_empty() {
            return Ok(None);
        }
        self.adopt(pieces)?;
        self.try_each(&[|inquiry| inquiry.try_plainest(), |inquiry| inquiry.try_direct(&STAGES[1])])
    }
}
