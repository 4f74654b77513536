//! Closed answers for the catalog's games: who wins, and with which move.
//!
//! Every function is exact on the whole range of `u64`. This crate depends on nothing, so it cannot
//! borrow an answer from the search that checks it.

pub mod bash;
pub mod calendar;
pub mod duel;
pub mod ervin_joker;
pub mod fibonacci;
pub mod misere_nim;
pub mod nim;
pub mod one_two_k;
pub mod stone_game;
pub mod wythoff;

#[cfg(test)]
mod twin;
