use std::io;

use boyi_heaps::{Options, Rule, period, value_at, values};

use crate::rule;

fn cycle(rule: &Rule) -> (u64, u64) {
    let proved = period(rule, &Options::new()).unwrap();
    (proved.preperiod(), proved.period())
}

#[test]
fn taking_up_to_k_has_period_k_plus_one() {
    for k in 1..=1000 {
        assert_eq!(cycle(&Rule::subtraction(1..=k).unwrap()), (0, k + 1));
    }
}

#[test]
fn taking_one_two_or_k_has_period_three_unless_three_divides_k() {
    for k in 1..=1000 {
        let expected = if k % 3 == 0 { k + 1 } else { 3 };
        assert_eq!(cycle(&Rule::subtraction([1, 2, k]).unwrap()), (0, expected));
    }
}

#[test]
fn a_preperiod_may_be_zero() {
    assert_eq!(cycle(&rule("0.0")), (0, 1));
    assert_eq!(cycle(&rule("0.33")), (0, 3));
}

#[test]
fn a_long_wait_for_the_first_move_is_not_a_period() {
    assert_eq!(cycle(&rule("sub:5000")), (0, 10_000));
    assert_eq!(cycle(&rule(&format!("0.{}1", "0".repeat(255)))), (257, 1));
}

#[test]
fn values_outgrow_one_byte_and_two() {
    let rule = Rule::subtraction(1..=70_000).unwrap();
    let values = values(&rule, 150_000, &Options::new()).unwrap();
    assert!(values.iter().eq((0..=150_000).map(|heap| heap % 70_001)));
    assert_eq!((values.get(70_000), values.get(150_001)), (Some(70_000), None));

    let mut written = Vec::new();
    values.write_lines(&mut written).unwrap();
    let expected: String = values.iter().map(|value| format!("{value}\n")).collect();
    assert!(written == expected.as_bytes());
}

#[test]
fn one_heap_is_one_line() {
    let mut written = Vec::new();
    values(&rule("grundy"), 0, &Options::new()).unwrap().write_lines(&mut written).unwrap();
    assert_eq!(written, b"0\n");
}

#[test]
fn a_failed_write_is_reported() {
    let values = values(&rule("0.77"), 100, &Options::new()).unwrap();
    let error = values.write_lines(&mut [0; 10][..]).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}

#[test]
fn a_small_heap_needs_no_period() {
    let answer = value_at(&rule("0.6"), 408, &Options::new()).unwrap();
    assert_eq!(answer.value, 0);
    assert!(answer.period.is_none());
}

#[test]
fn the_largest_heap_is_answered_from_a_period() {
    let answer = value_at(&rule("sub:1,2,3,4,5,6"), u64::MAX, &Options::new()).unwrap();
    assert_eq!(u64::from(answer.value), u64::MAX % 7);
    assert_eq!(answer.period.unwrap().period(), 7);
}
