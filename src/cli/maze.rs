use super::Session;
use super::options::size;
use anyhow::Result;
use pulisynth::{Report, Status};

/// Print random mazes of a class, in many shapes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pulisynth maze --class tree --size 15x15 --count 100 --seed 7 > trees.txt")]
pub struct Arguments {
    /// Rows and columns [default: varied]
    #[arg(long, value_name = "HxW", value_parser = size)]
    size: Option<(usize, usize)>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let mazes: Box<dyn Iterator<Item = _>> = match (session.scope.is_custom(), self.size) {
            (false, size) => Box::new(session.scope.task.random_mazes(session.scope.class, size, &session.control)?),
            (true, None) => Box::new(session.scope.fresh(&session.control)),
            (true, Some(_)) => anyhow::bail!("--size takes no --max-size or --generator"),
        };
        let mazes = mazes.take(self.count).take_while(|_| !session.control.stopped());
        let mut texts = mazes.map(|maze| maze.to_string());
        let mut report = Report::new(Status::Ok, "");
        let mut made = 0;
        loop {
            let batch: Vec<String> = texts.by_ref().take(if session.common.json { usize::MAX } else { 256 }).collect();
            made += batch.len();
            if session.common.json {
                report.set("output", batch.concat());
                break;
            } else if batch.is_empty() || !session.print(batch.concat())? {
                break;
            }
        }
        report.status = if made < self.count && session.control.stopped() { Status::Undecided } else { Status::Ok };
        report.set("mazes", made);
        Ok(report)
    }
}
