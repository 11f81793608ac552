//! Results as text, as JSON and as a web page.

mod change;
mod checks;
mod class;
mod diagnosis;
mod hint;
mod proofs;
mod replay;
mod runs;
mod scores;
mod searches;
mod source;
mod text;
mod within;

pub use class::class_page;
pub use replay::replay;
pub use scores::{MarkSheet, matrix};
pub use source::excerpt;
pub use text::Report;
