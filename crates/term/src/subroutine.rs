//! Named functions, defined once and then evaluated, bounded and printed in either language.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::written::{loop_variables, terms};
use crate::{Datum, Extent, Node, Operator, Sort, Term, Written};

/// A function with a name. Its body sees its parameters, and no other variable.
///
/// ```
/// use boyi_term::{Sort, Subroutine, Written};
///
/// let [a, b] = ["a", "b"].map(|name| Written::local(name, Sort::INTEGER));
/// let steps = Subroutine::new("steps", &[a, b], Sort::INTEGER, |body, this| {
///     body.when(b.equals(0), |body| body.give(0));
///     body.give(this.call(&[b, a % b]) + 1);
/// });
/// assert_eq!(steps.compute(&[8.into(), 5.into()]), Some(4.into()));
/// ```
#[derive(Clone, Copy)]
pub struct Subroutine(pub(crate) &'static Declaration);

type Bound = fn(&[Extent]) -> Extent;
type Twin = fn(&[Datum]) -> Option<Datum>;

#[derive(Clone)]
pub(crate) struct Declaration {
    pub(crate) name: String,
    pub(crate) parameters: Vec<Term>,
    pub(crate) result: Sort,
    pub(crate) implementation: Implementation,
    pub(crate) bound: Option<Bound>,
    pub(crate) twin: Option<Twin>,
}

#[derive(Clone)]
pub(crate) enum Implementation {
    Instructions(Body),
    /// A placeholder in a recursive call. It stands for the subroutine whose body contains the
    /// call.
    Recursion,
    Rust(fn(&[i128]) -> i128),
}

/// Instructions, which run in order. A local variable lasts to the end of its block. Sequences are
/// values: changing one never changes another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body(pub(crate) Vec<Instruction>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Instruction {
    Declare { variable: Term, value: Term },
    Assign { place: Term, value: Term },
    Push { place: Term, value: Term },
    Branch { condition: Term, then: Body, otherwise: Body },
    For { variables: Vec<Term>, items: Term, body: Body },
    While { condition: Term, body: Body },
    Give(Term),
}

impl Subroutine {
    /// The function whose instructions `write` lists. `write` is also given the function itself,
    /// for recursive calls in that body.
    pub fn new(
        name: &str,
        parameters: &[Written],
        result: Sort,
        write: impl FnOnce(&mut Body, Self),
    ) -> Self {
        let this = Self::declared(name, terms(parameters), result, Implementation::Recursion);
        let body = Body::of(|body| write(body, this));
        for instruction in body.all() {
            if let Instruction::Give(value) = instruction {
                assert_eq!(value.sort(), result, "{name} cannot return {value}");
            }
        }
        Self::declared(name, terms(parameters), result, Implementation::Instructions(body))
    }

    /// The function that returns `value`.
    pub fn formula(name: &str, parameters: &[Written], value: Written) -> Self {
        Self::new(name, parameters, value.sort(), |body, _| body.give(value))
    }

    /// A Rust function of any number of integers. A printer can only show its name.
    pub fn foreign(name: &str, function: fn(&[i128]) -> i128) -> Self {
        Self::declared(name, Vec::new(), Sort::INTEGER, Implementation::Rust(function))
    }

    fn declared(
        name: &str,
        parameters: Vec<Term>,
        result: Sort,
        implementation: Implementation,
    ) -> Self {
        let name = name.to_owned();
        Self::kept(Declaration {
            name,
            parameters,
            result,
            implementation,
            bound: None,
            twin: None,
        })
    }

    fn kept(declaration: Declaration) -> Self {
        Self(Box::leak(Box::new(declaration)))
    }

    /// The same function, with `bound` to compute bounds on its result from bounds on its
    /// arguments. Otherwise a function that loops, assigns or recurses is assumed to be able to
    /// overflow or fail. `bound` is trusted, so it must set [`Extent::peak`] if an
    /// intermediate value can exceed both the arguments and the result.
    pub fn bounded_by(self, bound: fn(&[Extent]) -> Extent) -> Self {
        Self::kept(Declaration { bound: Some(bound), ..self.0.clone() })
    }

    /// The same function, evaluated by `twin`, a faster Rust function that must give the same
    /// results. The body is still what is printed.
    pub fn computed_by(self, twin: fn(&[Datum]) -> Option<Datum>) -> Self {
        Self::kept(Declaration { twin: Some(twin), ..self.0.clone() })
    }

    /// A term that calls this subroutine. Panics if an argument is not of its parameter's type.
    pub fn call(self, arguments: &[Written]) -> Written {
        let sorts = arguments.iter().map(|argument| argument.sort());
        let fits = self.is_foreign() || sorts.eq(self.parameters().iter().map(|x| x.sort()));
        assert!(fits, "{} does not take {arguments:?}", self.name());
        Written(Term::of(Node::Call(self, terms(arguments))))
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// The variables that take its arguments.
    pub fn parameters(self) -> &'static [Term] {
        &self.0.parameters
    }

    /// The type of its result.
    pub fn result(self) -> Sort {
        self.0.result
    }

    /// Whether it is a Rust function, which has no body to print.
    pub fn is_foreign(self) -> bool {
        matches!(self.0.implementation, Implementation::Rust(_))
    }

    pub(crate) fn body(self) -> Option<&'static Body> {
        match &self.0.implementation {
            Implementation::Instructions(body) => Some(body),
            Implementation::Recursion | Implementation::Rust(_) => None,
        }
    }

    pub(crate) fn is_recursion(self) -> bool {
        matches!(self.0.implementation, Implementation::Recursion)
    }

    /// The key for equality and order. Two declarations of one Rust function under one name are
    /// equal.
    fn identity(self) -> (&'static str, usize) {
        let address = match self.0.implementation {
            Implementation::Rust(function) => function as usize,
            _ => std::ptr::from_ref(self.0).addr(),
        };
        (self.name(), address)
    }
}

impl Body {
    fn of(write: impl FnOnce(&mut Self)) -> Self {
        let mut body = Self::default();
        write(&mut body);
        body
    }

    /// A new variable, which begins as `value`.
    pub fn local(&mut self, name: &str, value: impl Into<Written>) -> Written {
        let value = value.into().0;
        let variable = Written::local(name, value.sort());
        self.0.push(Instruction::Declare { variable: variable.0, value });
        variable
    }

    /// `place = value`, where `place` is a local variable or a parameter, perhaps indexed:
    /// `a[i][j]`.
    pub fn assign(&mut self, place: Written, value: impl Into<Written>) {
        let value = value.into().0;
        assert_eq!(place.sort(), value.sort(), "{place} cannot be {value}");
        self.0.push(Instruction::Assign { place: place.0, value });
    }

    /// `place.append(value)`.
    pub fn push(&mut self, place: Written, value: impl Into<Written>) {
        let value = value.into().0;
        assert_eq!(place.sort().item(), Some(value.sort()), "{place} cannot hold {value}");
        self.0.push(Instruction::Push { place: place.0, value });
    }

    /// `if condition: then`.
    pub fn when(&mut self, condition: Written, then: impl FnOnce(&mut Self)) {
        self.either(condition, then, |_| {});
    }

    /// `if condition: then`, and `else: otherwise`.
    pub fn either(
        &mut self,
        condition: Written,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        assert!(condition.is_condition(), "{condition} is no condition");
        let (then, otherwise) = (Self::of(then), Self::of(otherwise));
        self.0.push(Instruction::Branch { condition: condition.0, then, otherwise });
    }

    /// `for variables in items: body`, over the items as they are when the loop begins.
    pub fn for_each(
        &mut self,
        variables: &[Written],
        items: Written,
        body: impl FnOnce(&mut Self),
    ) {
        let variables = loop_variables(variables, items);
        self.0.push(Instruction::For { variables, items: items.0, body: Self::of(body) });
    }

    /// `while condition: body`.
    pub fn repeat_while(&mut self, condition: Written, body: impl FnOnce(&mut Self)) {
        assert!(condition.is_condition(), "{condition} is no condition");
        self.0.push(Instruction::While { condition: condition.0, body: Self::of(body) });
    }

    /// `return value`.
    pub fn give(&mut self, value: impl Into<Written>) {
        self.0.push(Instruction::Give(value.into().0));
    }

    /// Every instruction, including those nested in branches and loops.
    fn all(&self) -> Vec<&Instruction> {
        let mut all = Vec::new();
        for instruction in &self.0 {
            all.push(instruction);
            match instruction {
                Instruction::Branch { then, otherwise, .. } => {
                    all.extend(then.all().into_iter().chain(otherwise.all()));
                }
                Instruction::For { body, .. } | Instruction::While { body, .. } => {
                    all.extend(body.all());
                }
                _ => {}
            }
        }
        all
    }

    /// The variables that these instructions change in place, by `a[i] = x` or `a.append(x)`.
    pub(crate) fn edited(&self) -> Vec<Term> {
        let edited = |instruction: &Instruction| match *instruction {
            Instruction::Assign { place, .. } if place.as_variable().is_none() => Some(place),
            Instruction::Push { place, .. } => Some(place),
            _ => None,
        };
        self.all().into_iter().filter_map(edited).map(|place| split_place(place).0).collect()
    }

    /// The variables that these instructions assign to, or change in place.
    pub(crate) fn changed(&self) -> Vec<Term> {
        let changed = |instruction: &Instruction| match *instruction {
            Instruction::Assign { place, .. } | Instruction::Push { place, .. } => Some(place),
            _ => None,
        };
        self.all().into_iter().filter_map(changed).map(|place| split_place(place).0).collect()
    }
}

/// Splits the target of an assignment into its variable and indices: `a[i][j]` gives `(a, [i, j])`.
pub(crate) fn split_place(place: Term) -> (Term, Vec<Term>) {
    let Node::Apply(Operator::Item, operands) = place.node() else { return (place, Vec::new()) };
    let (variable, mut indices) = split_place(operands[0]);
    indices.push(operands[1]);
    (variable, indices)
}

impl PartialEq for Subroutine {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Subroutine {}

impl Hash for Subroutine {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Ord for Subroutine {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Subroutine {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Subroutine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
