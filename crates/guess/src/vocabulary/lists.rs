//! Functions of a list. Most take a word as well, which is a list of letters.

use std::sync::OnceLock;

use boyi_cases::Int;
use boyi_term::{Body, Datum, Extent, Sort, Subroutine, Written};

use super::{integer, longest, magnitude, needing, shortest};

/// Counting inversions pair by pair is too slow for a judge beyond this length.
const MOST_COMPARED_IN_PAIRS: Int = 3000;

/// A function that is defined once for lists of numbers, of letters and of truth values.
pub(crate) struct ListFunction {
    /// Builds the subroutine, given its parameter `items` and a loop variable `x` of the items'
    /// type.
    define: fn(Written, Written) -> Subroutine,
    defined: [OnceLock<Subroutine>; 3],
}

impl ListFunction {
    const fn new(define: fn(Written, Written) -> Subroutine) -> Self {
        Self { define, defined: [const { OnceLock::new() }; 3] }
    }

    /// The version of this function for sequences of the type `sort`.
    pub(crate) fn on(&self, sort: Sort) -> Subroutine {
        let item = sort.item().unwrap_or(Sort::INTEGER);
        let version = usize::from(item == Sort::LETTER) + 2 * usize::from(item == Sort::TRUTH);
        *self.defined[version]
            .get_or_init(|| (self.define)(Written::local("items", sort), Written::local("x", item)))
    }

    pub(crate) fn of(&self, items: Written) -> Written {
        self.on(items.sort()).call(&[items])
    }

    /// Calls a function that takes a second argument: an item, a number or another list.
    pub(crate) fn of_item(&self, items: Written, item: Written) -> Written {
        self.on(items.sort()).call(&[items, item])
    }
}

fn a_count(of: &[Extent]) -> Extent {
    Extent::number(0, longest(of[0]))
}

fn a_place(of: &[Extent]) -> Extent {
    a_count(of).requiring(shortest(of[0]) > 0)
}

fn fewer_items(of: &[Extent]) -> Extent {
    of[0].item().sequence(0, longest(of[0]))
}

fn as_many_items(of: &[Extent]) -> Extent {
    of[0]
}

fn run_lengths(items: &[Int]) -> Datum {
    Vec::from_iter(items.chunk_by(Int::eq).map(|run| run.len() as Int)).into()
}

pub(crate) static RUN_LENGTHS: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("run_lengths", &[items], Sort::LIST, |body, _| {
        let (lengths, i) = (body.local("lengths", Written::empty(Sort::LIST)), integer("i"));
        let last = lengths.at(lengths.length() - 1);
        body.for_each(&[i, x], items.enumerate(), |body| {
            body.either(
                i.above(0) & x.equals(items.at(i - 1)),
                |body| body.assign(last, last + 1),
                |body| body.push(lengths, 1),
            );
        });
        body.give(lengths);
    })
    .bounded_by(|of| {
        Extent::number(1, longest(of[0]).max(1)).sequence(shortest(of[0]).min(1), longest(of[0]))
    })
    .computed_by(|arguments| Some(run_lengths(arguments[0].list()?)))
});

/// How often each item occurs, the least item first.
pub(crate) static MULTIPLICITIES: ListFunction = ListFunction::new(|items, _| {
    Subroutine::formula("multiplicities", &[items], RUN_LENGTHS.of(items.sorted()))
});

/// The lengths of the runs of the item `wanted`: `[2, 1]` for `a` in `aaba`.
pub(crate) static RUNS_OF: ListFunction = ListFunction::new(|items, x| {
    let wanted = Written::local("wanted", x.sort());
    Subroutine::new("runs_of", &[items, wanted], Sort::LIST, |body, _| {
        let lengths = body.local("lengths", Written::empty(Sort::LIST));
        let run = body.local("run", 0);
        body.for_each(&[x], items, |body| {
            body.when(x.differs(wanted) & run.above(0), |body| body.push(lengths, run));
            body.assign(run, x.equals(wanted).if_else(run + 1, 0));
        });
        body.when(run.above(0), |body| body.push(lengths, run));
        body.give(lengths);
    })
    .bounded_by(|of| Extent::number(1, longest(of[0]).max(1)).sequence(0, longest(of[0])))
});

/// The indices at which the item `wanted` occurs, counted from 0.
pub(crate) static PLACES_OF: ListFunction = ListFunction::new(|items, x| {
    let (wanted, i) = (Written::local("wanted", x.sort()), integer("i"));
    let places = items.enumerate().each_if(&[i, x], x.equals(wanted), i);
    Subroutine::formula("places_of", &[items, wanted], places)
});

/// How often `pattern` occurs as consecutive items. Occurrences may overlap.
pub(crate) static OCCURRENCES: ListFunction = ListFunction::new(|items, x| {
    let (pattern, i, j) = (Written::local("pattern", items.sort()), integer("i"), integer("j"));
    let matches = pattern.enumerate().each(&[j, x], items.at(i + j).equals(x)).all();
    let starts = Written::range(0, items.length() - pattern.length() + 1);
    Subroutine::formula("occurrences", &[items, pattern], starts.each(&[i], matches).sum())
        .bounded_by(a_count)
});

/// The length of the shortest stretch that holds every copy of one item.
pub(crate) static SPAN_OF: ListFunction = ListFunction::new(|items, x| {
    let wanted = Written::local("wanted", x.sort());
    Subroutine::new("span_of", &[items, wanted], Sort::INTEGER, |body, _| {
        let places = body.local("places", PLACES_OF.of_item(items, wanted));
        body.give(places.length().equals(0).if_else(0, places.back(1) - places.at(0) + 1));
    })
    .bounded_by(a_count)
});

/// Each item less the one before it. There is one fewer of these than there are items.
pub(crate) static DIFFERENCES: ListFunction = ListFunction::new(|items, x| {
    let y = Written::local("y", x.sort());
    Subroutine::formula("differences", &[items], items.zip(items.skip(1)).each(&[x, y], y - x))
});

/// How far each item is from the one before, and the first from 0.
pub(crate) static GAPS: ListFunction = ListFunction::new(|items, x| {
    let (y, before) = (integer("y"), Written::list([0]).concat(items));
    Subroutine::formula("gaps", &[items], before.zip(items).each(&[x, y], (y - x).abs()))
});

/// Every copy of an item but its first, in ascending order.
pub(crate) static REPEATS: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("repeats", &[items], items.sort(), |body, _| {
        let (y, ordered) = (Written::local("y", x.sort()), body.local("ordered", items.sorted()));
        body.give(ordered.zip(ordered.skip(1)).each_if(&[x, y], x.equals(y), x));
    })
    .bounded_by(fewer_items)
});

/// The items that occur an odd number of times, in ascending order.
pub(crate) static UNPAIRED: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("unpaired", &[items], items.sort(), |body, _| {
        let (found, i) = (body.local("found", Written::empty(items.sort())), integer("i"));
        let (ordered, run) = (body.local("ordered", items.sorted()), body.local("run", 0));
        body.for_each(&[i, x], ordered.enumerate(), |body| {
            body.assign(run, run + 1);
            body.when((i + 1).equals(ordered.length()) | ordered.at(i + 1).differs(x), |body| {
                body.when((run % 2).equals(1), |body| body.push(found, x));
                body.assign(run, 0);
            });
        });
        body.give(found);
    })
    .bounded_by(fewer_items)
});

/// A list of numbers, or just 0 if it is empty, so that it has ends, a least and a greatest item.
pub(crate) static OR_ZERO: ListFunction = ListFunction::new(|items, _| {
    Subroutine::formula(
        "or_zero",
        &[items],
        items.length().above(0).if_else(items, Written::list([0])),
    )
    .bounded_by(|of| of[0].item().hull(Extent::number(0, 0)).sequence(1, longest(of[0]).max(1)))
});

/// What is left when equal items are taken from both ends for as long as that can be done.
pub(crate) static WITHOUT_MATCHING_ENDS: ListFunction = ListFunction::new(|items, _| {
    Subroutine::new("without_matching_ends", &[items], items.sort(), |body, _| {
        let (left, right) = (body.local("left", 0), body.local("right", items.length()));
        body.repeat_while(
            (left + 1).below(right) & items.at(left).equals(items.at(right - 1)),
            |body| {
                body.assign(left, left + 1);
                body.assign(right, right - 1);
            },
        );
        body.give(items.take(right).skip(left));
    })
    .bounded_by(fewer_items)
});

/// How many pairs of equal neighbours can be removed, one after another.
pub(crate) static REMOVABLE_PAIRS: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("removable_pairs", &[items], Sort::INTEGER, |body, _| {
        let (stack, height) = (body.local("stack", items.each(&[x], x)), body.local("height", 0));
        body.for_each(&[x], items, |body| {
            body.either(
                height.above(0) & stack.at(height - 1).equals(x),
                |body| body.assign(height, height - 1),
                |body| {
                    body.assign(stack.at(height), x);
                    body.assign(height, height + 1);
                },
            );
        });
        body.give((items.length() - height) / 2);
    })
    .bounded_by(a_count)
});

/// A function that lists the running results of `join`: the prefix sums, if `join` is `+`.
fn prefixes(
    name: &str,
    items: Written,
    x: Written,
    join: fn(Written, Written) -> Written,
) -> Subroutine {
    Subroutine::new(name, &[items], items.sort(), |body, _| {
        let found = body.local("found", items.take(1).each(&[x], x));
        body.for_each(&[x], items.skip(1), |body| body.push(found, join(found.back(1), x)));
        body.give(found);
    })
}

pub(crate) static PREFIX_MINIMA: ListFunction = ListFunction::new(|items, x| {
    prefixes("prefix_minima", items, x, |a, b| a.least(b)).bounded_by(as_many_items)
});

pub(crate) static PREFIX_MAXIMA: ListFunction = ListFunction::new(|items, x| {
    prefixes("prefix_maxima", items, x, |a, b| a.greatest(b)).bounded_by(as_many_items)
});

fn totals(of: &[Extent]) -> Extent {
    let most = magnitude(of[0]).saturating_mul(longest(of[0]).max(2));
    let least = if of[0].values.lo < 0 { -most } else { 0 };
    Extent::number(least, most).sequence(shortest(of[0]), longest(of[0]))
}

pub(crate) static PREFIX_SUMS: ListFunction = ListFunction::new(|items, x| {
    prefixes("prefix_sums", items, x, |a, b| a + b).bounded_by(totals)
});

pub(crate) static PREFIX_XORS: ListFunction = ListFunction::new(|items, x| {
    prefixes("prefix_xors", items, x, |a, b| a ^ b).bounded_by(totals)
});

/// For each index, the sum of the items before it.
pub(crate) static SUMS_BEFORE: ListFunction = ListFunction::new(|items, _| {
    let sums = PREFIX_SUMS.of(Written::list([0]).concat(items));
    Subroutine::formula("sums_before", &[items], sums.take(-1)).bounded_by(totals)
});

pub(crate) static SUMS_AFTER: ListFunction = ListFunction::new(|items, _| {
    Subroutine::formula("sums_after", &[items], SUMS_BEFORE.of(items.reversed()).reversed())
});

/// The sum of every window of `width` consecutive items.
pub(crate) static WINDOW_SUMS: ListFunction = ListFunction::new(|items, x| {
    let (width, y) = (integer("width"), integer("y"));
    Subroutine::new("window_sums", &[items, width], Sort::LIST, |body, _| {
        let sums = body.local("sums", PREFIX_SUMS.of(Written::list([0]).concat(items)));
        body.give(sums.zip(sums.skip(width)).each(&[x, y], y - x));
    })
    .bounded_by(|of| {
        let sums = totals(of).item().hull(Extent::number(0, 0));
        needing(of[1], 0, Int::MAX, sums.sequence(0, longest(of[0]) + 1))
    })
});

/// How often each number from 0 to the length of the list occurs.
pub(crate) static TALLY: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("tally", &[items], Sort::LIST, |body, _| {
        let counts = body.local("counts", Written::list([0]).repeat(items.length() + 1));
        body.for_each(&[x], items, |body| {
            body.when(x.at_least(0) & x.at_most(items.length()), |body| {
                body.assign(counts.at(x), counts.at(x) + 1);
            });
        });
        body.give(counts);
    })
    .bounded_by(|of| a_count(of).sequence(shortest(of[0]) + 1, longest(of[0]) + 1))
});

/// The lengths of the cycles of a permutation of 1 to n. If the list is not a permutation, each
/// walk ends at an index that was visited before, or that lies beyond the list.
pub(crate) static CYCLE_LENGTHS: ListFunction = ListFunction::new(|items, _| {
    Subroutine::new("cycle_lengths", &[items], Sort::LIST, |body, _| {
        let (lengths, first) =
            (body.local("lengths", Written::empty(Sort::LIST)), integer("first"));
        let seen = body.local("seen", Written::list([0]).repeat(items.length()));
        body.for_each(&[first], Written::range(0, items.length()), |body| {
            let (i, length) = (body.local("i", first), body.local("length", 0));
            body.repeat_while(i.below(items.length()) & seen.at(i).equals(0), |body| {
                body.assign(seen.at(i), 1);
                body.assign(i, items.at(i) - 1);
                body.assign(length, length + 1);
            });
            body.when(length.above(0), |body| body.push(lengths, length));
        });
        body.give(lengths);
    })
    .bounded_by(|of| {
        let lengths =
            Extent::number(1, longest(of[0])).sequence(shortest(of[0]).min(1), longest(of[0]));
        needing(of[0], 1, longest(of[0]), lengths)
    })
});

/// How many items two lists have in common, each copy being used once.
pub(crate) static SHARED: ListFunction = ListFunction::new(|items, x| {
    let others = Written::local("others", items.sort());
    Subroutine::new("shared", &[items, others], Sort::INTEGER, |body, _| {
        let ordered = body.local("ordered", others.sorted());
        let (count, i) = (body.local("count", 0), body.local("i", 0));
        body.for_each(&[x], items.sorted(), |body| {
            let is_left = i.below(ordered.length());
            body.repeat_while(is_left & ordered.at(i).below(x), |body| body.assign(i, i + 1));
            body.when(is_left & ordered.at(i).equals(x), |body| {
                body.assign(count, count + 1);
                body.assign(i, i + 1);
            });
        });
        body.give(count);
    })
    .bounded_by(a_count)
});

/// For each binary digit, the lowest first, how many items have a 1 there.
pub(crate) static BIT_COUNTS: ListFunction = ListFunction::new(|items, x| {
    let bit = integer("bit");
    let bits = Written::range(0, items.concat(Written::list([0])).maximum().bit_length());
    let counts = bits.each(&[bit], items.each(&[x], (x >> bit) & 1).sum());
    Subroutine::formula("bit_counts", &[items], counts)
        .bounded_by(|of| needing(of[0], 0, Int::MAX, a_count(of).sequence(0, Int::BITS.into())))
});

/// How many items have the highest bit of the xor of them all; 0 if that xor is 0.
pub(crate) static WITH_TOP_XOR_BIT: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("with_top_xor_bit", &[items], Sort::INTEGER, |body, _| {
        let bit = body.local("bit", items.xor_all().bit_length() - 1);
        body.give(bit.below(0).if_else(0, items.each(&[x], (x >> bit) & 1).sum()));
    })
    .bounded_by(|of| needing(of[0], 0, Int::MAX, a_count(of)))
});

/// Writes statements that return the index of the first item for which `stops` holds, or the length
/// if there is none.
fn give_first_place(body: &mut Body, items: Written, x: Written, stops: Written) {
    let i = integer("i");
    body.for_each(&[i, x], items.enumerate(), |body| body.when(stops, |body| body.give(i)));
    body.give(items.length());
}

/// How many items are true before the first false one.
pub(crate) static LEADING: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("leading", &[items], Sort::INTEGER, |body, _| {
        give_first_place(body, items, x, !x);
    })
    .bounded_by(a_count)
});

/// The length of the first run of equal items.
pub(crate) static FIRST_RUN: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("first_run", &[items], Sort::INTEGER, |body, _| {
        give_first_place(body, items, x, x.differs(items.at(0)));
    })
    .bounded_by(a_count)
});

/// The first index, counted from 0, that holds the least item.
pub(crate) static PLACE_OF_MIN: ListFunction = ListFunction::new(|items, _| {
    Subroutine::formula("place_of_min", &[items], items.place_of(items.minimum()))
        .bounded_by(a_place)
});

pub(crate) static PLACE_OF_MAX: ListFunction = ListFunction::new(|items, _| {
    Subroutine::formula("place_of_max", &[items], items.place_of(items.maximum()))
        .bounded_by(a_place)
});

/// The middle item, or the later of the two middle ones.
pub(crate) static MIDDLE: ListFunction = ListFunction::new(|items, _| {
    Subroutine::formula("middle", &[items], items.at(items.length() / 2))
        .bounded_by(|of| of[0].item().requiring(shortest(of[0]) > 0))
});

/// The least number from 0 up that is not an item.
pub(crate) static MEX: ListFunction = ListFunction::new(|items, x| {
    Subroutine::new("mex", &[items], Sort::INTEGER, |body, _| {
        let least = body.local("least", 0);
        body.for_each(&[x], items.sorted(), |body| {
            body.when(x.equals(least), |body| body.assign(least, least + 1));
        });
        body.give(least);
    })
    .bounded_by(a_count)
});

pub(crate) static GCD_OF: ListFunction = ListFunction::new(|items, x| {
    let all = integer("common");
    Subroutine::formula("gcd_of", &[items], items.reduce(&[x], all, 0, all.gcd(x))).bounded_by(
        |of| {
            let least = Int::from(of[0].values.lo > 0 && shortest(of[0]) > 0);
            Extent::number(least, magnitude(of[0]))
        },
    )
});

/// The first item, less the second, plus the third, and so on.
pub(crate) static ALTERNATING_SUM: ListFunction = ListFunction::new(|items, _| {
    let total = items.every(2).sum() - items.skip(1).every(2).sum();
    Subroutine::formula("alternating_sum", &[items], total)
});

/// How many pairs of items at the same distance from the two ends differ.
pub(crate) static MIRROR_MISMATCHES: ListFunction = ListFunction::new(|items, x| {
    let y = Written::local("y", x.sort());
    let twice = items.zip(items.reversed()).each(&[x, y], x.differs(y)).sum();
    Subroutine::formula("mirror_mismatches", &[items], twice / 2)
});

/// How many pairs of items are in descending order.
pub(crate) static INVERSIONS: ListFunction = ListFunction::new(|items, x| {
    let (i, y) = (integer("i"), Written::local("y", x.sort()));
    let each = items.enumerate().each(&[i, x], items.take(i).each(&[y], y.above(x)).sum());
    Subroutine::formula("inversions", &[items], each.sum()).bounded_by(|of| {
        let most = Extent::number(0, MOST_COMPARED_IN_PAIRS.pow(2));
        most.requiring(longest(of[0]) <= MOST_COMPARED_IN_PAIRS)
    })
});
