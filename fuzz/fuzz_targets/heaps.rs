//! The fast heap solver against the plain one and against the generic Grundy search.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boyi_catalog::fuzz::heaps(bytes));
