//! The stone game.

use boyi_cases::{Case, Dice, Format, Int, Tests};
use boyi_formulas::stone_game as formula;
use boyi_game::Outcome;
use boyi_harness::Differential;
use boyi_rules::Piles;
use boyi_rules::stone_game::StoneGame;

use crate::Entry;
use crate::common::{
    BILLION, arrange, for_length, hard_number, pile_case, pile_lines, piles, show_piles,
};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "Codeforces 1191D, 1190B",
        rules: "Take one stone from a pile. Whoever cannot, or leaves two equal piles, loses.",
        rules_file: include_str!("../rules/stone_game.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<StoneGame> {
    Differential::new(
        "stone-game",
        format(BILLION),
        |case| (StoneGame, piles(case)),
        |_, piles| formula::first_wins(piles),
    )
    .words(&["sjfnb", "cslnb"])
    .sample("1\n0\n", "cslnb\n")
    .sample("2\n1 0\n", "cslnb\n")
    .sample("2\n2 2\n", "sjfnb\n")
    .sample("3\n2 3 1\n", "sjfnb\n")
    .limits(1.0, 256)
    .ignore_case(false)
    .boxes(
        &[&[("n", 1, 3), ("a", 0, 40)], &[("n", 4, 5), ("a", 0, 10)], &[("n", 6, 6), ("a", 0, 8)]],
        &[&[("n", 1, 3), ("a", 0, 60)], &[("n", 1, 10), ("a", 0, 16)]],
    )
    .usual_table(&[("n", 1, 3), ("a", 0, 4)])
    .also_holds_on(format(u64::MAX.into()))
    .best_move(|_, piles| formula::winning_move(piles))
    .any_move(any_move)
    .hard_case(hard_case)
    .case_of(|_, piles| pile_case(piles.iter().map(|&size| size.into()).collect()))
    .describe(|_, pile| format!("take one from pile {}", pile + 1))
    .show(show_piles)
    .mistake("parity-only", "Uses the parity and never looks for equal piles", |case| {
        Start::of(case).unless(false)
    })
    .mistake("any-pair-loses", "Calls every start with equal piles lost", |case| {
        let start = Start::of(case);
        start.unless(!start.repeats.is_empty())
    })
    .mistake("ignores-triple", "Misses three equal piles", |case| {
        Start { triple: false, ..Start::of(case) }.outcome()
    })
    .mistake("ignores-two-pairs", "Misses two pairs of different sizes", |case| {
        Start { two_pairs: false, ..Start::of(case) }.outcome()
    })
    .mistake("ignores-two-zeros", "Misses two empty piles", |case| {
        Start { two_zeros: false, ..Start::of(case) }.outcome()
    })
    .mistake("ignores-blocked-pair", "Misses a pair x, x beside x - 1", |case| {
        Start { blocked_pair: false, ..Start::of(case) }.outcome()
    })
    .mistake("unsigned-count", "Tests distinct sizes <= n - 2 in unsigned arithmetic", |case| {
        let (start, n) = (Start::of(case), case.ints(1).len());
        let distinct = n - start.repeats.iter().map(|&(_, count)| count - 1).sum::<usize>();
        start.unless(distinct <= n.wrapping_sub(2) || start.two_zeros || start.blocked_pair)
    })
    .mistake(
        "sum-in-32-bits",
        "Wraps the sum in 32 signed bits, then tests remainder == 1",
        |case| {
            let start = Start::of(case);
            Start { spare: (start.spare as i32 % 2 == 1).into(), ..start }.outcome()
        },
    )
}

fn format(limit: Int) -> Format {
    Format::new(Tests::Single, pile_lines(100_000, 0, limit)).expect("the format is well formed")
}

/// The facts about a first position that the right solution uses. Each known mistake ignores or
/// miscomputes some of them.
struct Start {
    /// Each size that occurs more than once, and how often.
    repeats: Vec<(Int, usize)>,
    triple: bool,
    two_pairs: bool,
    two_zeros: bool,
    blocked_pair: bool,
    /// How many stones must be taken to leave piles of 0, 1, ..., n - 1.
    spare: Int,
}

impl Start {
    fn of(case: &Case) -> Self {
        let mut sizes = case.ints(1).to_vec();
        sizes.sort_unstable();
        let groups = sizes.chunk_by(Int::eq).filter(|group| group.len() > 1);
        let repeats: Vec<_> = groups.map(|group| (group[0], group.len())).collect();
        Self {
            triple: repeats.iter().any(|&(_, count)| count > 2),
            two_pairs: repeats.len() > 1,
            two_zeros: repeats.iter().any(|&(size, _)| size == 0),
            blocked_pair: repeats.iter().any(|&(size, _)| sizes.binary_search(&(size - 1)).is_ok()),
            spare: sizes.iter().zip(0..).map(|(size, floor)| size - floor).sum(),
            repeats,
        }
    }

    fn outcome(&self) -> Outcome {
        self.unless(self.triple || self.two_pairs || self.two_zeros || self.blocked_pair)
    }

    fn unless(&self, stuck: bool) -> Outcome {
        Outcome::from_win(!stuck && self.spare % 2 != 0)
    }
}

/// Distinct piles, with up to two changes that matter on the first move, such as two equal piles.
fn hard_piles(dice: &mut Dice, limit: Int, length: usize) -> Vec<Int> {
    let widest = (limit / length as Int).max(1);
    // Sizes that are a power of two apart look equal to a program that keeps too few of their bits.
    let (gap, jitter) = match dice.below(4) {
        0 => (1, 2.min(widest - 1)),
        1 => (1, widest - 1),
        2 => (1 << dice.below(widest.ilog2() as usize + 1), 0),
        _ => (2.min(widest), 0),
    };
    let mut piles = vec![0; length];
    (1..length).for_each(|i| piles[i] = piles[i - 1] + gap + dice.between(0, jitter));
    let room = (limit - piles[length - 1]).max(0);
    let lift = hard_number(dice, 0, room);
    let lift = dice.pick(&[lift, room, room - 1, 0]).max(0);
    piles.iter_mut().for_each(|size| *size += lift);
    for _ in 0..dice.pick(&[1, 0, 1, 2]) {
        let anywhere = dice.below(length);
        let at = dice.pick(&[anywhere, anywhere, 0, length.saturating_sub(2)]);
        let size = if at == 0 && dice.one_in(3) { 0 } else { piles[at] };
        let copies = dice.pick(&[2, 2, 2, 3]);
        piles[at..length.min(at + copies)].fill(size);
        if at > 0 && dice.one_in(3) {
            piles[at - 1] = size - dice.pick(&[1, 1, 2]);
        }
    }
    arrange(dice, &mut piles);
    piles
}

/// Where two piles are equal, only a move in one of them can avoid losing at once.
fn any_move(_: &StoneGame, piles: &Piles, dice: &mut Dice) -> Option<usize> {
    let mut sorted = piles.clone();
    sorted.sort_unstable();
    let twin = sorted.windows(2).find(|pair| pair[0] == pair[1]).filter(|_| !dice.one_in(4));
    twin.map_or(Some(dice.below(piles.len())), |pair| {
        piles.iter().position(|&size| size == pair[0])
    })
}

fn hard_case(dice: &mut Dice, limit: Int, length: usize) -> Case {
    pile_case(for_length(dice, length, |dice| hard_piles(dice, limit, length)))
}
