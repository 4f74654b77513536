//! A formula as a `def guess(...)` that can be appended to any rules file.

use super::spell::{Language, Speller};
use super::{Draft, identifiers, needed, wrapped};
use crate::lab::Output;
use crate::vocabulary::helpers::PYTHON;

/// The built-in functions that spellings and helpers call.
const BUILTINS: &[&str] = &[
    "abs",
    "all",
    "any",
    "bin",
    "bool",
    "enumerate",
    "int",
    "len",
    "list",
    "map",
    "max",
    "min",
    "set",
    "sorted",
    "str",
    "sum",
    "zip",
];

fn is_reserved(name: &str) -> bool {
    BUILTINS.contains(&name) || PYTHON.iter().any(|helper| helper.0 == name)
}

/// Whether `source` may give the built-in `name` another meaning. It errs towards yes.
fn may_redefine(source: &str, name: &str) -> bool {
    source.lines().any(|line| {
        let words: Vec<&str> = identifiers(line).collect();
        let mentions = words.iter().filter(|&&word| word == name).count();
        let is_only_called = mentions <= line.matches(&format!("{name}(")).count();
        let may_bind = line.contains('=')
            || words == [name]
            || words.iter().any(|word| ["import", "for", "as"].contains(word));
        let is_defined =
            words.windows(2).any(|pair| pair == ["def", name] || pair == ["class", name]);
        let imports_all = line.contains("import *") && !words.contains(&"boyi");
        is_defined || imports_all || (may_bind && !is_only_called)
    })
}

fn as_text(draft: &Draft) -> bool {
    matches!(draft.output, Output::Texts(_))
}

pub(crate) fn function(draft: &Draft, comment: &str, rules_source: &str) -> String {
    let speller = Speller::new(draft, Language::Python, is_reserved);
    let mut body = speller.definitions();
    for rule in &draft.rules {
        let answer = speller.answer(&rule.answer, as_text(draft));
        body += &match &rule.condition {
            Some(test) => format!("    if {}:\n        return {answer}\n", speller.plain(test)),
            None => format!("    return {answer}\n"),
        };
    }
    let helpers = needed(PYTHON, &body);
    let (mut parameters, mut imports) = (Vec::new(), Vec::new());
    for field in draft.parameters() {
        let (name, alias) = (&draft.inputs[field].name, &speller.fields[field]);
        parameters.push(name.as_str());
        imports.extend((name != alias).then(|| format!("{alias} = {name}")));
    }
    let is_used = |name| {
        helpers.iter().chain([&body.as_str()]).any(|text| identifiers(text).any(|w| w == name))
    };
    let is_hidden = |name| parameters.contains(&name) || may_redefine(rules_source, name);
    let hidden: Vec<&str> =
        BUILTINS.iter().copied().filter(|n| is_used(*n) && is_hidden(*n)).collect();
    if !hidden.is_empty() {
        imports.push(format!("from builtins import {}", hidden.join(", ")));
    }
    let (functions, lines): (Vec<&str>, _) =
        helpers.iter().partition(|text| text.starts_with("def"));
    imports.extend(lines.into_iter().map(str::to_owned));
    let imports = imports.join("\n");
    let blocks = [imports.as_str()].into_iter().chain(functions).filter(|block| !block.is_empty());
    let preamble: String =
        blocks.map(|b| format!("    {}\n\n", b.replace('\n', "\n    "))).collect();
    // The file may not end in a line break.
    format!("\n\n{}def guess({}):\n{preamble}{body}", wrapped(comment, "# "), parameters.join(", "))
}

/// The rules on one line, for a reader rather than for Python.
pub(crate) fn brief(draft: &Draft) -> String {
    let speller = Speller::new(draft, Language::Python, |_| false);
    let as_text = *draft.output != Output::Numbers;
    let definitions = speller.definitions();
    let mut words: Vec<String> = definitions.split_whitespace().map(str::to_owned).collect();
    words.last_mut().into_iter().for_each(|last| last.push(';'));
    for rule in &draft.rules {
        let answer = speller.answer(&rule.answer, as_text);
        words.push(match &rule.condition {
            Some(test) => format!("if {}: {answer};", speller.plain(test)),
            None => answer,
        });
    }
    words.join(" ").trim_end_matches(';').to_owned()
}
