#![no_main]

use std::sync::LazyLock;

use boyi_harness::Differential;

static COINS: LazyLock<Differential<rules::Coins>> = LazyLock::new(check::coins);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| COINS.fuzz(bytes));
