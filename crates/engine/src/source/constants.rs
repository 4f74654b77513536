//! Cases made from the numbers in the program and in the rules.
