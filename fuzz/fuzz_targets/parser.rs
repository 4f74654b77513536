//! Any text is refused, or read as legal cases that print and read back the same.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    boyi_catalog::fuzz::parser(bytes);
});
