//! A read-only view of a solver's table, in which machine code looks moves up without a call.

/// Which kind of value a solver's table holds. A *code* is the few bits stored for one position. A
/// *summary* is one word that stands for several moves, for
/// [`Sink::take_summary`](crate::Sink::take_summary). The summary of no moves is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coded {
    /// A code is 1 for a loss, 2 for a draw and 3 for a win. The summary is the code of the best
    /// move's outcome for the mover.
    Outcomes,
    /// A code is `2 * lead + 1`, as a signed 32-bit number. The summary is the lead that the best
    /// move gives, plus 2^63.
    Leads,
    /// Like `Leads`, in 64 bits. An even code means that the lead is too large, and is kept
    /// elsewhere.
    WideLeads,
    /// The [`Self::STATE_BITS`] lowest bits of a code must be [`Self::IN_PLAY`], and the others are
    /// the Grundy value. The summary has a bit for each value below 64 that a move reaches.
    Nimbers,
}

impl Coded {
    /// The code of a position that the player to move wins.
    pub const WIN: u64 = boyi_game::Outcome::Win as u64 + 1;
    /// The code of a position that the player to move loses.
    pub const LOSS: u64 = boyi_game::Outcome::Loss as u64 + 1;
    /// In a code of [`Self::Nimbers`], the low bits of an ordinary position: the game is not over
    /// there, and no move wins it at once.
    pub const IN_PLAY: u32 = 1;
    /// How many low bits of a [`Self::Nimbers`] code hold a state such as [`Self::IN_PLAY`].
    pub const STATE_BITS: u32 = 3;

    /// Whether it is the table of a score game.
    pub fn is_lead(self) -> bool {
        matches!(self, Self::Leads | Self::WideLeads)
    }

    /// The bits of each code. A word holds the codes of neighbouring keys, the least key lowest.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Outcomes => 2,
            Self::Leads | Self::Nimbers => 32,
            Self::WideLeads => 64,
        }
    }
}

/// The arrays of a table. The code 0 stands for a position that is not solved.
///
/// Word number `n` is `flat[n]`, if `flat` is that long. Otherwise, if `shape` contains `n`, it
/// gives the word's index in `boxed`. If `pages` is not empty, look up `n >> PAGE_BITS` in that way
/// instead: the result is where the word's page starts in `pages`. All other words are in a hash
/// table, which this view leaves out.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are explained together")]
pub struct Known<'a> {
    pub coded: Coded,
    pub flat: &'a [u64],
    pub shape: &'a BoxShape,
    pub boxed: &'a [u64],
    pub pages: &'a [u64],
}

impl Known<'_> {
    /// A view in which no position is solved.
    pub const NOTHING: Self =
        Self { coded: Coded::Outcomes, flat: &[], shape: &BoxShape::EMPTY, boxed: &[], pages: &[] };
    /// A page, which is a block of neighbouring words of the table, has `1 << PAGE_BITS` words.
    pub const PAGE_BITS: u32 = 4;
}

/// One run of adjacent bits of a key. `(key & mask) >> shift` is its share of an array index.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the fields are explained together")]
pub struct BitRun {
    pub mask: u64,
    pub shift: u64,
}

/// A *box* of keys (not the box of fields that a game declares): a set of numbers that differ only
/// in a few runs of bits. Packing those bits together gives an index into an array, like the x86
/// instruction `pext`.
#[derive(Clone, Copy)]
pub struct BoxShape {
    /// The bits in which the numbers agree.
    pub fixed: u64,
    /// The values of the `fixed` bits.
    pub base: u64,
    /// How many runs the other bits form.
    pub run_count: u64,
    /// The first [`Self::RUNS`] runs of varying bits, padded with empty runs if there are fewer.
    pub runs: [BitRun; Self::RUNS],
}

impl BoxShape {
    /// The most runs that `runs` can hold.
    pub const RUNS: usize = 4;
    /// A box that holds no number, since `number & 0` never equals its `base` of 1.
    pub const EMPTY: Self =
        Self { fixed: 0, base: 1, run_count: 0, runs: [BitRun { mask: 0, shift: 0 }; Self::RUNS] };
}

impl Default for BoxShape {
    fn default() -> Self {
        Self::EMPTY
    }
}
