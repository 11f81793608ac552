//! Every maze up to a size, deciding each cell only when the robot first sees it.
//!
//! One run stands for all the mazes that agree on the cells that it saw. Of those, the one whose
//! unseen cells are all free has the shortest path, so a run that passes it passes them all. That is
//! only so in the contest. In another task, every cell that can be reached is decided before the run.

use crate::control::{Control, Shard};
use crate::mazes::shrink;
use crate::model::{Cells, Class, Maze, Table, Task};
use crate::sim::{Board, LoopFinder, Outcome, Program, Runner, by_radix};
use crate::sorting::Sort;
use serde::{Deserialize, Serialize};

/// Runs are split into parts after this many decisions.
const PART_DEPTH: usize = 6;

/// An exhaustive check, or one shard of it, finished or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The class whose mazes are checked.
    pub class: Class,
    /// The most rows and columns.
    pub size: (usize, usize),
    /// If set, the class is narrowed to the mazes with at most these rows and columns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_size: Option<(usize, usize)>,
    /// What the robot is to do.
    #[serde(default, skip_serializing_if = "Task::is_contest")]
    pub task: Task,
    /// The part of the work that this sweep does.
    pub shard: Shard,
    /// Identifies the table.
    pub fingerprint: String,
    /// Whether all of that part has passed.
    pub finished: bool,
    /// A failing maze.
    pub counterexample: Option<Maze>,
    /// The runs so far; each stands for one maze or many.
    pub runs: u64,
    /// The steps taken, those that runs share counted once.
    pub steps: u64,
    #[serde(rename = "tasks_done")]
    parts_done: usize,
}

/// A run that is about to see more cells.
#[derive(Clone, Copy)]
struct Node {
    /// With the undecided cells free.
    maze: Maze,
    board: Board,
    undecided: Cells,
    state: u32,
}

impl Sweep {
    /// A sweep that has not begun.
    pub fn new(table: &Table, class: Class, size: (usize, usize), shard: Shard) -> Sweep {
        Sweep {
            class,
            size,
            max_size: None,
            task: Task::CONTEST,
            shard,
            fingerprint: table.fingerprint(),
            finished: false,
            counterexample: None,
            runs: 0,
            steps: 0,
            parts_done: 0,
        }
    }

    /// Whether the size takes in every maze of the class, as far as that is narrowed.
    pub fn covers_class(&self) -> bool {
        let (most, asked) = (self.task.max_size(), self.max_size.unwrap_or((15, 15)));
        let (rows, columns) = (most.0.min(asked.0), most.1.min(asked.1));
        self.size.1 >= columns && (self.size.0 >= rows || self.class == Class::TwoRow)
    }

    /// Goes on until the sweep is finished, a maze fails, or `control` stops it. `save` is shown
    /// each state from which it could be continued, and says whether to go on.
    pub fn advance(&mut self, table: &Table, control: &Control, mut save: impl FnMut(&Sweep) -> bool) {
        if self.finished || self.counterexample.is_some() {
            return;
        }
        let program = Program::new(table);
        let walker = || Walker {
            program: &program,
            class: self.class,
            control,
            runs: 0,
            steps: 0,
            failure: None,
            parts: Vec::new(),
        };
        let mut splitter = walker();
        let mut sizes: Vec<_> = (2..=self.size.0).flat_map(|h| (2..=self.size.1).map(move |w| (h, w))).collect();
        sizes.order_by_key(|(h, w)| h * w);
        for size in sizes.into_iter().filter(|size| size.0 == 2 || self.class != Class::TwoRow) {
            let all = Cells::rectangle(size.0, size.1);
            for maze in all.iter().filter_map(|start| Maze::posed(self.task, size, start, all)) {
                let open = all.with(maze.goal(), self.task.goal_is_optional()).with(maze.start(), false);
                let undecided = if self.class == Class::Open { Cells::default() } else { open };
                splitter.explore(
                    Node { maze, board: Board::new(&maze), undecided, state: maze.start() as u32 },
                    PART_DEPTH,
                );
            }
        }
        let parts: Vec<Node> =
            splitter.parts.iter().skip(self.shard.index - 1).step_by(self.shard.count).copied().collect();
        let mut walkers: Vec<Walker> = (0..control.threads()).map(|_| walker()).collect();
        let mut failure = splitter.failure;
        if self.parts_done == 0 {
            (self.runs, self.steps) = if self.shard.index == 1 { (splitter.runs, splitter.steps) } else { (0, 0) };
        }
        while failure.is_none() && self.parts_done < parts.len() && !control.stopped() {
            let batch = &parts[self.parts_done..parts.len().min(self.parts_done + 32 * control.threads())];
            Control::map(&mut walkers, batch, |walker, part| walker.explore(*part, usize::MAX));
            failure = walkers.iter().find_map(|walker| walker.failure);
            if failure.is_none() && !control.stopped() {
                for walker in &mut walkers {
                    self.runs += std::mem::take(&mut walker.runs);
                    self.steps += std::mem::take(&mut walker.steps);
                }
                self.parts_done += batch.len();
            }
            if failure.is_none() && !save(self) {
                return;
            }
        }
        let mut runner = Runner::new(table.z_star(), control);
        self.runs += walkers.iter().filter(|_| failure.is_some()).map(|walker| walker.runs).sum::<u64>();
        self.counterexample =
            failure.map(|maze| shrink(&maze, self.class, |maze| !runner.run(maze, |view| table.get(view)).passed()));
        self.finished = failure.is_none() && self.parts_done >= parts.len() && !control.stopped();
    }
}

struct Walker<'a> {
    program: &'a Program<'a>,
    class: Class,
    control: &'a Control,
    runs: u64,
    steps: u64,
    failure: Option<Maze>,
    parts: Vec<Node>,
}

impl Walker<'_> {
    fn explore(&mut self, node: Node, depth: usize) {
        by_radix!(self.program.space(), self.walk(node, depth))
    }

    /// Follows every continuation of `node`, leaving as parts those `depth` decisions on.
    fn walk<const R: usize>(&mut self, mut node: Node, depth: usize) {
        if self.failure.is_some() || node.undecided.count() > 12 && self.control.stopped() {
            return;
        } else if depth == 0 {
            return self.parts.push(node);
        }
        let (is_contest, limit) = (node.maze.task().is_contest(), node.maze.task().max_steps());
        if !is_contest {
            let known = (node.maze.free() - node.undecided).component(node.maze.start());
            if let Some(cell) = (known.grown() & node.undecided).iter().next() {
                return self.branch::<R>(&node, Cells::one(cell), depth);
            }
        }
        let watchful = node.undecided.grown();
        let begun = node.state >> 8;
        let mut finder: Option<LoopFinder> = None;
        let outcome = 'run: loop {
            let mut state = node.state;
            for _ in 0..(limit - (state >> 8)).min(256) {
                if watchful.has(state as usize & 255) {
                    node.state = state;
                    self.steps += u64::from((state >> 8) - begun);
                    let seen = Cells::one(state as usize & 255).grown() & node.undecided;
                    return self.branch::<R>(&node, seen, depth);
                }
                let next = self.program.step::<R>(&mut node.board, state);
                if next == state {
                    node.state = state;
                    break 'run self
                        .program
                        .slow_step(&node.maze, &mut node.board, &mut node.state)
                        .unwrap_or(Outcome::Undefined);
                }
                state = next;
            }
            node.state = state;
            if state >> 8 == limit || finder.get_or_insert(LoopFinder::NEW).period(&node.board, state).is_some() {
                break Outcome::TooManySteps;
            }
        };
        self.runs += 1;
        self.steps += u64::from((node.state >> 8) - begun);
        if outcome != Outcome::Pass {
            self.failure = match self.class {
                Class::Tree if is_contest => self.failing_tree(&node, outcome),
                Class::Tree => node.maze.with_free(node.maze.reachable()),
                _ => Some(node.maze),
            };
        }
    }

    /// Goes on in each way that the cells `seen` can be.
    fn branch<const R: usize>(&mut self, node: &Node, seen: Cells, depth: usize) {
        for choice in 0..1 << seen.count() {
            let mut child = Node { undecided: node.undecided - seen, ..*node };
            if choice > 0 {
                let blocked = seen.iter().enumerate().filter(|(i, _)| choice >> i & 1 == 1);
                let free = blocked.fold(node.maze.free(), |free, (_, cell)| {
                    child.board.write(cell as u8, 1);
                    free.with(cell, false)
                });
                let Some(maze) = node.maze.with_free(free) else { continue };
                child.maze = maze;
            }
            if self.may_be_in_class(&child.maze, child.undecided) {
                self.walk::<R>(child, depth - 1);
            }
        }
    }

    fn may_be_in_class(&self, maze: &Maze, undecided: Cells) -> bool {
        match self.class {
            Class::Monotone => self.class.contains(maze),
            Class::Tree => {
                let free = maze.free() - undecided;
                let mut rest = maze.free() - undecided;
                let mut parts = 0;
                while let Some(cell) = rest.iter().next() {
                    rest = rest - free.component(cell);
                    parts += 1;
                }
                free.edges() + parts == free.count() && (free - maze.reachable()).is_empty()
            }
            _ => true,
        }
    }

    /// In a tree any path is the shortest, so a run fails either every completion or none.
    fn failing_tree(&self, node: &Node, outcome: Outcome) -> Option<Maze> {
        let painted = node.board.at_least(node.maze.height(), 1);
        let alone =
            node.maze.with_free(painted).is_some_and(|path| node.board.judge(&path, node.state as u8) == Outcome::Pass);
        if outcome == Outcome::WrongPath && alone { None } else { self.tree(node.maze, node.undecided) }
    }

    fn tree(&self, maze: Maze, undecided: Cells) -> Option<Maze> {
        if !self.may_be_in_class(&maze, undecided) || self.control.stopped() {
            return None;
        }
        let Some(cell) = undecided.iter().next() else { return Some(maze) };
        [false, true]
            .into_iter()
            .find_map(|free| self.tree(maze.with_free(maze.free().with(cell, free))?, undecided.with(cell, false)))
    }
}
