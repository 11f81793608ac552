use super::*;

/// Tries every set of terms, the smallest first.
fn brute_force(costs: &[u32], lists: &[Vec<usize>]) -> Option<Vec<usize>> {
    let singles = (0..costs.len()).map(|a| vec![a]);
    let pairs = (0..costs.len()).flat_map(|a| (0..a).map(move |b| vec![b, a]));
    let hits = |terms: &Vec<usize>| lists.iter().all(|list| terms.iter().any(|term| list.contains(term)));
    singles
        .chain(pairs)
        .filter(hits)
        .min_by_key(|terms| (terms.len(), terms.iter().map(|&term| costs[term]).sum::<u32>()))
}

/// The lines that are new when `right`, with `missing` taken out, is made to set its table again.
fn restored(right: &str, missing: &str) -> Vec<String> {
    let [right, wrong] = [right, &right.replace(missing, "")].map(|text| format!("#include \"robot.h\"\n{text}"));
    let [right, wrong] = [right, wrong].map(|text| Submission::of_text(&text));
    let reached = right.table.entries().map(|entry| entry.0).collect();
    let wish = Wish { table: &right.table, reached: &reached, lines: &[] };
    let restated = restate(&wrong, &wish, &brute_force, &Control::default()).unwrap();
    assert!(restated.table == right.table && wrong.table != right.table);
    restated.code.lines().into_iter().filter(|line| !wrong.code.lines().contains(line)).collect()
}

const LOOPS: &str = "for (int w = -2; w < 2; w++) for (int s = -2; s < 2; s++) for (int e = -2; e < 2; e++)";

#[test]
fn a_case_goes_into_its_chain_with_the_authors_flag() {
    let case = "\n        else if (free_below) set_instruction(v, 1, 'S');";
    let right = format!(
        "void program_pulibot() {{\n    {LOOPS} {{\n        std::vector<int> v = {{0, w, s, e, 1}};
        bool free_below = s == 0;
        if (e == 0) set_instruction(v, 1, 'E');{case}
        else set_instruction(v, 1, 'T');\n    }}\n}}"
    );
    assert_eq!(restored(&right, case), [&case[1..]]);
}

#[test]
fn a_case_returns_where_the_author_returns_and_asks_the_authors_helper() {
    let case = "\n  if(open(1)) return {1,'S'};";
    let right = format!(
        "std::pair<int,char> decide(std::vector<int> S) {{\n  auto open=[&](int d){{return S[1+d]==0||S[1+d]==1;}};
  int d=2;\n  if(open(d)) return {{1,'E'}};{case}\n  return {{0,'T'}};\n}}
void program_pulibot() {{ {LOOPS} {{ auto [z,a]=decide({{0,w,s,e,1}}); set_instruction({{0,w,s,e,1}},z,a); }} }}"
    );
    assert_eq!(restored(&right, case), [&case[1..]]);
}

#[test]
fn a_program_that_lists_its_calls_gets_one_more() {
    let call = "\n\tset_instruction({0, 1, 0, -2, -2}, 1, 'S');";
    let right =
        format!("void program_pulibot() {{\n\tset_instruction({{0, -2, 0, 0, -2}}, 1, 'E'); // East first.{call}\n}}");
    assert_eq!(restored(&right, call), [&call[1..]]);
}

#[test]
fn calls_in_a_macro_go_through_one_function() {
    let right = format!(
        "#define ALL(x) {LOOPS} set_instruction({{0, w, s, e, 1}}, 1, x)\n\
         void program_pulibot() {{ ALL(s == 0 ? 'S' : 'T'); }}"
    );
    let new = restored(&right, "s == 0 ? 'S' : ");
    assert_eq!(
        new[..2],
        ["static void set_mended(std::vector<int> S, int Z, char A) {", "    if (S[2] == 0) Z = 1, A = 'S';"]
    );
}

#[test]
fn a_case_sets_only_the_variable_that_must_change() {
    let case = "\n    if (w == -2) col = 2;";
    let right = format!(
        "void program_pulibot() {{ {LOOPS} {{\n    int col = s + 2;\n    char act = \"WSEN\"[e + 2];{case}
    set_instruction({{0, w, s, e, 1}}, col, act);\n}} }}"
    );
    assert_eq!(restored(&right, case), [&case[1..]]);
}
