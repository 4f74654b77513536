use insta::assert_snapshot;

use crate::fixture::Fixture;

#[test]
fn values_and_periods() {
    let questions = [
        "0.77 --upto 5",
        "0.77 --upto 5 --json",
        "0.77 --period",
        "sub:1,2,7 --period",
        "0.77 --at 18446744073709551615",
    ];
    assert_snapshot!(
        questions
            .map(|question| Fixture::new().run(&format!("heaps {question}")).exits(0))
            .join("\n")
    );
}

#[test]
fn a_long_period_of_a_subtraction_game() {
    let proved = Fixture::new().run("heaps sub:1,8,31,38,39 --period --json").json(0);
    assert_eq!((&proved["preperiod"], &proved["period"]), (&57.into(), &11757.into()));
}

#[test]
fn without_a_proof_nothing_is_claimed() {
    Fixture::new().run("heaps 0.6 --period --time 0.2").fails(3, &["--time"]);
    Fixture::new().run("heaps 0.6 --at 1e18 --time 0.2").fails(3, &["--time"]);
    assert!(Fixture::new().run("heaps grundy --period --json").json(3).get("period").is_none());
}

#[test]
fn bad_requests_are_refused() {
    Fixture::new().run("heaps 0.78 --period").fails(2, &["character 4", "octal digit"]);
    Fixture::new().run("heaps 0.77 --upto 1e15").fails(2, &["--budget-mib"]);
    Fixture::new().run("heaps 0.77").fails(2, &["--upto"]);
}

#[test]
fn a_plot_marks_the_zeros() {
    let boyi = Fixture::new();
    boyi.run("heaps sub:1,2 --upto 10 --out p.svg").exits(0);
    // Heaps 0, 3, 6 and 9, and the legend.
    assert_eq!(boyi.read("p.svg").matches("fill=\"#102054\"").count(), 5);
}
