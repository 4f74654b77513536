//! Random cases built around a given number, such as a constant from a program's source. For 1000,
//! the case may have `n = 1000`, or a list whose sum is 1000, and so on.

use boyi_term::Interval;

use crate::edit::places::numbers_of;
use crate::expr::ANY_BOUND;
use crate::{Case, Dice, Field, Format, Int, Kind, Scale};

/// How the number of a [`Wish`] appears in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberRole {
    /// It is one of the numbers of the case, or the length of a word.
    One,
    /// Every number equals it.
    Every,
    /// It is the greatest number.
    Maximum,
    /// It is the least number.
    Minimum,
    /// The numbers add up to it.
    Sum,
    /// The numbers xor to it.
    Xor,
    /// Two numbers differ by it.
    Difference,
    /// It is one number divided by another, rounded down.
    Quotient,
    /// It is the product of two numbers. If the first does not divide it, the product is slightly
    /// more.
    Product,
}

impl NumberRole {
    /// Every role.
    pub const ALL: [Self; 9] = {
        use NumberRole::*;
        [One, Every, Maximum, Minimum, Sum, Xor, Difference, Quotient, Product]
    };
}

/// A number that a case should hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wish {
    /// The number.
    pub number: Int,
    /// How it appears.
    pub role: NumberRole,
    /// The [slot](Field::slot) of the field whose numbers are meant, or `None` for all the numbers
    /// that are not lengths.
    pub slot: Option<usize>,
}

impl Format {
    /// Whether the declared limits may allow a case that holds `wish.number` in the role asked for,
    /// such as a list's sum. Limits that depend on other fields are taken at their widest.
    pub fn may_grant(&self, wish: Wish) -> bool {
        let Wish { number, role, slot } = wish;
        let all = self.all_fields();
        let fields = Vec::from_iter(all.into_iter().filter(|field| is_meant(field, slot)));
        let Some(span) = fields.iter().map(|x| self.spans[x.slot]).reduce(Interval::hull) else {
            return false;
        };
        let are_several = match fields[..] {
            [only] => only.has_free_numbers() && !self.is_single(only),
            _ => true,
        };
        let most = span.magnitude();
        match role {
            _ if !ANY_BOUND.contains(number) => false,
            NumberRole::One => slot.is_some() && span.contains(number),
            _ if !are_several => false,
            NumberRole::Every | NumberRole::Maximum | NumberRole::Minimum => span.contains(number),
            NumberRole::Sum => {
                let count = fields.iter().map(|field| self.most_numbers(field));
                let count = count.fold(0, Int::saturating_add);
                (span.lo.min(0).saturating_mul(count)..=span.hi.saturating_mul(count))
                    .contains(&number)
            }
            NumberRole::Xor => number >= 0 && number.leading_zeros() >= most.leading_zeros(),
            NumberRole::Difference => (0..=span.hi - span.lo).contains(&number),
            NumberRole::Quotient => (1..=span.hi).contains(&number),
            NumberRole::Product => (1..=most.saturating_mul(most)).contains(&number),
        }
    }

    /// The least length of sequence that `wish` needs. A sum of 1000 from numbers up to 10, for
    /// example, needs about 100 of them.
    pub fn length_needed(&self, wish: Wish) -> Int {
        let own = wish.slot.map(|slot| (self.all_fields()[slot], wish.number));
        let is_length = |field: &Field| field.is_length || matches!(field.kind, Kind::Str { .. });
        let lengths = self.prerequisites(wish).into_iter().chain(own).filter(|x| is_length(x.0));
        lengths.map(|(field, least)| least.min(self.spans[field.slot].hi)).fold(0, Int::max)
    }

    /// A random legal case that holds the numbers in `wishes` as far as the limits allow, and is
    /// otherwise no larger than `scale`. A field that limits such a number is raised too: if
    /// `k <= n`, a wish for `k = 1000` makes `n` at least 1000.
    pub fn grant(&self, dice: &mut Dice, scale: Scale, wishes: &[Wish]) -> Option<Case> {
        let all = self.all_fields();
        let is_pinned = |wish: &Wish| {
            let field = wish.slot.map(|slot| all[slot]).filter(|_| wish.role == NumberRole::One);
            field.is_some_and(|field| self.is_single(field) || !field.has_free_numbers())
        };
        let (pinned, others): (Vec<Wish>, Vec<Wish>) = wishes.iter().partition(|x| is_pinned(x));
        let mut pins = Vec::from_iter(pinned.iter().filter_map(|x| Some((x.slot?, x.number))));
        for (field, least) in wishes.iter().flat_map(|&wish| self.prerequisites(wish)) {
            let spare =
                [0, 1, dice.any_magnitude(0, if field.is_length { 2 } else { least.max(0) })];
            pins.push((field.slot, least.saturating_add(dice.pick(&spare))));
        }
        let mut draft = self.generate_pinned(dice, scale, &pins).ok()?;
        for wish in others {
            let is_free = |field: &Field| {
                is_meant(field, wish.slot) && !pinned.iter().any(|x| x.slot == Some(field.slot))
            };
            let spans = all.iter().filter(|field| is_free(field)).map(|x| self.spans[x.slot]);
            let span = spans.reduce(Interval::hull)?;
            plant(dice, wish, span, numbers_of(&self.fields, &mut draft.values, is_free))?;
        }
        self.fit(&draft).ok()
    }

    /// Whether a case holds exactly one number of `field`.
    fn is_single(&self, field: &Field) -> bool {
        field.is_int() && self.fields.iter().any(|top| top.slot == field.slot)
    }

    /// The top-level field that contains `field`, which may be `field` itself.
    fn holder(&self, field: &Field) -> &Field {
        self.fields.iter().rfind(|top| top.slot <= field.slot).unwrap_or(&self.fields[0])
    }

    fn most_numbers(&self, field: &Field) -> Int {
        crate::sizes::most_values(self.holder(field), &self.spans)
    }

    /// The integer fields that must be raised before a case can hold `wish.number`, each with the
    /// least value needed. If `k <= n`, then `k = 1000` needs `n` to be at least 1000.
    fn prerequisites(&self, wish: Wish) -> Vec<(&Field, Int)> {
        let (all, mut prerequisites) = (self.all_fields(), Vec::new());
        for field in all.iter().filter(|field| is_meant(field, wish.slot)) {
            let items = match wish.role {
                NumberRole::Sum => wish.number / self.spans[field.slot].hi.max(1) + 1,
                NumberRole::Difference | NumberRole::Quotient | NumberRole::Product => 2,
                NumberRole::One
                | NumberRole::Every
                | NumberRole::Maximum
                | NumberRole::Minimum
                | NumberRole::Xor => 0,
            };
            let count = self.holder(field).lengths().last().and_then(|length| length.slot());
            prerequisites.extend(count.filter(|_| items > 1).map(|slot| (all[slot], items)));
            // Go backwards, to follow chains of limits such as `a <= k <= n`.
            let mut limited = vec![*field];
            for &earlier in all[..field.slot].iter().rev() {
                let limits = |later: &&Field| {
                    let is_word = matches!(later.kind, Kind::Str { .. });
                    later.is_bounded_by(earlier.slot)
                        || (is_word && later.is_sized_by(earlier.slot))
                };
                if limited.iter().any(limits) {
                    limited.push(earlier);
                    prerequisites.push((earlier, wish.number));
                }
            }
        }
        prerequisites
    }
}

fn is_meant(field: &Field, slot: Option<usize>) -> bool {
    slot.map_or(field.has_free_numbers(), |slot| field.slot == slot && field.has_range())
}

/// Changes `numbers` so that `wish.number` is their sum, their maximum, or whatever `wish.role`
/// says. It tries to keep them within `span`.
fn plant(dice: &mut Dice, wish: Wish, span: Interval, mut numbers: Vec<&mut Int>) -> Option<()> {
    let (target, last) = (wish.number, numbers.len().checked_sub(1)?);
    // Programs most often go wrong at the first or last element, so favour those.
    let places = [0, last, dice.below(last + 1)];
    let chosen = dice.pick(&places);
    let other = (chosen + 1 + dice.below(last.max(1))) % (last + 1);
    let partner = *numbers[other];
    let value = match wish.role {
        NumberRole::One => target,
        NumberRole::Every => {
            numbers.iter_mut().for_each(|x| **x = target);
            target
        }
        NumberRole::Maximum => {
            numbers.iter_mut().for_each(|x| **x = target.min(**x));
            target
        }
        NumberRole::Minimum => {
            for x in numbers.iter_mut().filter(|x| ***x < target) {
                **x = (target + (**x - span.lo)).min(span.hi);
            }
            target
        }
        NumberRole::Sum => {
            let mut missing = numbers.iter().fold(target, |rest, x| rest.saturating_sub(**x));
            for place in (chosen..=last).chain(0..chosen) {
                let new = numbers[place].saturating_add(missing).clamp(span.lo, span.hi);
                missing = missing.saturating_sub(new - *numbers[place]);
                *numbers[place] = new;
            }
            *numbers[chosen]
        }
        NumberRole::Xor => {
            let value = numbers.iter().fold(target ^ *numbers[chosen], |all, x| all ^ **x);
            // If the value needed is above the limit, move its top bit into another number.
            let top_bit = if value > span.hi { 1 << value.checked_ilog2()? } else { 0 };
            *numbers[other] ^= top_bit;
            value ^ top_bit
        }
        NumberRole::Difference => {
            *numbers[other] = partner.min(span.hi - target);
            *numbers[other] + target
        }
        NumberRole::Quotient => {
            let divisor = partner.clamp(1, (span.hi / target).max(1));
            *numbers[other] = divisor;
            divisor * target + dice.between(0, divisor - 1)
        }
        NumberRole::Product => {
            let factor = partner.max((target - 1) / span.hi.max(1) + 1).min(target);
            *numbers[other] = factor;
            (target - 1) / factor + 1
        }
    };
    *numbers[chosen] = value;
    Some(())
}
