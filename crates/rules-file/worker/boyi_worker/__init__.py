"""Evaluates the functions of a rules file for the Rust side, which does all the searching."""
