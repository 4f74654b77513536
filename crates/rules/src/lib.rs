//! How play goes in each game of the catalog, and nothing about who wins. Each game has a module
//! that implements [`boyi_game::Game`].

pub mod bash;
pub mod calendar;
pub mod duel;
pub mod ervin_joker;
pub mod fibonacci;
pub mod misere_nim;
pub mod nim;
pub mod one_two_k;
mod piles;
pub mod stone_game;
#[cfg(test)]
mod testing;
pub mod wythoff;

pub use piles::Piles;
