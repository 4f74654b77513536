//! How a step of a proof gives up.

use boyi_syntax::tree::Unsupported;

use crate::proof::Reason;

/// Why a step of a proof has no result.
pub(crate) enum Stop {
    /// This approach has failed, but another may succeed.
    Open(Reason),
    /// The time or the number of queries is used up.
    Spent,
    /// Something that every approach relies on has failed.
    Broken(Reason),
}

pub(crate) type Stepped<T> = Result<T, Stop>;

impl Stop {
    pub(crate) fn open(reason: impl Into<String>, advice: &str) -> Self {
        Self::Open(Reason::Unproved { obstacle: reason.into(), advice: advice.to_owned() })
    }

    /// The SMT solver could not settle `what`.
    pub(crate) fn undecided(what: &str) -> Self {
        Self::Open(Reason::Undecided(what.to_owned()))
    }

    /// Python has contradicted the translation, as `difference` says.
    pub(crate) fn differs(difference: String) -> Self {
        Self::Broken(Reason::DiffersFromPython(difference))
    }
}

impl From<Unsupported> for Stop {
    fn from(refusal: Unsupported) -> Self {
        Self::Open(Reason::Untranslated(refusal))
    }
}
