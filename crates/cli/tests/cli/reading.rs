//! Hunts that read the program.
