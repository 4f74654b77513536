//! Tests of the public interface.

mod budgets;
mod published;
mod queries;
mod rules;

fn rule(text: &str) -> boyi_heaps::Rule {
    text.parse().unwrap()
}
