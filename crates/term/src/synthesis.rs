//! Makes terms that fit data.
