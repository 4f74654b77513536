//! The rules of play on one heap.

use std::fmt;

/// The bits of an octal digit: what a move may leave of the heap.
pub(crate) const LEAVES_NOTHING: u8 = 1;
pub(crate) const LEAVES_ONE_HEAP: u8 = 2;
pub(crate) const LEAVES_TWO_HEAPS: u8 = 4;

/// How a heap may be changed. The player who cannot move loses.
///
/// | Text | A move |
/// |---|---|
/// | `0.77`, `.77`, `4.72` | takes k counters as digit k allows: 1 to leave nothing, 2 to leave one heap, 4 to leave two, or a sum of these. The digit before the point, 0 or 4, is for k = 0 |
/// | `sub:1,2,7` | takes one of the listed amounts |
/// | `grundy` | splits a heap into two of different sizes |
///
/// A code has at most 256 digits after the point. A set lists at most 100,000 amounts, each from 1
/// to 10^9.
///
/// ```
/// use boyi_heaps::Rule;
/// assert_eq!(".770".parse::<Rule>()?.to_string(), "0.77");
/// assert_eq!("sub:7,1,2".parse::<Rule>()?, Rule::subtraction([1, 2, 7])?);
/// # Ok::<(), boyi_heaps::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(pub(crate) RuleKind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RuleKind {
    /// Digit k is for taking k counters. There are at least two, and no needless zero at the end.
    Octal(Vec<u8>),
    /// Ascending, distinct and not empty.
    Subtraction(Vec<usize>),
    Grundy,
}

impl Rule {
    /// The game in which a move takes one of `amounts` from the heap. Order and repeats do not
    /// matter.
    ///
    /// # Errors
    ///
    /// If there is no amount, or the limits of [`Rule`] are exceeded.
    pub fn subtraction(amounts: impl IntoIterator<Item = u64>) -> Result<Self, RuleError> {
        let mut set = Vec::new();
        for amount in amounts {
            let place = HeapPlace::Amount(set.len() + 1);
            push_amount(&mut set, amount).map_err(|cause| RuleError { place, cause })?;
        }
        if set.is_empty() {
            return Err(RuleError { place: HeapPlace::Amount(1), cause: Cause::NoAmount });
        }
        Ok(Self::from_amounts(set))
    }

    pub(crate) fn from_amounts(mut amounts: Vec<usize>) -> Self {
        amounts.sort_unstable();
        amounts.dedup();
        Self(RuleKind::Subtraction(amounts))
    }

    pub(crate) fn from_digits(mut digits: Vec<u8>) -> Self {
        let last = digits.iter().rposition(|&digit| digit != 0).unwrap_or(0);
        digits.resize(last.max(1) + 1, 0);
        Self(RuleKind::Octal(digits))
    }

    /// Every move from `heap`, as the two heaps that it leaves: the smaller first, and 0 for none.
    ///
    /// This is the definition of the game. The fast solvers do not use it, and are tested against it.
    ///
    /// ```
    /// let kayles: boyi_heaps::Rule = "0.77".parse()?;
    /// assert!(kayles.moves(4).eq([(0, 3), (1, 2), (0, 2), (1, 1)]));
    /// assert!(kayles.moves(1).eq([(0, 0)]));
    /// # Ok::<(), boyi_heaps::RuleError>(())
    /// ```
    pub fn moves(&self, heap: u64) -> impl Iterator<Item = (u64, u64)> {
        let splits = |total: u64| (1..=total / 2).map(move |part| (part, total - part));
        let moves: Box<dyn Iterator<Item = (u64, u64)> + Send> = match &self.0 {
            RuleKind::Octal(digits) => {
                Box::new((0..=heap).zip(digits).flat_map(move |(taken, digit)| {
                    let rest = heap - taken;
                    let unsplit = if rest == 0 { LEAVES_NOTHING } else { LEAVES_ONE_HEAP };
                    let whole = (digit & unsplit != 0).then_some((0, rest));
                    let split = (digit & LEAVES_TWO_HEAPS != 0).then(|| splits(rest));
                    whole.into_iter().chain(split.into_iter().flatten())
                }))
            }
            RuleKind::Subtraction(amounts) => Box::new(
                amounts.iter().filter_map(move |&taken| Some((0, heap.checked_sub(taken as u64)?))),
            ),
            RuleKind::Grundy => {
                Box::new(splits(heap).filter(|(smaller, larger)| smaller != larger))
            }
        };
        moves
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            RuleKind::Octal(digits) => {
                write!(f, "{}.", digits[0])?;
                digits[1..].iter().try_for_each(|digit| write!(f, "{digit}"))
            }
            RuleKind::Subtraction(amounts) => {
                write!(f, "sub:{}", amounts[0])?;
                amounts[1..].iter().try_for_each(|amount| write!(f, ",{amount}"))
            }
            RuleKind::Grundy => f.write_str("grundy"),
        }
    }
}

pub(crate) const MAX_DIGITS: usize = 256;
const MAX_AMOUNTS: usize = 100_000;
const MAX_AMOUNT: u64 = 1_000_000_000;

pub(crate) fn push_amount(amounts: &mut Vec<usize>, amount: u64) -> Result<(), Cause> {
    if !(1..=MAX_AMOUNT).contains(&amount) {
        return Err(Cause::AmountOutOfRange);
    }
    if amounts.len() == MAX_AMOUNTS {
        return Err(Cause::TooManyAmounts);
    }
    amounts.push(amount as usize);
    Ok(())
}

/// A malformed rule. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct RuleError {
    pub(crate) place: HeapPlace,
    pub(crate) cause: Cause,
}

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum HeapPlace {
    #[error("character {0}")]
    Character(usize),
    #[error("amount {0}")]
    Amount(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("expected an octal code such as 0.77, a subtraction set such as sub:1,2,7, or grundy")]
    UnknownKind,
    #[error("the digit before the point must be 0 or 4")]
    LeadingDigit,
    #[error("expected the point of an octal code such as 0.77")]
    NoPoint,
    #[error("expected a digit after the point")]
    NoDigit,
    #[error("{0:?} is not an octal digit")]
    NotOctal(char),
    #[error("a code has at most {MAX_DIGITS} digits after the point")]
    TooManyDigits,
    #[error("expected an amount to take")]
    NoAmount,
    #[error("expected a digit or a comma, found {0:?}")]
    NotDecimal(char),
    #[error("an amount must be from 1 to {MAX_AMOUNT}")]
    AmountOutOfRange,
    #[error("a set has at most {MAX_AMOUNTS} amounts")]
    TooManyAmounts,
}
