//! Any change to the table, exactly, as rules that every call of the author's source passes through.
//!
//! This is the last resort, for a change that takes too many cases for `restate`, or needs views
//! that the source never comes to.

use super::code::{Code, spliced};
use super::restate::renamed_calls;
use super::submission::Submission;
use super::syntax::Syntax;
use super::write::{Writer, each_view};
use crate::model::{Table, View};
use crate::rules::Change;

/// With more rules than this, their wording in the rule language would only double the length.
const MOST_COMMENTED: usize = 12;

/// The source of `submission` below a function that applies `change` to its calls, so that it sets `table`.
///
/// The function comes first, in a namespace, so that none of the author's macros and names can touch it.
pub fn rerouted(submission: &Submission, change: &Change, table: &Table) -> Option<Code> {
    let (code, top) = (&submission.code, table.z_star());
    let syntax = Syntax::of(&code.bytes);
    let mut names = (1..).map(|number| if number == 1 { "mended".into() } else { format!("mended{number}") });
    let name = names.find(|name: &String| !syntax.text.contains(&format!("namespace {name} ")))?;
    let adds_entries =
        View::occurring(top).any(|view| submission.table.get(view).is_none() && table.get(view).is_some());
    let is_lawful = submission.recording.violations == 0;

    let decide =
        Writer { palette: &change.palette, top }.decide(&change.patches, change.patches.len() <= MOST_COMMENTED);
    let mut set = format!(
        "static void set(std::vector<int> S, int Z, char A) {{\n    \
         for (int value : S) if (value < -2 || value > {top}) return;\n    \
         if (S.size() != 5 || S[0] < 0) return;\n"
    );
    if adds_entries || !is_lawful {
        let size = top + 3;
        set += &format!(
            "    static bool done[{size}][{size}][{size}][{size}][{size}];\n    \
             if (std::exchange(done[S[0]][S[1] + 2][S[2] + 2][S[3] + 2][S[4] + 2], true)) return;\n"
        );
    }
    if !is_lawful {
        set += "    if (Z < 0 || (A != 'H' && A != 'W' && A != 'S' && A != 'E' && A != 'N' && A != 'T')) A = 0;\n";
    }
    set += &format!(
        "    view = S;\n    Answer answer = decide({{Z, A}});\n    \
         if (answer.action && answer.colour <= {top}) set_instruction(S, answer.colour, answer.action);\n}}\n"
    );
    let mut splices = renamed_calls(&syntax, "set_instruction", &format!("{name}::set"));
    let mut below = String::new();
    if adds_entries {
        set += &format!("static void set_the_rest() {{\n{}}}\n", each_view(top, "        set(view, 0, 0);\n"));
        let entries = syntax.nodes().filter(|word| word.kind() == "identifier" && word.text() == "program_pulibot");
        splices.extend(entries.map(|word| (word.range(), format!("before_{name}").into())));
        below = format!("\nvoid program_pulibot() {{\n    before_{name}();\n    {name}::set_the_rest();\n}}\n");
    }
    let above = format!(
        "#include <utility>\n#include <vector>\nvoid set_instruction(std::vector<int> S, int Z, char A);\n\n\
         // Each call below passes through `decide`, where `old` is the answer that it gave.\n\
         namespace {name} {{\n{decide}\n{set}}}\n\n"
    );
    let [above, below] = [above, below].map(|text| text.replace('\n', code.ending()));
    Some(code.with([above.as_bytes(), &spliced(&code.bytes, 0, &splices)?, below.as_bytes()].concat()))
}
