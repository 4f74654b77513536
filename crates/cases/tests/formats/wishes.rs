use boyi_cases::laws::{self, assert_legal};
use boyi_cases::{Case, Dice, Expr, Field, Format, Int, NumberRole, Scale, Tests, Wish};

const BILLION: Int = 1_000_000_000;

fn piles() -> Format {
    let piles = Field::ints("a", Expr::field("n"), 1, BILLION);
    Format::new(Tests::Single, vec![vec![Field::int("n", 1, 100_000)], vec![piles]]).unwrap()
}

fn cases(format: &Format, wishes: &[Wish]) -> Vec<Case> {
    assert!(wishes.iter().all(|&wish| format.may_grant(wish)), "{wishes:?}");
    let scale = Scale::lengths(3).values(20);
    (0..40).map(|seed| format.grant(&mut Dice::seeded(seed, 0), scale, wishes).unwrap()).collect()
}

#[test]
fn a_list_takes_a_number_in_each_role() {
    let number = 998_244_353;
    for role in NumberRole::ALL {
        for case in cases(&piles(), &[Wish { number, role, slot: Some(1) }]) {
            let list = case.ints(1);
            let some_pair = |test: &dyn Fn(Int, Int) -> bool| {
                list.iter().any(|&a| list.iter().any(|&b| test(a, b)))
            };
            let is_met = match role {
                NumberRole::One => list.contains(&number),
                NumberRole::Every => list.iter().all(|&x| x == number),
                NumberRole::Maximum => list.iter().max() == Some(&number),
                NumberRole::Minimum => list.iter().min() == Some(&number),
                NumberRole::Sum => list.iter().sum::<Int>() == number,
                NumberRole::Xor => list.iter().fold(0, |all, x| all ^ x) == number,
                NumberRole::Difference => some_pair(&|a, b| a - b == number),
                NumberRole::Quotient => some_pair(&|a, b| a / b == number),
                NumberRole::Product => some_pair(&|a, b| (0..a).contains(&(a * b - number))),
            };
            assert!(is_met, "{role:?} in {list:?}");
        }
    }
}

#[test]
fn a_list_grows_to_hold_a_sum() {
    let wish = |number| Wish { number, role: NumberRole::Sum, slot: Some(1) };
    for case in cases(&piles(), &[wish(1 << 35)]) {
        assert_eq!(case.ints(1).iter().sum::<Int>(), 1 << 35);
    }
    assert!(!piles().may_grant(wish(1 << 63)));
}

#[test]
fn the_fields_that_limit_a_number_rise_with_it() {
    let line = vec![
        Field::int("n", 1, BILLION),
        Field::int("m", 1, Expr::field("n")),
        Field::int("k", 1, Expr::field("m")),
    ];
    let format = Format::new(Tests::Single, vec![line]).unwrap();
    let found = cases(&format, &[Wish { number: 54_321, role: NumberRole::One, slot: Some(2) }]);
    assert!(found.iter().all(|case| case.int(2) == 54_321));
}

#[test]
fn every_wish_gives_a_legal_case_or_none() {
    for (nth, format) in laws::formats(9).into_iter().enumerate() {
        let mut dice = Dice::seeded(nth as u64, 0);
        let slots = format.all_fields().into_iter().map(|field| Some(field.slot()));
        for slot in slots.chain([None]) {
            for (number, role) in
                [-3, 0, 2, 5, 1 << 100].into_iter().flat_map(|x| NumberRole::ALL.map(|r| (x, r)))
            {
                let wish = Wish { number, role, slot };
                if format.may_grant(wish)
                    && let Some(case) = format.grant(&mut dice, Scale::lengths(3), &[wish])
                {
                    assert_legal(&format, &[case]);
                }
            }
        }
    }
}

#[test]
fn the_largest_numbers_overflow_nothing() {
    let most = Int::pow(10, 36);
    let line = vec![Field::int("k", -most, most), Field::ints("a", 3, -most, Expr::field("k"))];
    let format = Format::new(Tests::Single, vec![line]).unwrap();
    let wish = |number| {
        NumberRole::ALL.map(|role| [None, Some(1)].map(|slot| Wish { number, role, slot }))
    };
    let all = [Int::MIN, -most, most, 1 << 126, Int::MAX].map(wish).concat().concat();
    let wishes = Vec::from_iter(all.into_iter().filter(|&wish| format.may_grant(wish)));
    let mut dice = Dice::seeded(0, 0);
    for _ in 0..3_000 {
        let three = [0; 3].map(|_| dice.pick(&wishes));
        if let Some(case) = format.grant(&mut dice, Scale::lengths(3), &three) {
            assert_legal(&format, &[case]);
        }
        assert!(dice.any_magnitude(0, Int::MAX) >= 0);
    }
}
