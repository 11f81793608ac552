//! Sources of mazes. Whatever is asked for with a class comes back in that class.

mod bounds;
mod enumerate;
mod generate;
mod mutate;
mod stream;

pub(crate) use bounds::Bounds;
pub(crate) use enumerate::{small, whole_class};
pub(crate) use mutate::{mutate, mutate_around, shrink};
pub use stream::random_mazes;
