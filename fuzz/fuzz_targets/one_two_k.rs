//! The formula of `one-two-k` against its rules.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_catalog::fuzz::game("one-two-k", bytes));
