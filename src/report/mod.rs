//! Results as text, as JSON and as a web page.

mod change;
mod checks;
mod diagnosis;
mod replay;
mod runs;
mod scores;
mod searches;
mod source;
mod text;

pub use replay::replay;
pub use text::Report;
