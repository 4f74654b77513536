//! A program against itself: its answer to a case must fit its own answers one move on.
//!
//! If it says that a case is lost, and also that a case one move on is lost for the player to move, one
//! of the two answers is wrong. That needs no oracle, however large the cases are.

use std::slice;

use boyi_cases::{Case, Pack};

use super::{Examined, Examiner, Way};
use crate::failure::Failure;
use crate::finding::{Exchange, Expected, Finding};
use crate::ply::Ply;
use crate::statement::Answer;
use crate::verdict::{Evidence, Verdict};
use crate::wording::{counted, cut};

/// The most answers one move on that a report lists, and the most characters of a case in it.
const LISTED_ANSWERS: usize = 4;
const CASE_WIDTH: usize = 60;

/// What the subject said about some cases.
#[derive(Default)]
struct Claims {
    /// The answer to each case; `None` where the output could not be read, or the time ran out.
    answers: Vec<Option<Answer>>,
    runs: Vec<Exchange>,
    was_warm: bool,
}

impl Examiner<'_> {
    /// Runs the subject on the cases of all `plies`, and looks for a contradiction. A case counts as
    /// compared only if the answers one move on imply an answer for it.
    pub(super) fn hold_against_itself(
        &mut self,
        plies: &[Ply],
        way: Way,
    ) -> Result<Examined, Failure> {
        let (mut cases, mut answers, mut finding) = (Vec::new(), Vec::new(), None);
        match self.ask(plies.iter().flat_map(Ply::cases), way)? {
            Err(fault) => finding = Some(*fault),
            Ok(claims) => {
                let mut rest = &claims.answers[..];
                for ply in plies {
                    let own;
                    (own, rest) = rest.split_at(ply.cases().count());
                    let Some((answer, fits)) = ply.implied(self.lineup.statement, own) else {
                        continue;
                    };
                    cases.push(ply.case.clone());
                    answers.push(answer);
                    if !fits && finding.is_none() {
                        finding = self.contradiction(ply, own, way)?;
                    }
                }
            }
        }
        let compared = Some(Expected::new(answers, Evidence::OnePly));
        Ok(Examined { cases, compared, finding, was_near_time_limit: false })
    }

    /// Runs the subject on `cases`, packing as many into each input as the judge is known to allow.
    fn ask<'c>(
        &mut self,
        cases: impl Iterator<Item = &'c Case>,
        way: Way,
    ) -> Result<Result<Claims, Box<Finding>>, Failure> {
        let statement = self.lineup.statement;
        let (mut cases, mut claims) = (cases.peekable(), Claims::default());
        while cases.peek().is_some() {
            let mut pack = Pack::new(statement.format());
            while pack.cases().len() < statement.known_cap()
                && cases.next_if(|&case| pack.push(case.clone()).is_ok()).is_some()
            {}
            let input = pack.into_cases();
            if input.is_empty() || (self.halt.is_due() && !claims.runs.is_empty()) {
                claims.answers.extend(vec![None; input.len() + cases.count()]);
                break;
            }
            let output = match self.run(&input, way)? {
                Ok(output) => output,
                Err(fault) => return Ok(Err(fault)),
            };
            match statement.read_answers(&output, input.len(), self.lineup.comparison) {
                Some(answers) => claims.answers.extend(answers.into_iter().map(Some)),
                None => claims.answers.extend(input.iter().map(|_| None)),
            }
            claims.was_warm |= self.is_warm(&input, way);
            claims.runs.push((input, output));
        }
        Ok(Ok(claims))
    }

    /// Runs the cases of `ply` again by themselves, and returns the contradiction if it is still there.
    /// If a single move shows it, only that move is kept.
    fn contradiction(
        &mut self,
        ply: &Ply,
        claims: &[Option<Answer>],
        way: Way,
    ) -> Result<Option<Finding>, Failure> {
        let statement = self.lineup.statement;
        for ply in ply.better_move(statement, claims).iter().chain([ply]) {
            let Claims { answers, runs, was_warm } = match self.ask(ply.cases(), way)? {
                Ok(claims) => claims,
                Err(fault) => return Ok(Some(*fault)),
            };
            if let Some((implied, false)) = ply.implied(statement, &answers) {
                let expected = Expected::fitting(vec![ply.clone()]);
                let input = slice::from_ref(&ply.case);
                return Ok(Some(Finding {
                    details: self.reasons(ply, &answers, &implied),
                    contradiction: runs,
                    was_warm,
                    ..Finding::new(input, Verdict::WrongAnswer, Some(&expected))
                }));
            }
        }
        Ok(None)
    }

    /// The lines of a report that say why the subject's answers (`claims`) to the cases of `ply`
    /// cannot all be right.
    fn reasons(&self, ply: &Ply, claims: &[Option<Answer>], implied: &Answer) -> Vec<String> {
        let statement = self.lineup.statement;
        let mut said = ply.cases().zip(claims).filter_map(|(case, claim)| {
            let case = cut(&statement.format().inline(case), CASE_WIDTH);
            Some(format!("`{}` for the case {case}", statement.text(claim.as_ref()?)))
        });
        let first = said.next().unwrap_or_default();
        let mut lines =
            vec![format!("These answers cannot all be right. The program says {first}.")];
        let next = Vec::from_iter(said.by_ref().take(LISTED_ANSWERS));
        if !next.is_empty() {
            let more = match said.count() as u64 {
                0 => String::new(),
                more => format!("; and {}", counted(more, "more answer")),
            };
            lines.push(format!("One move on from there, it says {}{more}.", next.join("; ")));
        }
        let implied = statement.text(implied);
        lines.push(format!("By the rules, the best first move then gives `{implied}`."));
        lines
    }
}
