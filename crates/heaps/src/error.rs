//! Why a question about a rule got no answer.

/// Why there is no answer. None of these errors says anything about the game: a period may exist
/// all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The values asked for exceed the memory budget, or the system would not supply the memory.
    #[error(
        "the values of heaps 0 to {upto} do not fit in memory: they need at least {} MiB",
        bytes.div_ceil(1 << 20)
    )]
    TooLarge {
        /// The last heap asked for.
        upto: u64,
        /// The fewest bytes that the table of values would take.
        bytes: u64,
    },
    /// The time budget ran out.
    #[error("no answer in the time allowed, after {computed} heaps")]
    OutOfTime {
        /// How many heaps were computed, from heap 0.
        computed: u64,
    },
    /// Memory ran out before a period was proved.
    #[error("no period proved in the memory allowed, after {computed} heaps")]
    OutOfMemory {
        /// How many heaps were computed, from heap 0.
        computed: u64,
    },
    /// The period of Grundy's game was asked for.
    #[error(
        "no period proved: the proofs cover octal and subtraction games, and Grundy's game is neither"
    )]
    NoTheorem,
}
