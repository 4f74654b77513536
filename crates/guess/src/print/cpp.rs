//! A formula as a whole C++ solution, in exact integer arithmetic.

use boyi_cases::{Format, Int, Tests};

use super::reader::Reader;
use super::spell::{Language, Speller, quoted};
use super::{Draft, needed, wrapped};
use crate::expr::Expr;
use crate::inputs::{Input, Shape};
use crate::lab::Output;
use crate::vocabulary::helpers::CPP;
use crate::vocabulary::numbers::GOLDEN;

/// Up to here `long long` serves, with room for the sums that helpers form on the way.
const MOST_IN_64_BITS: Int = 1 << 61;
const INCLUDES: &str =
    "#include <algorithm>\n#include <iostream>\n#include <string>\n#include <vector>\n";
const KEYWORDS: &str = "alignas alignof and asm auto bitand bitor bool break case catch char class \
    compl concept const consteval constexpr constinit continue decltype default delete do double \
    else enum errno explicit export extern false float for friend goto guess i386 if inline int \
    linux long main mutable namespace new noexcept not nullptr operator or private protected public \
    register requires return short signed sizeof static std stderr stdin stdout struct switch \
    template this throw true try typedef typeid typename typeof union unix unsigned using virtual \
    void volatile while xor";

/// Keywords, helpers, and anything that looks like a macro or a type.
fn is_reserved(name: &str) -> bool {
    let may_be_macro =
        name.len() > 1 && (name.contains('_') || name.starts_with(char::is_uppercase));
    (may_be_macro && !name.ends_with('_'))
        || KEYWORDS.split_whitespace().any(|keyword| keyword == name)
        || CPP.iter().any(|helper| helper.0 == name)
}

fn needs_128_bits(draft: &Draft) -> bool {
    let mut needs = draft.inputs.iter().any(|input| input.magnitude() > MOST_IN_64_BITS);
    for expr in draft.exprs() {
        expr.visit(None, &mut |node, within| {
            let most =
                |expr: &Expr| expr.span(draft.inputs, within).map_or(Int::MAX, |s| s.magnitude());
            needs |= most(node) > MOST_IN_64_BITS;
            if let Expr::Apply(word, arguments) = node
                && **word == GOLDEN
            {
                needs |= most(&arguments[0]).saturating_pow(2) > Int::from(i64::MAX / 5);
            }
        });
    }
    needs
}

fn parameter_type(input: &Input) -> &'static str {
    match input.shape {
        Shape::Number => "Int",
        Shape::Rows(_) => "const std::vector<List>&",
        _ => "const List&",
    }
}

/// The statement that runs the code for one case as often as the input asks.
fn case_loop(tests: &Tests, counter: &str) -> Option<String> {
    Some(match tests {
        Tests::Single => String::new(),
        Tests::Count { .. } => {
            format!("for (Int {counter} = read_int(); {counter} > 0; {counter}--)")
        }
        Tests::Eof { .. } => "while (tokens_read < tokens.size())".to_owned(),
        Tests::Until { line, .. } => {
            format!("while (tokens_read + {} < tokens.size())", line.split_whitespace().count())
        }
        _ => return None,
    })
}

pub(crate) fn program(draft: &Draft, comment: &str, format: &Format) -> Option<String> {
    let mut speller = Speller::new(draft, Language::Cpp, is_reserved);
    let has_third_word = draft.rules.iter().any(|rule| rule.answer == Expr::Number(2));
    let (result_type, shown) = match draft.output {
        Output::Numbers => ("Int", "digits(@)".to_owned()),
        output if !has_third_word => {
            ("bool", format!("(@ ? {} : {})", quoted(&output.text(1)), quoted(&output.text(0))))
        }
        _ => ("const char*", "@".to_owned()),
    };
    let fields = draft.parameters();
    let arguments: Vec<&str> = fields.iter().map(|&field| speller.fields[field].as_str()).collect();
    let shown = shown.replacen('@', &format!("guess({})", arguments.join(", ")), 1);
    let parameters: Vec<String> = (fields.iter().zip(arguments))
        .map(|(&field, name)| format!("{} {name}", parameter_type(&draft.inputs[field])))
        .collect();

    let mut code = format!("{result_type} guess({}) {{\n", parameters.join(", "));
    code += &speller.definitions();
    for rule in &draft.rules {
        let answer = speller.answer(&rule.answer, has_third_word);
        code += &match &rule.condition {
            Some(test) => format!("    if ({}) return {answer};\n", speller.plain(test)),
            None => format!("    return {answer};\n"),
        };
    }
    code += "}\n\nint main() {\n    std::ios::sync_with_stdio(false);\n";
    code += "    for (std::string token; std::cin >> token;) tokens.push_back(token);\n";
    let repeat = case_loop(format.tests(), &speller.fresh("cases"))?;
    let mut lines = Reader::new(&mut speller).statements(format.fields(), draft.inputs, &fields)?;
    lines.push(format!("std::cout << {shown} << '\\n';"));
    if !repeat.is_empty() {
        lines = super::reader::block(&repeat, lines);
    }
    code.extend(lines.iter().map(|line| format!("    {line}\n")));
    code += "}\n";

    let integer = if needs_128_bits(draft) { "__int128" } else { "long long" };
    let helpers: String = needed(CPP, &code).iter().map(|helper| format!("{helper}\n\n")).collect();
    Some(format!(
        "{}{INCLUDES}\nusing Int = {integer};\n\n{helpers}{code}",
        wrapped(comment, "// ")
    ))
}
