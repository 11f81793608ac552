//! Sketches cut at random from right strategies. None may be called impossible.

use crate::common::{Bench, median, setting};
use anyhow::{Result, ensure};
use pulisynth::Class;
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};

const SPECS: [(&str, Class); 4] =
    [("rotor", Class::General), ("bfs", Class::General), ("prune", Class::General), ("tree", Class::Tree)];

/// The spec with `holes` of its parts, words or endings of words left open. With `heads`, the holes
/// are the paints and actions of that many rules.
pub fn cut(name: &str, holes: usize, heads: bool, random: &mut StdRng) -> Result<String> {
    let text = std::fs::read_to_string(format!("specs/{name}.rules"))?;
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let rules: Vec<usize> = (0..lines.len()).filter(|&i| lines[i].contains("->")).collect();
    for &line in rules.choose_multiple(random, holes) {
        let mut parts: Vec<String> = lines[line].replace("->", ",").split(',').map(|part| part.trim().into()).collect();
        let (part, conditions) = (random.random_range(0..parts.len()), parts.len() - 2);
        let mut words: Vec<String> = parts[part].split(' ').map(String::from).collect();
        let word = random.random_range(0..words.len());
        words[word] = words[word]
            .split_once('.')
            .filter(|_| random.random())
            .map_or("?".into(), |split| format!("{}.?", split.0));
        if heads {
            parts[conditions..].fill("?".into());
        } else {
            parts[part] = if random.random_ratio(1, 3) { "?".into() } else { words.join(" ") };
        }
        lines[line] = format!("{} -> {}", parts[..conditions].join(", "), parts[conditions..].join(", "));
    }
    Ok(lines.join("\n"))
}

pub fn run(bench: &mut Bench) -> Result<()> {
    // A thousand mazes stand in for the class: a filling exists for them as for all, and the check is quick.
    let mut lists = Vec::new();
    for (name, class) in SPECS {
        let mazes = bench.mazes(class, None, 1000)?;
        lists.push(bench.write(&format!("{name}.txt"), &mazes.iter().map(ToString::to_string).collect::<String>())?);
    }
    let (count, mut times) = (setting("COUNT", 300) as usize, Vec::new());
    for case in 0..count {
        let sketch = cut(SPECS[case % 4].0, 1 + case / 4 % 3, false, &mut bench.random)?;
        let command = [
            "fill",
            &bench.write("sketch.rules", &sketch)?,
            "--strategy",
            "none",
            "--maze",
            &lists[case % 4],
            "--only",
        ];
        let (timed, answer) = bench.search(&command, setting("LIMIT", 10), &[])?;
        ensure!(matches!(timed.code, Some(0 | 3)), "exit {:?} on\n{sketch}\n{}", timed.code, timed.output);
        times.extend(answer.map(|_| timed.seconds));
    }
    println!("| Sketches | Filled | Undecided | Impossible | Median s |\n|---|---|---|---|---|");
    println!("| {count} | {} | {} | 0 | {:.2} |", times.len(), count - times.len(), median(times.clone()));
    Ok(())
}
