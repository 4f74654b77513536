//! Renames globals such as `next`, `size` and `y1`, which clash with names in the standard library.
//!
//! Every use of such a name in the user's own code gets a suffix, including locals and members, so
//! the meaning is unchanged. A use that must refer to the library, such as `v.size()`, is left
//! alone.

use std::collections::BTreeSet;

use super::code::{Edit, OwnCode};
use crate::source::tokens::is_word;

const SUFFIX: &str = "_boyi";

/// What a source declares.
pub(super) struct Names {
    /// Its variables, functions and types outside any function or class.
    pub(super) globals: BTreeSet<String>,
    /// The source's types whose names also occur in the library's headers.
    pub(super) contested_types: BTreeSet<String>,
    pub(super) has_all_headers: bool,
}

/// The kind of scope that a token is in.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Global,
    Class,
    /// In a function, in brackets or in an initialiser.
    Inner,
}

impl Names {
    pub(super) fn of(code: &OwnCode) -> Self {
        let (mut globals, mut types, mut in_typedef) = (BTreeSet::new(), BTreeSet::new(), false);
        for (index, scope) in scopes(code).into_iter().enumerate() {
            let (name, next) = (code.at(index), code.at(index + 1));
            if scope != Scope::Global {
                continue;
            }
            // A name may be declared inside parentheses, as in `int (*next)[26]`.
            if [name, next] == [b"(", b"*"] && is_identifier(code.at(index + 2)) {
                globals.insert(code.at(index + 2));
            }
            in_typedef = name == b"typedef" || in_typedef && name != b";";
            let is_declared = matches!(next, b";" | b"," | b"=" | b"[" | b"(" | b"{" | b"}")
                || next == b":" && code.at(index + 2) != b":";
            if is_declared
                && is_identifier(name)
                && !matches!(name, b"main" | b"operator" | b"enum" | b"struct" | b"union")
            {
                globals.insert(name);
                if is_class_word(code.before(index, 1)) || in_typedef && next == b";" {
                    types.insert(name);
                }
            }
        }
        let contested: BTreeSet<_> = code.library_tokens().filter(|t| types.contains(t)).collect();
        let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        Self {
            globals: globals.into_iter().map(text).collect(),
            contested_types: contested.into_iter().map(text).collect(),
            has_all_headers: code.headers.iter().any(|path| path.ends_with(b"bits/stdc++.h")),
        }
    }
}

pub(super) fn rename(code: &OwnCode, names: &BTreeSet<String>) -> Vec<Edit> {
    if names.is_empty() {
        return Vec::new();
    }
    let scopes = scopes(code);
    let own_scopes: BTreeSet<_> = (0..code.len())
        .filter(|&index| is_class_word(code.at(index)) || code.at(index) == b"namespace")
        .map(|index| code.at(index + 1))
        .filter(|&name| name != b"std")
        .collect();
    let mut edits = Vec::new();
    for name in names {
        let uses: Vec<_> = (0..code.len()).filter(|&at| code.at(at) == name.as_bytes()).collect();
        let is_call = |index: usize| code.at(index + 1) == b"(";
        let declares_function_in = |scope| {
            let follows_type = |index| !matches!(code.before(index, 1), b":" | b",");
            uses.iter()
                .any(|&index| scopes[index] == scope && is_call(index) && follows_type(index))
        };
        // A constructor looks like a method, but must be renamed together with its class.
        let is_method = declares_function_in(Scope::Class) && !own_scopes.contains(name.as_bytes());
        let is_function = declares_function_in(Scope::Global);
        for &index in &uses {
            let before = [3, 2, 1].map(|steps| code.before(index, steps));
            let is_spared = match before {
                [b"std", b":", b":"] => true,
                // `x.size()` may call the user's method or the library's, so methods keep their
                // names. The exception is when a global function has the name too.
                _ if is_call(index) && is_method => !is_function,
                [_, _, b"."] | [_, b"-", b">"] => is_call(index),
                [b"return" | b"else" | b"case", b":", b":"] => false,
                [b">", b":", b":"] => is_call(index),
                [scope, b":", b":"] => is_identifier(scope) && !own_scopes.contains(scope),
                _ => false,
            };
            if !is_spared {
                edits.push(code.replace(index, format!("{name}{SUFFIX}")));
            }
        }
    }
    edits
}

/// A compiler's message with the names as the user wrote them.
pub(super) fn without_suffix(message: &str) -> String {
    message.replace(SUFFIX, "")
}

/// The scope of each token. A name inside a namespace or an `enum` counts as being in the enclosing
/// scope.
fn scopes(code: &OwnCode) -> Vec<Scope> {
    let mut open = Vec::new();
    // What the next brace opens, and whether an initialiser has begun.
    let (mut next_brace, mut in_initialiser) = (Scope::Inner, false);
    let scope_of = |index| {
        let current = open.last().map_or(Scope::Global, |&(scope, _)| scope);
        let scope = if in_initialiser { Scope::Inner } else { current };
        match code.at(index) {
            b"namespace" | b"enum" => next_brace = current,
            word if is_class_word(word) => next_brace = Scope::Class,
            b"=" => in_initialiser = !is_operator_name(code, index),
            b"," => in_initialiser = false,
            b";" => (next_brace, in_initialiser) = (Scope::Inner, false),
            bracket @ (b"{" | b"(" | b"[") => {
                let is_body = bracket == b"{" && !in_initialiser;
                open.push((if is_body { next_brace } else { Scope::Inner }, in_initialiser));
                (next_brace, in_initialiser) = (Scope::Inner, false);
            }
            b"}" | b")" | b"]" => {
                next_brace = Scope::Inner;
                in_initialiser = open.pop().is_some_and(|(_, was)| was);
            }
            _ => {}
        }
        scope
    };
    (0..code.len()).map(scope_of).collect()
}

/// Whether the `=` at `index` is part of a name such as `operator<<=`.
fn is_operator_name(code: &OwnCode, index: usize) -> bool {
    (1..=3).any(|steps| code.before(index, steps) == b"operator")
}

fn is_class_word(word: &[u8]) -> bool {
    matches!(word, b"struct" | b"class" | b"union")
}

fn is_identifier(token: &[u8]) -> bool {
    token.first().is_some_and(|&first| is_word(first) && !first.is_ascii_digit())
        && !token.ends_with(b"\"")
}

#[cfg(test)]
mod tests {
    use super::{Names, OwnCode, rename};

    #[test]
    fn finds_the_globals() {
        let source = "int a[N] = {x}, b = y + z, c; vector<int> d(n); struct E : F { int g; } h;
            bool operator==(E i, E j) { int k; } typedef long L; enum { m, o }; int f(int p), (*q)[2];";
        let names = Names::of(&OwnCode::of_source(source.as_bytes()));
        assert_eq!(
            Vec::from_iter(names.globals),
            ["E", "F", "L", "a", "b", "c", "d", "f", "h", "m", "o", "q"]
        );
    }

    #[test]
    fn spares_what_is_the_librarys() {
        // `@` is a `size` that is renamed.
        for expected in [
            "int @; struct N { int @; N() : @(0) {} }; f(n.@, p->@, v.size(), std::size(v), ::@);",
            "int @; struct Q { int size() { return @; } }; int f() { return q.size() + v.size(); }",
            "struct @ { @() {} }; vector<@> v; int n = v.size();",
            "int @(int); struct Q { int @(); }; int Q::@() { return ::@(1) + std::size(v); }",
        ] {
            let source = expected.replace('@', "size");
            let code = OwnCode::of_source(source.as_bytes());
            let renamed = code.with(rename(&code, &["size".to_owned()].into()));
            assert_eq!(String::from_utf8_lossy(&renamed), expected.replace('@', "size_boyi"));
        }
    }
}
