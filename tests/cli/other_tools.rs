use crate::{Desk, assert_has};

/// Presses keys and scrubs as a user would, and writes down what the page then shows.
const DRIVER: &str = r#"<script>
const shown = [];
const note = () => shown.push(document.getElementById("count").textContent + " " + [...document.querySelectorAll(".cell")].map((cell) => cell.textContent || ".").join(""));
for (const key of ["ArrowRight", "d", "f", "End", "Home"]) { document.dispatchEvent(new KeyboardEvent("keydown", { key })); note(); }
document.getElementById("speed").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true })); note();
document.getElementById("scrub").value = 3; document.getElementById("scrub").dispatchEvent(new Event("input")); note();
document.getElementById("play").click(); shown.push(document.getElementById("play").textContent);
document.title = shown.join(" / ");
</script>"#;

#[test]
fn the_replay_works_in_chromium_and_keeps_the_users_text_as_text() {
    let desk = Desk::new();
    if !desk.has("chromium") {
        return;
    }
    desk.write("<b>.rules", "0, start -> 1, go E # </script><script>document.body.remove()</script>\n0, not goal -> 0, stay\nany -> 1, stop\n");
    desk.write("m.txt", "2 2\n0 0\n1 0\n");
    desk.run(0, "repair '<b>.rules' -o fixed.rules --maze m.txt --only --strategy none --replay page.html");
    let page = desk.browse(&(desk.read("page.html") + DRIVER));
    let states = [
        "1 of 4 steps 1...1...",
        "1 of 4 steps 1...1...",
        "4 of 4 steps 1...11.1",
        "4 of 4 steps 1...11.1",
        "0 of 4 steps ........",
        "1 of 4 steps 1...1...",
        "3 of 4 steps 1...11.1",
    ];
    assert_has(&page, &format!("<title>{} / Pause</title>", states.join(" / ")));
    assert_has(&page, "loops from step 2, every 1 step");
    assert_eq!(page.matches("title=\"A turn of the loop").count(), 3);
    assert_has(&page, "<div class=\"added\">+ line ");
    assert_has(&page, "the first has “paint 0, stay”, and the second “paint 1, go S”");
    assert_has(&page, "<h2>Before: &lt;b&gt;.rules</h2>");
    assert_has(&page, "The runs part at step 2.");
    assert_has(&page, "line 2: 0, not goal -&gt; 0, stay");
}

#[test]
fn other_solvers_read_our_queries_and_agree_on_the_step_bound() {
    let desk = Desk::new();
    if !desk.has("z3") || !desk.has("cvc5") {
        return;
    }
    desk.write("m.txt", "2 3\n0 0 1\n1 0 0\n");
    desk.write("holes.tbl", "0 -2 -1 0 -2 ? E\n0 1 0 -1 -2 1 ?\n0 -1 -2 0 1 1 E\n0 1 -2 -2 -1 1 T\n");
    let needed = desk.json(0, "run rotor m.txt")["steps"].as_u64().unwrap();
    desk.write(
        "rotor.rules",
        &desk.read("specs/rotor.rules").replace("-> paint path, stop", "-> paint ?{blank, path}, stop"),
    );
    for (table, steps) in
        [("empty.tbl", 4), ("holes.tbl", 4), ("specs/two-row-sketch.rules", 4), ("rotor.rules", needed)]
    {
        for (steps, answer) in [(steps, "sat\n"), (steps - 1, "unsat\n")] {
            assert_eq!(
                desk.run(
                    0,
                    &format!("convert {table} -o q.smt2 --maze m.txt --steps {steps} > log && z3 q.smt2 | head -1")
                )
                .out,
                answer,
                "{table}"
            );
        }
    }
    assert_has(
        &desk.run(0, "convert holes.tbl -o q.sl --maze m.txt --steps 4 && cvc5 --lang=sygus2 q.sl").out,
        "(define-fun free",
    );
    // A blank table would be filled by evolution, with no query.
    desk.write("begun.tbl", "0 -2 0 0 -2 1 ?\n");
    desk.run(0, "fill begun.tbl -o o.tbl --class open --strategy none --emit-smt2 asked.smt2");
    let replayed = desk.shell("z3 asked.smt2").out;
    assert!(replayed.ends_with("sat\n") && !replayed.contains("error"), "{replayed}");
    assert_eq!(desk.shell("cvc5 asked.smt2").out, replayed);
}

#[test]
fn the_gnu_parallel_recipe_runs_and_merges_shards() {
    let desk = Desk::new();
    if !desk.has("parallel") {
        return;
    }
    assert_has(
        &desk.shell("scripts/parallel.sh 3 'my shards' verify rotor --exhaustive 4x4").out,
        "ok, tested: it passes every maze of the class general up to 4x4",
    );
    assert_eq!(desk.shell("scripts/parallel.sh 2 broken verify specs/broken.rules --exhaustive 5x5").code, 1);
    assert_eq!(desk.shell("scripts/parallel.sh 2 found explore --class two-row --strategy none").code, 0);
    desk.run(0, "verify found/strategy-1.rules --class two-row");
    // The folder holds a pass, which must not be reported for another table.
    let failed = desk.shell("scripts/parallel.sh 3 'my shards' verify missing.rules --exhaustive 4x4");
    assert_eq!((failed.code, failed.out.as_str()), (2, ""));
    desk.shell(r#"cp specs/rotor.rules "{.} it's {}.rules""#);
    assert_eq!(desk.shell(r#"scripts/parallel.sh 2 '{#}' verify "{.} it's {}.rules" --exhaustive 3x3"#).code, 0);
}

#[test]
fn the_z3_that_is_asked_for_wins_over_the_systems() {
    let desk = Desk::new();
    desk.shell("mkdir -p .z3/z3/lib .z3/z3_solver-4.15.0.dist-info; echo 'Version: 4.15.0.0' > .z3/z3_solver-4.15.0.dist-info/METADATA");
    for asking in ["Z3=own", "Z3_NO_PKG_CONFIG=1", "Z3_LIBRARY_PATH_OVERRIDE=.z3/z3/lib"] {
        let told = "sh -c 'echo $Z3_NO_PKG_CONFIG $Z3_LIBRARY_PATH_OVERRIDE'";
        let ran = desk.shell(&format!("env -u Z3_LIBRARY_PATH_OVERRIDE {asking} scripts/with-z3 {told}"));
        assert_eq!(ran.out, format!("1 {}\n", desk.path(".z3/z3/lib").display()), "{asking}");
    }
}
