use check::coins;

#[test]
fn the_formula_agrees_with_the_rules() {
    coins().assert_agrees();
}

#[test]
fn outcomes() {
    insta::assert_snapshot!(coins().table(&[("n", 0, 29)]));
}

#[test]
fn seven_more_coins_change_nothing() {
    let check = coins();
    proptest::proptest!(|(case in check.cases())| {
        let pile = u64::try_from(case.int(0)).unwrap();
        assert_eq!(formula::first_wins(pile), formula::first_wins(pile + 7));
    });
}
