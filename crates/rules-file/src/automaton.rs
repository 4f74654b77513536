//! The proved automaton of a rules file, as an oracle.
