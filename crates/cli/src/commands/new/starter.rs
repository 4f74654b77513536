//! The text of a new rules file.

use boyi_cases::python_string;

use super::companion::Posted;

/// A complete small game. [`of_problem`] finds the lines to replace by their first words.
pub(super) const EXAMPLE: &str = include_str!("../../../templates/game.py");

/// The text of `EXAMPLE`, with the name, limits and samples of `problem` put in. Text from the
/// judge's page is written only inside string literals, so none of it can run as code.
pub(super) fn of_problem(problem: &Posted) -> String {
    let line = |line: &str| match line {
        _ if line.starts_with("from boyi") => format!(
            "{line}\n\nproblem = {}\nurl = {}\n",
            python_string(&problem.name),
            python_string(&problem.url)
        ),
        _ if line.starts_with("limits(") => limits(problem),
        _ if line.starts_with("sample(") => samples(problem),
        _ => format!("{line}\n"),
    };
    let (without_guess, _) = EXAMPLE.split_once("\n\ndef guess").expect("the example has a guess");
    without_guess.lines().map(line).collect()
}

fn limits(problem: &Posted) -> String {
    let seconds = problem.time_limit.map(|milliseconds| milliseconds / 1000.0);
    let limits = [("time", seconds), ("memory", problem.memory_limit.map(f64::round))];
    let argument = |(name, limit): (&str, Option<f64>)| {
        limit.filter(|&limit| limit > 0.0).map(|limit| format!("{name}={limit}"))
    };
    format!("limits({})\n", Vec::from_iter(limits.into_iter().filter_map(argument)).join(", "))
}

fn samples(problem: &Posted) -> String {
    // The sample of an interactive problem is a dialogue, which no search can check.
    let (mut text, prefix) = match problem.interactive {
        true => {
            ("# The problem is interactive: declare that with `interactive`.\n".to_owned(), "# ")
        }
        false => (String::new(), ""),
    };
    for sample in &problem.tests {
        let [input, output] = [&sample.input, &sample.output].map(|text| python_string(text));
        text += &format!("{prefix}sample({input}, {output})\n");
    }
    text
}
