//! Progress on standard error, shown only on a terminal and cleared when dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Progress(ProgressBar);

impl Progress {
    fn with_template(length: u64, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = ProgressBar::new(length).with_style(style.progress_chars("=> "));
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self(bar)
    }

    /// For work of unknown length.
    pub(crate) fn spinner() -> Self {
        Self::with_template(0, "{spinner} {elapsed} {wide_msg}")
    }

    /// For work of `length` units.
    pub(crate) fn bar(length: u64) -> Self {
        Self::with_template(length, "[{bar:24}] {elapsed} {wide_msg}")
    }

    /// For work that ends after `time`; the bar moves with each [`say`](Self::say_in_time).
    pub(crate) fn timed(time: Duration) -> Self {
        Self::bar(time.as_millis() as u64)
    }

    /// Sets the text beside the bar. `message` is not called if the bar is hidden.
    pub(crate) fn say(&self, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(message());
        }
    }

    pub(crate) fn say_in_time(&self, message: impl FnOnce() -> String) {
        self.reach(self.0.elapsed().as_millis() as u64);
        self.say(message);
    }

    pub(crate) fn reach(&self, position: u64) {
        self.0.set_position(position);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
