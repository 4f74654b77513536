//! The automaton of `isqrt(d * x * x)`, where √d is a rational multiple of √(p² + 4) for the
//! numeration `Metallic(p)`. For example, `d = 5` has one in Fibonacci digits.
//!
//! Let θ² = pθ + 1, so that 1/θ = θ − p. For naturals with y > p·x,
//!
//! ```text
//! y > θx   iff   y − px > x/θ   iff   θ(y − px) > x   iff   not x > θ(y − px),
//! ```
//!
//! since θ is irrational; and y > θx is false where y <= p·x. That recursion ends, as x + 2y falls,
//! so it has one solution. An automaton is learned from examples, and kept only if it satisfies the
//! recursion for all naturals.

use boyi_term::Term;

use crate::automaton::Automaton;
use crate::compile::Compiler;
use crate::learn::learn;
use crate::numeration::Numeration;
use crate::work::{Error, Result};

/// The learner sees numbers of this many digits.
const DIGITS: usize = 16;
const MAX_LOOKAHEAD: usize = 5;

/// The automaton of the pairs `(x, y)` with y > θx, where θ is the positive root of θ² = pθ + 1.
fn above(compiler: &mut Compiler, p: i128, [x, y]: [Term; 2]) -> Result<Automaton> {
    let steps = compiler.steps;
    let is_above = |pair: &[i64]| {
        let (x, y) = (i128::from(pair[0]), i128::from(pair[1]));
        Some((y * y > p * x * y + x * x).into())
    };
    for lookahead in 2..=MAX_LOOKAHEAD {
        let learned = learn(compiler.numeration, &[x, y], DIGITS, lookahead, &is_above, steps)?;
        let Some(pairs) = learned else { continue };
        let descended = compiler.apply(&pairs, &[y - x * p, x])?;
        let implied = descended.map_on(&compiler.set(y.above(x * p))?, |holds| holds ^ 1, steps)?;
        if implied.widened(&[x, y], steps)? == pairs {
            return Ok(pairs);
        }
    }
    Err(Error::NoFit)
}

/// The pairs `(x, isqrt(radicand * x * x))`.
pub(crate) fn pairs(compiler: &mut Compiler, radicand: i128) -> Result<Automaton> {
    let unsupported = Error::Unsupported("this square root");
    let Numeration::Metallic(p) = compiler.numeration else { return Err(unsupported) };
    // 2θ − p = √(p² + 4). So if 4·radicand = s²(p² + 4), its root is sθ − sp/2, and sp is even.
    let p = i128::from(p);
    let s = (1..=16)
        .find(|s| Some(s * s * (p * p + 4)) == radicand.checked_mul(4))
        .ok_or(unsupported)?;
    let tracks = compiler.variables_outside(&[], 2);
    let (x, y, steps) = (tracks[0], tracks[1], compiler.steps);
    let above = above(compiler, p, [x, y])?;
    let floor = above.map_on(&compiler.apply(&above, &[x, y + 1])?, |holds| holds ^ 1, steps)?;
    let floor = floor.widened(&tracks, steps)?;
    compiler.apply(&floor, &[x * s, y + x * (s * p / 2)])?.widened(&tracks, steps)
}
