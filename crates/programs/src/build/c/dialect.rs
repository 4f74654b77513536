//! How a source departs from the usual C or C++, and how the report says so.

use std::collections::BTreeSet;

use super::code::Rewrite;
use super::diagnostics::Errors;
use super::library;
use super::names::Names;
use crate::Language;

/// Everything that must be done differently to build a source. The default is the usual build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Dialect {
    standard: Option<Standard>,
    /// Standard headers that the source forgot.
    headers: BTreeSet<String>,
    has_all_headers: bool,
    /// Functions that only old or Windows libraries have, such as `gets` and `itoa`. The module
    /// `library` supplies them.
    extensions: BTreeSet<String>,
    /// Globals of the source that clash with a name in the standard library, such as `y1`.
    pub(super) renamed: BTreeSet<String>,
    leniencies: BTreeSet<Leniency>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Standard {
    name: &'static str,
    flag: &'static str,
}

/// `2x` and `2b` are the draft names of these standards. Old and new compilers both accept them.
const C23: Standard = Standard { name: "C23", flag: "-std=gnu2x" };
const CPP23: Standard = Standard { name: "C++23", flag: "-std=gnu++2b" };
/// C++11 is left out. Its only feature that C++14 lacks is `gets`, which `library` supplies.
const OLDER_CPP: [Standard; 3] = [
    Standard { name: "C++17", flag: "-std=gnu++17" },
    Standard { name: "C++14", flag: "-std=gnu++14" },
    Standard { name: "C++98", flag: "-std=gnu++98" },
];

/// A compiler flag that accepts something which older compilers only warned about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Leniency {
    /// Text in the error that this flag cures.
    sign: &'static str,
    flag: &'static str,
    /// How the report describes what the source does.
    habit: &'static str,
}

const fn leniency(sign: &'static str, flag: &'static str, habit: &'static str) -> Leniency {
    Leniency { sign, flag, habit }
}

const IMPLICIT_FUNCTIONS: Leniency = leniency(
    "implicit-function-declaration",
    "-Wno-error=implicit-function-declaration",
    "functions that are called before they are declared",
);
const IMPLICIT_INT: Leniency =
    leniency("implicit-int", "-Wno-error=implicit-int", "declarations with no type");
const C_LENIENCIES: &[Leniency] = &[
    IMPLICIT_INT,
    leniency("int-conversion", "-Wno-error=int-conversion", "integers used as pointers"),
    leniency("-pointer-types", "-Wno-error=incompatible-pointer-types", "mixed pointer types"),
    leniency("return-mismatch", "-Wno-error=return-mismatch", "`return` without its value"),
    leniency("undefined reference", "-fgnu89-inline", "`inline` as in C89"),
];
const CPP_LENIENCIES: &[Leniency] = &[
    leniency("narrowing", "-Wno-narrowing", "narrowing within braces"),
    leniency("with no type [-fpermissive]", "-fpermissive", "declarations with no type"),
];

/// A change that is tried when no error message says what is missing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Remedy {
    AllHeaders,
    /// Renames the source's types whose names the standard library also uses. The errors from such
    /// a clash do not always name the type.
    RenamedTypes,
    Standard(Standard),
    /// Accepts undeclared functions and implicit `int`, as C compilers did until 2023, and undoes
    /// all other changes.
    ImplicitC,
}

impl Remedy {
    /// The remedies, in the order to try them. If the user chose a standard, no other is tried.
    pub(super) fn all(language: Language, has_standard: bool) -> Vec<Self> {
        let mut all = vec![Self::AllHeaders, Self::RenamedTypes];
        match language {
            Language::C => all.extend([Self::ImplicitC, Self::Standard(C23)]),
            _ => all.extend([CPP23].into_iter().chain(OLDER_CPP).map(Self::Standard)),
        }
        all.retain(|remedy| !(has_standard && matches!(remedy, Self::Standard(_))));
        all
    }

    /// Whether this remedy is worth trying. A source with an ordinary typo is compiled once for
    /// every such remedy, and each compilation takes seconds.
    pub(super) fn may_cure(self, errors: &Errors, names: &Names) -> bool {
        match self {
            Self::ImplicitC => true,
            _ if errors.are_all_from_linker() => false,
            Self::AllHeaders => !names.has_all_headers && !errors.undeclared().is_empty(),
            Self::RenamedTypes => !names.contested_types.is_empty(),
            Self::Standard(_) => true,
        }
    }

    pub(super) fn has_helped(self, before: &Errors, after: &Errors) -> bool {
        match self {
            // More headers may bring new clashes with the source's names. The next step renames
            // those.
            Self::AllHeaders | Self::RenamedTypes => after.lack_some_of(before),
            Self::Standard(_) => after.are_fewer_than(before),
            Self::ImplicitC => false,
        }
    }
}

impl Dialect {
    /// This dialect with the changes that `errors` call for. `None` if they call for nothing new.
    pub(super) fn cured(&self, errors: &Errors, names: &Names, language: Language) -> Option<Self> {
        let mut next = self.clone();
        let (own, foreign): (Vec<_>, Vec<_>) =
            errors.undeclared().into_iter().partition(|name| names.globals.contains(*name));
        let (extensions, standard): (Vec<_>, Vec<_>) =
            foreign.into_iter().partition(|name| library::has_extension(name));
        next.extensions.extend(extensions.into_iter().map(str::to_owned));
        // Not every compiler suggests this header when `bool` is undeclared.
        next.headers.extend(standard.contains(&"bool").then(|| "stdbool.h".to_owned()));
        next.headers.extend(errors.forgotten_headers().into_iter().map(str::to_owned));
        let taken = errors.conflicting().into_iter().filter(|name| names.globals.contains(*name));
        next.renamed.extend(taken.map(str::to_owned));
        let leniencies = if language == Language::C { C_LENIENCIES } else { CPP_LENIENCIES };
        next.leniencies.extend(leniencies.iter().filter(|cure| errors.mention(cure.sign)));
        // Allow calls of undeclared functions only as a last resort. Doing so earlier would hide a
        // missing header, and a function such as `atof` would be taken to return `int`.
        let is_last =
            next == *self && (self.has_all_headers || standard.is_empty() && !own.is_empty());
        if is_last && errors.mention(IMPLICIT_FUNCTIONS.sign) {
            next.leniencies.insert(IMPLICIT_FUNCTIONS);
        }
        (next != *self).then_some(next)
    }

    pub(super) fn with(&self, remedy: Remedy, names: &Names) -> Self {
        let mut next = self.clone();
        match remedy {
            Remedy::AllHeaders => next.has_all_headers = true,
            Remedy::RenamedTypes => next.renamed.extend(names.contested_types.iter().cloned()),
            Remedy::Standard(standard) => next.standard = Some(standard),
            Remedy::ImplicitC => {
                next = Self {
                    leniencies: [IMPLICIT_FUNCTIONS, IMPLICIT_INT].into(),
                    ..Self::default()
                };
            }
        }
        next
    }

    pub(super) fn flags(&self) -> impl Iterator<Item = &'static str> {
        let standard = self.standard.map(|standard| standard.flag);
        standard.into_iter().chain(self.leniencies.iter().map(|leniency| leniency.flag))
    }

    /// The code to put before the source, if any.
    pub(super) fn prelude(&self) -> Option<String> {
        let text = library::prelude(&self.headers, self.has_all_headers, &self.extensions);
        (!text.is_empty()).then_some(text)
    }

    /// The report's note on a source built in this dialect. `None` for the usual build.
    pub(super) fn note(&self, language: Language, rewrites: &[Rewrite]) -> Option<String> {
        let habits = self.habits(rewrites).join("; ");
        let is_newer = self.standard == Some(C23) || self.standard == Some(CPP23);
        let is_from_windows = rewrites.iter().any(|rewrite| rewrite.is_from_windows)
            || self.extensions.iter().any(|name| name != "gets");
        let name = match self.standard {
            Some(standard) => standard.name.to_owned(),
            _ if is_from_windows => format!("{} for Windows", language.name()),
            _ if habits.is_empty() => return None,
            _ => format!("old {}", language.name()),
        };
        let habits = if habits.is_empty() { habits } else { format!(" It has {habits}.") };
        Some(if is_newer {
            format!("The source builds only as {name}, which an older judge would refuse.{habits}")
        } else {
            format!(
                "The source builds only as {name}, an older dialect that a newer judge may refuse.{habits}"
            )
        })
    }

    fn habits(&self, rewrites: &[Rewrite]) -> Vec<String> {
        let list = |names: &BTreeSet<String>, [open, close]: [char; 2]| {
            names.iter().map(|name| format!("{open}{name}{close}")).collect::<Vec<_>>().join(", ")
        };
        let mut habits: Vec<_> = rewrites.iter().map(|rewrite| rewrite.habit.clone()).collect();
        if !self.extensions.is_empty() {
            habits.push(list(&self.extensions, ['`'; 2]));
        }
        if self.has_all_headers {
            habits.push("standard names without their headers".to_owned());
        } else if !self.headers.is_empty() {
            habits.push(format!("no #include of {}", list(&self.headers, ['<', '>'])));
        }
        if !self.renamed.is_empty() {
            let names = list(&self.renamed, ['`'; 2]);
            habits.push(format!("globals whose names the standard library has taken ({names})"));
        }
        habits.extend(self.leniencies.iter().map(|leniency| leniency.habit.to_owned()));
        habits
    }
}
