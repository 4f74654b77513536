//! The engine as a whole, on toy games and subjects that are plain functions. No test reads the clock:
//! a run ends at a finding, or after a number of inputs.

mod evidence;
mod findings;
mod formulas;
mod order;
mod references;
mod survey;
mod toy;
