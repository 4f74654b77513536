//! Random written terms over fixed inputs, and subroutines that use every instruction.

use std::sync::LazyLock;

use fastrand::Rng;

use crate::{Datum, Extent, Operator, Sort, Subroutine, Written};

const TRUTHS: Sort = Sort::TRUTH.sequence();
pub(super) const SORTS: [Sort; 8] = [
    Sort::INTEGER,
    Sort::TRUTH,
    Sort::LETTER,
    Sort::LIST,
    Sort::WORD,
    TRUTHS,
    Sort::TABLE,
    Sort::GRID,
];

const OPERATORS: [Operator; 53] = {
    use Operator::*;
    [
        Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd, ShiftLeft, ShiftRight,
        BitAnd, BitOr, BitXor, Negate, Abs, Root, BitLength, OneBits, Equal, Unequal, Below,
        AtMost, Above, AtLeast, Not, And, Or, Choose, Range, Length, Item, Back, Skip, Take, Every,
        Reversed, Sorted, Distinct, Concat, Repeat, Flatten, Zip, Enumerate, Among, Count, Place,
        Sum, XorAll, Minimum, Maximum, Any, All,
    ]
};

/// The inputs of the random terms, with their bounds. Their names clash on purpose with loop
/// variables (`x`, `row`) and library functions (`sum`, `word`), to test the printer's renaming.
pub(super) fn inputs() -> [(Written, Extent); 6] {
    let letter = Extent::number(97, 99);
    [
        (Written::input(0, "x", Sort::INTEGER), Extent::number(-9, 9)),
        (Written::input(1, "sum", Sort::INTEGER), Extent::number(1, 5)),
        (Written::input(2, "a", Sort::LIST), Extent::number(-3, 9).sequence(1, 5)),
        (Written::input(3, "word", Sort::WORD), letter.sequence(0, 4)),
        (Written::input(4, "row", Sort::TABLE), Extent::number(0, 3).sequence(2, 2).sequence(1, 3)),
        (Written::input(5, "grid", Sort::GRID), letter.sequence(1, 2).sequence(1, 3)),
    ]
}

fn datum(rng: &mut Rng, depth: u8, extent: Extent) -> Datum {
    if depth == 0 {
        return rng.i128(extent.values.lo..=extent.values.hi).into();
    }
    let length = rng.i128(extent.length().lo..=extent.length().hi);
    let items = (0..length).map(|_| Some(datum(rng, depth - 1, extent.item())));
    Datum::sequence(Sort { depth: depth - 1, ..Sort::INTEGER }, items).unwrap()
}

pub(super) fn values(seed: u64) -> Vec<Datum> {
    let mut rng = Rng::with_seed(seed);
    inputs().map(|(input, extent)| datum(&mut rng, input.sort().depth, extent)).to_vec()
}

fn integers<const N: usize>(names: [&str; N]) -> [Written; N] {
    names.map(|name| Written::local(name, Sort::INTEGER))
}

/// Who wins Euclid's game, by recursion.
pub(super) static EUCLID: LazyLock<Subroutine> = LazyLock::new(|| {
    let [a, b] = integers(["a", "b"]);
    Subroutine::new("wins", &[a, b], Sort::TRUTH, |body, this| {
        body.when(b.at_most(0), |body| body.give(Written::truth(false)));
        body.give(a.at_least(b * 2) | !this.call(&[b, a % b]));
    })
});

/// The distance of each of four vertices from vertex 0, by breadth-first search.
pub(super) static DISTANCES: LazyLock<Subroutine> = LazyLock::new(|| {
    let (edges, [u, v]) = (Written::local("edges", Sort::TABLE), integers(["u", "v"]));
    Subroutine::new("distances", &[edges], Sort::LIST, |body, _| {
        let near = body.local("near", Written::list([Written::empty(Sort::LIST)]).repeat(4));
        body.for_each(&[u, v], edges, |body| {
            body.push(near.at(u), v);
            body.push(near.at(v), u);
        });
        let distance = body.local("distance", Written::list([0, -1, -1, -1]));
        let (queue, head) = (body.local("queue", Written::list([0])), body.local("head", 0));
        body.repeat_while(head.below(queue.length()), |body| {
            body.for_each(&[v], near.at(queue.at(head)), |body| {
                body.when(distance.at(v).below(0), |body| {
                    body.assign(distance.at(v), distance.at(queue.at(head)) + 1);
                    body.push(queue, v);
                });
            });
            body.assign(head, head + 1);
        });
        body.give(distance);
    })
});

/// Changes its list argument while looping over it, and changes copies of that list. Sequences are
/// values, so printed code must not let a change to one list show in another.
static ALIASES: LazyLock<Subroutine> = LazyLock::new(|| {
    let (a, [i, x, best]) = (Written::local("a", Sort::LIST), integers(["i", "x", "best"]));
    Subroutine::new("aliases", &[a], Sort::LIST, |body, _| {
        let before = body.local("before", a);
        let rows = body.local("rows", Written::list([a, a]));
        body.local("best", a.reduce(&[x], best, 0, (best + x).greatest(0)));
        body.for_each(&[x], a, |body| {
            body.either(
                (x % 3).equals(0),
                |body| body.push(a, x / 2),
                |body| {
                    let first = |body: &mut crate::Body| body.assign(a.at(0), a.at(0) - x);
                    body.either(x.below(0), first, |body| body.push(rows.at(1), best));
                },
            );
        });
        body.for_each(&[i], Written::range(0, a.length()), |body| body.push(a, i));
        body.for_each(&[i], Written::range(1, best), |body| body.assign(rows.at(0).at(0), i));
        body.give(a.concat(before).concat(rows.flattened()));
    })
});

static PAIRS: LazyLock<Subroutine> = LazyLock::new(|| {
    let [x] = integers(["x"]);
    Subroutine::formula("pairs", &[x], x * (x - 1) / 2)
});

pub(super) struct Sampler {
    rng: Rng,
    variables: Vec<Written>,
}

impl Sampler {
    pub(super) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), variables: inputs().map(|input| input.0).to_vec() }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn leaf(&mut self, sort: Sort) -> Written {
        let fitting = Vec::from_iter(self.variables.iter().copied().filter(|x| x.sort() == sort));
        match sort {
            _ if !fitting.is_empty() && self.rng.u8(..4) > 0 => self.pick(&fitting),
            Sort::INTEGER => self.pick(&[-2, -1, 0, 0, 1, 1, 2, 2, 3, 70, 100_000]).into(),
            Sort::TRUTH => Written::truth(self.rng.bool()),
            Sort::LETTER => Written::letter(self.pick(b"abc'\"\\?")),
            _ => self.list(sort, 0),
        }
    }

    fn list(&mut self, sort: Sort, depth: u32) -> Written {
        let item = sort.item().unwrap();
        let items = Vec::from_iter((0..self.rng.usize(..4)).map(|_| self.term(item, depth)));
        Written::apply(Operator::List(item), &items)
    }

    /// Something to loop over, and the variables of the loop, which are now in scope.
    fn enter(&mut self, depth: u32) -> (Written, Vec<Written>) {
        let sort = self.pick(&SORTS[3..]);
        let items = self.term(sort, depth);
        let (items, sorts) = match self.rng.u8(..3) {
            0 if sort.depth == 1 => (items.enumerate(), vec![Sort::INTEGER, sort.item().unwrap()]),
            1 if sort.depth == 1 => {
                (items.zip(self.term(Sort::WORD, 0)), vec![sort.item().unwrap(), Sort::LETTER])
            }
            0 => (inputs()[4].0, vec![Sort::INTEGER; 2]),
            _ => (items, vec![sort.item().unwrap()]),
        };
        let variables =
            Vec::from_iter(["x", "y"].iter().zip(sorts).map(|(x, s)| Written::local(x, s)));
        self.variables.extend(&variables);
        (items, variables)
    }

    pub(super) fn term(&mut self, sort: Sort, depth: u32) -> Written {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(sort) };
        let outer = self.variables.len();
        let term = match (self.rng.u8(..12), sort.item()) {
            (0..3, Some(item)) => {
                let (items, variables) = self.enter(depth);
                let is_filtered = self.rng.bool();
                let test =
                    if is_filtered { self.term(Sort::TRUTH, depth) } else { Written::truth(true) };
                items.each_if(&variables, test, self.term(item, depth))
            }
            (3, Some(_)) => self.list(sort, depth),
            (4, _) => {
                let (start, (items, variables)) = (self.term(sort, depth), self.enter(depth));
                let total = Written::local("total", sort);
                self.variables.extend([total; 4]);
                items.reduce(&variables, total, start, self.term(sort, depth))
            }
            (5, _) => {
                let mut all = [*EUCLID, *DISTANCES, *ALIASES, *PAIRS];
                self.rng.shuffle(&mut all);
                match all.into_iter().find(|subroutine| subroutine.result() == sort) {
                    Some(subroutine) => {
                        let sorts =
                            subroutine.parameters().iter().map(|parameter| parameter.sort());
                        subroutine.call(&Vec::from_iter(sorts.map(|sort| self.term(sort, depth))))
                    }
                    None => self.leaf(sort),
                }
            }
            _ => self.applied(sort, depth),
        };
        self.variables.truncate(outer);
        term
    }

    fn applied(&mut self, sort: Sort, depth: u32) -> Written {
        loop {
            let operator = self.pick(&OPERATORS);
            for _ in 0..60 {
                let sorts = Vec::from_iter(
                    (0..self.rng.usize(1..4))
                        .map(|_| if self.rng.u8(..3) == 0 { sort } else { self.pick(&SORTS) }),
                );
                if operator.sort(&sorts) == Some(sort) {
                    let operands =
                        Vec::from_iter(sorts.into_iter().map(|sort| self.term(sort, depth)));
                    return Written::apply(operator, &operands);
                }
            }
        }
    }
}
