use super::*;
use crate::control::Control;
use crate::mazes::Bounds;
use crate::model::{Action, Class, Instruction, Maze, Table, View};
use proptest::prelude::*;
use rand::Rng;

struct Compare<'a> {
    table: &'a Table,
    mazes: std::vec::IntoIter<Maze>,
    finished: usize,
}

impl Feed for Compare<'_> {
    fn next(&mut self) -> Option<Maze> {
        self.mazes.next()
    }

    fn done(&mut self, maze: &Maze, ending: Ending, board: &Board) {
        let expected = run(self.table, maze);
        assert_eq!(ending, Ending { outcome: expected.outcome, steps: expected.steps }, "{maze}");
        let row = |r| (0..maze.width()).map(|c| board.view((r * 16 + c) as u8).own()).collect();
        assert_eq!((0..maze.height()).map(row).collect::<Vec<Vec<i8>>>(), expected.grid);
        let mut runner = Runner::new(self.table.z_star(), &Control::default());
        let lazy = runner.run(maze, |view| self.table.get(view));
        assert_eq!(lazy.outcome, expected.outcome);
        assert!(lazy.outcome == Outcome::TooManySteps || (lazy == ending && runner.board == *board));
        self.finished += 1;
    }
}

fn compare(table: &Table, mazes: Vec<Maze>, watched: bool) {
    let count = mazes.len();
    let mut program = Program::new(table);
    if watched {
        program.watch_all();
    }
    let mut feed = Compare { table, mazes: mazes.into_iter(), finished: 0 };
    program.run_all(&mut feed);
    assert_eq!(feed.finished, count);
}

proptest! {
    #![proptest_config(crate::seeded(4))]

    #[test]
    fn the_fast_simulators_agree_with_the_reference_on_random_tables(seed: u64, watched: bool) {
        let mut random = Control { seed, ..Control::default() }.random(0);
        for top in [0, 1, 2, 5, 6, 7, 9, 10, 13, 14, 19] {
            let table = Table::from_fn(top, |view| {
                let moves = [random.random_range(0..5), random.random_range(0..5), 0].map(|a| Action::ALL[a]);
                let action = match random.random_range(0..300) {
                    0 => return None,
                    1 => Action::ALL[random.random_range(0..5)],
                    2..=5 => Action::Stop,
                    _ => moves.into_iter().find(|action| action.fits(view))?,
                };
                Some(Instruction { colour: random.random_range(0..=top), action })
            });
            compare(&table, (0..11).map(|_| Bounds::from(Class::General).draw(15, &mut random)).collect(), watched);
        }
    }

    #[test]
    fn the_fast_simulators_agree_with_the_reference_on_damaged_strategies(seed: u64, watched: bool) {
        let mut random = Control { seed, ..Control::default() }.random(0);
        let mut table = crate::rules::built_in("rotor").unwrap().list().table();
        for (view, it) in table.clone().entries() {
            if random.random_ratio(1, 100) {
                table.set(view, Some(Instruction { colour: random.random_range(0..3), ..it }));
            }
        }
        compare(&table, (0..100).map(|_| Bounds::from(Class::General).draw(6, &mut random)).collect(), watched);
    }
}

#[test]
fn each_way_to_end_has_the_contests_outcome_and_words() {
    let maze = Maze::new(2, 2, |_, _| true).unwrap();
    let outcome = |walk: &[(u8, char)]| {
        let mut robot = reference::Robot::new(&maze);
        let mut table = Table::default();
        for &(colour, letter) in walk {
            let instruction = Instruction { colour, action: Action::from_letter(letter).unwrap() };
            table.set(robot.view(), Some(instruction));
            robot.follow(instruction);
        }
        compare(&table, vec![maze], false);
        let run = run(&table, &maze);
        (run.outcome, run.cause, run.steps)
    };
    assert_eq!(outcome(&[(1, 'E'), (1, 'S'), (1, 'T')]), (Outcome::Pass, "Correct", 3));
    assert_eq!(outcome(&[(1, 'E'), (1, 'S'), (1, 'W'), (2, 'T')]).0, Outcome::Partial);
    assert_eq!(outcome(&[(1, 'E'), (1, 'S'), (1, 'W'), (1, 'T')]).1, "Cell with color 1 outside the path");
    assert_eq!(outcome(&[(1, 'E'), (1, 'T')]), (Outcome::WrongPath, "Not a path", 2));
    assert_eq!(outcome(&[(1, 'E')]), (Outcome::Undefined, "Unexpected state", 1));
    assert_eq!(outcome(&[(1, 'N')]), (Outcome::InvalidMove, "Invalid move", 1));
    assert_eq!(outcome(&[(0, 'H')]), (Outcome::TooManySteps, "Too many steps", STEP_LIMIT));
    assert_eq!(run(&Table::default(), &maze).view, View([0, -2, 0, 0, -2]));
}
