//! A report as text for a terminal.

use std::fmt::{self, Display, Formatter};

use boyi_cases::Reach;
use boyi_game::Outcome;

use crate::judging::Utterance;
use crate::report::{Counterexample, Coverage, Peak, Report};
use crate::wording::{counted, cut, grouped, printable, reached};

/// The most that a report shows: lines of an input, lines of an output, further runs of a
/// contradiction, lines of a dialogue, and characters in a line.
const INPUT_LINES: usize = 24;
const OUTPUT_LINES: usize = 12;
const OTHER_RUNS: usize = 4;
const DIALOGUE_LINES: usize = 30;
const WIDTH: usize = 200;
/// The characters shown before the first difference between two outputs, and from it on.
const CONTEXT: usize = 30;

fn fits(text: &str, lines: usize) -> bool {
    text.lines().count() <= lines && text.lines().all(|line| line.chars().count() <= WIDTH)
}

/// Text made safe for a terminal and cut to a screen.
fn write_excerpt(f: &mut Formatter, text: &str, lines: usize) -> fmt::Result {
    if text.trim_ascii().is_empty() {
        return writeln!(f, "    (nothing)");
    }
    for line in text.lines().take(lines) {
        writeln!(f, "    {}", printable(&cut(line, WIDTH)))?;
    }
    match text.lines().count().saturating_sub(lines) {
        0 => Ok(()),
        more => writeln!(f, "    ... and {}", counted(more as u64, "more line")),
    }
}

fn write_remarks(f: &mut Formatter, remarks: impl IntoIterator<Item: Display>) -> fmt::Result {
    for remark in remarks {
        remark.to_string().lines().try_for_each(|line| writeln!(f, "  {}", printable(line)))?;
    }
    Ok(())
}

/// Writes a dialogue. Of a long one it shows only the start, the end, and the lines around the move
/// with which the program gave up its win.
fn write_dialogue(f: &mut Formatter, lines: &[Utterance]) -> fmt::Result {
    let blunder = lines.iter().position(|line| line.better.is_some()).unwrap_or(0);
    let is_shown = |at: usize| {
        lines.len() <= DIALOGUE_LINES
            || [0, blunder, lines.len() - 1]
                .iter()
                .any(|near| at.abs_diff(*near) < DIALOGUE_LINES / 5)
    };
    writeln!(f, "  dialogue:")?;
    for (at, line) in lines.iter().enumerate().filter(|(at, _)| is_shown(*at)) {
        let left_out = (0..at).rev().take_while(|earlier| !is_shown(*earlier)).count();
        if left_out > 0 {
            writeln!(f, "    ... {}", counted(left_out as u64, "line"))?;
        }
        let speaker = if line.is_programs { "program:" } else { "judge:" };
        let mark = line
            .better
            .as_ref()
            .map(|better| format!("    <- gives up the win; `{better}` keeps it"));
        writeln!(
            f,
            "    {speaker:<8} {}",
            printable(&(cut(&line.text, WIDTH) + &mark.unwrap_or_default()))
        )?;
    }
    Ok(())
}

/// Where two outputs first differ, if their excerpts would not show it: because it lies beyond them, or
/// is only in white space.
fn hidden_difference(one: &str, other: &str) -> Option<String> {
    let words = |text: &'_ str| -> Vec<(usize, usize)> {
        let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
        text.split_ascii_whitespace().map(|word| (start(word), start(word) + word.len())).collect()
    };
    let (own, others) = (words(one), words(other));
    let differs = |nth: &usize| {
        own.get(*nth).map(|&(a, b)| &one[a..b]) != others.get(*nth).map(|&(a, b)| &other[a..b])
    };
    let word = (0..own.len().max(others.len())).find(differs);
    let start = |spans: &[(usize, usize)], text: &str| {
        word.map_or(0, |nth| spans.get(nth).map_or(text.len(), |span| span.0))
    };
    let (from, other_from) = (start(&own, one), start(&others, other));
    let same = one[from..].chars().zip(other[other_from..].chars()).take_while(|(a, b)| a == b);
    let same: usize = same.map(|(letter, _)| letter.len_utf8()).sum();
    let before = &other[..other_from + same];
    let (line, column) =
        (before.matches('\n').count() + 1, before.rsplit('\n').next()?.chars().count());
    let is_in_sight = word.is_some() && line <= OUTPUT_LINES && column < WIDTH;
    let around = |text: &str, from: usize| {
        let lead =
            text[from..from + same].chars().rev().take(CONTEXT).map(char::len_utf8).sum::<usize>();
        cut(&text[from + same - lead..], lead + CONTEXT)
    };
    (one != other && !is_in_sight).then(|| {
        format!(
            "They first differ on line {line}: {:?} against {:?}.",
            around(one, from),
            around(other, other_from)
        )
    })
}

impl Counterexample {
    /// Whether its input is longer than a screen, so that a report shows only a part.
    pub fn is_long(&self) -> bool {
        !fits(&self.input, INPUT_LINES)
    }
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if f.alternate() || !self.is_long() {
            writeln!(f, "  input:")?;
            self.input.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        } else {
            writeln!(f, "  input, in part ({} in all):", counted(self.input.len() as u64, "byte"))?;
            write_excerpt(f, &self.input, INPUT_LINES / 2)?;
        }
        if let (Some(expected), Some(oracle)) = (&self.expected, self.oracle) {
            writeln!(f, "  expected, by {}:", oracle.phrase())?;
            write_excerpt(f, expected, OUTPUT_LINES)?;
        }
        if self.dialogue.is_empty() {
            writeln!(f, "  got:")?;
            write_excerpt(f, &self.got, OUTPUT_LINES)?;
        } else {
            write_dialogue(f, &self.dialogue)?;
        }
        for (input, got) in self.other_runs.iter().take(OTHER_RUNS) {
            writeln!(f, "  and on the input:")?;
            write_excerpt(f, input, INPUT_LINES / 2)?;
            writeln!(f, "  got:")?;
            write_excerpt(f, got, OUTPUT_LINES)?;
        }
        if let Some(more @ 1..) = self.other_runs.len().checked_sub(OTHER_RUNS) {
            writeln!(f, "  ... and {}", counted(more as u64, "more input"))?;
        }
        let difference = match (&self.got_again, &self.expected) {
            (Some(again), _) => {
                writeln!(f, "  and on another run:")?;
                write_excerpt(f, again, OUTPUT_LINES)?;
                hidden_difference(&self.got, again)
            }
            (None, Some(expected)) if self.differs => hidden_difference(expected, &self.got),
            (None, _) => None,
        };
        write_remarks(f, difference.iter().chain(&self.details))?;
        write_remarks(f, &self.notes)?;
        if let Some(explanation) = &self.explanation {
            writeln!(f, "  why:")?;
            explanation
                .brief()
                .to_string()
                .lines()
                .try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        Ok(())
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{:>11}  {}", grouped(self.cases), self.what)?;
        let Some(evidence) = self.evidence else {
            return write!(f, "; only for crashes and time-outs, as no answer is known");
        };
        write!(f, "; by {}", evidence.phrase())?;
        if self.wins + self.losses + self.draws == self.cases {
            write!(f, " ({} won, {} lost", grouped(self.wins), grouped(self.losses))?;
            if self.draws > 0 {
                write!(f, ", {} drawn", grouped(self.draws))?;
            }
            write!(f, ")")?;
        }
        Ok(())
    }
}

impl Report {
    /// Says how near the limits the cases came. An outcome that fell far short gets a line of its own, so
    /// that a hunt whose large cases were all wins does not seem to have tested large losses.
    fn write_reach(&self, f: &mut Formatter) -> fmt::Result {
        if !self.reach.is_empty() {
            writeln!(f, "  Compared inputs reached {}.", reached(&self.reach))?;
        }
        for (outcome, reach) in &self.reach_by_outcome {
            let which = match outcome {
                Outcome::Win => "won",
                Outcome::Loss => "lost",
                Outcome::Draw => "drawn",
            };
            let falls_short = |own: &&Reach| {
                self.reach.iter().any(|all| all.name == own.name && own.reached < all.reached / 2)
            };
            let short = reach.iter().filter(falls_short);
            let short = Vec::from_iter(short.cloned());
            if !short.is_empty() {
                writeln!(f, "  Among them, {which} cases reached only {}.", reached(&short))?;
            }
        }
        if !self.unjudged_reach.is_empty() {
            writeln!(f, "  Unjudged inputs reached {}.", reached(&self.unjudged_reach))?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (game, verdict, cases) =
            (&self.game, self.verdict.name(), counted(self.cases(), "case"));
        if let Some(counterexample) = &self.counterexample {
            writeln!(f, "{game}: {verdict} (seed {}, {cases} compared)", self.seed)?;
            counterexample.fmt(f)?;
        } else {
            writeln!(f, "{game}: {verdict} on {cases} (seed {})", self.seed)?;
            self.coverage.iter().try_for_each(|coverage| writeln!(f, "{coverage}"))?;
            if self.skipped > 0 {
                writeln!(f, "{:>11}  skipped, as beyond the budget", grouped(self.skipped))?;
            }
            self.write_reach(f)?;
            if let Some(peaks) = &self.peaks {
                let on = |peak: &Peak| format!("on {} ({})", printable(&peak.input), peak.lane);
                let seconds = peaks.time.usage.time.as_secs_f64();
                writeln!(f, "  Peak time: {seconds:.2} s, {}.", on(&peaks.time))?;
                let mib = peaks.memory.usage.bytes.div_ceil(1 << 20);
                writeln!(f, "  Peak memory: {mib} MiB, {}.", on(&peaks.memory))?;
            }
        }
        write_remarks(f, &self.notes)?;
        match &self.reproduce {
            Some(command) if self.counterexample.is_some() => writeln!(f, "  reproduce: {command}"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_sight_needs_no_words() {
        assert_eq!(hidden_difference("a\nb\n", "a \nc\n"), None);
        assert_eq!(hidden_difference("a\n", "a\n"), None);
    }

    #[test]
    fn white_space_is_spelt_out() {
        let said = hidden_difference("Yes\n", "Yes \r\n").unwrap();
        assert_eq!(said, r#"They first differ on line 1: "Yes\n" against "Yes \r\n"."#);
    }

    #[test]
    fn a_difference_beyond_the_excerpt_is_shown() {
        let lines = |last: &str| format!("{}{last}\n", "a\n".repeat(50));
        assert!(
            hidden_difference(&lines("b"), &lines("c"))
                .unwrap()
                .contains(r#"line 51: "b\n" against "c\n""#)
        );
        let word = |last: &str| format!("{}{last}", "é".repeat(300));
        let said = hidden_difference(&word("A"), &word("B")).unwrap();
        assert!(said.contains("éA\"") && said.contains("éB\"") && said.len() < 200, "{said}");
    }
}
