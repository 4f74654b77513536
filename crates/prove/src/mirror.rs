//! The mirror rule for sums.
