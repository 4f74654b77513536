//! The formula of `misere-nim` against its rules.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_catalog::fuzz::game("misere-nim", bytes));
