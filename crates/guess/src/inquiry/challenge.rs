//! Decides whether to accept a formula that fits the examples: tries to refute it on new cases (an
//! *attack*), asks the prover, and weighs the evidence.

use boyi_cases::Case;
use boyi_engine::{Failure, Proof};

use super::{Found, Inquiry};
use crate::attack::{Attack, Refutation};
use crate::doubt::{self, Doubt};
use crate::formula::Formula;
use crate::print::{WholeFormula, python};
use crate::support::Proven;
use crate::{FileNames, Prover, samples};

/// The most attacks (searches for a counterexample) on one formula while its evidence is too thin.
const MAX_ATTACKS: usize = 3;
/// The search for a counterexample has stalled if it grows the number of solved cases by less than
/// `1 / STALLED_PARTS`.
const STALLED_PARTS: usize = 8;
/// After this many inconclusive proof attempts, the prover is asked only once a formula has passed
/// the long tests, rather than before them.
const MAX_EARLY_PROOFS: usize = 3;

/// A formula that has been accepted, with the evidence for it.
pub(crate) struct Survivor {
    pub(crate) formula: Formula,
    /// How many cases were solved only after the formula was fitted.
    pub(crate) unseen: usize,
    /// The cases where the formula's answer agreed with its own answers one move later.
    pub(crate) plies: Vec<Case>,
    pub(crate) proof: Option<Proven>,
}

/// Why a formula that fitted was given up.
pub(crate) enum Rejection {
    Refuted(Refutation),
    Doubted(Doubt),
}

/// What a formula must show to be believed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Burden {
    Full,
    /// The formula is built from one that was already accepted, so it need only go unrefuted. The
    /// checks on how much evidence it has are skipped.
    Implied,
}

/// A prover, and the file in which it will read each formula.
#[derive(Clone, Copy)]
pub(crate) struct Proving<'p> {
    pub(crate) prover: &'p dyn Prover,
    pub(crate) file: &'p FileNames,
}

impl Inquiry<'_, '_> {
    /// Whether the prover proves `formula`. A counterexample from the prover joins the examples,
    /// for the next fit.
    fn prove(&mut self, formula: &Formula) -> Result<Result<bool, Refutation>, Failure> {
        let Some(Proving { prover, file }) = self.prover.filter(|_| !self.study.is_complete())
        else {
            return Ok(Ok(false));
        };
        self.study.effort.tell("proving a formula");
        let text = python::function(&WholeFormula::of(&self.question, formula), "", file);
        Ok(match prover.prove_text(&text) {
            Proof::Proved => Ok(true),
            Proof::Refuted(case, output) => {
                self.add_examples(&case, &output, None)?;
                self.study.refuting.push((case.clone(), output));
                Err(Refutation::Wrong(case))
            }
            Proof::Unknown => {
                self.fruitless_proofs += 1;
                Ok(false)
            }
        })
    }

    /// The input of the first of the statement's samples that `formula` gets wrong. That sample
    /// joins the examples, for the next fit. If the output needs several formulas, nothing is
    /// checked here: `fill_slots` checks them together.
    pub(super) fn contradicted_sample(
        &mut self,
        formula: &Formula,
    ) -> Result<Option<String>, Failure> {
        if self.question.layout.slots().len() > 1 {
            return Ok(None);
        }
        let whole = WholeFormula::of(&self.question, formula);
        let Some(wrong) = samples::contradiction(&whole, self.study)? else { return Ok(None) };
        // Keep the sample only if its output parses. A list with other spacing or spelling would be
        // mistaken for a new form of output, which ends the fitting.
        let (layout, slot) = (&self.question.layout, self.question.slot);
        let is_readable =
            |output: &str| layout.is_single() || layout.labels(slot, output).is_some();
        if let Some((case, output)) = wrong.answered.filter(|(_, output)| is_readable(output)) {
            self.add_examples(&case, &output, None)?;
            self.study.refuting.push((case, output));
        }
        Ok(Some(wrong.input))
    }

    /// Checks `formula` against the examples and earlier rejections, then tries to refute it on new
    /// cases, then weighs the evidence. `None` if it is rejected.
    pub(crate) fn challenge(&mut self, formula: &Formula, burden: Burden) -> Found {
        let is_fallen = |(old, rejection): &(Formula, Rejection)| match rejection {
            Rejection::Refuted(refutation) => {
                old == formula || refutation.also_refutes(formula, self)
            }
            Rejection::Doubted(_) => old == formula,
        };
        if self.rejected.iter().any(is_fallen) || !self.task().mistakes(formula).is_empty() {
            return Ok(None);
        }
        let mut attack = Attack::new(formula, self);
        match self.weigh(formula, &mut attack, burden)? {
            Ok(is_proved) => {
                let unseen = attack.unseen(self);
                Ok(Some(Survivor {
                    formula: formula.clone(),
                    unseen,
                    plies: attack.plies,
                    proof: is_proved.then_some(Proven::ByProver),
                }))
            }
            Err(rejection) => {
                self.rejected.push((formula.clone(), rejection));
                Ok(None)
            }
        }
    }

    /// Decides whether to believe `formula`. The inner `Ok` says whether it is proved as well. The
    /// prover is asked after a short search for a counterexample, since a proof makes the long one
    /// needless.
    fn weigh(
        &mut self,
        formula: &Formula,
        attack: &mut Attack,
        burden: Burden,
    ) -> Result<Result<bool, Rejection>, Failure> {
        self.study.effort.tell("attacking a formula");
        if let Some(refutation) = attack.probe(self)? {
            return Ok(Err(Rejection::Refuted(refutation)));
        }
        if let Some(input) = self.contradicted_sample(formula)? {
            return Ok(Err(Rejection::Refuted(Refutation::Sample(input))));
        }
        let proves_early = self.fruitless_proofs < MAX_EARLY_PROOFS;
        if proves_early {
            match self.prove(formula)? {
                Ok(false) => self.study.effort.tell("attacking a formula"),
                settled => return Ok(settled.map_err(Rejection::Refuted)),
            }
        }
        let mut attacks = 0;
        let doubt = loop {
            let solved_before = self.study.survey.solved().len();
            if let Some(refutation) = attack.run(self)? {
                return Ok(Err(Rejection::Refuted(refutation)));
            }
            attacks += 1;
            let mut doubt = doubt::doubt(formula, attack, self, burden)?;
            if doubt == Some(Doubt::FewUnseen) && !attack.has_pushed_census {
                if let Some(refutation) = attack.push_census(self)? {
                    return Ok(Err(Rejection::Refuted(refutation)));
                }
                doubt = doubt::doubt(formula, attack, self, burden)?;
            }
            // Where search finds hardly any new cases, more of it will not remove a doubt.
            let new_cases = self.study.survey.solved().len() - solved_before;
            let has_stalled = attack.was_thorough() && new_cases * STALLED_PARTS < solved_before;
            if doubt.as_ref().is_none_or(Doubt::is_final)
                || has_stalled
                || attacks == MAX_ATTACKS
                || !attack.has_time(self)
            {
                break doubt;
            }
        };
        let proof = if proves_early { Ok(false) } else { self.prove(formula)? };
        Ok(match (proof, doubt) {
            (Err(refutation), _) => Err(Rejection::Refuted(refutation)),
            (Ok(false), Some(doubt)) => Err(Rejection::Doubted(doubt)),
            (Ok(is_proved), _) => Ok(is_proved),
        })
    }
}
