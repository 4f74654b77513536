//! Functions of several natural numbers, as automata that read their digits in parallel. Each
//! number is a *track*, and a *letter* holds one digit of every track.
//!
//! The lowest digits come first. Comparisons with constants must count the digits read so far, and
//! in this order they all share one count. With the highest digit first, each comparison would need
//! its own.
//!
//! Every operation keeps two invariants. A word that spells no numerals has the output 0, and
//! zeros at the high end do not change the output.

use std::sync::Arc;

use boyi_cases::Dice;
use boyi_term::{Model, Term};

use crate::numeration::Numeration;
use crate::states::{DEAD, States};
use crate::work::{Error, Result, Steps};

/// The most letters that an automaton may read, where a letter is one digit of each of its numbers.
/// That allows twelve numbers in base 2, or six in a numeration with four different digits.
const MAX_LETTERS: usize = 4096;

/// A function from natural numbers to a set of small values, with one bit for each.
/// A set of tuples is the function that gives 1 on its members and 0 elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub(crate) numeration: Numeration,
    /// The variables whose digits it reads in parallel. Each is called a *track*.
    pub(crate) tracks: Vec<Term>,
    pub(crate) states: Arc<States>,
}

/// How many letters an automaton has if it reads `tracks` numbers, one digit of each per letter.
/// Fails above [`MAX_LETTERS`].
pub(crate) fn alphabet(numeration: Numeration, tracks: usize) -> Result<usize> {
    Some(numeration.place(tracks)).filter(|&letters| letters <= MAX_LETTERS).ok_or(Error::TooLarge)
}

impl Automaton {
    /// The caller must ensure that digits which spell no valid numerals have the output 0, and that
    /// zeros at the high end change no output.
    pub(crate) fn new(numeration: Numeration, tracks: &[Term], states: States) -> Self {
        Self { numeration, tracks: tracks.to_vec(), states: Arc::new(states) }
    }

    /// The function that gives `output` everywhere.
    pub(crate) fn constant(
        numeration: Numeration,
        tracks: &[Term],
        output: u64,
        steps: &Steps,
    ) -> Result<Self> {
        let letters = alphabet(numeration, tracks.len())?;
        let step = |&nonzero: &u32, letter| Ok(numeration.after(nonzero, letter));
        Ok(Self::new(numeration, tracks, States::explore(letters, 0, step, |_| output, steps)?))
    }

    /// Makes an automaton from untrusted `states`, such as the learner's, and enforces the
    /// invariants. `None` if zeros at the high end change an output.
    pub(crate) fn checked(
        numeration: Numeration,
        tracks: &[Term],
        states: States,
        steps: &Steps,
    ) -> Result<Option<Self>> {
        let automaton = Self::new(numeration, tracks, states).widened(tracks, steps)?;
        let states = &automaton.states;
        let ignores_zero = |state| states.output(state) == states.output(states.step(state, 0));
        Ok((0..states.len() as u32).all(ignores_zero).then_some(automaton))
    }

    /// The variables that it reads.
    pub fn tracks(&self) -> &[Term] {
        &self.tracks
    }

    /// How many states it has.
    pub fn size(&self) -> usize {
        self.states.len()
    }

    /// Whether its output is 0 everywhere.
    pub fn is_empty(&self) -> bool {
        self.states.start == DEAD
    }

    /// The union of all its outputs.
    pub fn all_outputs(&self) -> u64 {
        self.states.outputs.iter().fold(0, |all, output| all | output)
    }

    /// Its output at `numbers`, one for each of its variables. It is 0 if a number is negative.
    pub fn output(&self, numbers: &[i128]) -> u64 {
        let Some(word) = self.numeration.word(numbers) else { return 0 };
        let step = |state, letter| self.states.step(state, letter);
        self.states.output(word.into_iter().fold(self.states.start, step))
    }

    /// The same function of other variables, which must all differ.
    pub(crate) fn renamed(&self, tracks: &[Term]) -> Self {
        assert_eq!(tracks.len(), self.tracks.len());
        assert!(tracks.iter().enumerate().all(|(nth, track)| !tracks[..nth].contains(track)));
        Self { tracks: tracks.to_vec(), ..self.clone() }
    }

    /// For each letter (one digit per variable) over the variables `tracks`, the letter that this
    /// automaton reads: the same digits, less those of variables it lacks. `tracks` must include
    /// all of its own variables.
    fn letters_within(&self, tracks: &[Term]) -> Result<Vec<usize>> {
        alphabet(self.numeration, tracks.len())?;
        let mut letters = vec![0];
        for track in tracks {
            let own = self.tracks.iter().position(|own| own == track);
            let place = own.map_or(0, |own| self.numeration.place(own));
            let digits = 0..self.numeration.radix();
            letters = digits.flat_map(|d| letters.iter().map(move |l| l + d * place)).collect();
        }
        Ok(letters)
    }

    fn tracks_with(&self, other: &Self) -> Vec<Term> {
        let more = other.tracks.iter().filter(|track| !self.tracks.contains(track));
        self.tracks.iter().chain(more).copied().collect()
    }

    /// The product automaton. `is_over` is told which of the two are in the dead state, and says
    /// whether the product is then dead.
    fn product(
        &self,
        other: &Self,
        is_over: impl Fn(bool, bool) -> bool,
        combine: impl Fn(u64, u64) -> u64,
        steps: &Steps,
    ) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let tracks = self.tracks_with(other);
        let (our_letters, their_letters) =
            (self.letters_within(&tracks)?, other.letters_within(&tracks)?);
        let (ours, theirs) = (&*self.states, &*other.states);
        let step = |&(a, b): &(u32, u32), letter: usize| {
            let next = (ours.step(a, our_letters[letter]), theirs.step(b, their_letters[letter]));
            Ok((!is_over(next.0 == DEAD, next.1 == DEAD)).then_some(next))
        };
        let output = |&(a, b): &(u32, u32)| combine(ours.output(a), theirs.output(b));
        let start = (ours.start, theirs.start);
        let states = States::explore(our_letters.len(), start, step, output, steps)?;
        Ok(Self::new(self.numeration, &tracks, states))
    }

    /// Combines the two outputs where neither is 0, and is 0 elsewhere.
    pub fn meet(
        &self,
        other: &Self,
        combine: impl Fn(u64, u64) -> u64,
        steps: &Steps,
    ) -> Result<Self> {
        let output = |a, b| if a == 0 || b == 0 { 0 } else { combine(a, b) };
        self.product(other, |a, b| a || b, output, steps)
    }

    /// Its outputs on the members of `set`, and 0 elsewhere.
    pub fn within(&self, set: &Self, steps: &Steps) -> Result<Self> {
        self.meet(set, |output, _| output, steps)
    }

    /// The same function, as an automaton that also reads the variables `tracks`. They come first,
    /// in that order.
    pub(crate) fn widened(&self, tracks: &[Term], steps: &Steps) -> Result<Self> {
        Self::constant(self.numeration, tracks, 1, steps)?.meet(self, |_, output| output, steps)
    }

    /// The union of the two outputs.
    pub fn join(&self, other: &Self, steps: &Steps) -> Result<Self> {
        let tracks = self.tracks_with(other);
        let [ours, theirs] = [self, other].map(|side| match side.tracks.len() < tracks.len() {
            true => side.widened(&tracks, steps),
            false => Ok(side.clone()),
        });
        ours?.product(&theirs?, |a, b| a && b, |a, b| a | b, steps)
    }

    /// Changes each output, 0 included, on the members of `set`. It is 0 elsewhere.
    pub fn map_on(&self, set: &Self, change: impl Fn(u64) -> u64, steps: &Steps) -> Result<Self> {
        let set = set.widened(&set.tracks_with(self), steps)?;
        let output = |is_member, output| if is_member == 0 { 0 } else { change(output) };
        set.product(self, |is_outside, _| is_outside, output, steps)
    }

    /// Changes each output, 0 included.
    pub fn map(&self, change: impl Fn(u64) -> u64, steps: &Steps) -> Result<Self> {
        if change(0) != 0 {
            let everything = Self::constant(self.numeration, &[], 1, steps)?;
            return self.map_on(&everything, change, steps);
        }
        let outputs = self.states.outputs.iter().map(|&output| change(output)).collect();
        let states = States { outputs, ..States::clone(&self.states) }.minimised(steps)?;
        Ok(Self::new(self.numeration, &self.tracks, states))
    }

    /// Removes `variable`: the new output is the union of the outputs over all its values. For a
    /// set of tuples, that is the quantifier "there exists".
    pub(crate) fn project(&self, variable: Term, steps: &Steps) -> Result<Self> {
        let Some(dropped) = self.tracks.iter().position(|&track| track == variable) else {
            return Ok(self.clone());
        };
        let (states, radix) = (&*self.states, self.numeration.radix());
        let place = self.numeration.place(dropped);
        let targets = |state: u32, letter: usize| {
            let letter = letter / place * place * radix + letter % place;
            (0..radix).map(move |digit| states.step(state, letter + digit * place))
        };
        // `variable` may have more digits than the other numbers. So give each state also the
        // outputs that it reaches while the other numbers read only zeros.
        let mut outputs = states.outputs.clone();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            steps.spend(states.len() * radix)?;
            for state in (0..states.len()).rev() {
                let old = outputs[state];
                let new =
                    targets(state as u32, 0).fold(old, |all, next| all | outputs[next as usize]);
                has_grown |= new != old;
                outputs[state] = new;
            }
        }
        let mut reached = Vec::new();
        let step = |set: &Vec<u32>, letter| {
            reached.clear();
            reached.extend(set.iter().flat_map(|&s| targets(s, letter)).filter(|&s| s != DEAD));
            steps.spend(set.len() * radix + 4 * reached.len())?;
            reached.sort_unstable();
            reached.dedup();
            Ok((!reached.is_empty()).then(|| reached.clone()))
        };
        let output =
            |set: &Vec<u32>| set.iter().fold(0, |all, &state| all | outputs[state as usize]);
        let states =
            States::explore(states.letters / radix, vec![states.start], step, output, steps)?;
        let mut tracks = self.tracks.clone();
        tracks.remove(dropped);
        Ok(Self::new(self.numeration, &tracks, states))
    }

    fn model(&self, word: &[usize]) -> Result<Model> {
        let numbers = self.numeration.numbers(word, self.tracks.len()).ok_or(Error::TooLarge)?;
        Ok(Model::default().with(self.tracks.iter().copied().zip(numbers)))
    }

    /// Numbers with the fewest digits at which its output is not 0. `None` if there are none.
    pub fn example(&self) -> Result<Option<Model>> {
        self.states.shortest_word().map(|word| self.model(&word)).transpose()
    }

    /// Up to `count` random tuples of numbers at which its output is not 0, with numbers of every
    /// length.
    pub fn samples(&self, count: usize, dice: &mut Dice) -> Vec<Model> {
        let states = &*self.states;
        let longest = self.numeration.weights().count();
        // `can_end[k][state]`: some word of k letters leads from it to an output other than 0.
        let mut can_end = vec![Vec::from_iter(states.outputs.iter().map(|&output| output != 0))];
        for k in 0..longest {
            let rows = states.next.chunks(states.letters);
            can_end.push(rows.map(|row| row.iter().any(|&s| can_end[k][s as usize])).collect());
            // Longer words would only end in more zeros.
            if can_end[k + 1] == can_end[k] && k >= states.len() {
                break;
            }
        }
        let draw = |_| {
            let (mut state, mut word) = (states.start, Vec::new());
            for left in (0..dice.below(can_end.len())).rev() {
                let is_open = |&letter: &usize| can_end[left][states.step(state, letter) as usize];
                let open: Vec<_> = (0..states.letters).filter(is_open).collect();
                word.push(*open.get(dice.below(open.len().max(1)))?);
                state = states.step(state, word[word.len() - 1]);
            }
            self.model(&word).ok().filter(|_| states.output(state) != 0)
        };
        (0..count).filter_map(draw).collect()
    }
}
