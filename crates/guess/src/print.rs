//! The formulas for a whole output, as source text. The terms are printed by `boyi_term`; this adds
//! the `def guess` or the C++ program around them.

pub(crate) mod cpp;
pub(crate) mod naming;
pub(crate) mod python;
mod reader;

use boyi_term::{Body, Written};

use crate::formula::{Formula, Rule};
use crate::layout::{OutputLayout, OutputSlot, Template, place_of};
use crate::question::Question;
use naming::Scope;

const WIDTH: usize = 100;

/// The formulas that together give an output, such as one for each number of `3 4`. Each comes with
/// its `Question`, which says what it gives and what it may read.
pub(crate) struct WholeFormula<'a> {
    pub(crate) layout: &'a OutputLayout,
    pub(crate) slots: Vec<(&'a Question, &'a Formula)>,
}

/// One form of the output, such as `YES x y`, with the condition for it and a term for each number.
struct Filled<'a> {
    condition: Option<Written>,
    template: &'a Template,
    numbers: Vec<Written>,
}

impl<'a> WholeFormula<'a> {
    pub(crate) fn of(question: &'a Question, formula: &'a Formula) -> Self {
        Self { layout: &question.layout, slots: vec![(question, formula)] }
    }

    fn mentions(&self, input: Written) -> bool {
        self.slots.iter().any(|(question, formula)| match self.layout {
            OutputLayout::EachPlace { .. } => {
                question.at_every_place(formula.to_term(|x| x)).mentions(*input)
            }
            _ => formula.mentions(input),
        })
    }

    /// The statements that return the answer, or the list of answers. `spell` converts each answer
    /// to the value that is returned, such as 1 to `"YES"`.
    fn body(&self, spell: impl Fn(Written) -> Written) -> Body {
        let ((question, formula), mut body) = (self.slots[0], Body::default());
        let tidy = formula.tidied(!question.is_numeric());
        if let OutputLayout::EachPlace { .. } = self.layout {
            let list = Formula::of(question.at_every_place(tidy.to_term(spell)), 0);
            naming::name_parts(&list, &mut body, Scope::All).write_as_is(&mut body, |list| list);
        } else {
            naming::name_parts(&tidy, &mut body, Scope::All).write_as_is(&mut body, spell);
        }
        body
    }

    /// Each of `templates` with the terms for its numbers. The first one whose condition holds
    /// applies. The `Body` defines variables for the subterms that those numbers share.
    fn filled(&self, templates: &'a [Template]) -> (Body, Vec<Filled<'a>>) {
        let (mut filled, mut body) = (self.filled_in_full(templates), Body::default());
        let numbers = filled.iter().flat_map(|one| &one.numbers);
        let all = Formula { rules: numbers.map(|&number| Rule::new([], number, 0)).collect() };
        let named = naming::name_parts(&all, &mut body, Scope::All);
        for (number, rule) in filled.iter_mut().flat_map(|one| &mut one.numbers).zip(named.rules) {
            *number = rule.answer;
        }
        (body, filled)
    }

    fn filled_in_full(&self, templates: &'a [Template]) -> Vec<Filled<'a>> {
        let fill = |condition: Option<Written>, place: usize| {
            let is_own = |slot: OutputSlot| matches!(slot, OutputSlot::Hole { template, .. } if template == place);
            let own = self.slots.iter().filter(|(question, _)| is_own(question.slot));
            let numbers = own.map(|(_, formula)| formula.tidied(false).to_term(|x| x)).collect();
            Filled { condition, template: &templates[place], numbers }
        };
        let Some((_, choice)) =
            self.slots.iter().find(|(question, _)| question.slot == OutputSlot::Main)
        else {
            return vec![fill(None, 0)];
        };
        let of_rule = |rule: &Rule| match rule.answer.constant() {
            Some(label) => vec![fill(rule.whole_condition(), place_of(label))],
            None => {
                let holds = rule.whole_condition().map_or(rule.answer, |outer| outer & rule.answer);
                vec![fill(Some(holds), place_of(1)), fill(rule.whole_condition(), place_of(0))]
            }
        };
        choice.tidied(true).rules.iter().flat_map(of_rule).collect()
    }
}

/// Splits `line` at the points where it may be wrapped. Short items of a list such as
/// `a = 1; b = 2` stay whole.
fn pieces(line: &str) -> Vec<String> {
    let words = |item: &str| -> Vec<String> {
        let glued = item.trim_end().replace(" = ", "\n=\n");
        glued.split(' ').map(|word| word.replace('\n', " ")).collect()
    };
    let whole_or_words = |item: &str| {
        if item.len() <= WIDTH / 2 { vec![item.trim_end().to_owned()] } else { words(item) }
    };
    line.split_inclusive("; ").flat_map(whole_or_words).collect()
}

/// `text` broken into lines that start with `prefix`.
pub(crate) fn wrapped(text: &str, prefix: &str) -> String {
    let mut page = String::new();
    for line in text.lines() {
        let mut row = prefix.to_owned();
        for piece in pieces(line) {
            if row.len() > prefix.len() && row.len() + piece.len() > WIDTH {
                page += &format!("{}\n", row.trim_end());
                row = prefix.to_owned();
            }
            row += &format!("{piece} ");
        }
        page += &format!("{}\n", row.trim_end());
    }
    page
}
