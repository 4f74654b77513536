//! The checker of `--checker` is built in `program.rs`.
