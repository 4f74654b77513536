//! The formula of `duel` against its rules.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_catalog::fuzz::game("duel", bytes));
