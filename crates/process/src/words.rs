//! Splits output into words as it arrives.

#[derive(Debug, Default)]
pub(crate) struct WordStream {
    bytes: Vec<u8>,
    /// How many of `bytes` have been taken.
    taken: usize,
    /// How far the word that starts at `taken` has been scanned for its end. With this, a very long
    /// word is not scanned again each time more of it arrives.
    scanned: usize,
}

impl WordStream {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub(crate) fn total(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn rest(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    /// The next word, if the white space that ends it has arrived.
    pub(crate) fn next_whole(&mut self) -> Option<String> {
        self.taken = self.bytes.len() - self.rest().trim_ascii_start().len();
        let from = self.scanned.max(self.taken);
        let length = self.bytes[from..].iter().position(u8::is_ascii_whitespace);
        self.scanned = length.map_or(self.bytes.len(), |length| from + length);
        length.map(|_| self.take())
    }

    /// The final word, if no white space follows it. Call this once the program has ended and
    /// `next_whole` gives `None`.
    pub(crate) fn last(&mut self) -> Option<String> {
        (self.taken < self.scanned).then(|| self.take())
    }

    fn take(&mut self) -> String {
        let word = String::from_utf8_lossy(&self.bytes[self.taken..self.scanned]).into_owned();
        self.taken = self.scanned;
        word
    }
}
