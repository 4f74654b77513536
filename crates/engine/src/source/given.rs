//! Sources whose cases are fixed in advance: whole inputs, or a list of cases.

use std::collections::VecDeque;

use boyi_cases::{Case, Dice};

use crate::source::{Draft, Source};

/// Saved inputs or samples. Each stays one input, unless it has more cases than one may hold.
pub(crate) struct GivenInputs(VecDeque<VecDeque<Case>>);

impl GivenInputs {
    pub(crate) fn new(inputs: &[Vec<Case>]) -> Self {
        Self(inputs.iter().map(|input| input.clone().into()).collect())
    }
}

impl Source for GivenInputs {
    fn begin_input(&mut self, _: &mut Dice, most: usize) -> usize {
        self.0.retain(|input| !input.is_empty());
        self.0.front().map_or(1, |input| input.len().min(most))
    }

    fn draw(&mut self, _: &mut Dice) -> Draft {
        match self.0.front_mut() {
            Some(input) => input.pop_front().map_or(Draft::Miss, Draft::Case),
            None => Draft::End,
        }
    }

    fn put_back(&mut self, case: Case) {
        self.0[0].push_front(case);
    }
}

/// The cases of an iterator.
pub(crate) struct Listed<I>(pub(crate) I);

impl<I: Iterator<Item = Case> + Send> Source for Listed<I> {
    fn draw(&mut self, _: &mut Dice) -> Draft {
        self.0.next().map_or(Draft::End, Draft::Case)
    }
}
