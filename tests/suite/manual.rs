//! The manual's snippets that rustdoc cannot compile.

const GUIDE: &str = include_str!("../../docs/guide/engines.md");
const ENGINES: [&str; 3] = [
    include_str!("../engines/bevy/src/main.rs"),
    include_str!("../engines/bevy/src/cull.rs"),
    include_str!("../engines/egui/src/chart.rs"),
];

fn unindented(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim(), "\n"]).collect()
}

#[test]
fn the_guide_quotes_the_engines_own_lines() {
    let sources = ENGINES.map(unindented);
    let blocks = GUIDE.split("```rust,ignore").skip(1);
    let snippets = Vec::from_iter(blocks.filter_map(|rest| Some(rest.split_once("```")?.0)));
    assert!(!snippets.is_empty());
    for snippet in snippets {
        let lines = unindented(snippet.trim());
        assert!(sources.iter().any(|source| source.contains(&lines)), "no engine has {snippet}");
    }
}
