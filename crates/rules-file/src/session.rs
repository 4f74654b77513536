//! The [`Session`] of a rules file. Each method hands its work to another module.

use boyi_cases::{Case, Int};
use boyi_engine::ply::FirstMoves;
use boyi_engine::{
    Answer, Choices, Datum, Dialogue, Explanation, Failure, Judging, Lack, Objection, Played,
    Session, StartPosition, Tactics,
};
use boyi_game::Play;
use boyi_search::{Meter, Nimber};

use crate::loaded::Loaded;
use crate::search::Searcher;
use crate::{checker, descriptions, inputs, output, play};

pub(crate) struct PythonSession<'a>(Searcher<'a>);

impl<'a> PythonSession<'a> {
    pub(crate) fn new(file: &'a Loaded) -> Self {
        Self(Searcher::new(file))
    }

    /// Runs a task that may use the evaluator. Its result stands only if the audit has found no
    /// difference, in this session or in any other.
    fn audited<T>(
        &mut self,
        task: impl FnOnce(&mut Searcher<'a>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let result = task(&mut self.0);
        self.0.file.evaluation.vouch_for(result)
    }

    /// Like `audited`, for a search of `case`. Fails if the rules list only some of the moves.
    fn searching<T>(
        &mut self,
        case: &Case,
        meter: &mut Meter,
        task: impl FnMut(&mut Searcher<'a>, &mut Meter) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.need_every_move()?;
        self.audited(|searcher| searcher.with_globals_of(case, meter, task))
    }

    /// Fails for an interactive file with a `hear` function. That accepts moves which `moves` need
    /// not list, so a search of `moves` could be wrong.
    fn need_every_move(&self) -> Result<(), Failure> {
        match self.0.file.declaration.judging() {
            Judging::Play { is_searched: false, .. } => {
                Err(Lack::EveryMove(self.0.file.statement.name().to_owned()).into())
            }
            _ => Ok(()),
        }
    }
}

impl Session for PythonSession<'_> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        self.searching(case, meter, |searcher, meter| {
            let answer = output::answer(searcher, case, meter)?;
            if searcher.file.declaration.has_checker {
                checker::vet(searcher, case, &answer, meter)?;
            }
            Ok(answer)
        })
    }

    fn formula(&mut self, cases: &[Case], meter: &mut Meter) -> Result<Vec<Answer>, Failure> {
        output::guesses(&mut self.0, cases, meter)
    }

    fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        if !self.0.file.declaration.has_start {
            let name = self.0.file.statement.name();
            return Err(Lack::Start(name.to_owned()).into());
        }
        self.searching(case, meter, |searcher, meter| searcher.grundy(case, meter))
    }

    fn part_grundy(
        &mut self,
        case: &Case,
        part: &Datum,
        meter: &mut Meter,
    ) -> Result<Nimber, Failure> {
        let part = descriptions::position(part);
        self.searching(case, meter, |searcher, meter| searcher.part_grundy(case, &part, meter))
    }

    fn start(&mut self, case: &Case, meter: &mut Meter) -> Result<Option<StartPosition>, Failure> {
        descriptions::start(&mut self.0, case, meter)
    }

    fn part_moves(
        &mut self,
        case: &Case,
        part: &Datum,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Vec<Datum>>>, Failure> {
        self.need_every_move()?;
        descriptions::part_moves(&mut self.0, case, part, limit, meter)
    }

    fn features(&mut self, case: &Case, meter: &mut Meter) -> Result<Vec<(String, Int)>, Failure> {
        descriptions::features(&mut self.0, case, meter)
    }

    fn choices(
        &mut self,
        case: &Case,
        path: &[usize],
        meter: &mut Meter,
    ) -> Result<Choices, Failure> {
        self.need_every_move()?;
        self.audited(|searcher| searcher.choices(case, path, meter))
    }

    fn explain(&mut self, case: &Case, meter: &mut Meter) -> Result<Explanation, Failure> {
        if !self.searching(case, meter, |searcher, meter| {
            output::rests_on_start(searcher, case, meter)
        })? {
            return Err(Lack::LineOfPlay.into());
        }
        self.searching(case, meter, |searcher, meter| searcher.explain(case, meter))
    }

    fn first_moves(
        &mut self,
        case: &Case,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Option<FirstMoves>, Failure> {
        self.need_every_move()?;
        let declaration = &self.0.file.declaration;
        let is_score = declaration.play() == Play::Score;
        // The one-ply check works out a case's score from the answers one move later. That is
        // possible only if the printed answer is the score itself.
        if is_score && (declaration.has_output || !declaration.words.is_empty()) {
            return Ok(None);
        }
        let moves = self.audited(|searcher| inputs::successors(searcher, case, limit, meter))?;
        Ok(moves.map(|moves| {
            let (gains, next) = moves.into_iter().unzip();
            FirstMoves { next, gains: is_score.then_some(gains) }
        }))
    }

    fn check(
        &mut self,
        input: &[Case],
        output: &str,
        ignore_case: bool,
        meter: &mut Meter,
    ) -> Result<Option<Objection>, Failure> {
        self.audited(|searcher| checker::check(searcher, input, output, ignore_case, meter))
    }

    fn play(
        &mut self,
        case: &Case,
        tactics: &Tactics,
        dialogue: &mut dyn Dialogue,
        meter: &mut Meter,
    ) -> Result<Played, Failure> {
        self.audited(|searcher| play::play(searcher, case, tactics, dialogue, meter))
    }

    fn is_valid(&mut self, case: &Case, meter: &mut Meter) -> Result<bool, Failure> {
        self.audited(|searcher| inputs::is_valid(searcher, case, meter))
    }

    fn generate(
        &mut self,
        seed: u64,
        size: u64,
        meter: &mut Meter,
    ) -> Result<Option<Result<Case, String>>, Failure> {
        self.audited(|searcher| inputs::generate(searcher, seed, size, meter))
    }
}
