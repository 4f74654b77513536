//! The cases that settle a subtraction game for every heap size.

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
    /// For each parameter in the range: the subtraction set, and the period that the formula states.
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

    /// From the preperiod on, the game and the formula both repeat with the least common multiple of
    /// their periods. So if they agree up to one such stretch past it, they agree for every heap.
    /// Returns the game's proved period, and those cases.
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
        // Heap 0 may not be a legal case, so the stretch runs one further.
        let near = 1..=proved.preperiod() + common.unwrap_or(u64::MAX);
        // The far heaps try the stated period.
        let far = (0..64).map(|bits| u64::MAX >> bits);
        Ok((
            proved,
            near.chain(far).map(move |heap| Case::of_ints([heap.into(), parameter.into()])),
        ))
    }
}
