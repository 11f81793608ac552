//! The benchmarks. docs/benchmarks.md says what each measures, and gives the current figures.

mod ablation;
mod class;
mod common;
mod discovery;
mod faults;
mod frozen;
mod mistakes;
mod peers;
mod plain;
mod proof;
mod rare;
mod scaling;
mod simulator;
mod sketches;
mod slips;
mod tasks;

fn main() -> anyhow::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut bench = common::Bench::new()?;
    let all: [(&str, common::Run); 18] = [
        ("simulator", simulator::run),
        ("proof", proof::run),
        ("rare", rare::run),
        ("mutants", rare::mutants),
        ("class", class::run),
        ("frozen", frozen::run),
        ("faults", |bench| faults::run(bench, 1, 60, 60)),
        ("two-faults", |bench| faults::run(bench, 2, 20, 120)),
        ("three-faults", |bench| faults::run(bench, 3, 20, 180)),
        ("scattered", faults::scattered),
        ("sketches", sketches::run),
        ("slips", slips::run),
        ("mistakes", mistakes::run),
        ("ablation", ablation::run),
        ("discovery", discovery::run),
        ("tasks", tasks::run),
        ("peers", peers::run),
        ("scaling", scaling::run),
    ];
    if let Some(unknown) = wanted.iter().find(|word| all.iter().all(|bench| bench.0 != *word)) {
        anyhow::bail!("no benchmark is called {unknown}; choose from {:?}", all.map(|bench| bench.0));
    }
    for (name, run) in all.into_iter().filter(|bench| wanted.is_empty() || wanted.iter().any(|word| word == bench.0)) {
        println!("\n## {name} (SEED={})\n", bench.seed);
        run(&mut bench)?;
    }
    Ok(())
}
