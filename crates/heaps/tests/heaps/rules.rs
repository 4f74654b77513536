use boyi_heaps::Rule;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rule;

#[test]
fn a_rule_prints_in_its_shortest_form() {
    for (text, shown) in [
        (".77", "0.77"),
        ("4.7200", "4.72"),
        ("4.00", "4.0"),
        ("0.007", "0.007"),
        ("sub:7,01,2,2", "sub:1,2,7"),
        ("sub:1000000000", "sub:1000000000"),
        ("grundy", "grundy"),
    ] {
        assert_eq!(rule(text).to_string(), shown);
        assert_eq!(rule(text), rule(shown));
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let unknown = "character 1: expected an octal code such as 0.77, \
                   a subtraction set such as sub:1,2,7, or grundy";
    for (text, message) in [
        ("", unknown),
        ("kayles", unknown),
        ("77", unknown),
        ("2.7", "character 1: the digit before the point must be 0 or 4"),
        ("077", "character 2: expected the point of an octal code such as 0.77"),
        ("0.", "character 3: expected a digit after the point"),
        ("0.78", "character 4: '8' is not an octal digit"),
        (".7七", "character 3: '七' is not an octal digit"),
        ("sub:", "character 5: expected an amount to take"),
        ("sub:1,,2", "character 7: expected an amount to take"),
        ("sub:1, 2", "character 7: expected a digit or a comma, found ' '"),
        ("sub:+1", "character 5: expected a digit or a comma, found '+'"),
        ("sub:3,0", "character 7: an amount must be from 1 to 1000000000"),
        ("sub:1000000001", "character 5: an amount must be from 1 to 1000000000"),
        ("sub:99999999999999999999", "character 5: an amount must be from 1 to 1000000000"),
        (
            &format!("0.{}", "7".repeat(257)),
            "character 259: a code has at most 256 digits after the point",
        ),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap_err().to_string(), message, "{text}");
    }
}

#[test]
fn a_bad_set_is_refused() {
    let message = |rule: Result<Rule, _>| ToString::to_string(&rule.unwrap_err());
    assert_eq!(message(Rule::subtraction([])), "amount 1: expected an amount to take");
    assert_eq!(
        message(Rule::subtraction([1, 0])),
        "amount 2: an amount must be from 1 to 1000000000"
    );
    assert_eq!(message(Rule::subtraction(1..)), "amount 100001: a set has at most 100000 amounts");
}

#[test]
fn moves_follow_the_digits() {
    let moves = |text, heap| rule(text).moves(heap).collect::<Vec<_>>();
    assert_eq!(moves("0.1", 1), [(0, 0)]);
    assert_eq!(moves("0.1", 2), []);
    assert_eq!(moves("0.2", 1), []);
    assert_eq!(moves("0.2", 2), [(0, 1)]);
    assert_eq!(moves("0.4", 2), []);
    assert_eq!(moves("0.4", 5), [(1, 3), (2, 2)]);
    assert_eq!(moves("4.0", 0), []);
    assert_eq!(moves("4.0", 4), [(1, 3), (2, 2)]);
    assert_eq!(moves("grundy", 4), [(1, 3)]);
    assert_eq!(moves("sub:1,3,4", 3), [(0, 2), (0, 0)]);
    assert_eq!(moves("0.3", u64::MAX), [(0, u64::MAX - 1)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn any_text_is_refused_or_prints_back(text in "(sub:|[04]?\\.|)([0-9,]{0,8}|.{0,4})") {
        if let Ok(parsed) = text.parse::<Rule>() {
            prop_assert_eq!(rule(&parsed.to_string()), parsed);
        }
    }
}
