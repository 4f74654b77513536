//! A solution as a `def guess(...)` that can be appended to any rules file.

use boyi_cases::Int;
use boyi_term::{Notation, Printer, Sort, Written};

use super::{Filled, WIDTH, WholeFormula, wrapped};
use crate::FileNames;
use crate::derived::Derived;
use crate::formula::{Formula, as_truth};
use crate::layout::{OutputLayout, OutputSlot, place_of};
use crate::question::Question;

/// The output words, such as `YES` and `NO`, as terms. An empty or non-ASCII word cannot be a
/// constant term, so it becomes a variable, and `undefined` holds the literal to assign to it.
struct Words {
    terms: Vec<Written>,
    undefined: Vec<(Written, String)>,
}

impl Words {
    fn of(layout: &OutputLayout) -> Self {
        let numbers: Option<Vec<Int>> = layout
            .words()
            .iter()
            .map(|word| word.parse().ok().filter(|x: &Int| x.to_string() == *word))
            .collect();
        if let Some(numbers) = numbers {
            return Self {
                terms: numbers.into_iter().map(Written::int).collect(),
                undefined: Vec::new(),
            };
        }
        let (mut terms, mut undefined) = (Vec::new(), Vec::new());
        for (nth, word) in layout.words().iter().enumerate() {
            if word.is_ascii() && !word.is_empty() {
                terms.push(Written::word(word));
            } else {
                terms.push(Written::local(&format!("word{}", nth + 1), Sort::WORD));
                undefined.push((terms[nth], Printer::quoted(word)));
            }
        }
        Self { terms, undefined }
    }

    /// Turns `answer` from a code into its word: 1 becomes `"YES"`, and a test `c` becomes
    /// `"YES" if c else "NO"`.
    fn spell(&self, answer: Written) -> Written {
        let word = |label: Int| self.terms.get(place_of(label)).copied();
        match (answer.constant(), word(1).zip(word(0))) {
            (Some(label), _) => word(label).unwrap_or(answer),
            (None, Some((win, loss))) => answer.if_else(win, loss),
            (None, None) => answer,
        }
    }
}

fn returned(filled: &Filled, printer: &mut Printer) -> String {
    let numbers =
        Vec::from_iter(filled.numbers.iter().map(|&number| printer.expression(number))).join(", ");
    let escaped = Vec::from_iter(
        filled.template.iter().map(|text| text.replace('{', "{{").replace('}', "}}")),
    );
    let pattern = escaped.join("{}");
    if filled.numbers.is_empty() {
        Printer::quoted(&filled.template[0])
    } else if pattern == vec!["{}"; filled.numbers.len()].join(" ") {
        format!("[{numbers}]")
    } else {
        format!("{}.format({numbers})", Printer::quoted(&pattern))
    }
}

/// The statements that give the output.
fn statements(solution: &WholeFormula, words: &Words, printer: &mut Printer) -> String {
    let body = match solution.layout {
        OutputLayout::Templates(templates) => {
            let (names, filled) = solution.filled(templates);
            let names = printer.instructions(&names, 1);
            let statement = |filled: Filled| match filled.condition {
                Some(condition) => {
                    let condition = printer.expression(condition);
                    format!("    if {condition}:\n        return {}\n", returned(&filled, printer))
                }
                None => format!("    return {}\n", returned(&filled, printer)),
            };
            return names + &String::from_iter(filled.into_iter().map(statement));
        }
        OutputLayout::Outcomes(_) => solution.body(|answer| match answer.constant() {
            Some(2..) => words.spell(answer),
            _ => as_truth(answer),
        }),
        _ => solution.body(|answer| words.spell(answer)),
    };
    let lines = printer.instructions(&body, 1);
    match (solution.layout, lines.rsplit_once("return ")) {
        (OutputLayout::EachPlace { separator: "", .. }, Some((before, list))) => {
            format!("{before}answers = {list}    return \"\".join(f\"{{x}}\" for x in answers)\n")
        }
        (OutputLayout::EachPlace { separator: "\n", .. }, Some((before, list))) => {
            format!("{before}answers = {list}    return [[answer] for answer in answers]\n")
        }
        _ => lines,
    }
}

/// `line` with its line break. A long table of numbers in it is put on lines of its own.
fn folded(line: &str) -> String {
    let is_item = |c: char| c.is_ascii_digit() || ", -".contains(c);
    let runs =
        line.split(|c| !is_item(c)).filter(|run| run.len() > WIDTH / 2 && !line.contains('"'));
    let indent = &line[..line.len() - line.trim_start().len()];
    let fold = |line: String, table: &str| {
        line.replacen(table, &format!("\n{}{indent}", wrapped(table, &format!("{indent}    "))), 1)
    };
    let tables = runs.filter(|_| line.len() > WIDTH);
    tables.fold(line.to_owned(), fold) + "\n"
}

pub(crate) fn function(solution: &WholeFormula, comment: &str, file: &FileNames) -> String {
    let (first, _) = solution.slots[0];
    let fields = &first.inputs[..first.fields];
    let mut derived: Vec<(Written, &Derived)> = Vec::new();
    for (question, _) in &solution.slots {
        for (input, own) in question.inputs[question.fields..].iter().zip(&question.derived) {
            if solution.mentions(input.term) && derived.iter().all(|known| known.0 != input.term) {
                derived.push((input.term, own));
            }
        }
    }
    let is_passed = |name: &String| {
        derived.iter().any(|(_, one)| match one {
            Derived::Feature(_) => file.features_parameters.contains(name),
            _ => file.start_parameters.contains(name),
        })
    };
    let read = Vec::from_iter(
        fields.iter().filter(|field| solution.mentions(field.term) || is_passed(&field.name)),
    );

    let mut printer = Printer::new(Notation::Python, &[]);
    let mut preamble = Vec::new();
    for field in &read {
        let alias = printer.name(field.term);
        preamble.extend((alias != field.name).then(|| format!("{alias} = {}", field.name)));
    }
    let mut call = |function: &str, parameters: &[String]| {
        printer.fresh(function);
        let passed = read.iter().filter(|field| parameters.contains(&field.name));
        let arguments =
            parameters.iter().filter_map(|name| passed.clone().find(|field| field.name == *name));
        format!(
            "{function}({})",
            Vec::from_iter(arguments.map(|field| printer.name(field.term))).join(", ")
        )
    };
    let (start, features) =
        (call("start", &file.start_parameters), call("features", &file.features_parameters));
    let words = Words::of(solution.layout);
    let is_spelt = |word: &&(Written, String)| {
        !matches!(solution.layout, OutputLayout::Outcomes(_)) || words.terms.get(2) == Some(&word.0)
    };
    let computed = derived.iter().map(|&(term, own)| (term, own.python(&start, &features)));
    let values = computed.chain(words.undefined.iter().filter(is_spelt).cloned());
    let mut body: String =
        values.map(|(term, value)| format!("    {} = {value}\n", printer.name(term))).collect();
    body += &statements(solution, &words, &mut printer);

    let is_hidden = |name: &&str| {
        read.iter().any(|field| field.name == *name) || file.own_names.iter().any(|own| own == name)
    };
    let hidden = Vec::from_iter(printer.builtins().into_iter().filter(is_hidden));
    preamble.extend(
        (!hidden.is_empty()).then(|| format!("from builtins import {}", hidden.join(", "))),
    );
    preamble.extend((!preamble.is_empty()).then(String::new));
    preamble.extend(printer.definitions().lines().map(str::to_owned));
    let preamble: String =
        preamble.iter().map(|line| folded(format!("    {line}").trim_end())).collect();
    let parameters = Vec::from_iter(read.iter().map(|field| field.name.as_str())).join(", ");
    let body: String = body.lines().map(folded).collect();
    // Start with line breaks, since the rules file might not end in one.
    format!("\n\n{}def guess({parameters}):\n{preamble}{body}", wrapped(comment, "# "))
}

/// `formula` on one line, as in `if n == 1: 0; n % 2`. It is for messages, and is not valid Python.
pub(crate) fn brief(question: &Question, formula: &Formula) -> String {
    let words = Words::of(&question.layout);
    let spell = |answer: Written| {
        if question.slot == OutputSlot::Main { words.spell(answer) } else { answer }
    };
    let rules = formula.tidied(!question.is_numeric()).rules;
    let mut printer = Printer::new(Notation::Python, &[]);
    let shown = rules.iter().map(|rule| {
        let condition =
            rule.whole_condition().map(|test| format!("if {}: ", printer.expression(test)));
        condition.unwrap_or_default() + &printer.expression(spell(rule.answer))
    });
    Vec::from_iter(shown).join("; ")
}
