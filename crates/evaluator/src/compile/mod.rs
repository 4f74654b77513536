//! From the tree to instructions.
//!
//! A comprehension becomes a loop in the function that holds it, and so does a generator expression
//! that is consumed on the spot. `moves` is compiled so that it hands over each move as it is made.

mod bit_loops;
mod builder;
mod calls;
mod closures;
mod collecting;
mod expressions;
pub(crate) mod flow;
mod loops;
mod memos;
mod moves;
mod routine;
mod statements;
mod unit;
mod unrolling;

pub(crate) use unit::{Role, Unit};

use self::builder::Builder;
use crate::code::Code;
use crate::runtime::heap::Heap;

/// Compiles every routine that has been asked for, and those that they reach. `None` if the program
/// is too large.
pub(crate) fn finish(mut unit: Unit) -> Option<(Code, Heap)> {
    while let Some(job) = unit.jobs.get(unit.code.routines.len()).cloned() {
        // A variable that a closure captures must live in a heap cell, which may come to light only
        // after code has used it. So compile the routine again until no new such variable is found.
        let (mut cells, jobs) = (Vec::new(), unit.jobs.len());
        loop {
            let known = cells.len();
            let mut builder = Builder::new(&mut unit, &job, cells);
            builder.routine();
            cells = builder.cells.clone();
            if cells.len() == known {
                builder.finish()?;
                break;
            }
            unit.jobs.truncate(jobs);
            unit.function_objects.retain(|(routine, _)| usize::from(*routine) < jobs);
        }
    }
    Some((unit.code, unit.heap))
}
