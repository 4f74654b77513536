//! The formula of `fibonacci` against its rules.

#![no_main]

use std::sync::LazyLock;

use boyi_catalog::{Entry, fuzz};

static GAME: LazyLock<Entry> = LazyLock::new(boyi_catalog::fibonacci::entry);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz::game(&GAME, bytes));
