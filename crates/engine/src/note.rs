//! What a reader of a report must know beside the verdict.

/// One remark in a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A sentence that the problem or the subject has worded itself.
    Text(String),
    /// The lines of the program, counted from 1, that no compared input reached.
    UnreachedLines(Vec<u32>),
    /// A sanitizer objected to a run whose output was accepted.
    Sanitizer {
        /// What it said.
        finding: String,
        /// The whole input.
        input: String,
    },
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}
