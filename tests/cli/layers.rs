//! The layers of docs/architecture.md, and no import cycle anywhere.

use crate::ROOT;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each module's path, as in `propose::repair::pool`, with its code before any tests.
fn modules() -> BTreeMap<String, String> {
    let source = Path::new(ROOT).join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: std::path::PathBuf| {
        let name = file
            .strip_prefix(&source)
            .unwrap()
            .to_str()?
            .strip_suffix(".rs")?
            .trim_end_matches("/mod")
            .replace('/', "::");
        let code = std::fs::read_to_string(&file).unwrap().split("#[cfg(test)]\nmod tests {").next()?.to_string();
        (!name.ends_with("tests") && name != "lib" && name != "main").then_some((name, code))
    };
    files.filter_map(module).collect()
}

/// The full paths that the `use` lines of a module name.
fn imports(module: &str, code: &str, re_exports: bool) -> Vec<String> {
    fn paths(tree: &str) -> Vec<String> {
        let Some((stem, rest)) = tree.split_once('{') else { return vec![tree.trim().into()] };
        let mut depth = 0;
        let branches = rest.trim_end().strip_suffix('}').unwrap().split(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        });
        branches.flat_map(paths).map(|path| format!("{}{path}", stem.trim())).collect()
    }
    let starts: &[&str] = if re_exports { &["\npub use ", "\npub(crate) use "] } else { &["\nuse "] };
    let trees = starts.iter().flat_map(|start| code.split(start).skip(1)).map(|rest| rest.split(';').next().unwrap());
    let parent = module.rsplit_once("::").map_or("", |split| split.0);
    let full = |path: String| match path.split_once("::") {
        Some(("crate", rest)) => rest.to_string(),
        Some(("super", rest)) => format!("{parent}::{rest}"),
        _ => format!("{module}::{path}"),
    };
    trees.flat_map(paths).map(full).collect()
}

/// The module that defines what `path` names, following re-exports.
fn home(path: &str, modules: &BTreeMap<String, String>) -> String {
    let Some((module, name)) = path.rsplit_once("::").filter(|_| !modules.contains_key(path)) else {
        return path.into();
    };
    let exports = modules.get(module).map_or(Vec::new(), |code| imports(module, code, true));
    let source =
        exports.iter().find(|export| !name.is_empty() && *export != path && export.ends_with(&format!("::{name}")));
    home(source.map_or(module, String::as_str), modules)
}

#[test]
fn each_module_uses_only_the_layers_above_it_and_none_is_in_a_cycle() {
    let modules = modules();
    let page = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    let layers: Vec<&str> = cells.flat_map(|cell| cell.split(", ")).map(|name| name.trim_matches(['`', '/'])).collect();
    let layer = |module: &str| layers.iter().position(|layer| module.split("::").next() == Some(layer)).expect(module);
    let used = |(name, code): (&String, &String)| {
        let homes = imports(name, code, false).into_iter().map(|path| home(&path, &modules));
        (name.clone(), homes.filter(|home| home != name).collect())
    };
    let mut left: BTreeMap<String, BTreeSet<String>> = modules.iter().map(used).collect();
    assert!(left["engine::search"].contains("verify::oracle"));
    for (module, uses) in &left {
        assert!(uses.iter().all(|used| layer(used) <= layer(module)), "{module} uses {uses:?}");
    }
    while let Some(leaf) = left.iter().find(|module| module.1.iter().all(|used| !left.contains_key(used))) {
        left.remove(&leaf.0.clone());
    }
    assert!(left.is_empty(), "these are in a cycle, or use one: {:?}", left.keys());
}

#[test]
fn only_the_encodings_name_z3() {
    let naming: Vec<String> =
        modules().into_iter().filter(|module| module.1.contains("z3::")).map(|module| module.0).collect();
    assert_eq!(naming, ["smt::solver"]);
}
