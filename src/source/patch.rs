//! A change to the table, as code that is added around a contestant's source.

use super::code::Code;
use super::syntax::is_word;
use super::write::{Writer, each_view};
use crate::rules::Change;
use std::collections::BTreeSet;

/// Begins the names that a patch defines. A later patch nests around an earlier one.
const PATCH_MARK: &str = "pulisynth_patch";

/// The contestant's `source`, whole, between lines that apply `change` to its calls.
pub fn patched(code: &Code, change: &Change, top: u8) -> Code {
    let source = &String::from_utf8_lossy(&code.bytes);
    let id = format!("{PATCH_MARK}{}", (1..).find(|n| !source.contains(&format!("{PATCH_MARK}{n}"))).unwrap_or(1));
    // In a source that was patched before, the calls of the earlier patch pass through this one.
    let before = format!(
        "// pulisynth: the program below is unchanged. Its calls pass through the patch at the end of the file.\n\
         #include <vector>\nvoid set_instruction(std::vector<int> S, int Z, char A);\n#pragma push_macro(\"set_instruction\")\n#pragma push_macro(\"program_pulibot\")\n\
         #undef set_instruction\n#undef program_pulibot\n#define set_instruction {id}_record\n#define program_pulibot {id}_original\n\
         void set_instruction(std::vector<int> S, int Z, char A);\n\n"
    );
    let decide = Writer { palette: &change.palette, top }.decide(&change.patches, true);
    let apply = "        if ((w == -2 && e == -2) || (s == -2 && n == -2) || (w < 0 && s < 0 && e < 0 && n < 0)) continue; // In no maze.\n        \
                 Answer &answer = calls[number(view)];\n        answer = decide(answer);\n";
    let after = format!(
        "\n// ---- The patch, written by pulisynth. `old` is what the program above set for the view. ----\n\
         #pragma pop_macro(\"set_instruction\")\n#pragma pop_macro(\"program_pulibot\")\n{}namespace {id} {{\n{decide}\n\
         static std::vector<Answer> calls(22 * 22 * 22 * 22 * 22);\n\
         static int number(const std::vector<int> &S) {{\n    int n = 0;\n    for (int value : S) n = n * 22 + value + 2;\n    return n;\n}}\n\
         static void apply() {{\n{}    for (int n = 0; n < int(calls.size()); n++) {{\n        if (!calls[n].action) continue;\n        \
         for (int i = 4, rest = n; i >= 0; i--, rest /= 22) view[i] = rest % 22 - 2;\n        set_instruction(view, calls[n].colour, calls[n].action);\n    }}\n}}\n}}\n\
         void {id}_record(std::vector<int> S, int Z, char A) {{ {id}::calls[{id}::number(S)] = {{Z, A}}; }}\n\
         void program_pulibot() {{\n    {id}_original();\n    {id}::apply();\n}}\n",
        undefine(source),
        each_view(top, apply),
    );
    let [before, after] = [before, format!("\n{after}")].map(|text| text.replace('\n', code.ending()));
    code.with([before.as_bytes(), &code.bytes, after.as_bytes()].concat())
}

/// `#undef` for each macro of `source`, since the patch may use its name for something else.
fn undefine(source: &str) -> String {
    let defined = source.split(['\n', '\r']).filter_map(|line| {
        line.trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("define")?
            .trim_start()
            .split(|c| !is_word(c))
            .next()
    });
    let names: BTreeSet<&str> =
        defined.filter(|name| !["", "set_instruction", "program_pulibot"].contains(name)).collect();
    names.into_iter().map(|name| format!("#undef {name}\n")).collect()
}
