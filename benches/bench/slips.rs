//! Plants the slips that people make in right submissions, and times their repair in the source.
//!
//! The planting works on words and lines, and knows nothing of the edits that the tool tries.

use crate::common::{Bench, median, passes, setting};
use anyhow::Result;
use pulisynth::{Class, Control, Document, Maze};
use rand::rngs::StdRng;
use rand::{Rng, seq::IndexedRandom};
use std::path::PathBuf;

pub const KINDS: [&str; 12] = [
    "operator",
    "constant",
    "action",
    "variable",
    "swapped",
    "condition",
    "exit",
    "case",
    "order",
    "twice",
    "else",
    "two",
];
const OPERATORS: [&[&str]; 7] =
    [&["<", "<="], &[">", ">="], &["==", "!="], &["&&", "||"], &["and", "or"], &["+", "-"], &["<", ">", "=="]];

/// The words of a line, and what stands between them.
fn words(line: &str) -> Vec<String> {
    let class = |c: char| {
        if c.is_alphanumeric() || "_'\"".contains(c) {
            0
        } else if "<>=!&|+-".contains(c) {
            1
        } else {
            2
        }
    };
    let letters: Vec<char> = line.chars().collect();
    letters.chunk_by(|&a, &b| class(a) == class(b) && class(a) < 2).map(String::from_iter).collect()
}

/// Makes one slip of `kind` on line `at`, if it fits there.
fn slip(lines: &mut [String], at: usize, kind: &str, random: &mut StdRng) -> Option<()> {
    let mut parts = words(&lines[at]);
    let mut pick = |fits: &dyn Fn(usize) -> bool| {
        (0..parts.len()).filter(|&i| fits(i)).collect::<Vec<_>>().choose(random).copied()
    };
    let is_name = |word: &str| word.starts_with(char::is_alphabetic);
    let is_case = |line: &str| {
        line.trim_start().trim_start_matches("else ").starts_with("if (") && line.ends_with(';')
            || line.trim_start().starts_with("rule(")
    };
    match kind {
        "operator" => {
            let i = pick(&|i| OPERATORS.concat().contains(&parts[i].as_str()))?;
            parts[i] = OPERATORS
                .iter()
                .filter(|set| set.contains(&parts[i].as_str()))
                .collect::<Vec<_>>()
                .choose(random)?
                .choose(random)?
                .to_string();
        }
        "constant" | "twice" => {
            let i = pick(&|i| parts[i].parse::<u8>().is_ok())?;
            let (old, new) = (
                parts[i].clone(),
                (parts[i].parse::<i32>().ok()? + [1, -1, 1, -1, 2].choose(random)?).abs().to_string(),
            );
            parts[i].clone_from(&new);
            if kind == "twice" {
                let j = (i + 1..parts.len()).find(|&j| parts[j] == old)?;
                parts[j] = new;
            }
        }
        "action" => {
            let i = pick(&|i| parts[i].starts_with(['\'', '"']) && parts[i].contains(['W', 'S', 'E', 'N', 'H', 'T']))?;
            let mut letters: Vec<char> = parts[i].chars().collect();
            match random.random_range(1..letters.len() - 1) {
                1 => letters[1] = *['H', 'W', 'S', 'E', 'N', 'T'].choose(random)?,
                place => letters.swap(place - 1, place),
            }
            parts[i] = letters.into_iter().collect();
        }
        "variable" => {
            let i = pick(&|i| is_name(&parts[i]))?;
            let near =
                lines[at.saturating_sub(3)..=at].iter().flat_map(|line| words(line)).filter(|word| is_name(word));
            parts[i] = near.collect::<Vec<_>>().choose(random)?.clone();
        }
        "swapped" => {
            let whole = |i: usize| {
                i > 0
                    && ["(", "{", " "].contains(&parts[i - 1].as_str())
                    && parts.get(i + 4).is_some_and(|end| ",)}".contains(end))
            };
            let i = pick(&|i| whole(i) && parts[i + 1] == "," && parts[i + 2] == " ")?;
            parts.swap(i, i + 3);
        }
        "condition" => {
            let i = pick(&|i| ["&&", "||", "and"].contains(&parts[i].as_str()))?;
            let mut depth = 0;
            let end = (i + 1..parts.len()).find(|&j| {
                depth += i32::from(parts[j] == "(") - i32::from(parts[j] == ")");
                depth < 0 || depth == 0 && ["&&", "||", "and", ";", ","].contains(&parts[j].as_str())
            })?;
            parts.drain(i - 1..end);
        }
        "exit" => parts = ["break;", "continue;", "return;"].contains(&lines[at].trim()).then(Vec::new)?,
        "case" => parts = is_case(&lines[at]).then(Vec::new)?,
        "else" => {
            let i = pick(&|i| parts[i] == "else")?;
            parts.drain(i..(i + 2).min(parts.len()));
        }
        _ => {
            let chained = |line: &str| line.contains("else");
            let next = lines
                .get(at + 1)
                .filter(|next| is_case(next) && is_case(&lines[at]) && chained(next) == chained(&lines[at]))?
                .clone();
            lines[at + 1] = lines[at].clone();
            parts = vec![next];
        }
    }
    let new = parts.concat();
    (new != std::mem::replace(&mut lines[at], new.clone())).then_some(())
}

/// A right submission, and the class that it solves, with which its name begins.
pub fn originals() -> Result<Vec<(PathBuf, Class)>> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir("benches/submissions")?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let class = |path: &PathBuf| path.file_name()?.to_str()?.split('-').next()?.parse().ok();
    Ok(paths.into_iter().filter_map(|path| Some((path.clone(), class(&path)?))).collect())
}

/// `text` with a slip of `kind` that compiles, runs and fails; and the lines of the slip.
pub fn plant(bench: &mut Bench, text: &str, kind: &str, probes: &[Maze]) -> Result<Option<(String, Vec<usize>)>> {
    let mut builds = 0;
    for _ in 0..400 {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        let at = bench.random.random_range(0..lines.len());
        let one = if kind == "two" { KINDS[bench.random.random_range(0..5)] } else { kind };
        if lines[at].contains("#include")
            || lines[at].contains("//")
            || slip(&mut lines, at, one, &mut bench.random).is_none()
        {
            continue;
        }
        let faulty = lines.join("\n") + "\n";
        let mut control = Control::default();
        control.deadline = Some(std::time::Instant::now() + std::time::Duration::from_secs(4));
        let document = Document::load_to_mend(bench.write("slip.cpp", &faulty)?, &control);
        builds += 1;
        match document.is_ok_and(|document| !passes(document.table(), probes)) {
            true if kind == "two" => {
                return Ok(plant(bench, &faulty, KINDS[at % 5], probes)?
                    .map(|(text, lines)| (text, [lines, vec![at + 1]].concat())));
            }
            true => return Ok(Some((faulty, vec![at + 1]))),
            false if builds == 12 => break,
            false => {}
        }
    }
    Ok(None)
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let (originals, limit) = (originals()?, setting("LIMIT", 120));
    let (count, baselines, explained) =
        (setting("COUNT", 48) as usize, setting("BASELINES", 12) as usize, setting("EXPLAINED", 24) as usize);
    let (mut times, mut token_times, mut compared, mut near, mut ranks) =
        (Vec::new(), Vec::new(), Vec::new(), 0, Vec::new());
    let (mut case, mut turn) = (0, 0);
    while case < count {
        let ((path, class), kind) =
            (&originals[(turn + case / KINDS.len()) % originals.len()], KINDS[case % KINDS.len()]);
        turn += 1;
        let fresh = bench.mazes(*class, None, 100_000)?;
        let Some((text, lines)) = plant(bench, &std::fs::read_to_string(path)?, kind, &fresh[..2000])? else {
            continue;
        };
        let (file, output, class) = (bench.write("slip.cpp", &text)?, bench.path("mended.cpp"), class.to_string());
        let repair = |more: &[&str]| {
            let arguments = [
                "repair",
                &file,
                "-o",
                &output,
                "--class",
                &class,
                "--strategy",
                "none",
                "--edit",
                "source",
                "--timeout",
                &limit.to_string(),
            ];
            let timed = bench.ours(&[&arguments, more].concat(), limit as f64 + 10.0)?;
            let edited: Vec<u64> = timed.json()["edits"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|edit| edit["line"].as_u64())
                .collect();
            let right = timed.code == Some(0) && edited.len() <= 3 && passes(&crate::common::load(&output)?, &fresh);
            anyhow::Ok((right.then_some(timed.seconds), edited))
        };
        let (time, edited) = repair(&[])?;
        let is_near = |line: u64| lines.iter().any(|&faulty| faulty.abs_diff(line as usize) <= 1);
        near += usize::from(time.is_some() && edited.iter().any(|&line| is_near(line)));
        let one_token = KINDS[..4].contains(&kind);
        times.extend(time);
        token_times.extend(one_token.then(|| time.unwrap_or(f64::INFINITY)));
        if one_token && compared.len() < baselines {
            compared.push([time, repair(&["--without", "schemata"])?.0]);
        }
        if case < explained {
            let timed = bench.ours(&["explain", &file, "--class", &class], 20.0)?;
            // A line that was taken out can only be named by its neighbours.
            let is_faulty = |line: u64| {
                lines.contains(&(line as usize)) || ["exit", "case", "order"].contains(&kind) && is_near(line)
            };
            ranks.push(
                timed.json()["suspects"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .take(5)
                    .any(|suspect| suspect["line"].as_u64().is_some_and(is_faulty)),
            );
        }
        let kept = format!("{}/{}-{case}-{class}.cpp", env!("CARGO_TARGET_TMPDIR"), bench.seed);
        std::fs::write(&kept, text)?;
        println!(
            "{} {kind} on {lines:?}: {time:.1?} s, edited {edited:?}, explained {:?}; kept as {kept}",
            path.display(),
            ranks.get(case)
        );
        case += 1;
    }
    println!(
        "\n| Slips | Mended | Median s | One token, median s | On or beside the line | Among `explain`'s first five |\n|---|---|---|---|---|---|"
    );
    let listed = ranks.iter().filter(|&&listed| listed).count();
    println!(
        "| {count} | {} | {:.1} | {:.1} | {near} | {listed} of {} |",
        times.len(),
        median(times.clone()),
        median(token_times),
        ranks.len()
    );
    println!("\n| {} slips of one token | Mended | Median s |\n|---|---|---|", compared.len());
    for (column, name) in ["one build", "a build for each edit"].into_iter().enumerate() {
        let times: Vec<f64> = compared.iter().map(|pair| pair[column].unwrap_or(f64::INFINITY)).collect();
        println!(
            "| {name} | {} | {:.1} |",
            times.iter().filter(|time| time.is_finite()).count(),
            median(times.clone())
        );
    }
    Ok(())
}
