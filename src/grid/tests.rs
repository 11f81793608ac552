use super::{clean, route};
use proptest::prelude::*;

type Walls = Vec<Vec<bool>>;

fn grids() -> impl Strategy<Value = Walls> {
    (1..7usize, 1..7usize).prop_flat_map(|(rows, columns)| {
        prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.25), columns), rows)
    })
}

fn rows(walls: &Walls) -> String {
    walls.iter().map(|row| row.iter().map(|&wall| if wall { "1 " } else { "0 " }).collect::<String>() + "\n").collect()
}

fn is_free(walls: &Walls, r: i32, c: i32) -> bool {
    walls.get(r as usize).and_then(|row| row.get(c as usize)) == Some(&false)
}

/// Relaxes every command until nothing changes, with headings as vectors.
fn relaxed(walls: &Walls, start: (i32, i32, usize), end: (i32, i32, usize)) -> Option<usize> {
    let vector = |heading: usize| [(0, 1), (0, -1), (1, 0), (-1, 0)][heading - 1];
    let mut best = std::collections::BTreeMap::from([((start.0, start.1, vector(start.2)), 0)]);
    loop {
        let before = best.clone();
        for (&(r, c, (dr, dc)), &cost) in &before {
            let goes = (1..=3)
                .take_while(|k| is_free(walls, r + k * dr, c + k * dc))
                .map(|k| (r + k * dr, c + k * dc, (dr, dc)));
            for next in goes.chain([(r, c, (dc, -dr)), (r, c, (-dc, dr))]) {
                best.entry(next).and_modify(|old| *old = (cost + 1).min(*old)).or_insert(cost + 1);
            }
        }
        if best == before {
            return best.get(&(end.0, end.1, vector(end.2))).copied();
        }
    }
}

fn swept(walls: &Walls, mut r: i32, mut c: i32, heading: usize) -> usize {
    let (mut dr, mut dc) = [(-1, 0), (0, 1), (1, 0), (0, -1)][heading];
    let mut clean = std::collections::BTreeSet::new();
    'moving: while is_free(walls, r, c) {
        clean.insert((r, c));
        for _ in 0..4 {
            (dr, dc) = (-dc, dr);
            if is_free(walls, r + dr, c + dc) && !clean.contains(&(r + dr, c + dc)) {
                (r, c) = (r + dr, c + dc);
                continue 'moving;
            }
        }
        (r, c) = (r - dr, c - dc);
    }
    clean.len()
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn both_robots_agree_with_simple_solvers(mut walls in grids(), at in [0..99usize, 0..99, 0..99, 0..99], from in 1..5usize, to in 1..5usize) {
        let (n, m) = (walls.len(), walls[0].len());
        let [r, c, end_r, end_c] = [at[0] % n, at[1] % m, at[2] % n, at[3] % m];
        (walls[r][c], walls[end_r][end_c]) = (false, false);
        let text = format!("{n} {m}\n{}{} {} {from}\n{} {} {to}\n", rows(&walls), r + 1, c + 1, end_r + 1, end_c + 1);
        let routed = route::solve("test", &text, true).unwrap();
        prop_assert_eq!(routed.answer, relaxed(&walls, (r as i32, c as i32, from), (end_r as i32, end_c as i32, to)));
        prop_assert_eq!(routed.trace.unwrap().lines().count(), routed.answer.unwrap_or(0) + n);
        let text = format!("{n} {m}\n{r} {c} {}\n{}", from - 1, rows(&walls));
        prop_assert_eq!(clean::solve("test", &text, true).unwrap().answer, Some(swept(&walls, r as i32, c as i32, from - 1)));
    }

    #[test]
    fn no_text_makes_them_panic(text in "([-0-4 #.,]{0,7}\n){0,7}") {
        for result in [route::solve("test", &text, true), clean::solve("test", &text, true)] {
            prop_assert!(result.err().is_none_or(|error| error.to_string().starts_with("test:")));
        }
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let error = |text| route::solve("in", text, false).unwrap_err().to_string();
    assert_eq!(error("1 2\n0 1\n1 1 1\n1 2 1\n"), "in:4: the end is on a wall");
    assert_eq!(error("1 2\n0 0\n1 1 5\n1 2 1\n"), "in:3: a heading is a number from 1 to 4");
    assert_eq!(error("2 2\n0 0\n0\n"), "in:3: expected a row of 2 cells, but found 1");
    assert_eq!(error("99999999999 99999999999\n"), "in:1: a grid has from 1 to 25,000,000 cells");
}
