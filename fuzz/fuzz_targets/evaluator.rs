//! The evaluator against real CPython, on programs that the bytes pick from a grammar.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_rules_file::cross_check::fuzz(bytes));
