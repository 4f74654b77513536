//! The input, the rules and the formula, tied together.

use boyi_harness::Differential;
use boyi_harness::input::int;
use rules::Coins;

pub fn coins() -> Differential<Coins> {
    Differential::new(
        "coins",
        int("n", 0..=1_000_000_000),
        |pile| (Coins, pile),
        |_, &pile| formula::first_wins(pile),
    )
    .describe(|_, take| format!("take {take}"))
}
