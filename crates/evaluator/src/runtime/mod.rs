//! Python's values and the operations on them. Each operation gives CPython's result, or *stops*:
//! it returns a `Stop`, which leaves the case to CPython.

pub(crate) mod compare;
pub(crate) mod dicts;
pub(crate) mod formatting;
pub(crate) mod heap;
pub(crate) mod iteration;
pub(crate) mod library;
pub(crate) mod lists;
pub(crate) mod math;
pub(crate) mod methods;
pub(crate) mod numbers;
pub(crate) mod operators;
pub(crate) mod queues;
pub(crate) mod records;
pub(crate) mod sequences;
pub(crate) mod sets;
pub(crate) mod sharing;
pub(crate) mod strings;
pub(crate) mod transfer;
pub(crate) mod value;
