//! Proofs by automata over digits.
