//! Who is wrong on a shrunk input: the subject, or the oracle that it was compared with?
//!
//! Wherever search reaches, its answer decides. Beyond search, differing from an unproved guess
//! does not make a subject wrong: without other evidence, the verdict is [`Verdict::Disputed`].

use std::slice;

use boyi_cases::Case;

use super::{Confirmed, Confirmer};
use crate::examiner::{SubjectKind, Way};
use crate::failure::{Failure, within_budget};
use crate::finding::{Expected, Finding};
use crate::halt::Halt;
use crate::judging::Judging;
use crate::metered::MeteredSession;
use crate::oracle::{FormulaOneMoveOn, Oracles, ProgramOneMoveOn, SearchEffort};
use crate::ply::Ply;
use crate::problem::Proof;
use crate::session::Probe;
use crate::tuning;
use crate::verdict::{Evidence, Verdict};

/// A finding that stands, or why it does not.
type Settled = Result<Finding, Confirmed>;

impl Confirmer<'_, '_> {
    pub(super) fn settle(&mut self, finding: Finding) -> Result<Settled, Failure> {
        self.examiner.halt = self.time.map_or_else(Halt::default, |time| Halt::after(time.usual));
        let acceptor = self.examiner.lineup.acceptor.clone();
        let Some(finding) = acceptor.clarify(self.examiner, finding)? else {
            return Ok(Err(Confirmed::Void));
        };
        let settled = match finding.evidence() {
            _ if !finding.dialogue.is_empty() => return Ok(Ok(finding)),
            Some(Evidence::Search) => Ok(finding),
            Some(Evidence::OnePly) => Ok(self.trace_contradiction(finding)?),
            _ => self.judge_again(finding)?,
        };
        if let Ok(finding) = &settled {
            self.search_afresh(finding)?;
        }
        Ok(settled)
    }

    fn refuted(&self, evidence: Evidence, by: Evidence, input: &[Case]) -> Settled {
        let input = self.examiner.lineup.statement.input(input);
        Err(Confirmed::OracleRefuted { evidence, by: by.phrase(), input })
    }

    /// The answers by a search with a large budget. It is skipped when a formula or a known mistake
    /// is tested in a game with boxes: a case inside a box has been searched already.
    fn search(&mut self, input: &[Case]) -> Result<Option<Expected>, Failure> {
        let lineup = &self.examiner.lineup;
        if lineup.kind != SubjectKind::Program && lineup.problem.regions().is_some() {
            return Ok(None);
        }
        let answers = self.examiner.session.search(input, tuning::THOROUGH_STEPS)?;
        Ok(answers.map(|answers| Expected::new(answers, Evidence::Search)))
    }

    /// Searches the failing case once more with empty tables, and fails if the answer changes. Cases share
    /// tables, so rules that keep hidden state can give answers that depend on the cases before.
    fn search_afresh(&self, finding: &Finding) -> Result<(), Failure> {
        let lineup = &self.examiner.lineup;
        // Where several outputs are right, the rules need not always give the same one.
        let is_comparable = lineup.problem.judging() == Judging::Comparison
            && finding.evidence() == Some(Evidence::Search);
        let index = finding.culprit.unwrap_or(0);
        let known = finding.expected.as_ref().and_then(|expected| expected.answers.get(index));
        let Some(known) = known.filter(|_| is_comparable) else { return Ok(()) };
        let input = &finding.input[index..=index];
        match MeteredSession::new(lineup.problem).search(input, tuning::THOROUGH_STEPS)? {
            Some(fresh) if fresh[0].text != known.text => {
                Err(Failure::HiddenState { case: lineup.statement.format().inline(&input[0]) })
            }
            _ => Ok(()),
        }
    }

    /// The legal cases that start from a position one move on from `case`; empty if the moves
    /// cannot be listed.
    fn next_cases(&mut self, case: &Case) -> Result<Vec<Case>, Failure> {
        let ply = self.examiner.session.metered(tuning::THOROUGH_STEPS, |session, meter| {
            Ply::of(session, case, tuning::PLY_MOVES, meter)
        });
        let ply = within_budget(ply)?.and_then(Probe::found);
        Ok(ply.iter().flat_map(|ply| ply.cases().skip(1).cloned()).collect())
    }

    /// A subject that contradicts itself is wrong either on the case or on a case one move on. This
    /// function steps to a smaller case one move on for as long as the subject contradicts itself
    /// there too. It then searches the last case and those one move on, if it can, to find the one
    /// that is answered wrongly.
    fn trace_contradiction(&mut self, mut finding: Finding) -> Result<Finding, Failure> {
        for _ in 0..tuning::DESCENT {
            let mut next = self.next_cases(&finding.input[0])?;
            next.retain(|case| *case < finding.input[0]);
            next.sort();
            let halt = self.examiner.halt.clone();
            let in_time = next.iter().take(tuning::DESCENT).take_while(|_| !halt.is_due());
            let mut lower = in_time.map(|case| {
                self.retry(
                    slice::from_ref(case),
                    Verdict::WrongAnswer,
                    SearchEffort::NoSearch,
                    Way::Fresh,
                )
            });
            match lower.find_map(Result::transpose).transpose()? {
                Some(lower) if lower.evidence() == Some(Evidence::OnePly) => finding = lower,
                _ => break,
            }
        }
        let is_program = self.examiner.lineup.kind == SubjectKind::Program;
        let case = finding.input[0].clone();
        for suspect in [vec![case.clone()], self.next_cases(&case)?].concat() {
            let input = slice::from_ref(&suspect);
            let Some(right) = self.search(input)? else { break };
            if let Some(found) = self.examiner.attempt(input, Some(&right), Way::Fresh)? {
                return Ok(found);
            }
            // The subject agrees with search here. So the answer that its answers one move on imply
            // is the wrong one, and must not be shown as expected.
            finding.expected = finding.expected.filter(|_| is_program);
        }
        if !is_program {
            let why =
                "The formula contradicts itself: it is wrong here, or in its move, or one move on.";
            finding.details.push(why.to_owned());
        }
        Ok(finding)
    }

    /// Checks a finding whose answers did not come from search. The shrunk input may now be within reach of
    /// search, which then shows whether the oracle was right.
    fn judge_again(&mut self, mut finding: Finding) -> Result<Settled, Failure> {
        let lineup = self.examiner.lineup.clone();
        let searched = self.search(&finding.input)?;
        if lineup.kind == SubjectKind::Formula {
            finding.expected = searched.or(finding.expected);
            return Ok(Ok(finding));
        }
        let session = &mut self.examiner.session;
        let trusted = match finding.expected.take() {
            None => lineup.oracles.without(Evidence::OnePly).expect(
                &finding.input,
                session,
                SearchEffort::NoSearch,
            )?,
            known => known,
        };
        if let Some((searched, trusted)) = searched.as_ref().zip(trusted.as_ref()) {
            let output = trusted.output(lineup.statement);
            if lineup.acceptor.object(&finding.input, searched, &output, session)?.is_some() {
                return Ok(self.refuted(trusted.evidence, Evidence::Search, &finding.input));
            }
        }
        finding.expected = searched.or(trusted);
        if finding.verdict == Verdict::WrongAnswer && finding.evidence() == Some(Evidence::Guess) {
            return self.settle_dispute(finding);
        }
        Ok(Ok(finding))
    }

    /// Decides who is wrong when a program and an unproved guess differ on an input beyond search.
    /// It tries the one-ply check on the guess, then faults that the program shows by itself, then
    /// a proof.
    fn settle_dispute(&mut self, mut finding: Finding) -> Result<Settled, Failure> {
        let lineup = self.examiner.lineup.clone();
        let guessed = finding.expected.clone().expect("the guess has answered");
        let index = finding.wrong_case().unwrap_or(0);
        let input = &finding.input[index..=index];
        let session = &mut self.examiner.session;
        // If the guess raises an error one move on, this check is skipped.
        let implied = Oracles::of(FormulaOneMoveOn).expect(input, session, SearchEffort::NoSearch);
        if implied
            .ok()
            .flatten()
            .is_some_and(|it| it.answers[0].text != guessed.answers[index].text)
        {
            return Ok(self.refuted(Evidence::Guess, Evidence::OnePly, input));
        }
        if lineup.acceptor.is_equality()
            && let Some(found) = self.wrong_by_itself(&finding, &guessed, index)?
        {
            return Ok(Ok(found));
        }
        match lineup.problem.prove_guess(&Halt::after(tuning::DISPUTE_TIME)) {
            Proof::Proved => {
                finding.expected = Some(Expected { evidence: Evidence::Proof, ..guessed })
            }
            Proof::Refuted(case, _) => {
                let input = lineup.statement.input(&[case]);
                let (evidence, by) = (Evidence::Guess, "the prover");
                return Ok(Err(Confirmed::OracleRefuted { evidence, by, input }));
            }
            Proof::Unknown => finding.verdict = Verdict::Disputed,
        }
        Ok(Ok(finding))
    }

    /// Looks for a fault of the program on the case at `index` that holds even if the guess is wrong: an
    /// output that is no answer at all, an answer that depends on other cases, or a contradiction.
    fn wrong_by_itself(
        &mut self,
        finding: &Finding,
        guessed: &Expected,
        index: usize,
    ) -> Result<Option<Finding>, Failure> {
        let (statement, comparison) =
            (self.examiner.lineup.statement, self.examiner.lineup.comparison);
        let without_guess =
            |why: String| Finding { expected: None, details: vec![why], ..finding.clone() };
        let (count, words) = (finding.input.len(), statement.words());
        if !words.is_empty() && statement.read_answers(&finding.got, count, comparison).is_none() {
            let words = words.join(", ");
            return Ok(Some(without_guess(format!(
                "The output is not one of {words} for each case."
            ))));
        }
        let input = &finding.input[index..=index];
        if count > 1
            && finding.culprit.is_some()
            && self.examiner.attempt(input, guessed.of_case(index).as_ref(), Way::Fresh)?.is_none()
        {
            return Ok(Some(without_guess(format!(
                "The program answers case {} otherwise when that is alone in the input.",
                index + 1
            ))));
        }
        let neighbours = Oracles::of(ProgramOneMoveOn::under(statement));
        match neighbours.expect(input, &mut self.examiner.session, SearchEffort::NoSearch)? {
            Some(plies) => Ok((self.examiner.attempt(input, Some(&plies), Way::Fresh)?)
                .filter(|found| found.verdict == Verdict::WrongAnswer)),
            None => Ok(None),
        }
    }
}
