//! Shortens the written proof. If the rules list "take 1, take 2, ..., take 27", the proof has 27
//! winning moves, where a reader wants the one formula `take n % 28`.

use boyi_term::Term;

use super::Strategy;
use super::finder::{Finder, Needs};
use crate::solver::Decider;
use crate::stop::Stepped;
use crate::translate::Binder;

/// With fewer winning moves than this, the written proof lists them, and no single formula is
/// sought.
const MIN_SUMMARISED: usize = 3;

impl Strategy<'_> {
    /// Looks for one formula that describes every good move as a change to one number, such as
    /// "take `n % 28`". Stores it in `summary` if the SMT solver proves that this move is always
    /// good.
    pub(crate) fn summarise(&mut self, decider: &mut Decider, claim: Term) -> Stepped<()> {
        let (game, useful) = (&self.setting.game, self.witnesses.useful());
        let own = &game.kinds[self.kind];
        let models = &self.witnesses.examples;
        let is_wanted = decider.left.is_thorough && useful.len() >= MIN_SUMMARISED;
        if !is_wanted || models.is_empty() || own.has_lists() {
            return Ok(());
        }
        let taken = Binder::new("d", Term::int(i64::MIN.into()), Term::int(i64::MAX.into()));
        let mut changes = Vec::new();
        for witness in useful {
            let [next] = &own.moves[witness.step].parts[..] else { return Ok(()) };
            let after =
                next.contents.numbers.iter().map(|number| number.substitute(&witness.values));
            let mut changed =
                own.variables.numbers.iter().copied().zip(after).filter(|(old, new)| old != new);
            let is_same_shape = game.kinds[next.kind].shape == own.shape;
            let (Some((old, new)), None, true) = (changed.next(), changed.next(), is_same_shape)
            else {
                return Ok(());
            };
            changes.push((old, witness.good & taken.variable.equals(old - new)));
        }
        let old = changes[0].0;
        let good =
            Term::any(changes.iter().filter(|change| change.0 == old).map(|change| change.1));
        let leading = [self.obligations.target.as_slice(), &own.variables.numbers].concat();
        let mut finder = Finder::new(vec![taken], good, claim, &leading, &[]);
        let examples =
            Needs { models, is_open: &vec![true; models.len()], focus: models.len() - 1 };
        let mut found = [false, true]
            .into_iter()
            .filter_map(|is_thorough| finder.suggest(examples, is_thorough));
        let Some(found) = found.find(|found| found.score.1 == models.len()) else { return Ok(()) };
        let need = self.setting.domain[self.kind] & Term::any(self.obligations.needs.clone());
        let fails = need & !good.replace(taken.variable, found.terms[0]);
        if self.setting.excludes(decider, fails)? {
            self.summary = Some((old, old - found.terms[0]));
        }
        Ok(())
    }
}
