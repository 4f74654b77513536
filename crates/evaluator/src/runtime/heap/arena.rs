//! The array of the heap, with its bounds where machine code can read and move them.

use std::ops::{Deref, DerefMut, Range};

use crate::runtime::value::PyValue;

/// How many spare words are allocated whenever the array grows.
const SLACK: usize = 512;

/// A copy of at most this many words always copies exactly this many, since a block of fixed size
/// needs neither a loop nor a call of `memcpy`.
pub(crate) const FEW: usize = 8;

/// A stack of words. Those from `top` on are free, and hold anything.
#[derive(Default)]
pub(crate) struct Arena {
    words: Vec<PyValue>,
    pub(crate) top: usize,
    /// The address and the length of `words`, kept here for machine code to read.
    pub(crate) start: usize,
    pub(crate) room: usize,
}

impl Deref for Arena {
    type Target = [PyValue];

    #[inline(always)]
    fn deref(&self) -> &[PyValue] {
        &self.words
    }
}

impl DerefMut for Arena {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [PyValue] {
        &mut self.words
    }
}

impl Arena {
    /// Takes `count` more words, which the caller must write.
    #[inline(always)]
    pub(super) fn claim(&mut self, count: usize) -> &mut [PyValue] {
        let first = self.top;
        self.top += count;
        if self.top > self.words.len() {
            self.resize(self.top + SLACK);
        }
        &mut self.words[first..][..count]
    }

    #[inline(always)]
    pub(super) fn push(&mut self, word: PyValue) {
        self.claim(1)[0] = word;
    }

    #[inline(always)]
    pub(super) fn push_all(&mut self, words: &[PyValue]) {
        self.claim(words.len()).copy_from_slice(words);
    }

    /// Pushes a copy of the words at `span`.
    #[inline(always)]
    pub(super) fn push_span(&mut self, span: Range<usize>) {
        let first = self.top;
        if span.len() <= FEW {
            self.claim(FEW);
            self.words.copy_within(span.start..span.start + FEW, first);
            self.top = first + span.len();
        } else {
            self.claim(span.len());
            self.words.copy_within(span, first);
        }
    }

    /// Gives back the free memory beyond `kept` words.
    pub(super) fn shrink_to(&mut self, kept: usize) {
        if self.room > 2 * kept.max(self.top) {
            self.words.truncate(kept.max(self.top));
            self.words.shrink_to_fit();
            self.resize(self.words.len());
        }
    }

    #[cold]
    fn resize(&mut self, len: usize) {
        self.words.resize(len, PyValue::ZERO);
        (self.start, self.room) = (self.words.as_mut_ptr().expose_provenance(), len);
    }
}
