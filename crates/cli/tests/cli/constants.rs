//! Hunts with the constants of the program and of the rules.
