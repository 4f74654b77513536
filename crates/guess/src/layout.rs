//! The form of a problem's outputs, such as one word or two numbers. It converts between an
//! output's text and *labels*, the numbers that formulas give.

use std::collections::BTreeSet;

use boyi_cases::{Case, Format, Int};
use boyi_engine::{Answer, Statement};
use boyi_game::Outcome;
use boyi_term::Written;

use crate::formula::value;
use crate::inputs::FormulaInput;

/// The *label* of each output word: the number by which a formula gives it. The first word, a win,
/// gets 1, and the second, a loss, gets 0, so that a truth value can serve as a label.
const WORD_LABELS: [Int; 5] = [1, 0, 2, 3, 4];
const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];
const MAX_TEMPLATES: usize = 3;
const MAX_HOLES: usize = 4;

/// An output with its numbers cut out: the text before each number, and after the last. `YES 3 4`
/// gives `["YES ", " ", ""]`. Each gap is called a *hole*.
pub(crate) type Template = Vec<String>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OutputLayout {
    /// The problem's own words for a win, a loss and perhaps a draw.
    Outcomes(Vec<String>),
    /// One of a few texts.
    Texts(Vec<String>),
    Number,
    /// A few numbers within one of a few fixed texts, such as `YES 3 4` or `NO`.
    Templates(Vec<Template>),
    /// A list of `count` answers, such as one for each starting cell. Each is a number, or one of
    /// the `words`. Its index in the list is called a *place*.
    EachPlace {
        count: Written,
        words: Vec<String>,
        /// What stands between two answers: a space, a line break, or nothing if each is one
        /// letter.
        separator: &'static str,
    },
}

/// The part of an output that one formula gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputSlot {
    /// The output's only word or number, the choice among its templates, or each item of its list.
    Main,
    Hole {
        template: usize,
        nth: usize,
    },
}

fn number(token: &str) -> Option<Int> {
    token.parse::<i64>().ok().filter(|number| number.to_string() == token).map(Int::from)
}

/// Splits an output that is a list of answers into those answers.
fn tokens<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    match separator {
        "" => text.trim().split_inclusive(|_| true).collect(),
        _ => text.split_whitespace().collect(),
    }
}

fn split(text: &str) -> (Template, Vec<Int>) {
    let (mut template, mut numbers) = (vec![String::new()], Vec::new());
    for piece in text.split_inclusive(char::is_whitespace) {
        let token = piece.trim_end();
        match number(token) {
            Some(number) => {
                numbers.push(number);
                template.push(piece[token.len()..].to_owned());
            }
            None => template[numbers.len()].push_str(piece),
        }
    }
    (template, numbers)
}

fn label_among<T: PartialEq<U>, U: ?Sized>(choices: &[T], chosen: &U) -> Option<Int> {
    label_at(choices.iter().position(|choice| choice == chosen)?)
}

/// The number that a formula gives in order to choose the word or the template at index `place`.
pub(crate) fn label_at(place: usize) -> Option<Int> {
    WORD_LABELS.get(place).copied()
}

/// The inverse of `label_at`: the index of the word or the template that `label` stands for.
pub(crate) fn place_of(label: Int) -> usize {
    WORD_LABELS.iter().position(|&own| own == label).unwrap_or(0)
}

/// The distinct `items` in order, unless they are more than `most`.
fn few<T: Ord>(items: impl Iterator<Item = T>, most: usize) -> Option<Vec<T>> {
    let mut distinct = BTreeSet::new();
    for item in items {
        distinct.insert(item);
        if distinct.len() > most {
            return None;
        }
    }
    Some(distinct.into_iter().collect())
}

impl OutputLayout {
    /// The simplest layout that describes every one of `outputs`.
    pub(crate) fn of(
        statement: &Statement,
        inputs: &[FormulaInput],
        outputs: &[(&Case, &str)],
    ) -> Option<Self> {
        if !statement.words().is_empty() {
            return Some(Self::Outcomes(statement.words().to_vec()));
        }
        let texts = || outputs.iter().map(|one| one.1);
        let are_numbers = texts().all(|text| number(text).is_some());
        // If only two numbers ever occur, they most often name the players, as 1 and 2 do. Treat
        // them as words.
        if let Some(texts) = few(texts(), if are_numbers { 2 } else { WORD_LABELS.len() }) {
            return Some(Self::Texts(texts.into_iter().map(str::to_owned).collect()));
        }
        let each_place =
            |separator| Self::each_place(statement.format(), inputs, outputs, separator);
        if let Some(letters) = each_place("") {
            return Some(letters);
        }
        if are_numbers {
            return Some(Self::Number);
        }
        let templates = few(texts().map(|text| split(text).0), MAX_TEMPLATES);
        let templates = templates.filter(|all| all.iter().all(|one| one.len() <= MAX_HOLES + 1));
        let is_one_line = texts().all(|text| text.lines().count() <= 1);
        each_place(if is_one_line { " " } else { "\n" }).or(templates.map(Self::Templates))
    }

    fn each_place(
        format: &Format,
        inputs: &[FormulaInput],
        outputs: &[(&Case, &str)],
        separator: &'static str,
    ) -> Option<Self> {
        let lengths = inputs.iter().filter(|input| input.term.sort().is_sequence());
        let counts = inputs.iter().filter(|input| input.is_number()).map(|input| input.term);
        let count = counts.chain(lengths.map(|input| input.term.length())).find(|&count| {
            outputs.iter().all(|(case, text)| {
                value(count, &format.data(case)) == Some(tokens(text, separator).len() as Int)
            })
        })?;
        let all = || outputs.iter().flat_map(|one| tokens(one.1, separator));
        let words = match few(all(), 2) {
            None if all().all(|token| number(token).is_some()) => Vec::new(),
            two => two.or_else(|| few(all(), WORD_LABELS.len()))?,
        };
        let words = words.into_iter().map(str::to_owned).collect();
        Some(Self::EachPlace { count, words, separator })
    }

    /// The parts of the output that each need a formula. For `YES 3 4` or `NO`, they are the choice
    /// between the two forms, and each of the two numbers.
    pub(crate) fn slots(&self) -> Vec<OutputSlot> {
        let Self::Templates(templates) = self else { return vec![OutputSlot::Main] };
        let holes = templates.iter().enumerate().flat_map(|(template, texts)| {
            (0..texts.len() - 1).map(move |nth| OutputSlot::Hole { template, nth })
        });
        (templates.len() > 1).then_some(OutputSlot::Main).into_iter().chain(holes).collect()
    }

    /// Whether the whole output is one word or one number.
    pub(crate) fn is_single(&self) -> bool {
        matches!(self, Self::Outcomes(_) | Self::Texts(_) | Self::Number)
    }

    /// The words that an answer may be; empty if answers are numbers or fill a template.
    pub(crate) fn words(&self) -> &[String] {
        match self {
            Self::Outcomes(words) | Self::Texts(words) | Self::EachPlace { words, .. } => words,
            Self::Number | Self::Templates(_) => &[],
        }
    }

    pub(crate) fn is_numeric(&self, slot: OutputSlot) -> bool {
        match self {
            Self::Templates(_) => slot != OutputSlot::Main,
            _ => self.words().is_empty(),
        }
    }

    /// What the formula for `slot` must give for the output to be `text`: one number, one for each
    /// item of a list, or none if `text` lacks that slot. `None` if `text` has another form.
    pub(crate) fn labels(&self, slot: OutputSlot, text: &str) -> Option<Vec<Int>> {
        let label = |token: &str| match self.words() {
            [] => number(token),
            words => label_among(words, token),
        };
        match (self, slot) {
            (Self::EachPlace { separator, .. }, _) => {
                tokens(text, separator).into_iter().map(label).collect()
            }
            (Self::Templates(templates), OutputSlot::Main) => {
                Some(vec![label_among(templates, &split(text).0)?])
            }
            (Self::Templates(templates), OutputSlot::Hole { template, nth }) => {
                let (own, numbers) = split(text);
                let place = templates.iter().position(|other| *other == own)?;
                Some(Vec::from_iter((place == template).then(|| numbers[nth])))
            }
            _ => Some(vec![label(text)?]),
        }
    }

    /// The layout's word that matches `stated`, ignoring letter case and spacing: `yes` gives
    /// `YES`. If none matches, `stated` itself, trimmed.
    pub(crate) fn respelt(&self, stated: &str) -> String {
        let folded = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
        let exact = self.words().iter().find(|word| *word == stated);
        let alike = self.words().iter().find(|word| folded(word) == folded(stated));
        exact.or(alike).map_or(stated.trim(), String::as_str).to_owned()
    }

    /// Builds the whole output. `labels_of` gives the values of the formula for one part of it.
    pub(crate) fn output(
        &self,
        mut labels_of: impl FnMut(OutputSlot) -> Option<Vec<Int>>,
    ) -> Option<Answer> {
        let text = match self {
            Self::EachPlace { separator, .. } => {
                let texts = labels_of(OutputSlot::Main)?.into_iter().map(|x| self.answer(x).text);
                Vec::from_iter(texts.map(|text| text.to_string())).join(separator)
            }
            Self::Templates(templates) => {
                let mut only = |slot| labels_of(slot)?.first().copied();
                let has_choice = templates.len() > 1;
                let template = if has_choice { place_of(only(OutputSlot::Main)?) } else { 0 };
                let (first, others) = templates.get(template)?.split_first()?;
                let mut text = first.clone();
                for (nth, after) in others.iter().enumerate() {
                    text += &format!("{}{after}", only(OutputSlot::Hole { template, nth })?);
                }
                text
            }
            _ => return Some(self.answer(*labels_of(OutputSlot::Main)?.first()?)),
        };
        Some(Answer::new(text, None))
    }

    /// The output for a formula's value `label`, where the output is one word or one number.
    pub(crate) fn answer(&self, label: Int) -> Answer {
        let text = self.words().get(place_of(label)).cloned().unwrap_or_else(|| label.to_string());
        let outcome = OUTCOMES.get(place_of(label)).filter(|_| matches!(self, Self::Outcomes(_)));
        Answer::new(text, outcome.copied())
    }
}
