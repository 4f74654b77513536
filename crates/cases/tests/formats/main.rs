//! One declaration, held to all that follows from it.

mod basics;
mod bytes;
mod graphs;
mod laws;
mod limits;
mod lines;
mod shrinking;
mod validator;
mod wishes;

use boyi_cases::{Case, Expr, Field, Format, Int, Shrinker, Tests};

fn n() -> Expr {
    Expr::field("n")
}

fn sized(tests: Tests, top: Int, field: Field) -> Format {
    Format::new(tests, vec![vec![Field::int("n", 1, top)], vec![field]]).unwrap()
}

/// A line `n m`, and then each of `fields`.
fn after_sizes(most_n: Int, most_m: Int, fields: Vec<Field>) -> Format {
    let sizes = vec![Field::int("n", 1, most_n), Field::int("m", 0, most_m)];
    let lines = [sizes].into_iter().chain(fields.into_iter().map(|field| vec![field]));
    Format::new(Tests::Single, lines.collect()).unwrap()
}

fn shrunk_from(format: &Format, input: Vec<Case>, fails: impl Fn(&[Case]) -> bool) -> String {
    let mut shrinker = Shrinker::new(format, input);
    assert!(fails(shrinker.best()));
    while let Some(input) = shrinker.propose() {
        if fails(&input) {
            shrinker.accept(input);
        }
    }
    format.print(shrinker.best())
}

fn shrunk(format: &Format, text: &str, fails: impl Fn(&[Case]) -> bool) -> String {
    shrunk_from(format, format.parse(text).unwrap(), fails)
}

fn error(format: &Format, text: &str) -> String {
    format.parse(text).unwrap_err().to_string()
}
