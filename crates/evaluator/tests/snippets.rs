//! The evaluator on the stored tree of `corpus/rules/snippets.py`, against CPython's stored
//! results.
//!
//! After a change to that file or to the tree, `UPDATE=1 cargo test -p boyi-rules-file stored`
//! writes `snippets.json` again.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use boyi_evaluator::{Evaluator, Halt, Rules};
use boyi_game::{Play, Turn};
use boyi_search::Budget;
use boyi_syntax::tree::{Constant, Program};

/// The first line holds CPython's moves for each snippet, and the second the tree.
static STORED: LazyLock<(HashMap<String, String>, Program)> = LazyLock::new(|| {
    let (results, tree) = include_str!("snippets.json").split_once('\n').unwrap();
    (serde_json::from_str(results).unwrap(), Program::from_json(tree).unwrap())
});

/// The moves that `snippet` gives for the position 6, or what keeps it from the evaluator.
fn run(snippet: &str) -> Result<String, String> {
    let mut program = STORED.1.clone();
    program.entries.insert("moves".to_owned(), program.entries[snippet]);
    let rules = Rules { play: Play::Normal, fields: Vec::new() };
    let mut evaluator = Evaluator::new(Arc::new(program), rules).unwrap();
    let mut meter = Budget::default().steps(1_000_000).meter();
    evaluator.select(&[], 0, &meter);
    match evaluator.list(&Constant::Int(6), Turn::First, &mut meter) {
        Ok((listing, _)) => Ok(listing.text(false)),
        Err(Halt::Declined(obstacle)) => Err(obstacle.what),
        Err(failure) => panic!("{failure:?}"),
    }
}

macro_rules! give_what_cpython_gives {
    ($($snippet:ident,)*) => {$(
        #[test]
        fn $snippet() {
            assert_eq!(run(stringify!($snippet)).as_ref(), Ok(&STORED.0[stringify!($snippet)]));
        }
    )*};
}

macro_rules! are_declined {
    ($($snippet:ident: $cause:literal,)*) => {$(
        #[test]
        fn $snippet() {
            let cause = run(stringify!($snippet)).unwrap_err();
            assert!(cause.contains($cause), "{cause}");
        }
    )*};
}

give_what_cpython_gives! {
    floor_division_rounds_down,
    integers_grow_past_64_bits,
    bools_keep_their_type,
    floats_round_to_even,
    number_theory,
    comparisons_chain,
    slices_take_steps,
    lists_change_in_place,
    stars_unpack,
    sorting_is_stable,
    strings_have_their_methods,
    f_strings_take_a_format,
    format_fills_fields,
    percent_fills_fields,
    helpers_of_boyi,
    deep_copies_share_nothing,
    sets_combine,
    dicts_keep_their_order,
    dicts_come_from_keys,
    counters_count,
    default_dicts_add_keys,
    default_dicts_take_a_constant,
    a_default_dict_as_a_memo,
    counters_are_copied_and_updated,
    kinds_of_dict_keep_their_habits,
    letters_are_swapped,
    powers_of_math_are_floats,
    shallow_copies_share_their_rows,
    a_set_has_an_order_by_distinct_keys,
    methods_take_a_star,
    last_arguments_go_by_name,
    a_counter_at_the_top,
    a_default_dict_at_the_top,
    a_sieve_at_the_top,
    a_byte_array_marks,
    a_deque_searches_breadth_first,
    a_deque_has_two_ends,
    a_heap_has_the_layout_of_cpython,
    the_few_smallest,
    bisection_keeps_a_list_sorted,
    named_tuples_have_fields,
    named_tuples_are_tuples,
    named_tuples_are_keys,
    parameters_of_every_kind,
    closures_share_a_variable,
    defaults_are_bound_early,
    methods_are_values,
    operators_are_values,
    partial_and_reduce,
    a_global_that_is_only_read,
    the_walrus_binds,
    loops_have_an_else,
    generators_are_lazy,
    iterators_are_used_up,
    arrangements_come_in_order,
    runs_are_grouped,
    a_cache_makes_recursion_quick,
    a_cached_generator_is_never_spent,
    an_inner_cache_lasts_one_call,
    a_dict_as_a_memo,
    a_memo_by_setdefault,
    a_list_as_a_memo,
    moves_of_every_kind,
    a_bare_ending,
}

are_declined! {
    identity_of_a_nested_constant: "only CPython has",
    identity_of_a_cached_list: "only CPython has",
    identity_of_two_defaults: "only CPython has",
    identity_of_numbers: "only CPython has",
    a_cache_that_takes_true_for_one: "a change to a global or cached object",
    a_cache_that_takes_one_for_true: "a change to a global or cached object",
    a_set_that_takes_true_for_one: "the order of a set",
    a_named_tuple_that_equals_a_plain_one: "the order of a set",
    the_order_of_a_set: "the order of a set",
    a_change_to_a_cached_list: "a change to a global or cached object",
    a_change_to_a_global_list: "a change to a global or cached object",
    a_change_to_a_value_in_a_memo: "a change to a global or cached object",
    an_entry_of_a_memo_that_is_written_twice: "a change to a global or cached object",
    two_defaults_for_one_entry_of_a_memo: "a change to a global or cached object",
    a_translation_by_a_default_dict: "only CPython has",
    a_translation_by_a_counter: "only CPython has",
    a_copy_of_a_named_tuple: "only CPython has",
    a_counter_updated_by_a_dict: "only CPython has",
    a_default_that_all_keys_share: "only CPython has",
    a_set_sorted_by_equal_keys: "only CPython has",
    a_default_dict_whose_length_is_asked: "a change to a global or cached object",
    a_global_that_is_bound_anew: "the global variable `CALLS`",
    a_deep_copy_of_one_row_twice: "only CPython has",
    an_integer_beyond_128_bits: "beyond 128 bits",
    a_try_statement: "a `try` statement",
}
