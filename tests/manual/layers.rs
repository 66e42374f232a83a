//! Holds `model-core` to the layers that `docs/architecture.md` lists.

use super::{read, root};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Module = Vec<String>;

/// The folders in each row of the page's table, from the top.
fn layers() -> Vec<Vec<String>> {
    let page = read("docs/architecture.md");
    let table = page.split("\n\n").find(|it| it.starts_with("| Layer |")).unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split(" |").next());
    cells.map(|cell| cell.split(", ").map(|it| it.replace('`', "")).collect()).collect()
}

/// Each module under `folder`, with the paths in this crate that its code names. Tests may name any.
fn find_uses(folder: &Path, parent: &[String], uses: &mut BTreeMap<Module, BTreeSet<Module>>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module = [parent, &[name.clone()][..usize::from(name != "mod")]].concat();
        if name == "tests" || name == "agreement" {
            continue;
        } else if path.is_dir() {
            find_uses(&path, &module, uses);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let named = paths_in(&read(&path), &module);
            uses.insert(module, named);
        }
    }
}

fn paths_in(text: &str, module: &[String]) -> BTreeSet<Module> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut paths = BTreeSet::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        // `a::{b, c::d}` names `a::b` and `a::c::d`.
        let prefix = line.split_once("::{").and_then(|(head, _)| head.rsplit(' ').next());
        for word in line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)) {
            let is_in_braces = prefix.is_some() && !word.ends_with("::") && word != "use";
            let prefix = prefix.filter(|_| is_in_braces && !word.is_empty());
            let whole = prefix.map_or(word.to_owned(), |prefix| format!("{prefix}::{word}"));
            let parts: Vec<_> = whole.split("::").filter(|it| !it.is_empty()).collect();
            let ups = parts.iter().take_while(|&&part| part == "super").count();
            let (base, rest) = match parts.first() {
                Some(&"crate") => (&module[..0], &parts[1..]),
                Some(&"super") => (&module[..module.len() - ups], &parts[ups..]),
                _ => continue,
            };
            let rest = rest.iter().map(ToString::to_string);
            paths.insert(base.iter().cloned().chain(rest).collect());
        }
    }
    paths
}

fn uses() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut uses = BTreeMap::new();
    for layer in layers().concat() {
        find_uses(&root().join("model-core/src").join(&layer), &[layer], &mut uses);
    }
    uses
}

#[test]
fn every_folder_is_a_layer() {
    let entries = root().join("model-core/src").read_dir().unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    let folders: BTreeSet<_> = folders.map(|it| it.file_name().into_string().unwrap()).collect();
    assert_eq!(folders, layers().concat().into_iter().collect());
}

#[test]
fn a_layer_uses_only_those_above_it_and_a_check_no_other_but_exhaustive() {
    let layers = layers();
    let row = |folder: &String| layers.iter().position(|row| row.contains(folder));
    let mut faults = Vec::new();
    for (module, paths) in uses() {
        for path in paths.iter().filter(|path| !path.is_empty()) {
            let is_allowed = match (&module[..], &path[..]) {
                ([a, check, ..], [b, other, ..]) if a == "checks" && b == "checks" => {
                    other == check || other == "exhaustive"
                }
                // What is no layer is a public name, which would hide where it comes from.
                _ => {
                    module[0] == path[0]
                        || row(&path[0]).is_some_and(|it| Some(it) < row(&module[0]))
                }
            };
            faults.extend((!is_allowed).then(|| (module.join("::"), path.join("::"))));
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn the_shared_core_has_no_import_cycle() {
    let mut uses = uses();
    uses.retain(|module, _| ["explore", "report", "run"].contains(&&*module[0]));
    let file_of = |path: &Module| {
        (1..=path.len()).rev().map(|len| path[..len].to_vec()).find(|it| uses.contains_key(it))
    };
    let files = |paths: &BTreeSet<Module>| paths.iter().filter_map(file_of).collect();
    let mut left: BTreeMap<_, BTreeSet<_>> = uses.iter().map(|(it, to)| (it, files(to))).collect();
    assert!(left.values().filter(|used| !used.is_empty()).count() > 20);
    while let Some(&leaf) =
        left.keys().find(|&&it| !left[it].iter().any(|to| left.contains_key(to)))
    {
        left.remove(leaf);
    }
    assert_eq!(Vec::from_iter(left.keys().map(|it| it.join("::"))), [""; 0]);
}
