//! The languages that can be built, and their extensions.

use std::ffi::OsStr;
use std::path::Path;

/// The language of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)] // Each variant is its language's name.
pub enum Language {
    C,
    Cpp,
    Python,
    Java,
    Kotlin,
    JavaScript,
    Rust,
    Go,
}

const EXTENSIONS: &[(&str, Language)] = &[
    ("c", Language::C),
    ("cpp", Language::Cpp),
    ("cc", Language::Cpp),
    ("cxx", Language::Cpp),
    ("c++", Language::Cpp),
    ("py", Language::Python),
    ("java", Language::Java),
    ("kt", Language::Kotlin),
    ("js", Language::JavaScript),
    ("cjs", Language::JavaScript),
    ("mjs", Language::JavaScript),
    ("rs", Language::Rust),
    ("go", Language::Go),
];

impl Language {
    /// The language that the extension of `path` names, in either letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension().and_then(OsStr::to_str)? {
            // A capital `.C` is C++ to every compiler.
            "C" => Some(Self::Cpp),
            extension => EXTENSIONS
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(extension))
                .map(|&(_, language)| language),
        }
    }

    /// Its usual name, such as `C++`.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Python => "Python",
            Self::Java => "Java",
            Self::Kotlin => "Kotlin",
            Self::JavaScript => "JavaScript",
            Self::Rust => "Rust",
            Self::Go => "Go",
        }
    }

    /// Whether `compiler` is clearly for another language, such as `clang++` for a Python source.
    /// This happens because one `--compiler` applies to all the programs of a test set.
    pub(crate) fn is_foreign_compiler(self, compiler: &OsStr) -> bool {
        let name = Path::new(compiler).file_name().unwrap_or_default().to_string_lossy();
        let is_for = |language: Self| match language {
            Self::Python => name.contains("python") || name.contains("pypy"),
            // A compiler of either of these takes both.
            Self::C | Self::Cpp => [Self::C, Self::Cpp].iter().any(|it| it.has_compiler(&name)),
            _ => language.has_compiler(&name),
        };
        !is_for(self) && EXTENSIONS.iter().any(|&(_, other)| is_for(other))
    }

    fn has_compiler(self, name: &str) -> bool {
        self.compilers().iter().any(|usual| name.contains(usual))
    }

    /// The usual compilers or interpreters of this language, in order of preference.
    pub(crate) fn compilers(self) -> &'static [&'static str] {
        match self {
            Self::C => &["gcc", "clang", "cc"],
            Self::Cpp => &["g++", "clang++", "c++"],
            Self::Python => &["python3"],
            Self::Java => &["javac"],
            Self::Kotlin => &["kotlinc", "kotlinc-jvm"],
            Self::JavaScript => &["node", "nodejs"],
            Self::Rust => &["rustc"],
            Self::Go => &["go"],
        }
    }
}

/// Every known extension, as in `.c, .cpp, .cc`.
pub(crate) fn known_extensions() -> String {
    EXTENSIONS.iter().map(|(extension, _)| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::Language::*;

    #[test]
    fn a_named_compiler_is_used_only_for_its_own_language() {
        let users = |compiler: &str| {
            let all = [C, Cpp, Python, Java, Rust].into_iter();
            Vec::from_iter(all.filter(|it| !it.is_foreign_compiler(compiler.as_ref())))
        };
        assert_eq!(users("/opt/java/clang++-18"), [C, Cpp]);
        assert_eq!(users("pypy3"), [Python]);
        assert_eq!(users("javac"), [Java]);
        assert_eq!(users("my-wrapper"), [C, Cpp, Python, Java, Rust]);
    }
}
