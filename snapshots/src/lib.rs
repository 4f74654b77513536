//! Holds only tests: those under `tests/`, and the examples of the guides to games in Rust.

#[cfg(doctest)]
#[doc = include_str!("../../docs/contributing/adding-a-game.md")]
struct AddingAGame;

#[cfg(doctest)]
#[doc = include_str!("../../docs/own-crate.md")]
struct OwnCrate;
