//! Edits that simplify the letters of words.

use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) enum Respelling {
    /// Set the letters in a range of each word to the first of the alphabet.
    Blank(Range<usize>),
    /// Rename the letters of each word in order of appearance, so that `zqz` becomes `aba`.
    Relabel,
    /// Sort the letters of each word.
    Sort,
    /// Map the letters in use to the first letters of the alphabet, in the same order and the same
    /// way in all words. So `zq` and `q` become `ba` and `a`.
    Compress,
    /// Remove the letters in a range of each word.
    Cut(Range<usize>),
    /// Remove the letter at this index, counting through all the words as if they were joined.
    Remove(usize),
    /// Set the letter at index `place`, counted through all the words, to `alphabet[rank]`.
    Set { place: usize, rank: usize },
}

impl Respelling {
    pub(super) fn apply(&self, words: Vec<(&[char], &mut String)>) {
        let used: BTreeSet<char> = words.iter().flat_map(|(_, word)| word.chars()).collect();
        let mut before = 0;
        for (alphabet, word) in words {
            let mut letters: Vec<char> = word.chars().collect();
            let len = letters.len();
            match self {
                Self::Blank(range) => {
                    letters.get_mut(range.clone()).unwrap_or_default().fill(alphabet[0]);
                }
                Self::Relabel => relabel(&mut letters, alphabet),
                Self::Sort => letters.sort_unstable(),
                Self::Compress => {
                    let own: Vec<_> = used.iter().filter(|used| alphabet.contains(used)).collect();
                    for letter in &mut letters {
                        *letter = alphabet[own.partition_point(|&used| used < letter)];
                    }
                }
                Self::Cut(range) => drop(letters.drain(range.start.min(len)..range.end.min(len))),
                Self::Remove(place) => {
                    if (before..before + len).contains(place) {
                        letters.remove(place - before);
                    }
                }
                Self::Set { place, rank } => {
                    let letter = place.checked_sub(before).and_then(|at| letters.get_mut(at));
                    if let (Some(letter), Some(simpler)) = (letter, alphabet.get(*rank)) {
                        *letter = *simpler;
                    }
                }
            }
            before += len;
            *word = letters.into_iter().collect();
        }
    }
}

fn relabel(letters: &mut [char], alphabet: &[char]) {
    let mut seen = Vec::new();
    for letter in letters {
        let rank = seen.iter().position(|known| known == letter).unwrap_or_else(|| {
            seen.push(*letter);
            seen.len() - 1
        });
        *letter = alphabet[rank];
    }
}
