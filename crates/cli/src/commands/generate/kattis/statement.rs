//! An outline of the problem statement in LaTeX, for the problem's author to fill in.

use boyi_engine::Statement;

use super::Version;

const CONDITIONS: [&str; 3] = ["the first player wins", "the second player wins", "it is a draw"];

/// A LaTeX statement that describes the declared input, and the words to print, such as `Alice`.
pub(super) fn outline(version: Version, name: &str, statement: &Statement) -> String {
    let input: Vec<_> = statement.format().describe().iter().map(|line| escaped(line)).collect();
    let word =
        |(word, condition): (&String, _)| format!("\\texttt{{{}}} if {condition}", escaped(word));
    let words: Vec<_> = statement.words().iter().zip(CONDITIONS).map(word).collect();
    let each = if statement.format().tests().max() > 1 { "For each case, print" } else { "Print" };
    let output = if words.is_empty() {
        "% Say what to print.".to_owned()
    } else {
        format!("{each} a line with {}.", words.join(", or "))
    };
    let section = |title: &str, text: &str| match version {
        Version::Legacy => format!("\\section*{{{title}}}\n\n{text}\n"),
        Version::Of2025 => format!("\\begin{{{title}}}\n{text}\n\\end{{{title}}}\n"),
    };
    format!(
        "\\problemname{{{}}}\n\n% Tell the rules of the game.\n\n{}\n{}",
        escaped(name),
        section("Input", &input.join("\n\n")),
        section("Output", &output)
    )
}

/// Escapes the characters of `text` that are special in LaTeX.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
