//! `boyi prove` by automata over digits and by the mirror rule.
