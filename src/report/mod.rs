//! Results as text, as JSON and as a web page.

mod change;
mod checks;
mod replay;
mod runs;
mod scores;
mod searches;
mod text;

pub use replay::replay;
pub use text::Report;
