//! Java: names the file as `javac` demands, and finds the class to start.

use std::fs;
use std::path::{Path, PathBuf};

use boyi_process::Launch;

use super::job::{BuildJob, UTF8_LOCALE, find_compiler};
use crate::runtime::Runtime;
use crate::source::tokens::{is_word, words};
use crate::{BuildError, Language, Program};

const CLASSES: &str = "classes";

/// `javac` runs too briefly to gain from a parallel garbage collector or an optimising JIT.
pub(super) const JAVAC_FLAGS: [&str; 3] =
    ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"];

pub(crate) const JUDGE_PROPERTY: &str = "-DONLINE_JUDGE=true";

pub(super) fn build(job: &mut BuildJob) -> Result<Program, BuildError> {
    let flags = job.flags(&[]);
    let java = find_java(job)?;
    let outline = Outline::of(&job.source.text);
    let main_class = outline.main_class();
    let classes = job.cached(CLASSES, |job| {
        let name = format!("{}.java", outline.public_class.as_deref().unwrap_or("Main"));
        let copy = job.stage(&name, &job.source.text)?;
        fs::create_dir(job.staged(CLASSES))?;
        let launch = Launch::new(&job.compiler)
            .in_folder(job.cache.stage.path())
            .env("LC_ALL", UTF8_LOCALE)
            .args(JAVAC_FLAGS)
            .args(["-encoding", "UTF-8", "-d", CLASSES])
            .args(flags);
        job.compile(launch.arg(&copy), &copy)
    })?;
    let main_class = main_class.ok_or_else(|| job.refusal("no class has a `main` method"))?;
    Ok(on_jvm(job, &java, &classes, &main_class))
}

/// The program that starts `main_class` from `classes`, which is a folder or a jar.
pub(super) fn on_jvm(job: &mut BuildJob, java: &Path, classes: &Path, main_class: &str) -> Program {
    // A class path cannot hold a path that contains a colon, as `classes` might. So it names a link
    // to `classes` in the scratch folder.
    let link = classes.file_name().unwrap_or_default();
    let launch = Launch::new(java).env("LC_ALL", UTF8_LOCALE).args([JUDGE_PROPERTY, "-cp"]);
    let mut launch = launch.arg(link).arg(main_class);
    launch.links.push((link.into(), classes.into()));
    Program { runtime: Some(Runtime::Jvm), server: job.jvm_server(java), ..Program::new(launch) }
}

/// Finds the `java` that was installed with the compiler. An older `java` would refuse the compiled
/// classes.
fn find_java(job: &BuildJob) -> Result<PathBuf, BuildError> {
    let sibling = fs::canonicalize(&job.compiler)?.with_file_name("java");
    if sibling.is_file() {
        Ok(sibling)
    } else {
        find_compiler(Language::Java, Some("java".as_ref()))
    }
}

/// The package and classes of a source. They decide the file's name and the class to start.
#[derive(Default)]
pub(crate) struct Outline {
    /// The package and a dot, such as `contest.`. Empty for the default package.
    package: String,
    pub(crate) public_class: Option<String>,
    mains: Vec<MainMethod>,
}

struct MainMethod {
    /// The binary name, such as `Outer$Inner`.
    class: String,
    takes_strings: bool,
}

impl Outline {
    pub(crate) fn of(text: &str) -> Self {
        let words = words(text, Language::Java);
        let mut outline = Self::default();
        // For each open brace, the class that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut public, mut brackets) = (None, false, 0);
        for at in 0..words.len() {
            match words[at..] {
                ["(", ..] => brackets += 1,
                [")", ..] => brackets -= 1,
                // Nothing inside parentheses declares a class, not even `@X(A.class)`.
                _ if brackets > 0 => {}
                ["package", ref rest @ ..] => {
                    let name = rest.iter().copied().take_while(|&word| word != ";");
                    outline.package = name.chain(["."]).collect();
                }
                ["public", ..] => public = scopes.is_empty(),
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if name.bytes().all(is_word) =>
                {
                    declared = Some(name);
                    if public {
                        outline.public_class.get_or_insert(name.into());
                    }
                }
                ["{", ..] => {
                    scopes.push(declared.take());
                    public = false;
                }
                ["}", ..] => drop(scopes.pop()),
                ["void", "main", "(", ref rest @ ..] => {
                    if let Some(classes) = scopes.iter().copied().collect::<Option<Vec<_>>>() {
                        // Java puts a top-level method in a class named after the file.
                        let class =
                            if classes.is_empty() { "Main".into() } else { classes.join("$") };
                        let takes_strings = rest
                            .iter()
                            .take_while(|&&word| word != ")")
                            .any(|&word| word == "String");
                        outline.mains.push(MainMethod { class, takes_strings });
                    }
                }
                _ => {}
            }
        }
        outline
    }

    /// The class whose `main` to run. If there are several, it is the one that a judge would
    /// choose.
    pub(crate) fn main_class(&self) -> Option<String> {
        let best = self.mains.iter().min_by_key(|main| {
            let is_public = self.public_class.as_ref() == Some(&main.class);
            (!main.takes_strings, !is_public, main.class != "Main", main.class.contains('$'))
        })?;
        Some(format!("{}{}", self.package, best.class))
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn finds_the_class_to_start() {
        let main = "public static void main(String[] args) {}";
        for (source, expected) in [
            (format!("class A {{}} class B {{ {main} }}"), Some("B")),
            (format!("package a . b; public final class A {{ {main} }}"), Some("a.b.A")),
            (format!("class A {{ {main} }} public class B {{ {main} }}"), Some("B")),
            (format!("class A {{ {main} }} class Main {{ {main} }}"), Some("Main")),
            (format!("class A {{ static class B {{ {main} }} }}"), Some("A$B")),
            (format!("@X({{A.class}}) class A {{ char c = '}}'; {main} }}"), Some("A")),
            (
                format!("/* class B {{ */ class A {{ String s = \"class C {{\"; {main} }}"),
                Some("A"),
            ),
            (format!("class A {{ // {main}\n }}"), None),
        ] {
            assert_eq!(Outline::of(&source).main_class().as_deref(), expected, "{source}");
        }
    }
}
