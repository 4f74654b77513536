//! The body of a game's fuzz target.

use std::cell::RefCell;
use std::panic::{self, PanicHookInfo};

use boyi_engine::CaseTester;

type Hook = Box<dyn Fn(&PanicHookInfo) + Send + Sync>;

/// Panics with a report if `bytes` lead to a disagreement. The thread keeps the tester that `open`
/// makes, and so its tables, from one input to the next.
pub fn fuzz_with(name: &str, bytes: &[u8], open: impl FnOnce() -> CaseTester<'static>) {
    thread_local!(static KEPT: RefCell<Vec<(String, CaseTester<'static>)>> = const { RefCell::new(Vec::new()) });
    thread_local!(static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) });
    let result = KEPT.with_borrow_mut(|kept| {
        let place = kept.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
            kept.push((name.to_owned(), open()));
            // libFuzzer's panic hook aborts at once. It is put aside, so that a case on which the
            // formula panics can be shrunk first.
            HOOK.with_borrow_mut(|hook| _ = hook.get_or_insert_with(panic::take_hook));
            kept.len() - 1
        });
        kept[place].1.refute_bytes(bytes)
    });
    let report = match result {
        Ok(None) => return,
        Ok(Some(found)) => format!("the formula and the rules disagree\n{found:#}"),
        Err(failure) => failure.to_string(),
    };
    if let Some(hook) = HOOK.take() {
        panic::set_hook(hook);
    }
    panic!("{name}: {report}");
}
