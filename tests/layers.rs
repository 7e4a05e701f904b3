//! Each module of the library imports only from those below it.

use std::fs;
use std::path::Path;

/// From the bottom up.
const LAYERS: &str = "game value params limits notation json container proof estimate search sweep \
                      table oracle solver play puzzle stats audit picture jobs api routes testing tools";
/// The program uses the library as any other crate does.
const PROGRAM: [&str; 6] = ["bin", "cli", "command", "lib", "main", "web"];

/// The code in a file or folder, without tests and comments.
fn code(path: &Path) -> String {
    if path
        .file_stem()
        .unwrap()
        .to_string_lossy()
        .ends_with("tests")
    {
        return String::new();
    } else if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
    lines.map(|line| format!("{line}\n")).collect()
}

/// The first name of each path that starts at `crate::`, with `crate::{a::…, b::…}` as two.
fn imports(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![usize::from(rest.starts_with('{'))]);
        for (at, mark) in rest.char_indices() {
            match mark {
                '{' => depth += 1,
                '}' => depth -= 1,
                ',' if depth == 1 => starts.push(at + 1),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
        let name = |start: usize| {
            rest[start..]
                .trim_start()
                .split(|c: char| !c.is_alphanumeric())
                .next()
        };
        names.extend(
            starts
                .into_iter()
                .filter_map(name)
                .filter(|name| !name.is_empty()),
        );
    }
    names
}

#[test]
fn imports_point_down() {
    assert_eq!(
        imports("use crate::{a::{B, C}, d::E}; crate::f::G"),
        ["a", "d", "f"]
    );
    let height = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name);
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if PROGRAM.contains(&module) {
            continue;
        }
        let own = height(module).unwrap_or_else(|| panic!("{module} has no layer"));
        for name in imports(&code(&path)) {
            assert!(
                height(name).is_some_and(|other| other <= own),
                "{module} imports {name}"
            );
        }
    }
}

#[test]
fn the_checker_imports_only_the_rules_and_the_file_reader() {
    let code = code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/proof/check"));
    let mut names = imports(&code);
    names.sort_unstable();
    names.dedup();
    assert_eq!(names, ["container", "game", "proof"]);
}
