//! A finite list of cases which, if a formula gets them right, proves it for every heap size of a
//! subtraction game.

use std::fmt::Display;
use std::ops::RangeInclusive;

use boyi_cases::{Case, Int};
use boyi_heaps::{Period, Rule};

use crate::failure::Failure;

/// A subtraction game whose cases are a heap size and then one parameter.
#[derive(Clone, Copy, Debug)]
pub struct Periodic {
    parameters: (Int, Int),
    steps: fn(u64) -> Vec<u64>,
    formula_period: fn(u64) -> Option<u64>,
}

impl Periodic {
    /// `parameters` is the least and the greatest parameter to prove. For a parameter, `steps`
    /// gives the amounts that a move may take, and `formula_period` the period with which the
    /// formula claims to repeat.
    pub const fn new(
        parameters: (Int, Int),
        steps: fn(u64) -> Vec<u64>,
        formula_period: fn(u64) -> Option<u64>,
    ) -> Self {
        Self { parameters, steps, formula_period }
    }

    pub(crate) fn parameters(&self) -> RangeInclusive<u64> {
        self.parameters.0 as u64..=self.parameters.1 as u64
    }

    /// Returns the game's proved period, and the cases on which to test the formula. Past the
    /// preperiod (the heaps before the game starts to repeat), the game and the formula both repeat
    /// with the least common multiple of their periods. So if they agree up to the preperiod plus
    /// that multiple, they agree for every heap.
    pub(crate) fn cases(
        &self,
        parameter: u64,
    ) -> Result<(Period, impl Iterator<Item = Case> + use<>), Failure> {
        let no_proof =
            |cause: &dyn Display| Failure::Broken(format!("no period for {parameter}: {cause}"));
        let rule = Rule::subtraction((self.steps)(parameter)).map_err(|error| no_proof(&error))?;
        let proved = boyi_heaps::period(&rule, &boyi_heaps::Options::new())
            .map_err(|error| no_proof(&error))?;
        let stated =
            (self.formula_period)(parameter).ok_or_else(|| no_proof(&"the formula states none"))?;
        let common = (1..).map(|times| times * proved.period()).find(|length| length % stated == 0);
        // Heap 0 may not be a legal case, so the range starts at 1 and ends one heap later.
        let near = 1..=proved.preperiod() + common.unwrap_or(u64::MAX);
        // Huge heaps test whether the formula really has the period that it claims.
        let far = (0..64).map(|bits| u64::MAX >> bits);
        Ok((
            proved,
            near.chain(far).map(move |heap| Case::of_ints([heap.into(), parameter.into()])),
        ))
    }
}
