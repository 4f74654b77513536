//! Every solver against the naive one, on random game graphs and on their sums.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_catalog::fuzz::searchers(bytes));
