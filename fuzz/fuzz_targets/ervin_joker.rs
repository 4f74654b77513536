//! The formula of `ervin-joker` against its rules.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_catalog::fuzz::game("ervin-joker", bytes));
