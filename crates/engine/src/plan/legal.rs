//! Turns a source's draft into a case that the problem accepts, and counts the drafts that it
//! refuses.

use boyi_cases::{Case, Dice};

use crate::failure::{Failure, within_budget};
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::session::Probe;
use crate::source::Draft;
use crate::tuning;

/// A generator that gives this many illegal cases before its first legal one is at fault.
const ILLEGAL_FROM_GENERATOR: u64 = 30;
/// If the rules file's generator gives an illegal case at a new greatest size of at least this,
/// that size is taken to be beyond the limits, and the generator is not blamed.
const OVERSIZE: u64 = 64;
/// The report notes that `valid` refused most of the largest cases only if it refused at least this
/// many.
const MANY_REFUSED: u64 = 6;

#[derive(Default)]
pub(crate) struct Legality {
    lacks_generator: bool,
    /// How many of the largest random cases were shown to `valid`, and how many it refused.
    shown: u64,
    refused: u64,
    generated: u64,
    /// How many cases from the generator were illegal, and what was wrong with the first.
    illegal: u64,
    first_illegal: String,
    /// The greatest size at which the generator has worked, and the least above that at which it has not.
    good_size: u64,
    bad_size: Option<u64>,
    /// The number of values in the smallest case on which `valid` was too slow.
    too_slow_to_validate: Option<usize>,
}

impl Legality {
    /// The legal case that `draft` stands for.
    pub(crate) fn case_of(
        &mut self,
        draft: Draft,
        is_largest: bool,
        dice: &mut Dice,
        session: &mut MeteredSession,
    ) -> Result<Probe<Case>, Failure> {
        let case = match draft {
            Draft::Case(case) => case,
            Draft::Generated(size) if !self.lacks_generator => {
                return self.generate(size, dice, session);
            }
            Draft::Generated(_) | Draft::Miss | Draft::End => return Ok(Probe::Inapplicable),
        };
        let Some(is_valid) = session.is_valid(&case)? else {
            let values = case.value_count();
            if !session.halt.is_due() {
                self.too_slow_to_validate =
                    Some(self.too_slow_to_validate.unwrap_or(values).min(values));
            }
            return Ok(Probe::TooHard);
        };
        self.shown += u64::from(is_largest);
        self.refused += u64::from(is_largest && !is_valid);
        Ok(if is_valid { Probe::Found(case) } else { Probe::Inapplicable })
    }

    fn generate(
        &mut self,
        size: u64,
        dice: &mut Dice,
        session: &mut MeteredSession,
    ) -> Result<Probe<Case>, Failure> {
        // A generator may fail on sizes beyond the limits. A binary search finds the greatest that works.
        let size = self.bad_size.map_or(size, |bad| size.min(self.good_size.midpoint(bad)));
        let is_untried = self.generated > 0 && size > self.good_size;
        let seed = dice.between(0, u64::MAX.into()) as u64;
        let made = session
            .metered(tuning::THOROUGH_STEPS, |session, meter| session.generate(seed, size, meter));
        let reason = match within_budget(made) {
            Ok(None) => return Ok(Probe::TooHard),
            Ok(Some(None)) => {
                self.lacks_generator = true;
                return Ok(Probe::Inapplicable);
            }
            Ok(Some(Some(Ok(case)))) => {
                self.generated += 1;
                self.good_size = self.good_size.max(size);
                return Ok(Probe::Found(case));
            }
            Ok(Some(Some(Err(reason)))) => reason,
            Err(Failure::Broken(error)) if is_untried => {
                self.bad_size = Some(size);
                error.lines().next().unwrap_or_default().to_owned()
            }
            Err(failure) => return Err(failure),
        };
        if is_untried && size >= OVERSIZE {
            self.bad_size = Some(size);
            return Ok(Probe::Inapplicable);
        }
        if self.illegal == 0 {
            self.first_illegal = format!("at size {size}, {reason}");
        }
        self.illegal += 1;
        if self.illegal >= ILLEGAL_FROM_GENERATOR && self.generated == 0 {
            return Err(Failure::UselessGenerator { first: self.first_illegal.clone() });
        }
        Ok(Probe::Inapplicable)
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> {
        let Self { refused, shown, illegal, .. } = *self;
        let slow = self.too_slow_to_validate.map(|values| Note::SlowValid { values });
        let is_mostly_refused = refused >= MANY_REFUSED && refused * 2 >= shown;
        let refused = (is_mostly_refused && self.generated == 0)
            .then_some(Note::ValidRefused { refused, shown });
        let illegal = (illegal > 0)
            .then(|| Note::IllegalGenerated { cases: illegal, first: self.first_illegal.clone() });
        [slow, refused, illegal].into_iter().flatten()
    }
}
