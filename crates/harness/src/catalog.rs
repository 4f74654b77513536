//! The games that come with `boyi`.

mod bash;
mod calendar;
mod common;
mod duel;
mod ervin_joker;
mod fibonacci;
mod misere_nim;
mod nim;
mod one_two_k;
mod stone_game;
mod wythoff;

use std::sync::LazyLock;

use crate::CatalogGame;

static GAMES: LazyLock<Vec<CatalogGame>> = LazyLock::new(|| {
    vec![
        CatalogGame::of::<ervin_joker::ErvinJokerEntry>(),
        CatalogGame::of::<stone_game::StoneGameEntry>(),
        CatalogGame::of::<duel::DuelEntry>(),
        CatalogGame::of::<one_two_k::OneTwoKEntry>(),
        CatalogGame::of::<calendar::CalendarEntry>(),
        CatalogGame::of::<bash::BashEntry>(),
        CatalogGame::of::<wythoff::WythoffEntry>(),
        CatalogGame::of::<fibonacci::FibonacciEntry>(),
        CatalogGame::of::<nim::NimEntry>(),
        CatalogGame::of::<misere_nim::MisereNimEntry>(),
    ]
});

/// Every game.
pub fn games() -> &'static [CatalogGame] {
    &GAMES
}

/// The game of this name.
pub fn find(name: &str) -> Option<&'static CatalogGame> {
    games().iter().find(|game| game.name() == name)
}
