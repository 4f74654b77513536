//! Random terms with their expected values, for testing the simplifier.

use fastrand::Rng;

use crate::{Model, Term};

/// Builds random terms for tests. Each comes with its value in `model`, computed with plain
/// integers and so independently of the simplifier.
pub struct Expressions {
    dice: Rng,
    variables: Vec<Term>,
    /// The values of the three variables.
    pub model: Model,
}

fn floor_division(a: i128, b: i128) -> i128 {
    if b == 0 { 0 } else { (a * b.signum()).div_euclid(b.abs()) }
}

impl Expressions {
    /// A generator whose expressions and model are fixed by `seed`.
    pub fn new(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let variables = ["a", "b", "c"].map(Term::variable).to_vec();
        let size = [2, 9, 40][dice.usize(..3)];
        let values: Vec<_> = variables.iter().map(|&x| (x, dice.i128(-size..=size))).collect();
        Self { dice, variables, model: Model::default().with(values) }
    }

    /// An integer term of at most `depth` levels, and its value.
    pub fn integer(&mut self, depth: u32) -> (Term, i128) {
        if depth == 0 || self.dice.u8(..6) == 0 {
            let (variable, constant) =
                (self.variables[self.dice.usize(..3)], self.dice.i128(-8..=8));
            let value = self.model.values[&variable];
            return if self.dice.u8(..3) == 0 {
                (constant.into(), constant)
            } else {
                (variable, value)
            };
        }
        let ((s, x), (t, y)) = (self.integer(depth - 1), self.integer(depth - 1));
        match self.dice.u8(..14) {
            0 => (s + t, x + y),
            1 => (s - t, x - y),
            2 => (s * t, x * y),
            3 => (s.quotient(t), floor_division(x, y)),
            4 => (s.remainder(t), x - y * floor_division(x, y)),
            5 => (s.least(t), x.min(y)),
            6 => (s.greatest(t), x.max(y)),
            7 => (s ^ t, x ^ y),
            8 => (s.bit_and(t), x & y),
            9 => (s.bit_or(t), x | y),
            10 => (s.root(), x.max(0).isqrt()),
            11 => ((s.least(t) ^ s.greatest(t)) + s.least(t) + s.greatest(t), (x ^ y) + x + y),
            12 => {
                let (condition, holds) = self.condition(depth - 1);
                (condition.count(), holds.into())
            }
            _ => {
                let (condition, holds) = self.condition(depth - 1);
                (condition.if_else(s, t), if holds { x } else { y })
            }
        }
    }

    /// A condition on terms of at most `depth` levels, and whether it holds.
    pub fn condition(&mut self, depth: u32) -> (Term, bool) {
        if depth > 0 && self.dice.u8(..3) == 0 {
            let ((s, x), (t, y)) = (self.condition(depth - 1), self.condition(depth - 1));
            return [(s & t, x && y), (s | t, x || y), (!s, !x), (s.iff(t), x == y)]
                [self.dice.usize(..4)];
        }
        let ((s, x), (t, y)) = (self.integer(depth), self.integer(depth));
        [(s.at_most(t), x <= y), (s.below(t), x < y), (s.equals(t), x == y)][self.dice.usize(..3)]
    }
}
