use std::time::Duration;

use boyi_heaps::{Error, Options, period, value_at, values};

use crate::rule;

/// Options with no time, so that any attempt to compute ends in `OutOfTime`.
fn no_time() -> Options<'static> {
    Options::new().time(Duration::ZERO)
}

#[test]
fn a_table_too_large_is_refused_before_any_work() {
    for upto in [2 << 30, u64::MAX - 1, u64::MAX] {
        let error = values(&rule("0.77"), upto, &no_time()).unwrap_err();
        assert!(matches!(error, Error::TooLarge { .. }), "{error}");
    }
    let beyond_any_machine = values(&rule("0.77"), 1 << 62, &no_time().memory(u64::MAX));
    assert!(matches!(beyond_any_machine, Err(Error::TooLarge { .. })));
    assert!(matches!(value_at(&rule("grundy"), u64::MAX, &no_time()), Err(Error::TooLarge { .. })));
}

#[test]
fn the_memory_budget_is_exact() {
    let options = Options::new().memory(1000);
    assert!(values(&rule("0.77"), 999, &options).is_ok());
    assert_eq!(
        values(&rule("0.77"), 1000, &options).unwrap_err().to_string(),
        "the values of heaps 0 to 1000 do not fit in memory: they need at least 1 MiB"
    );
}

#[test]
fn a_table_that_fits_only_while_narrow_is_refused() {
    let rule = boyi_heaps::Rule::subtraction(1..=256).unwrap();
    let error = values(&rule, 999, &Options::new().memory(1999)).unwrap_err();
    assert!(matches!(error, Error::TooLarge { upto: 999, bytes: 2000, .. }), "{error}");
}

#[test]
fn each_proof_needs_exactly_the_heaps_that_its_theorem_names() {
    // Kayles: 2 * (71 + 12) + 2. In 0.33 the preperiod of 0 counts as 1. The set: 0 + 7 + 6.
    for (text, needed) in [("0.77", 168), ("0.33", 10), ("sub:1,2,6", 13)] {
        let proved = period(&rule(text), &Options::new().memory(needed)).unwrap();
        assert_eq!(proved.computed(), needed);
        let error = period(&rule(text), &Options::new().memory(needed - 1)).unwrap_err();
        assert!(matches!(error, Error::OutOfMemory { computed, .. } if computed == needed - 1));
    }
}

#[test]
fn without_a_proof_nothing_is_claimed() {
    let error = value_at(&rule("0.6"), u64::MAX, &Options::new().memory(5000)).unwrap_err();
    assert_eq!(error.to_string(), "no period proved in the memory allowed, after 5000 heaps");
    assert_eq!(period(&rule("grundy"), &Options::new()).unwrap_err(), Error::NoTheorem);
}

#[test]
fn every_question_heeds_the_time_budget() {
    let out_of_time = |error| matches!(error, Error::OutOfTime { computed: 0, .. });
    assert!(out_of_time(values(&rule("0.6"), 100, &no_time()).unwrap_err()));
    assert!(out_of_time(period(&rule("0.6"), &no_time()).unwrap_err()));
    assert!(out_of_time(value_at(&rule("0.6"), 100, &no_time()).unwrap_err()));
}
