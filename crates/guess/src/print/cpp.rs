//! A solution as a whole C++ program, in exact integer arithmetic.

use boyi_cases::{Format, Tests};
use boyi_term::{Body, Notation, Printer, Sort, Written};

use super::reader::{CaseReader, ROW_NUMBERS, block};
use super::{Filled, WholeFormula, wrapped};
use crate::formula::as_truth;
use crate::inputs::{FormulaInput, extents, inputs_of};
use crate::layout::{OutputLayout, place_of};

/// C++ that holds the input's tokens and reads numbers from them. It parses by hand, as `DECIMAL`
/// prints by hand, since streams do not support `__int128`.
const SUPPORT: &str = "\
std::vector<std::string> tokens;
std::size_t tokens_read = 0;

std::string read_word() { return tokens_read < tokens.size() ? tokens[tokens_read++] : \"\"; }

Int read_int() {
    std::string text = read_word();
    Int x = 0;
    for (char c : text)
        if (c >= '0') x = 10 * x + (c - '0');
    return text[0] == '-' ? -x : x;
}

";
const DECIMAL: &str = "\
std::string decimal(Int x) {
    if (x < 0) return \"-\" + decimal(-x);
    return (x > 9 ? decimal(x / 10) : \"\") + char('0' + x % 10);
}

";
const OWN_NAMES: [&str; 5] = ["tokens", "tokens_read", "read_word", "read_int", "decimal"];

/// Prints a C++ program: a function `guess`, and a `main` that reads each case and calls it.
pub(crate) struct CppSolution<'a> {
    format: &'a Format,
    inputs: Vec<FormulaInput>,
    printer: Printer,
}

/// The statement that runs the code for one case as often as the input asks.
fn case_loop(tests: &Tests, counter: &str) -> Option<String> {
    match tests {
        Tests::Single => None,
        Tests::Count { .. } => {
            Some(format!("for (Int {counter} = read_int(); {counter} > 0; {counter}--)"))
        }
        Tests::Eof { .. } => Some("while (tokens_read < tokens.size())".to_owned()),
        Tests::Until { line, .. } => Some(format!(
            "while (tokens_read + {} < tokens.size())",
            line.split_whitespace().count()
        )),
        _ => None,
    }
}

/// The C++ that turns the formula's result `value` into output text: the one of `words` that it
/// codes for, or the number in decimal if there are no words.
fn text_of(value: &str, words: &[String]) -> String {
    let word = |label| words.get(place_of(label)).map(|word| Printer::quoted(word));
    match (word(1), word(0)) {
        (None, _) => format!("decimal({value})"),
        (Some(only), None) => only,
        (Some(win), Some(loss)) => {
            let others: String = (2..words.len())
                .map(|label| format!("{value} == {label} ? {} : ", Printer::quoted(&words[label])))
                .collect();
            format!("({others}{value} ? {win} : {loss})")
        }
    }
}

impl<'a> CppSolution<'a> {
    pub(crate) fn new(format: &'a Format) -> Self {
        let inputs = inputs_of(format);
        let mut printer =
            Printer::new(Notation::Cpp, &[extents(&inputs), vec![ROW_NUMBERS]].concat());
        for name in OWN_NAMES {
            printer.fresh(name);
        }
        for input in &inputs {
            printer.name(input.term);
        }
        Self { format, inputs, printer }
    }

    /// The program for `solution`; `None` if that reads what only the rules file can compute.
    pub(crate) fn of_solution(mut self, solution: &WholeFormula, comment: &str) -> Option<String> {
        let is_computed = |(question, _): &(&crate::question::Question, _)| {
            question.inputs[question.fields..][..question.derived.len()]
                .iter()
                .any(|input| solution.mentions(input.term))
        };
        if solution.slots.iter().any(is_computed) {
            return None;
        }
        let (words, is_read) = (solution.layout.words(), |input| solution.mentions(input));
        let has_two_labels =
            || solution.slots[0].1.rules.iter().all(|rule| rule.answer.constant() < Some(2));
        match solution.layout {
            OutputLayout::Templates(templates) => {
                let (names, filled) = solution.filled(templates);
                let mut body = self.printer.instructions(&names, 1);
                body.extend(filled.iter().map(|one| self.returning(one)));
                self.around(
                    "std::string",
                    &body,
                    is_read,
                    |call| vec![format!("std::cout << {call} << '\\n';")],
                    comment,
                )
            }
            &OutputLayout::EachPlace { separator, .. } => {
                let body = solution.body(|answer| {
                    if answer.is_condition() { answer.if_else(1, 0) } else { answer }
                });
                self.of_body(&body, Sort::LIST, words, separator, is_read, comment)
            }
            _ if !words.is_empty() && has_two_labels() => self.of_body(
                &solution.body(as_truth),
                Sort::TRUTH,
                &words[..words.len().min(2)],
                " ",
                is_read,
                comment,
            ),
            _ => self.of_body(
                &solution.body(|answer| answer),
                Sort::INTEGER,
                words,
                " ",
                is_read,
                comment,
            ),
        }
    }

    /// The program whose `guess` is `body`. That returns a value of type `result`: an answer coded
    /// as a number, or a list of them.
    pub(crate) fn of_body(
        mut self,
        body: &Body,
        result: Sort,
        words: &[String],
        separator: &str,
        is_read: impl Fn(Written) -> bool,
        comment: &str,
    ) -> Option<String> {
        let (lines, result_type) =
            (self.printer.instructions(body, 1), self.printer.type_of(result));
        let label = self.printer.fresh("label");
        let shown = text_of(&label, words);
        let print = |call: &str| match (result.is_sequence(), separator) {
            (false, _) if words.len() > 2 => {
                vec![format!("Int {label} = {call};"), format!("std::cout << {shown} << '\\n';")]
            }
            (false, _) => vec![format!("std::cout << {} << '\\n';", text_of(call, words))],
            (true, "\n") => {
                vec![format!("for (Int {label} : {call}) std::cout << {shown} << '\\n';")]
            }
            (true, _) => vec![
                format!("for (Int {label} : {call}) std::cout << {shown} << \"{separator}\";"),
                "std::cout << '\\n';".to_owned(),
            ],
        };
        self.around(&result_type, &lines, is_read, print, comment)
    }

    fn returning(&mut self, filled: &Filled) -> String {
        let mut pieces = Vec::new();
        for (nth, text) in filled.template.iter().enumerate() {
            pieces.extend((!text.is_empty()).then(|| Printer::quoted(text)));
            pieces.extend(
                filled
                    .numbers
                    .get(nth)
                    .map(|&number| format!("decimal({})", self.printer.expression(number))),
            );
        }
        let text = if pieces.is_empty() { Printer::quoted("") } else { pieces.join(" + ") };
        match filled.condition {
            Some(condition) => {
                format!("    if ({}) return {text};\n", self.printer.expression(condition))
            }
            None => format!("    return {text};\n"),
        }
    }

    /// The whole program around the `body` of `guess`. `print` gives the statements that print a
    /// call.
    fn around(
        mut self,
        result_type: &str,
        body: &str,
        is_read: impl Fn(Written) -> bool,
        print: impl FnOnce(&str) -> Vec<String>,
        comment: &str,
    ) -> Option<String> {
        let (mut arguments, mut parameters) = (Vec::new(), Vec::new());
        for input in self.inputs.iter().filter(|input| is_read(input.term)) {
            let (name, own_type) =
                (self.printer.name(input.term), self.printer.type_of(input.term.sort()));
            let is_sequence = input.term.sort().is_sequence();
            parameters.push(if is_sequence {
                format!("const {own_type}& {name}")
            } else {
                format!("{own_type} {name}")
            });
            arguments.push(name);
        }
        let repeat = case_loop(self.format.tests(), &self.printer.fresh("cases"));
        let mut lines = CaseReader::new(&mut self.printer, &self.inputs)
            .statements(self.format.fields(), &is_read)?;
        lines.extend(print(&format!("guess({})", arguments.join(", "))));
        if let Some(head) = repeat {
            lines = block(&head, lines);
        }
        let start = [
            "std::ios::sync_with_stdio(false);",
            "for (std::string token; std::cin >> token;) tokens.push_back(token);",
        ];
        let main = block("int main()", start.map(str::to_owned).into_iter().chain(lines).collect())
            .join("\n");
        let code =
            format!("{result_type} guess({}) {{\n{body}}}\n\n{main}\n", parameters.join(", "));
        let decimal = if code.contains("decimal(") { DECIMAL } else { "" };
        Some(format!(
            "{}{}{SUPPORT}{decimal}{code}",
            wrapped(comment, "// "),
            self.printer.definitions()
        ))
    }
}
