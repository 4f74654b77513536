//! Turning a draft into a legal case that is close to it.

use hashbrown::HashSet;

use crate::domain::Domain;
use crate::walk::{Filler, List, Word};
use crate::{Case, Field, Flaw, Format, Int, Value, tree};

impl Format {
    /// The legal case nearest to `draft`: numbers are clamped, and sequences cut, padded or mended.
    /// A legal case comes back unchanged.
    pub fn fit(&self, draft: &Case) -> Result<Case, Flaw> {
        let mut drafts = vec![Vec::new(); self.slots];
        gather(&self.fields, &draft.values, &mut drafts);
        drafts.iter_mut().for_each(|values| values.reverse());
        self.build(&mut Refit { drafts })
    }

    /// Whether `case` is legal.
    pub fn admits(&self, case: &Case) -> bool {
        self.fit(case).is_ok_and(|fitted| fitted == *case)
    }
}

fn gather<'a>(fields: &[Field], values: &'a [Value], drafts: &mut [Vec<&'a Value>]) {
    for (field, value) in fields.iter().zip(values) {
        match value {
            Value::Rows(rows) => rows.iter().for_each(|row| gather(field.inner(), row, drafts)),
            _ => drafts[field.slot].push(value),
        }
    }
}

struct Refit<'a> {
    /// For each slot, the values still to be used, the next one last.
    drafts: Vec<Vec<&'a Value>>,
}

impl Filler for Refit<'_> {
    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw> {
        Ok(domain.clamp(if let Some(Value::Int(x)) = self.drafts[field.slot].pop() {
            *x
        } else {
            0
        }))
    }

    fn list(&mut self, list: &List) -> Result<Vec<Int>, Flaw> {
        match self.drafts[list.field.slot].pop() {
            Some(Value::Ints(draft)) => fit_list(list, draft),
            _ => fit_list(list, &[]),
        }
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        match self.drafts[word.field.slot].pop() {
            Some(Value::Str(draft)) => Ok(fit_word(word, draft)),
            _ => Ok(fit_word(word, "")),
        }
    }

    fn tree(&mut self, field: &Field, vertices: usize) -> Result<Vec<(usize, usize)>, Flaw> {
        match self.drafts[field.slot].pop() {
            Some(Value::Tree(edges)) => Ok(tree::mend(edges, vertices)),
            _ => Ok(tree::mend(&[], vertices)),
        }
    }
}

pub(crate) fn fit_list(list: &List, draft: &[Int]) -> Result<Vec<Int>, Flaw> {
    let mut values = Vec::with_capacity(list.len);
    for index in 0..list.len {
        values.push(list.domain(index)?.clamp(draft.get(index).copied().unwrap_or(0)));
    }
    if let Some(needed) = list.has.filter(|needed| !values.contains(needed)) {
        let places = (0..list.len).filter(|&i| list.domain(i).is_ok_and(|d| d.contains(needed)));
        if let Some(nearest) = places.min_by_key(|&index| values[index].abs_diff(needed)) {
            values[nearest] = needed;
        }
    }
    if list.distinct {
        replace_repeats(list, &mut values)?;
    }
    if list.sorted {
        values.sort_unstable();
        for (index, &x) in values.iter().enumerate() {
            if !list.domain(index)?.contains(x) {
                return Err(Flaw::new(list.field, "the values leave their ranges when sorted"));
            }
        }
    }
    Ok(values)
}

/// Gives each repeated value the simplest one that is still free.
fn replace_repeats(list: &List, values: &mut [Int]) -> Result<(), Flaw> {
    let mut taken = HashSet::new();
    let repeats: Vec<usize> = (0..values.len()).filter(|&i| !taken.insert(values[i])).collect();
    // Going on from the last rank used keeps this linear.
    let mut next = 0;
    for index in repeats {
        let domain = list.domain(index)?;
        let start = next.min(domain.count());
        let rank = ((start..domain.count()).chain(0..start))
            .find(|&rank| taken.insert(domain.nth(rank)))
            .ok_or_else(|| Flaw::new(list.field, "the range holds too few distinct values"))?;
        (values[index], next) = (domain.nth(rank), rank + 1);
    }
    Ok(())
}

pub(crate) fn fit_word(word: &Word, draft: &str) -> String {
    let first = word.alphabet[0];
    let needed = word.has.chars().count();
    let len = word.lengths.clamp(draft.chars().count().max(needed) as Int) as usize;
    let letters = draft.chars().map(|c| if word.alphabet.contains(&c) { c } else { first });
    let fitted: String = letters.chain(std::iter::repeat(first)).take(len).collect();
    if fitted.contains(word.has) || needed > len {
        fitted
    } else {
        fitted.chars().take(len - needed).chain(word.has.chars()).collect()
    }
}
