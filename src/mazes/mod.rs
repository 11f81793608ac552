//! Sources of mazes. Whatever is asked for with a class comes back in that class.

mod enumerate;
mod generate;
mod mutate;

pub(crate) use enumerate::{small, whole_class};
pub use generate::random_mazes;
pub(crate) use generate::{generate_up_to, training};
pub(crate) use mutate::{mutate, shrink};
