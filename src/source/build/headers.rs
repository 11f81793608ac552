//! The headers of a submission: the standard ones that can be precompiled, and its author's own.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

const HEADER_ENDINGS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];
const MOST_HEADERS: usize = 500;
const MOST_BYTES: u64 = 16 << 20;

/// A standard header that a source includes before it does anything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prelude {
    Vector,
    Everything,
}

/// `text` from its first token on.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\r', '\n']);
        let comment = match text.get(..2) {
            Some("//") => text.split_once(['\r', '\n']),
            Some("/*") => text[2..].split_once("*/"),
            _ => None,
        };
        match comment {
            // A backslash may join the next line to this one.
            Some((comment, rest)) if !comment.contains('\\') => text = rest,
            _ => return text,
        }
    }
}

/// The largest header that can be put in front of `code` without changing whether it builds.
///
/// Standard headers may come in any order, so this reads the opening run of `#include` lines, and
/// stops at anything else: after a `#define` or a `#pragma`, a header may mean something else.
pub fn prelude(code: &[u8]) -> Option<Prelude> {
    let text = String::from_utf8_lossy(code);
    let (mut rest, mut found) = (&*text, None);
    while let Some(directive) = after_comments(rest).strip_prefix('#')
        && let Some(named) = directive.trim_start_matches([' ', '\t']).strip_prefix("include")
        && let Some(named) = Some(named.trim_start_matches([' ', '\t'])).filter(|named| named.starts_with(['<', '"']))
        && let Some((name, after)) = named[1..].split_once(['>', '"'])
    {
        found = found.max(match (&named[..1], name) {
            (_, "bits/stdc++.h") => Some(Prelude::Everything),
            ("\"", "robot.h") | ("<", "vector") => Some(Prelude::Vector),
            ("<", _) if !name.contains('/') => None,
            _ => break,
        });
        // What else stands on the line is no directive.
        if after.split(['\r', '\n']).next().is_some_and(|line| line.contains('#') && !line.contains("//")) {
            break;
        }
        rest = after;
    }
    found
}

/// The author's headers that `code` names, and that those name in turn, by their paths below `home`.
///
/// A build gets copies of these and nothing else from there: not a neighbour's source, not a file
/// above `home`, and not what a link points to elsewhere.
pub fn own_headers(code: &[u8], home: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut headers = BTreeMap::new();
    let Ok(home) = home.canonicalize() else { return headers };
    let is_header =
        |path: &Path| path.extension().is_some_and(|ending| HEADER_ENDINGS.iter().any(|known| ending == *known));
    let mut unread = vec![(PathBuf::new(), code.to_vec())];
    while let Some((folder, text)) = unread.pop() {
        // Any quoted name counts, since a macro may stand for it.
        for name in String::from_utf8_lossy(&text).split('"').map(Path::new).filter(|name| is_header(name)) {
            let Some(path) = below(&folder.join(name)).filter(|path| !headers.contains_key(path)) else { continue };
            let Ok(real) = home.join(&path).canonicalize() else { continue };
            let is_plain = real.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES);
            if real.starts_with(&home)
                && is_header(&real)
                && is_plain
                && headers.len() < MOST_HEADERS
                && let Ok(bytes) = std::fs::read(real)
            {
                unread.push((path.parent().unwrap_or(&folder).into(), bytes.clone()));
                headers.insert(path, bytes);
            }
        }
    }
    headers
}

/// `path` without `.` and `..`, if it stays below the folder that it starts from.
fn below(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_opening_includes_are_precompiled() {
        for (code, wanted) in [
            ("// mine\n#include \"robot.h\"\n/* all */ # include<bits/stdc++.h>\nint x;", Some(Prelude::Everything)),
            ("#include <cstdio>\r\n#include \"robot.h\"", Some(Prelude::Vector)),
            ("#include \"robot.h\"\n/*\n#include <bits/stdc++.h>\n*/", Some(Prelude::Vector)),
            ("#include \"robot.h\"\nint y1;\n#include <bits/stdc++.h>", Some(Prelude::Vector)),
            ("#include <vector> #include <bits/stdc++.h>", Some(Prelude::Vector)),
            ("// joined \\\n#include <bits/stdc++.h>", None),
            ("#define int long long\n#include <bits/stdc++.h>", None),
            ("#pragma GCC target(\"avx2\")\n#include <bits/stdc++.h>", None),
            ("#include \"mine.h\"\n#include <vector>", None),
            ("#include <cstdio>", None),
        ] {
            assert_eq!(prelude(code.as_bytes()), wanted, "{code}");
        }
    }

    #[test]
    fn only_headers_below_the_sources_folder_are_taken() {
        let top = tempfile::tempdir().unwrap();
        let home = top.path().join("home");
        std::fs::create_dir_all(home.join("lib")).unwrap();
        for (file, text) in [
            ("above.h", ""),
            ("home/notes.txt", ""),
            ("home/other.cpp", ""),
            ("home/b.hpp", ""),
            ("home/lib/a.h", "#include \"../b.hpp\""),
        ] {
            std::fs::write(top.path().join(file), text).unwrap();
        }
        std::os::unix::fs::symlink("../above.h", home.join("out.h")).unwrap();
        std::os::unix::fs::symlink("notes.txt", home.join("notes.h")).unwrap();
        let above = top.path().join("above.h");
        let names = ["lib/a.h", "../above.h", above.to_str().unwrap(), "notes.txt", "other.cpp", "out.h", "notes.h"];
        let code: String = names.map(|name| format!("#include \"{name}\"\n")).concat();
        let taken: Vec<PathBuf> = own_headers(code.as_bytes(), &home).into_keys().collect();
        assert_eq!(taken, ["b.hpp", "lib/a.h"].map(PathBuf::from));
    }
}
