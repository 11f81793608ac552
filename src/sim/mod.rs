//! The simulators. [`reference`] is plain and has the last word; the others are tested against it.
//!
//! [`Program`] runs one table on many mazes. [`Runner`] runs many tables, each on a few mazes.

mod batch;
mod board;
mod outcome;
mod program;
pub(crate) mod reference;
mod runner;
#[cfg(test)]
mod tests;

pub(crate) use batch::Feed;
pub(crate) use board::Board;
pub use outcome::Outcome;
pub(crate) use outcome::{Ending, STEP_LIMIT};
pub(crate) use program::{LoopFinder, Program};
pub use reference::{Run, run};
pub(crate) use runner::Runner;

/// Calls `$function::<RADIX>` for the radix of `$space`, which lets indexing use constants.
macro_rules! by_radix {
    ($space:expr, $receiver:ident . $function:ident ( $($argument:expr),* )) => {
        match $space.radix() {
            8 => $receiver.$function::<8>($($argument),*),
            9 => $receiver.$function::<9>($($argument),*),
            12 => $receiver.$function::<12>($($argument),*),
            16 => $receiver.$function::<16>($($argument),*),
            _ => $receiver.$function::<22>($($argument),*),
        }
    };
}
pub(crate) use by_radix;
