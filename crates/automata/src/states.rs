//! A deterministic automaton over any alphabet: how one is built, and made minimal.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::work::{Error, Result, Steps};

/// The state from which every word has the output 0.
pub(crate) const DEAD: u32 = 0;
/// The most transitions in one automaton, at 4 bytes each.
const MAX_TRANSITIONS: usize = 1 << 24;
/// The steps charged for making a state, beside those for its transitions.
const STEPS_PER_STATE: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct States {
    pub(crate) letters: usize,
    pub(crate) start: u32,
    /// For each state, a row with the next state for each letter.
    pub(crate) next: Vec<u32>,
    pub(crate) outputs: Vec<u64>,
}

impl States {
    /// The minimal automaton of all that `step` reaches from `start`. Where it gives `None`, every
    /// longer word has the output 0.
    pub(crate) fn explore<S: Clone + Eq + Hash>(
        letters: usize,
        start: S,
        mut step: impl FnMut(&S, usize) -> Result<Option<S>>,
        mut output: impl FnMut(&S) -> u64,
        steps: &Steps,
    ) -> Result<Self> {
        let mut states = Self { letters, start: 1, next: vec![DEAD; letters], outputs: vec![0] };
        let mut numbers: HashMap<S, u32> = HashMap::from([(start.clone(), 1)]);
        let mut found = vec![start];
        while let Some(state) = found.get(states.len() - 1).cloned() {
            steps.spend(2 * letters + STEPS_PER_STATE)?;
            if found.len() * letters > MAX_TRANSITIONS {
                return Err(Error::TooLarge);
            }
            states.outputs.push(output(&state));
            for letter in 0..letters {
                let number = step(&state, letter)?.map(|next| {
                    *numbers.entry(next).or_insert_with_key(|next| {
                        found.push(next.clone());
                        found.len() as u32
                    })
                });
                states.next.push(number.unwrap_or(DEAD));
            }
        }
        states.minimised(steps)
    }

    pub(crate) fn len(&self) -> usize {
        self.outputs.len()
    }

    pub(crate) fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters..][..self.letters]
    }

    pub(crate) fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters + letter]
    }

    pub(crate) fn output(&self, state: u32) -> u64 {
        self.outputs[state as usize]
    }

    /// For each state but the dead one, the states that lead to it by one letter.
    fn sources(&self) -> Vec<Vec<u32>> {
        let mut sources = vec![Vec::new(); self.len()];
        for state in 0..self.len() as u32 {
            for &next in self.row(state).iter().filter(|&&next| next != DEAD) {
                if sources[next as usize].last() != Some(&state) {
                    sources[next as usize].push(state);
                }
            }
        }
        sources
    }

    /// The class of each state, such that two states share one exactly if no word tells them apart.
    ///
    /// This is Moore's partition refinement, except that a state is examined again only when one of
    /// its successors has changed class. Such a state always differs from the unexamined states of
    /// its class, so it can be split from them without a comparison.
    fn classes(&self, steps: &Steps) -> Result<Vec<u32>> {
        let sources = self.sources();
        let mut classes = vec![0u32; self.len()];
        let mut class_count = 1;
        // The dead state is never looked at, so it stays in class 0.
        let mut doubtful: Vec<_> =
            (1..self.len() as u32).filter(|&s| self.output(s) != 0).collect();
        let mut sizes = vec![self.len()];
        while !doubtful.is_empty() {
            steps.spend(doubtful.len() * (self.letters + STEPS_PER_STATE))?;
            let rows: Vec<u32> = doubtful
                .iter()
                .flat_map(|&state| self.row(state).iter().map(|&next| classes[next as usize]))
                .collect();
            let mut numbers = HashMap::new();
            let mut groups: Vec<Vec<u32>> = Vec::new();
            for (&state, row) in doubtful.iter().zip(rows.chunks(self.letters)) {
                let key = (classes[state as usize], self.output(state), row);
                let number = *numbers.entry(key).or_insert(groups.len());
                groups.resize_with(groups.len().max(number + 1), Vec::new);
                groups[number].push(state);
            }
            // If a whole class splits, its largest group comes last, and keeps the old number.
            groups.sort_by_key(Vec::len);
            doubtful.clear();
            for group in groups {
                let old_size = &mut sizes[classes[group[0] as usize] as usize];
                if *old_size == group.len() {
                    continue;
                }
                *old_size -= group.len();
                sizes.push(group.len());
                for state in group {
                    classes[state as usize] = class_count;
                    doubtful.extend(&sources[state as usize]);
                }
                class_count += 1;
            }
            doubtful.sort_unstable();
            doubtful.dedup();
        }
        Ok(classes)
    }

    /// The minimal automaton. Its states are numbered breadth first, so that two automata for the
    /// same function compare equal.
    pub(crate) fn minimised(&self, steps: &Steps) -> Result<Self> {
        steps.spend(self.next.len())?;
        let classes = self.classes(steps)?;
        let mut numbers = vec![None; self.len()];
        let mut kept = Vec::new();
        let mut number_of = |state: u32, kept: &mut Vec<u32>| {
            *numbers[classes[state as usize] as usize].get_or_insert_with(|| {
                kept.push(state);
                kept.len() as u32 - 1
            })
        };
        number_of(DEAD, &mut kept);
        let start = number_of(self.start, &mut kept);
        let mut minimal = Self { start, next: Vec::new(), outputs: Vec::new(), ..*self };
        while let Some(&state) = kept.get(minimal.len()) {
            minimal.outputs.push(self.output(state));
            minimal.next.extend(self.row(state).iter().map(|&next| number_of(next, &mut kept)));
        }
        Ok(minimal)
    }

    /// The automaton that accepts the mirror image of each word that this one accepts.
    pub(crate) fn reversed(&self, steps: &Steps) -> Result<Self> {
        // A state is the set of old states from which the letters so far, backwards, are accepted.
        let accepting: Vec<bool> = self.outputs.iter().map(|&output| output != 0).collect();
        let step = |set: &Vec<bool>, letter| {
            steps.spend(self.len())?;
            let states = 0..self.len() as u32;
            Ok(Some(states.map(|state| set[self.step(state, letter) as usize]).collect()))
        };
        Self::explore(self.letters, accepting, step, |set| set[self.start as usize].into(), steps)
    }

    /// A shortest word whose output is not 0.
    pub(crate) fn shortest_word(&self) -> Option<Vec<usize>> {
        let mut came_from = vec![None; self.len()];
        let mut queue = std::collections::VecDeque::from([self.start]);
        let mut state = loop {
            let state = queue.pop_front()?;
            if self.output(state) != 0 {
                break state;
            }
            for (letter, &next) in self.row(state).iter().enumerate() {
                if next != self.start && came_from[next as usize].is_none() {
                    came_from[next as usize] = Some((state, letter));
                    queue.push_back(next);
                }
            }
        };
        let mut word = Vec::new();
        while let Some((previous, letter)) = came_from[state as usize] {
            word.push(letter);
            state = previous;
        }
        word.reverse();
        Some(word)
    }
}
