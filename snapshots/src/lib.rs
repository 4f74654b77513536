//! Holds only tests: those under `tests/`, and the examples of the guide to adding a game.

#[cfg(doctest)]
#[doc = include_str!("../../docs/adding-a-game.md")]
struct AddingAGame;
