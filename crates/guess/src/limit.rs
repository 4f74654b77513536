//! The bounds and lengths of a format, read back from the way they are shown.

use boyi_cases::Int;

use crate::span::Span;

/// What is assumed of a bound that a function written in Rust computes.
const UNKNOWN: Span = Span::new(-Int::pow(10, 18), Int::pow(10, 18));
/// No list is longer.
const INDEX: Span = Span::new(1, 1 << 32);

#[derive(Debug, PartialEq)]
pub(crate) enum Limit {
    Number(Int),
    Name(String),
    /// An operator or a function.
    Apply(String, Vec<Limit>),
}

impl Limit {
    pub(crate) fn of(expr: &boyi_cases::Expr) -> Self {
        if let Some(constant) = expr.constant() {
            return Self::Number(constant);
        }
        let spaced = expr.to_string().replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
        let mut tokens: Vec<&str> = spaced.split_whitespace().rev().collect();
        Self::expression(&mut tokens)
    }

    /// Every inner operation is shown in brackets, so there is no precedence to mind.
    fn expression(tokens: &mut Vec<&str>) -> Self {
        let left = Self::operand(tokens);
        match tokens.pop_if(|token| ![")", ","].contains(token)) {
            Some(operator) => Self::Apply(operator.to_owned(), vec![left, Self::operand(tokens)]),
            None => left,
        }
    }

    fn operand(tokens: &mut Vec<&str>) -> Self {
        let token = tokens.pop().unwrap_or_default();
        if token == "(" {
            let inner = Self::expression(tokens);
            tokens.pop();
            return inner;
        }
        let mut arguments = Vec::new();
        if tokens.pop_if(|token| *token == "(").is_none() {
            return token.parse().map_or_else(|_| Self::Name(token.to_owned()), Self::Number);
        }
        loop {
            arguments.push(Self::expression(tokens));
            if tokens.pop() != Some(",") {
                return Self::Apply(token.to_owned(), arguments);
            }
        }
    }

    /// Its least and greatest value, given those of the earlier fields.
    pub(crate) fn span(&self, scope: &[(String, Span)]) -> Span {
        let (name, arguments) = match self {
            Self::Number(x) => return Span::new(*x, *x),
            Self::Name(name) => {
                return scope.iter().rfind(|known| known.0 == *name).map_or(INDEX, |known| known.1);
            }
            Self::Apply(name, arguments) => (name.as_str(), arguments),
        };
        let around_zero = |most: Int, negative: bool| Span::new(-most * Int::from(negative), most);
        match (name, &arguments.iter().map(|limit| limit.span(scope)).collect::<Vec<_>>()[..]) {
            ("+", &[a, b]) => a.plus(b),
            ("-", &[a, b]) => a.minus(b),
            ("*", &[a, b]) => a.times(b),
            ("min", &[a, b]) => Span::new(a.lo.min(b.lo), a.hi.min(b.hi)),
            ("max", &[a, b]) => Span::new(a.lo.max(b.lo), a.hi.max(b.hi)),
            ("abs", &[a]) => around_zero(a.magnitude(), false),
            ("//", &[a, b]) => around_zero(a.magnitude(), a.lo.min(b.lo) < 0),
            ("%", &[_, b]) => around_zero(b.magnitude(), b.lo < 0),
            ("**", &[a, b]) => {
                let most = a.magnitude().saturating_pow(b.hi.clamp(0, 128) as u32);
                around_zero(most.max(1), a.lo < 0)
            }
            _ => UNKNOWN,
        }
    }

    /// The same in C++, if it can be said there. `rename` gives the variable for a name.
    pub(crate) fn cpp(&self, rename: &impl Fn(&str) -> Option<String>) -> Option<String> {
        let (name, arguments) = match self {
            Self::Number(x) => return i64::try_from(*x).ok().map(|x| x.to_string()),
            Self::Name(name) => return rename(name),
            Self::Apply(name, arguments) => (name.as_str(), arguments),
        };
        let arguments: Option<Vec<_>> = arguments.iter().map(|limit| limit.cpp(rename)).collect();
        Some(match (name, &arguments?[..]) {
            ("+" | "-" | "*", [a, b]) => format!("({a} {name} {b})"),
            ("min" | "max", [a, b]) => format!("std::{name}<Int>({a}, {b})"),
            ("abs", [a]) => format!("apart({a}, 0)"),
            ("//", [a, b]) => format!("floor_div({a}, {b})"),
            ("%", [a, b]) => format!("floor_mod({a}, {b})"),
            ("**", [a, b]) => format!("power({a}, {b})"),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Expr, Operator};

    use super::*;

    #[test]
    fn a_nested_limit_keeps_its_meaning() {
        let half = Expr::binary(Operator::Divide, Expr::field("n"), 2);
        let shifted = Expr::binary(Operator::Subtract, half, -3);
        let limit = Limit::of(&Expr::binary(Operator::Min, shifted, 100));
        let cpp = limit.cpp(&|name| Some(name.to_owned()));
        assert_eq!(cpp.unwrap(), "std::min<Int>((floor_div(n, 2) - -3), 100)");
        assert_eq!(limit.span(&[("n".into(), Span::new(1, 500))]), Span::new(3, 100));
    }
}
