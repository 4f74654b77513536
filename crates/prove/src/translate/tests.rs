//! Each function of `corpus/prove/stored/translation.py` is translated once, for a list and a word
//! of any length. Its term must then give what CPython gave, and one of its recorded `Fault`s must
//! occur exactly where CPython raised.

use std::sync::LazyLock;

use boyi_cases::{Case, Expr, Field, Format, Tests, Value as FieldValue};
use boyi_syntax::tree::{Constant, Program};
use boyi_term::{Model, Term};

use super::{Fault, Machine, Translated};
use crate::input::Input;
use crate::plan::on_large_stack;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    Program::from_json(include_str!("../../../../corpus/prove/stored/translation.json")).unwrap()
});

fn global(name: &str) -> &'static Constant {
    &PROGRAM.globals.iter().find(|global| global.name == name).unwrap().value
}

fn number(constant: &Constant) -> Option<i128> {
    if let Constant::Int(value) = *constant { Some(value) } else { None }
}

fn cases() -> Vec<Case> {
    let case = |fields: &Constant| {
        let [n, a, Constant::Str(s)] = Vec::from_iter(fields.items())[..] else {
            panic!("{fields:?}")
        };
        let a = Vec::from_iter(a.items().filter_map(number));
        let (n, length) = (FieldValue::Int(number(n).unwrap()), FieldValue::Int(a.len() as i128));
        Case::new(vec![n, length, FieldValue::Ints(a), FieldValue::Str(s.clone())])
    };
    global("INPUTS").items().map(case).collect()
}

fn answers(name: &str) -> Vec<Option<i128>> {
    let Constant::Dict(all) = global("ANSWERS") else { panic!("ANSWERS is a dict") };
    let own = all.iter().find(|entry| entry.0 == Constant::Str(name.to_owned())).unwrap();
    own.1.items().map(number).collect()
}

fn any_input() -> Input {
    let numbers = vec![Field::int("n", -100, 100), Field::int("length", 0, 100)];
    let lines = vec![
        numbers,
        vec![Field::ints("a", Expr::field("length"), 0, 9)],
        vec![Field::word("s", 0, 100, "abc")],
    ];
    Input::read(&Format::new(Tests::Single, lines).unwrap(), None).unwrap()
}

fn translate(name: &str, input: &Input) -> Translated<(Term, Vec<Fault>)> {
    let mut machine = Machine::new(&PROGRAM);
    let result = machine.call_entry(PROGRAM.entries[name], &[], &input.fields)?;
    Ok((machine.integer(&result)?, machine.faults))
}

/// Whether `fault` occurs in `model`, for some small value of each variable of a loop.
fn occurs(fault: &Fault, model: &Model) -> bool {
    let is_known = |symbol: &Term| {
        model.values.contains_key(symbol) || model.lists.keys().any(|list| list.0 == *symbol)
    };
    let free = fault.when.symbols().into_iter().filter(|symbol| !is_known(symbol));
    let models = free.fold(vec![model.clone()], |models, variable| {
        models
            .iter()
            .flat_map(|model| (0..7).map(move |value| model.with([(variable, value)])))
            .collect()
    });
    models.iter().any(|model| model.holds(fault.when))
}

fn assert_as_python(name: &str) {
    let check = || {
        let input = any_input();
        let (term, faults) = translate(name, &input).unwrap();
        for (case, expected) in cases().iter().zip(answers(name)) {
            let model = input.model(case);
            let fault = faults.iter().find(|fault| occurs(fault, &model));
            let got = if fault.is_some() { None } else { model.value(term) };
            assert_eq!(got, expected, "{name} on {case:?}, with the fault {fault:?}");
        }
    };
    on_large_stack(check).unwrap();
}

fn assert_refused(name: &str, words: &str) {
    let refusal = translate(name, &any_input()).unwrap_err();
    assert!(refusal.construct.contains(words) && refusal.line > 0, "{name}: {refusal}");
}

macro_rules! as_python {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_as_python(stringify!($name));
        }
    )*};
}

macro_rules! refused {
    ($($name:ident: $words:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_refused(stringify!($name), $words);
        }
    )*};
}

as_python! {
    floor_division division_by_zero bits root chained_comparison halving_loop constant_table
    bound_in_a_loop sum_from_a_boolean greatest_of_mixed_kinds boolean_operators
    folds extremes reduction accumulators every_other gaps_from_the_end slices changed_element
    dropped_element membership pairs pairs_by_combinations size_of_a_set first_place first_by_next
    return_inside_a_loop break_at_an_element counting_while neighbours equal_lists sorted_folds
    letters parts_of_a_word places_in_a_word stripped joined_words changed_letter sorted_word
    compared_letters rounded_quotients compared_quotient float_roots ones_in_binary stepping_down
    stepping_by_an_unknown walking_a_list set_built_in_a_loop set_algebra repeats_in_a_set
    element_after_a_dropped_one list_changed_on_one_branch tail_of_a_list xor_of_equal_values
    ends_of_a_sorted_list next_letters formatted_words popped_value removed_element
    replaced_letters pairs_by_slices sorted_rows
}

refused! {
    identity_of_lists: "`is`",
    identity_of_numbers: "`is`",
    cache_of_a_boolean: "cache",
    cached_generator: "cache",
    iterator_read_twice: "iterator",
    list_with_two_names: "other names",
    change_to_a_constant: "other names",
    moving_again: "Again",
    order_of_a_sorted_list: "order",
    next_of_a_view: "next",
    arithmetic_on_a_float: "float",
    two_floats: "float",
    pop_inside_an_expression: "pop",
    set_with_two_names: "other names",
    adding_to_a_frozen_set: "other names",
    adding_a_boolean: "order",
}
