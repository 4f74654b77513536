//! Automata over digits against plain arithmetic and search, on sentences and games that the bytes pick.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_automata::check(bytes));
