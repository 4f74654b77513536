//! Makes test cases that reach each branch of a formula, however rare, and cases just across the
//! branches' boundaries.

use std::collections::BTreeMap;

use boyi_cases::{Case, Dice, Field, Format, Int, Kind, Value};
use boyi_engine::source::{Draft, Source};

/// A branch of a formula: the index of the rule that decides, and the code of the word that it
/// answers. That code is `None` if answers are numbers, so each rule is then one branch.
pub(crate) type Branch = (usize, Option<Int>);

/// To move a case into a chosen branch, at most `MAX_TRIES` values of one number are tried. Each
/// try copies the case, so a large case gets fewer: at most `MAX_COPIED` numbers are copied in all.
const MAX_TRIES: usize = 300;
const MAX_COPIED: usize = 4_000;

/// Applies `change` to one letter, or to one number that is not a length. `place` picks which, so
/// the same seed always edits the same spot.
fn edit(
    fields: &[Field],
    values: &mut [Value],
    place: &mut Dice,
    change: &mut impl FnMut(Int) -> Int,
) -> Option<()> {
    let is_free = |&index: &usize| {
        !fields[index].is_length() && !matches!(fields[index].kind(), Kind::Graph { .. })
    };
    let free: Vec<usize> = (0..fields.len()).filter(is_free).collect();
    let index = *free.get(place.below(free.len()))?;
    match (fields[index].kind(), values.get_mut(index)?) {
        (_, Value::Int(x)) => *x = change(*x),
        (_, Value::Ints(list)) => {
            let item = place.below(list.len());
            list.get_mut(item).map(|x| *x = change(*x))?;
        }
        (Kind::Str { alphabet, .. }, Value::Str(word)) => {
            let mut letters: Vec<char> = word.chars().collect();
            let item = place.below(letters.len());
            let old = alphabet.binary_search(letters.get(item)?).ok()?;
            letters[item] = alphabet[change(old as Int).rem_euclid(alphabet.len() as Int) as usize];
            *word = letters.into_iter().collect();
        }
        (Kind::Rows { .. } | Kind::Grid { .. }, Value::Rows(rows)) => {
            let row = place.below(rows.len());
            edit(fields[index].groups()[0], rows.get_mut(row)?, place, change)?;
        }
        _ => return None,
    }
    Some(())
}

fn edited(format: &Format, case: &Case, place: u64, mut change: impl FnMut(Int) -> Int) -> Case {
    let mut values = case.values().to_vec();
    edit(format.fields(), &mut values, &mut Dice::seeded(place, 0), &mut change);
    Case::new(values)
}

/// Takes a solved case, and changes one number or letter until the case falls in the branch that
/// has been aimed at least often. The next draft is a small change to that case, which may cross
/// the branch's boundary.
pub(crate) struct Steering<'a> {
    format: &'a Format,
    /// The solved cases to start from. Search can probably solve their neighbours too.
    starts: Vec<Case>,
    branch_of: &'a (dyn Fn(&Case) -> Option<Branch> + Sync),
    attention: &'a mut BTreeMap<Branch, usize>,
    last: Option<Case>,
    steps: u64,
}

impl<'a> Steering<'a> {
    pub(crate) fn new(
        format: &'a Format,
        starts: Vec<Case>,
        branch_of: &'a (dyn Fn(&Case) -> Option<Branch> + Sync),
        attention: &'a mut BTreeMap<Branch, usize>,
    ) -> Self {
        Self { format, starts, branch_of, attention, last: None, steps: 0 }
    }

    fn neighbour(&self, case: &Case, dice: &mut Dice) -> Option<Case> {
        let shift = dice.pick(&[1, -1, 1, -1, 2, -2]);
        self.format.fit(&edited(self.format, case, dice.below(1 << 30) as u64, |x| x + shift)).ok()
    }

    fn steered(&mut self, dice: &mut Dice) -> Option<Case> {
        let start = self.starts.get(dice.below(self.starts.len()))?;
        let (&target, attention) = self.attention.iter_mut().min_by_key(|entry| *entry.1)?;
        *attention += 1;
        let (place, size) = (dice.below(1 << 30) as u64, start.value_count().max(1));
        // 1, -1, 2, -2, ...
        let tries = 1..=MAX_TRIES.min(MAX_COPIED / size) as Int;
        for shift in tries.map(|n| if n % 2 == 1 { (n + 1) / 2 } else { -n / 2 }) {
            self.steps += 40 + 8 * size as u64;
            let draft = edited(self.format, start, place, |x| x + shift);
            if self.format.admits(&draft) && (self.branch_of)(&draft) == Some(target) {
                return Some(draft);
            }
        }
        self.neighbour(start, dice)
    }
}

impl Source for Steering<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        let case = match self.last.take() {
            Some(last) => self.neighbour(&last, dice),
            None => {
                self.last = self.steered(dice);
                self.last.clone()
            }
        };
        case.map_or(Draft::Miss, Draft::Case)
    }

    fn take_own_work(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }
}
