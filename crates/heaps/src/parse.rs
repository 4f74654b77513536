//! Reads a rule from text.
//!
//! Errors give a place in characters. Everything before the first error is ASCII, so the byte
//! offset is that place.

use std::str::FromStr;

use crate::rule::{Cause, HeapPlace, MAX_DIGITS, Rule, RuleError, RuleKind, push_amount};

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if text == "grundy" {
            Ok(Self(RuleKind::Grundy))
        } else if let Some(list) = text.strip_prefix("sub:") {
            subtraction_set(list, text.len() - list.len())
        } else {
            octal_code(text)
        }
    }
}

fn fault(offset: usize, cause: Cause) -> RuleError {
    RuleError { place: HeapPlace::Character(offset + 1), cause }
}

fn octal_code(text: &str) -> Result<Rule, RuleError> {
    let (leading, start) = match text.as_bytes() {
        [b'.', ..] => (0, 1),
        [digit @ (b'0' | b'4'), b'.', ..] => (digit - b'0', 2),
        [b'0'..=b'9', b'.', ..] => return Err(fault(0, Cause::LeadingDigit)),
        [b'0' | b'4', ..] => return Err(fault(1, Cause::NoPoint)),
        _ => return Err(fault(0, Cause::UnknownKind)),
    };
    if start == text.len() {
        return Err(fault(start, Cause::NoDigit));
    }
    let mut digits = vec![leading];
    for (offset, symbol) in text.char_indices().skip(start) {
        let digit = symbol.to_digit(8).ok_or(fault(offset, Cause::NotOctal(symbol)))?;
        if digits.len() > MAX_DIGITS {
            return Err(fault(offset, Cause::TooManyDigits));
        }
        digits.push(digit as u8);
    }
    Ok(Rule::from_digits(digits))
}

fn subtraction_set(list: &str, mut offset: usize) -> Result<Rule, RuleError> {
    let mut amounts = Vec::new();
    for item in list.split(',') {
        if item.is_empty() {
            return Err(fault(offset, Cause::NoAmount));
        }
        if let Some((at, symbol)) = item.char_indices().find(|(_, c)| !c.is_ascii_digit()) {
            return Err(fault(offset + at, Cause::NotDecimal(symbol)));
        }
        let amount = item.parse().map_err(|_| fault(offset, Cause::AmountOutOfRange))?;
        push_amount(&mut amounts, amount).map_err(|cause| fault(offset, cause))?;
        offset += item.len() + 1;
    }
    Ok(Rule::from_amounts(amounts))
}
