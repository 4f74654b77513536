//! Lists, each once, the sequences of replies (*lines*) that boyi can make as the opponent of an
//! interactive program.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A line such as `[0, 2]` means: reply with move 0, then with move 2, and from then on always with move 0.
/// Playing it shows how many replies there were at each later point, and so which other lines exist.
/// Short lines go first, so that early replies are varied before late ones.
#[derive(Clone)]
pub(super) struct Lines {
    /// An entry for each point of choice that still has untried replies: the length of the next
    /// line to try there, that line, and the number of replies at that point.
    untried: BinaryHeap<Reverse<(usize, Vec<usize>, usize)>>,
    /// The most lines that will be played. One game adds no more points than this to `untried`.
    most: usize,
    /// Whether a game had more than `most` new points of choice, so that some were left out of
    /// `untried` and not every line can be tried.
    has_dropped: bool,
    /// If there are at most this many lines, all of them are tried.
    few: usize,
    /// How many lines there seem to be: the greatest product of the numbers of replies in one game.
    estimate: usize,
    played: usize,
}

impl Lines {
    pub(super) fn new(most: usize, few: usize) -> Self {
        Self {
            untried: BinaryHeap::from([Reverse((0, Vec::new(), 0))]),
            most,
            has_dropped: false,
            few,
            estimate: 1,
            played: 0,
        }
    }

    pub(super) fn take(&mut self) -> Option<Vec<usize>> {
        let Reverse((length, line, width)) = self.untried.pop()?;
        if let Some((&last, earlier)) = line.split_last()
            && last + 1 < width
        {
            self.untried.push(Reverse((length, [earlier, &[last + 1]].concat(), width)));
        }
        Some(line)
    }

    /// Records that `line` was played. `widths` holds the number of replies at each choice.
    pub(super) fn learn(&mut self, line: &[usize], widths: &[usize]) {
        self.played += 1;
        self.estimate =
            self.estimate.max(widths.iter().fold(1, |all, width| width.saturating_mul(all)));
        self.has_dropped |= widths.len() > line.len() + self.most;
        for (depth, &width) in widths.iter().enumerate().skip(line.len()).take(self.most) {
            let mut branch = line.to_vec();
            branch.resize(depth, 0);
            branch.push(1);
            self.untried.push(Reverse((branch.len(), branch, width)));
        }
    }

    /// Whether some line is untried.
    pub(super) fn has_more(&self) -> bool {
        !self.untried.is_empty() || self.has_dropped
    }

    /// Whether the lines seem few enough to try them all, judging by the games played so far.
    pub(super) fn seem_few(&self) -> bool {
        self.estimate.max(self.played + 1) <= self.few && !self.untried.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays every line of a game. `widths` maps the first reply to the number of replies at each
    /// choice. Returns the lines, and whether any were left out.
    fn all_lines(widths: impl Fn(usize) -> Vec<usize>, most: usize) -> (Vec<Vec<usize>>, bool) {
        let (mut lines, mut played) = (Lines::new(most, 0), Vec::new());
        while let Some(mut line) = lines.take() {
            let widths = widths(line.first().copied().unwrap_or(0));
            lines.learn(&line, &widths);
            line.resize(widths.len(), 0);
            played.push(line);
        }
        (played, lines.has_more())
    }

    #[test]
    fn each_line_is_tried_once_and_early_choices_differ_first() {
        let (played, has_more) =
            all_lines(|first| [vec![3, 2], vec![3], vec![3, 2, 2]][first].clone(), 9);
        let expected: [&[usize]; 7] =
            [&[0, 0], &[1], &[2, 0, 0], &[0, 1], &[2, 1, 0], &[2, 0, 1], &[2, 1, 1]];
        assert_eq!((played, has_more), (expected.map(<[_]>::to_vec).to_vec(), false));
    }

    #[test]
    fn a_game_with_branchings_left_out_is_never_complete() {
        assert!(all_lines(|_| vec![2; 3], 2).1);
    }

    #[test]
    fn lines_seem_few_until_a_wide_one_is_played() {
        let mut lines = Lines::new(9, 6);
        for (widths, seem_few) in [([3, 2], true), ([3, 3], false)] {
            let line = lines.take().unwrap();
            lines.learn(&line, &widths);
            assert_eq!(lines.seem_few(), seem_few);
        }
    }
}
