//! The crate's modules import one way.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Asserts that no file of a layer in `folder` names a later one by its path from `root`.
fn assert_one_way(folder: &str, root: &str, layers: &[&str]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    for (k, layer) in layers.iter().enumerate() {
        let (text, is_file) = (text_of(&folder.join(layer)), !folder.join(layer).is_dir());
        // Not tests, documentation or what a macro expands to.
        let lines = text.lines().filter(|line| !line.contains("///") && !line.contains("$crate"));
        let code = String::from_iter(lines);
        for later in &layers[k + 1..] {
            let by_super = is_file && code.contains(&format!("super::{later}"));
            assert!(
                !by_super && !code.contains(&format!("{root}::{later}")),
                "{layer} imports {later}"
            );
        }
        // A group, or what the root exports again, would hide the layer.
        let root = format!("{root}::");
        let hides = |path: &str| path.starts_with(|first: char| !first.is_lowercase());
        assert!(!code.split(&root).skip(1).any(hides), "{layer} imports from {root}");
    }
}

fn text_of(module: &Path) -> String {
    match fs::read_dir(module) {
        _ if module.ends_with("tests.rs") => String::new(),
        Ok(entries) => entries.map(|entry| text_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(module.with_extension("rs")).unwrap(),
    }
}

#[test]
fn each_layer_imports_only_those_before_it() {
    let layers =
        ["error", "data", "linker", "ops", "tuning", "runtime", "algorithms", "primitives", "host"];
    assert_one_way("src", "crate", &layers);
    let layers = ["device", "memory", "shader", "context", "lower", "planner", "api"];
    assert_one_way("src/runtime", "crate::runtime", &layers);
    assert_one_way("src/algorithms", "crate::algorithms", &ALGORITHMS);
}

const ALGORITHMS: [&str; 15] = [
    "blocks",
    "moves",
    "reduce",
    "scan",
    "select",
    "rows",
    "segments",
    "runs",
    "sort",
    "merge",
    "search",
    "top_k",
    "histogram",
    "scatter",
    "workgroup",
];

#[test]
fn each_algorithm_has_its_own_folder_of_templates() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert_eq!(fs::read_dir(root.join("src/algorithms")).unwrap().count(), ALGORITHMS.len() + 1);
    for algorithm in ALGORITHMS {
        let text = text_of(&root.join("src/algorithms").join(algorithm));
        let is_named = |rest: &&str| rest.split('"').next().is_some_and(|it| it.ends_with(".wgsl"));
        let named = text
            .split("(\"")
            .filter(is_named)
            .map(|rest| rest.split('"').next().unwrap().to_owned());
        let files = fs::read_dir(root.join("wgsl").join(algorithm)).unwrap();
        let files =
            files.map(|file| format!("{algorithm}/{}", file.unwrap().file_name().display()));
        assert_eq!(BTreeSet::from_iter(named), BTreeSet::from_iter(files));
    }
}
