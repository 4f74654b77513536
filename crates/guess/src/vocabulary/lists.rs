//! Words on lists. A word of letters is a list too.

use boyi_cases::Int;
use num_integer::Integer;

use super::{Binding, Meaning, Sort, Span, Spelling, Word, call};

type SpanOf = fn(Span, Span) -> Option<Span>;

const NUMBER: Option<Sort> = Some(Sort::Number);
const TRUTH: Option<Sort> = Some(Sort::Truth);
const ITEM: Option<Sort> = None;

const fn view(
    meaning: fn(&[Int]) -> Vec<Int>,
    span: SpanOf,
    gives: Option<Sort>,
    [python, cpp]: [&'static str; 2],
) -> Word {
    Word { meaning: Meaning::View(meaning), span, gives, python: call(python), cpp: call(cpp) }
}

const fn fold(
    meaning: fn(&[Int]) -> Option<Int>,
    span: SpanOf,
    gives: Option<Sort>,
    [python, cpp]: [&'static str; 2],
) -> Word {
    Word { meaning: Meaning::Fold(meaning), span, gives, python: call(python), cpp: call(cpp) }
}

fn sorted(list: &[Int]) -> Vec<Int> {
    let mut list = list.to_vec();
    list.sort_unstable();
    list
}

fn run_lengths(list: &[Int]) -> Vec<Int> {
    list.chunk_by(Int::eq).map(|run| run.len() as Int).collect()
}

fn mirror_mismatches(list: &[Int]) -> Int {
    list.iter().zip(list.iter().rev()).filter(|(a, b)| a != b).count() as Int / 2
}

fn place_of(list: &[Int], item: &Int) -> Option<Int> {
    list.iter().position(|own| own == item).map(|place| place as Int)
}

fn larger_half(list: Span, _: Span) -> Option<Span> {
    Some(list.with_lengths((list.shortest + 1) / 2, list.longest))
}

fn smaller_half(list: Span, _: Span) -> Option<Span> {
    Some(list.with_lengths(list.shortest / 2, list.longest))
}

fn one_fewer(list: Span, _: Span) -> Option<Span> {
    Some(list.with_lengths((list.shortest - 1).max(0), list.longest))
}

fn group_sizes(list: Span, _: Span) -> Option<Span> {
    Some(Span::new(1, list.longest).with_lengths(list.shortest.min(1), list.longest))
}

fn one_item(list: Span, _: Span) -> Option<Span> {
    list.one_item()
}

fn one_place(list: Span, _: Span) -> Option<Span> {
    list.one_item().map(|_| list.count())
}

fn count(list: Span, _: Span) -> Option<Span> {
    Some(list.count())
}

pub(crate) static EVEN_PLACES: Word = view(
    |list| list.iter().copied().step_by(2).collect(),
    larger_half,
    ITEM,
    ["$0[::2]", "every_other($0, 0)"],
);
pub(crate) static ODD_PLACES: Word = view(
    |list| list.iter().copied().skip(1).step_by(2).collect(),
    smaller_half,
    ITEM,
    ["$0[1::2]", "every_other($0, 1)"],
);
pub(crate) static EVEN_PLACES_FROM_END: Word = view(
    |list| list.iter().copied().rev().step_by(2).collect(),
    larger_half,
    ITEM,
    ["$0[::-2]", "every_other(reversed($0), 0)"],
);
pub(crate) static ODD_PLACES_FROM_END: Word = view(
    |list| list.iter().copied().rev().skip(1).step_by(2).collect(),
    smaller_half,
    ITEM,
    ["$0[-2::-2]", "every_other(reversed($0), 1)"],
);
pub(crate) static WITHOUT_FIRST: Word = view(
    |list| list.iter().copied().skip(1).collect(),
    one_fewer,
    ITEM,
    ["$0[1:]", "without_first($0)"],
);
pub(crate) static WITHOUT_LAST: Word = view(
    |list| list[..list.len().saturating_sub(1)].to_vec(),
    one_fewer,
    ITEM,
    ["$0[:-1]", "without_last($0)"],
);
pub(crate) static SORTED: Word =
    view(sorted, |list, _| Some(list), ITEM, ["sorted(@0)", "sorted($0)"]);
pub(crate) static DISTINCT: Word = view(
    |list| sorted(list).chunk_by(Int::eq).map(|run| run[0]).collect(),
    |list, _| Some(list.with_lengths(list.shortest.min(1), list.longest)),
    ITEM,
    ["sorted(set($0))", "distinct($0)"],
);
/// How often each item occurs, the least item first.
pub(crate) static MULTIPLICITIES: Word = view(
    |list| run_lengths(&sorted(list)),
    group_sizes,
    NUMBER,
    ["multiplicities($0)", "run_lengths(sorted($0))"],
);
pub(crate) static RUN_LENGTHS: Word =
    view(run_lengths, group_sizes, NUMBER, ["run_lengths($0)", "run_lengths($0)"]);
/// How far each item is from the one before, and the first from 0.
pub(crate) static GAPS: Word = view(
    |list| {
        let before = [0].iter().chain(list);
        list.iter().zip(before).map(|(a, b)| a.saturating_sub(*b).saturating_abs()).collect()
    },
    |list, _| {
        let most = list.minus(list.either(Span::new(0, 0))).magnitude();
        Some(Span { lo: 0, hi: most, ..list })
    },
    NUMBER,
    ["gaps($0)", "gaps($0)"],
);

pub(crate) static LENGTH: Word = fold(
    |list| Some(list.len() as Int),
    |list, _| Some(Span::new(list.shortest, list.longest)),
    NUMBER,
    ["len($0)", "Int($0.size())"],
);
pub(crate) static TOTAL: Word = fold(
    |list| list.iter().try_fold(0, |sum: Int, &x| sum.checked_add(x)),
    |list, _| Some(list.times(Span::new(list.shortest, list.longest))),
    NUMBER,
    ["sum(@0)", "sum($0)"],
);
pub(crate) static XOR_ALL: Word = fold(
    |list| Some(list.iter().fold(0, |sum, x| sum ^ x)),
    |list, _| list.bitwise(),
    NUMBER,
    ["reduce(xor, $0, 0)", "xor_all($0)"],
);
pub(crate) static GCD_ALL: Word = fold(
    |list| Some(list.iter().fold(0, |all: Int, x| all.gcd(x))),
    |list, _| list.up_from_zero(),
    NUMBER,
    ["reduce(gcd, $0, 0)", "gcd_all($0)"],
);
pub(crate) static ANY: Word = fold(
    |list| Some(list.contains(&1).into()),
    |_, _| Some(Span::TRUTH),
    TRUTH,
    ["any(@0)", "any($0)"],
);
pub(crate) static ALL: Word = fold(
    |list| Some((!list.contains(&0)).into()),
    |_, _| Some(Span::TRUTH),
    TRUTH,
    ["all(@0)", "all($0)"],
);
/// How many items hold before the first that does not.
pub(crate) static LEADING: Word = fold(
    |list| Some(list.iter().take_while(|&&x| x != 0).count() as Int),
    count,
    NUMBER,
    ["leading(@0)", "leading($0)"],
);
pub(crate) static LEAST: Word =
    fold(|list| list.iter().copied().min(), one_item, ITEM, ["min(@0)", "least($0)"]);
pub(crate) static GREATEST: Word =
    fold(|list| list.iter().copied().max(), one_item, ITEM, ["max(@0)", "greatest($0)"]);
/// The first place, counted from 0, that holds the least item.
pub(crate) static PLACE_OF_LEAST: Word = fold(
    |list| place_of(list, list.iter().min()?),
    one_place,
    NUMBER,
    ["place_of_min($0)", "place_of_min($0)"],
);
pub(crate) static PLACE_OF_GREATEST: Word = fold(
    |list| place_of(list, list.iter().max()?),
    one_place,
    NUMBER,
    ["place_of_max($0)", "place_of_max($0)"],
);
pub(crate) static FIRST: Word =
    fold(|list| list.first().copied(), one_item, ITEM, ["$0[0]", "$0.front()"]);
pub(crate) static LAST: Word =
    fold(|list| list.last().copied(), one_item, ITEM, ["$0[-1]", "$0.back()"]);
pub(crate) static MIDDLE: Word =
    fold(|list| list.get(list.len() / 2).copied(), one_item, ITEM, ["middle($0)", "middle($0)"]);
pub(crate) static MIRROR_MISMATCHES: Word = fold(
    |list| Some(mirror_mismatches(list)),
    count,
    NUMBER,
    ["mirror_mismatches($0)", "mirror_mismatches($0)"],
);
pub(crate) static IS_PALINDROME: Word = Word {
    meaning: Meaning::Fold(|list| Some((mirror_mismatches(list) == 0).into())),
    span: |_, _| Some(Span::TRUTH),
    gives: TRUTH,
    python: Spelling("$0 == $0[::-1]", Binding::Comparison),
    cpp: Spelling("$0 == reversed($0)", Binding::Comparison),
};
