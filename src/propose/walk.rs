//! Tells strategies apart by the cells that they visit, in order. Colours and stays do not count.

use crate::control::{Control, Random};
use crate::model::{Instruction, Maze, Table, View};
use crate::sim::Runner;
use crate::sorting::Sort;
use crate::verify::Scope;

type Walk = Vec<u8>;

/// The walks of the strategies so far, on a fixed set of mazes.
#[derive(Clone)]
pub struct Walks {
    /// The corridors first: they have no fork, so no order of directions can change a walk on them.
    mazes: Vec<Maze>,
    corridors: usize,
    known: Vec<(String, Vec<Walk>)>,
}

fn walk(runner: &mut Runner, maze: &Maze, answer: impl FnMut(View) -> Option<Instruction>) -> Walk {
    let mut cells = Vec::new();
    runner.walk(maze, 20_000, answer, |cell| cells.push(cell));
    cells.dedup();
    cells
}

impl Walks {
    pub fn new(scope: &Scope, random: &mut Random, control: &Control) -> Walks {
        let mut mazes = match scope.classes().next() {
            Some(class) => scope.bounds(class).training(150, random),
            None if scope.only => scope.given().to_vec(),
            None => scope.training(150, control),
        };
        let is_corridor = |maze: &Maze| maze.bulk().0 == maze.distance() + 1;
        mazes.truncate(100);
        mazes.order_by_key(|maze| !is_corridor(maze));
        Walks { corridors: mazes.iter().filter(|maze| is_corridor(maze)).count(), mazes, known: Vec::new() }
    }

    /// Whether the walk differs from each known one; `deeply`, on some corridor.
    pub fn is_new(
        &self,
        runner: &mut Runner,
        mut answer: impl FnMut(View) -> Option<Instruction>,
        deeply: bool,
    ) -> bool {
        let mut alike: Vec<&Vec<Walk>> = self.known.iter().map(|known| &known.1).collect();
        for (index, maze) in
            self.mazes.iter().enumerate().take(if deeply && self.corridors > 0 { self.corridors } else { usize::MAX })
        {
            let cells = walk(runner, maze, &mut answer);
            alike.retain(|walks| walks[index] == cells);
            if alike.is_empty() {
                break;
            }
        }
        alike.is_empty()
    }

    pub fn is_new_table(&self, table: &Table, deeply: bool, control: &Control) -> bool {
        self.is_new(&mut Runner::new(table.z_star(), control), |view| table.get(view), deeply)
    }

    /// Remembers the walk of `table`, and says how it differs from each one known before.
    pub fn add(&mut self, name: &str, table: &Table, control: &Control) -> Vec<String> {
        let mut runner = Runner::new(table.z_star(), control);
        let walks: Vec<Walk> = self.mazes.iter().map(|maze| walk(&mut runner, maze, |view| table.get(view))).collect();
        let differences = self.known.iter().filter_map(|(other, theirs)| {
            let index = (0..walks.len()).find(|&index| walks[index] != theirs[index])?;
            let shared = walks[index].iter().zip(&theirs[index]).take_while(|(a, b)| a == b).count();
            let next = |cells: &Walk| {
                cells.get(shared).map_or("stops".into(), |cell| format!("goes to ({},{})", cell / 16, cell % 16))
            };
            let moves = |walks: &[Walk]| walks.iter().map(|cells| cells.len() - 1).sum::<usize>();
            Some(format!(
                "{} {other}: on the maze {}, after {} moves it {} where {other} {}; {} moves against {} on {} mazes",
                if index < self.corridors {
                    "differs even without a fork from"
                } else {
                    "differs, perhaps only in the order of directions, from"
                },
                String::from(self.mazes[index]),
                shared - 1,
                next(&walks[index]),
                next(&theirs[index]),
                moves(&walks),
                moves(theirs),
                walks.len(),
            ))
        });
        let differences = differences.collect();
        self.known.push((name.into(), walks));
        differences
    }
}
