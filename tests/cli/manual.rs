use crate::{Desk, ROOT, assert_has};

/// How the lines begin that tell of effort, which depends on the cores.
const EFFORT: [&str; 6] = ["…", "Ran ", "Took ", "It took ", "The change, to ", "  0."];
/// What these print depends on the clock, the cores or Z3's version, but for the lines that begin as a verdict does.
const VARYING: [&str; 6] =
    ["score class", "tests class", "fill specs/two-row", "minimize", "explore", "cat fixed.rules"];
const VERDICTS: [&str; 5] = ["ok", "Wrote", "arrows", "class/partial", "This is the class's floor"];

#[test]
fn the_walk_through_is_true() {
    follow("docs/walkthrough.md");
}

#[test]
fn the_readme_and_the_page_on_tasks_are_true() {
    follow("README.md");
    follow("docs/tasks.md");
}

/// Runs each `$` line of a page. The lines under it must be in its output, and a `$ echo $?`
/// after it gives its exit code, which is otherwise 0.
fn follow(page: &str) {
    let desk = Desk::new();
    let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    let blocks: String = text.split("```console").skip(1).map(|block| block.split_once("```").unwrap().0).collect();
    let steps: Vec<&str> = blocks.split("\n$ ").skip(1).collect();
    assert!(steps.len() > 1);
    for (index, step) in steps.iter().enumerate().filter(|step| !step.1.starts_with("echo $?")) {
        let ran = desk.shell(step.lines().next().unwrap());
        let code = steps
            .get(index + 1)
            .and_then(|next| next.strip_prefix("echo $?"))
            .map_or(0, |code| code.trim().parse().unwrap());
        assert_eq!(ran.code, code, "{step}\n{}{}", ran.out, ran.err);
        let varies = VARYING.iter().any(|words| step.lines().next().unwrap().contains(words));
        let begins = |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        for line in
            step.lines().skip(1).filter(|line| if varies { begins(line, &VERDICTS) } else { !begins(line, &EFFORT) })
        {
            assert_has(&(ran.out.clone() + &ran.err), line);
        }
    }
}

#[test]
fn every_record_holds_and_is_in_the_table_of_bounds() {
    let desk = Desk::new();
    let bounds = desk.read("results/README.md");
    for file in
        std::fs::read_dir(desk.path("results")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
    {
        match file.split_once('.').unwrap() {
            (task, "rules") if desk.path(&format!("specs/{task}.toml")).exists() => {
                let scored = desk.json(0, &format!("score results/{file} --task specs/{task}.toml"));
                let rules = desk.read(&format!("results/{file}")).lines().filter(|line| line.contains("->")).count();
                let evidence = scored["evidence"].as_str().unwrap();
                assert_has(
                    &bounds,
                    &format!("({file}) | {} | {} | {rules} | {evidence} |", scored["points"], scored["z_star"]),
                );
            }
            ("partial", "rules") => {
                let scored = desk.json(0, "score results/partial.rules --thorough");
                assert_eq!(scored["subtasks"][4]["outcome"], "partial");
                assert_eq!(scored["subtasks"][4]["evidence"], "proved");
                assert_has(&bounds, &format!("(partial.rules) | 1 | {} | 13 | proved |", scored["z_star"]));
            }
            (class, "rules") => {
                let report = desk.json(0, &format!("verify results/{file} --class {class}"));
                assert_eq!(report["evidence"], "proved");
                let rules = desk.read(&format!("results/{file}")).lines().filter(|line| line.contains("->")).count();
                assert_has(
                    &bounds,
                    &format!(
                        "| [`{class}`]({file}) | 1 | {} | {rules} | {} |",
                        report["z_star"],
                        report["evidence"].as_str().unwrap()
                    ),
                );
            }
            (_, "certificate.json") => _ = desk.run(0, &format!("check results/{file}")),
            _ => assert_eq!(file, "README.md"),
        }
    }
}
