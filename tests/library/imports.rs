//! Imports run one way: no files import each other in a circle, and no folders do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// A module's path from the crate's root.
type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The code of each module below `folder`, without its comments and tests.
fn read(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let own = match stem {
            "mod" | "lib" | "main" => module.to_vec(),
            _ => [module, &[stem.to_owned()]].concat(),
        };
        if path.is_dir() && stem != "tests" {
            read(&path, &own, sources);
        } else if path.extension().is_some_and(|end| end == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let comments = Regex::new(r"(?m)^\s*//.*").unwrap();
            sources.insert(own, comments.replace_all(code, "").into_owned());
        }
    }
}

/// Every `a::b::c` in the code, with braces multiplied out. Passing a name on is not using it.
fn paths(code: &str) -> Vec<String> {
    let passed_on = Regex::new(r"pub(\(\w+\))? use [^;]+;").unwrap();
    let group = Regex::new(r"([\w:]+::)\{([^{}]*)\}").unwrap();
    let mut code = passed_on.replace_all(code, "").into_owned();
    while let Some(found) = group.captures(&code) {
        let items = found[2]
            .split(',')
            .map(|item| format!("{}{}", &found[1], item.trim()));
        code = code.replacen(&found[0], &items.collect::<Vec<_>>().join(","), 1);
    }
    let path = Regex::new(r"\w+(::\w+)+").unwrap();
    path.find_iter(&code)
        .map(|found| found.as_str().to_owned())
        .collect()
}

/// The module that holds what `path` names in `from`, if it is one of ours.
fn resolve(from: &Module, path: &str, sources: &BTreeMap<Module, String>) -> Option<Module> {
    let mut module = from.clone();
    for (position, name) in path.split("::").enumerate() {
        let child = [&module[..], &[name.to_owned()]].concat();
        match name {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if sources.contains_key(&child) => module = child,
            _ if position == 0 => return None,
            // A module of another crate that is passed on under this name.
            _ if name.starts_with(char::is_lowercase) && !path.ends_with(name) => return None,
            _ => {
                // The name may be passed on from below, or from anywhere in the crate.
                let item = format!(r"\b(fn|struct|enum|type|const|static|trait) {name}\b");
                let item = Regex::new(&item).unwrap();
                let holders = || sources.iter().filter(|(_, code)| item.is_match(code));
                let below = holders().find(|(holder, _)| holder.starts_with(&module));
                return Some(
                    below
                        .or(holders().next())
                        .map_or(module, |(holder, _)| holder.clone()),
                );
            }
        }
    }
    Some(module)
}

/// What is left when everything that is in no circle has been peeled off.
fn circles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|module, imports| {
            imports.iter().any(|import| before.contains_key(import))
                && before.values().any(|imports| imports.contains(module))
        });
        if graph.len() == before.len() {
            return graph;
        }
    }
}

#[test]
fn no_files_or_folders_import_each_other() {
    for root in ["src", "cli"] {
        let mut sources = BTreeMap::new();
        read(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(root),
            &[],
            &mut sources,
        );
        let (mut files, mut rooms) = (Graph::new(), Graph::new());
        for (from, code) in &sources {
            let imports = paths(code).into_iter();
            for to in imports.filter_map(|path| resolve(from, &path, &sources)) {
                if to != *from {
                    files.entry(from.clone()).or_default().insert(to.clone());
                }
                if let (Some(a), Some(b)) = (from.first(), to.first())
                    && a != b
                {
                    rooms
                        .entry(vec![a.clone()])
                        .or_default()
                        .insert(vec![b.clone()]);
                }
            }
        }
        assert!(files.len() > 40, "the imports of {root} were not found");
        assert_eq!(circles(files), Graph::new(), "files in {root}");
        assert_eq!(circles(rooms), Graph::new(), "folders in {root}");
    }
}
