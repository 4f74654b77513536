use boyi_cases::{Case, Dice, Format, FormatError, Int, Tests};
use boyi_formulas::stone_game as formula;
use boyi_game::Outcome;
use boyi_rules::Piles;
use boyi_rules::stone_game::StoneGame;
use boyi_search::Memo;

use crate::common::{
    BILLION, arrange, for_length, hard_number, pile_case, pile_lines, piles, show_piles,
};
use boyi_engine::{Entry, Mistake, Ranges};

pub(crate) struct StoneGameEntry;

/// What a solution must notice, so that each mistake can overlook one thing.
struct Start {
    /// Each size that occurs more than once, and how often.
    repeats: Vec<(Int, usize)>,
    triple: bool,
    two_pairs: bool,
    two_zeros: bool,
    blocked_pair: bool,
    /// The stones above 0, 1, ..., n - 1.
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

/// Distinct piles, with up to two of the coincidences that decide the first move.
fn hard_piles(dice: &mut Dice, limit: Int, length: usize) -> Vec<Int> {
    let widest = (limit / length as Int).max(1);
    // Gaps of a power of two make piles collide in a narrow integer.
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

impl Entry for StoneGameEntry {
    type Game = StoneGame;
    type Solver = Memo<StoneGame>;

    const NAME: &str = "stone-game";
    const SOURCE: &str = "Codeforces 1191D, 1190B";
    const RULES: &str =
        "Take one stone from a pile. Whoever cannot, or leaves two equal piles, loses.";
    const WORDS: &[&str] = &["sjfnb", "cslnb"];
    const SAMPLES: &[(&str, &str)] = &[
        ("1\n0\n", "cslnb\n"),
        ("2\n1 0\n", "cslnb\n"),
        ("2\n2 2\n", "sjfnb\n"),
        ("3\n2 3 1\n", "sjfnb\n"),
    ];
    const LIMIT: Int = BILLION;
    const EXHAUSTIVE: &[Ranges] =
        &[&[("n", 1, 3), ("a", 0, 40)], &[("n", 4, 5), ("a", 0, 10)], &[("n", 6, 6), ("a", 0, 8)]];
    const SAMPLED: &[Ranges] = &[&[("n", 1, 3), ("a", 0, 60)], &[("n", 1, 10), ("a", 0, 16)]];
    const TABLE: Ranges = &[("n", 1, 3), ("a", 0, 4)];
    const MISTAKES: &[Mistake] = &[
        Mistake::new("parity-only", "Uses the parity and never looks for equal piles", |case| {
            Start::of(case).unless(false)
        }),
        Mistake::new("any-pair-loses", "Calls every start with equal piles lost", |case| {
            let start = Start::of(case);
            start.unless(!start.repeats.is_empty())
        }),
        Mistake::new("ignores-triple", "Misses three equal piles", |case| {
            Start { triple: false, ..Start::of(case) }.outcome()
        }),
        Mistake::new("ignores-two-pairs", "Misses two pairs of different sizes", |case| {
            Start { two_pairs: false, ..Start::of(case) }.outcome()
        }),
        Mistake::new("ignores-two-zeros", "Misses two empty piles", |case| {
            Start { two_zeros: false, ..Start::of(case) }.outcome()
        }),
        Mistake::new("ignores-blocked-pair", "Misses a pair x, x beside x - 1", |case| {
            Start { blocked_pair: false, ..Start::of(case) }.outcome()
        }),
        Mistake::new(
            "unsigned-count",
            "Tests distinct sizes <= n - 2 in unsigned arithmetic",
            |case| {
                let (start, n) = (Start::of(case), case.ints(1).len());
                let distinct = n - start.repeats.iter().map(|&(_, count)| count - 1).sum::<usize>();
                start.unless(distinct <= n.wrapping_sub(2) || start.two_zeros || start.blocked_pair)
            },
        ),
        Mistake::new(
            "sum-in-32-bits",
            "Wraps the sum in 32 signed bits, then tests remainder == 1",
            |case| {
                let start = Start::of(case);
                Start { spare: (start.spare as i32 % 2 == 1).into(), ..start }.outcome()
            },
        ),
    ];

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(Tests::Single, pile_lines(100_000, 0, limit))
    }

    fn start(case: &Case) -> (StoneGame, Piles) {
        (StoneGame, piles(case))
    }

    fn formula(_: &StoneGame, piles: &Piles) -> Option<Outcome> {
        Some(Outcome::from_win(formula::first_wins(piles)))
    }

    fn best_move(_: &StoneGame, piles: &Piles) -> Option<usize> {
        formula::winning_move(piles)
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

    fn case_of(_: &StoneGame, piles: &Piles) -> Option<Case> {
        Some(pile_case(piles.iter().map(|&size| size.into()).collect()))
    }

    fn describe(_: &StoneGame, pile: &usize) -> String {
        format!("take one from pile {}", pile + 1)
    }

    fn show(piles: &Piles) -> String {
        show_piles(piles)
    }
}
