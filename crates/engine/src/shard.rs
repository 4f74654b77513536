//! Dividing a run among machines.

/// One of several equal parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole run.
    pub const ALL: Self = Self { index: 0, count: 1 };

    /// Part `nth` of `count`, counting from 1; `None` if there is no such part.
    pub fn new(nth: u64, count: u64) -> Option<Self> {
        (1..=count).contains(&nth).then(|| Self { index: nth - 1, count })
    }

    pub(crate) fn holds(self, case_index: u64) -> bool {
        case_index % self.count == self.index
    }

    pub(crate) fn index(self) -> u64 {
        self.index
    }

    /// How a report says "every case", which is true only of a run that is not divided.
    pub(crate) fn of_every(self) -> &'static str {
        if self == Self::ALL { "every case" } else { "this shard's share of the cases" }
    }
}
