//! Evolves short rule lists, alone or as a patch over a table. Z3 tries to finish the near misses.

mod evolution;
mod genome;
mod island;
mod regime;

pub use evolution::Evolution;
