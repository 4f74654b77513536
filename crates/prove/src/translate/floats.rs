//! The floats that contest programs round at once: `a / b`, `sqrt(x)` and `x ** 0.5`.
//!
//! Below 2^50, such a float is a whole number exactly when the real result is one, and else lies
//! strictly between the same two integers. So it can be rounded, or compared with an integer, in
//! exact arithmetic. Any other use of it is refused.

use boyi_syntax::tree::Builtin;
use boyi_term::Term;

use super::{Machine, PyValue, Translated};

const EXACT_BITS: u32 = 50;

impl Machine<'_> {
    fn limit_to_exact_floats(&mut self, x: Term) {
        let construct = format!("a float made from a number that may pass 2^{EXACT_BITS}");
        for signed in [x, -x] {
            self.limit(signed.at_least(1i128 << EXACT_BITS), &construct);
        }
    }

    /// `a / b`.
    pub(super) fn true_quotient(&mut self, a: Term, b: Term) -> PyValue {
        self.raises_if(b.equals(0), "a division by zero");
        self.limit_to_exact_floats(a);
        self.limit_to_exact_floats(b);
        PyValue::Float { floor: a.quotient(b), ceiling: -(-a).quotient(b) }
    }

    pub(super) fn float_root(&mut self, x: &PyValue) -> Translated<PyValue> {
        let x = self.integer(x)?;
        self.limit(x.below(0), "the float root of a number that may be negative");
        self.limit_to_exact_floats(x);
        let floor = x.root();
        Ok(PyValue::Float { floor, ceiling: floor + (floor * floor).below(x).count() })
    }

    /// The floor and the ceiling of a number.
    pub(super) fn integers_around(&mut self, x: &PyValue) -> Translated<(Term, Term)> {
        match *x {
            PyValue::Float { floor, ceiling } => Ok((floor, ceiling)),
            _ => self.integer(x).map(|x| (x, x)),
        }
    }

    /// `int`, `trunc`, `floor` or `ceil` of a number.
    pub(super) fn rounded(&mut self, way: Builtin, x: &PyValue) -> Translated<PyValue> {
        self.split(x, &mut |machine, x| {
            let (floor, ceiling) = machine.integers_around(x)?;
            Ok(PyValue::Int(match way {
                Builtin::Floor => floor,
                Builtin::Ceil => ceiling,
                _ => floor.below(0).if_else(ceiling, floor),
            }))
        })
    }

    /// `a < b`, for two numbers of which at most one is a float.
    pub(super) fn is_less_number(&mut self, a: &PyValue, b: &PyValue) -> Translated<Term> {
        if let (PyValue::Float { .. }, PyValue::Float { .. }) = (a, b) {
            return self.refuse("a comparison of two floats");
        }
        Ok(self.integers_around(a)?.0.below(self.integers_around(b)?.1))
    }
}
