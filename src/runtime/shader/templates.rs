//! The templates of `wgsl/`, in minijinja. Statements are comments that start with `//#`.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Rest;
use minijinja::{Environment, Error, UndefinedBehavior, Value};

use crate::linker::{declared, renamed};

/// A file of `wgsl/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    pub path: &'static str,
    pub text: &'static str,
}

/// The template `wgsl/{name}.wgsl`.
macro_rules! wgsl {
    ($name:expr) => {
        $crate::runtime::Template {
            path: concat!($name, ".wgsl"),
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $name, ".wgsl")),
        }
    };
}
pub(crate) use wgsl;

macro_rules! library {
    ($($folder:ident: $($name:ident)*;)*) => {
        &[$($(wgsl!(concat!(stringify!($folder), "/", stringify!($name))),)*)*]
    };
}

/// What a template can include or import.
const LIBRARY: &[Template] = library! {
    runtime: entry formulas params ports sources tiles;
    lib: balance bins bits broadcast chain compact comparison cut_path digit_chain digits heads keyed keys
        lanes long_items look_back offsets order posts rank ranked reduction rows runs same search segment_totals
        segments slots spans spin_limit stash team_scan tile_merge tile_scan tile_sort u64 winners
        workgroup_scan;
};

impl Hash for Template {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

impl Template {
    /// If `traced`, each line of WGSL ends in a comment that says where it was written.
    pub(super) fn render(&self, variables: Value, traced: bool) -> Result<String, Error> {
        static PLAIN: LazyLock<Environment<'static>> = LazyLock::new(|| environment(false));
        static TRACED: LazyLock<Environment<'static>> = LazyLock::new(|| environment(true));
        let environment = if traced { &TRACED } else { &PLAIN };
        environment.render_named_str(self.path, &self.source(traced), variables)
    }

    fn source(&self, traced: bool) -> String {
        let line = |(line, number): (&str, u32)| match traced && !line.starts_with("//#") {
            true => format!("{line} // wgsl/{}:{number}\n", self.path),
            false => format!("{line}\n"),
        };
        self.text.lines().zip(1..).map(line).collect()
    }
}

fn environment(traced: bool) -> Environment<'static> {
    // Its built-in functions would be a fifth of what the crate adds to a web build.
    let mut environment = Environment::empty();
    let syntax =
        SyntaxConfig::builder().line_statement_prefix("//#").keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the prefix is valid"));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.add_function("range", |from: i32, to: Option<i32>, step: Option<usize>| {
        Value::from_iter(to.map_or(0..from, |to| from..to).step_by(step.unwrap_or(1)))
    });
    environment.add_test("defined", |value: Value| !value.is_undefined());
    environment.add_filter("at_most", u32::min);
    environment.add_filter("around", around);
    environment.add_filter("join", join);
    environment.add_filter("instance", instance);
    environment.add_filter("unroll", unroll);
    environment.add_filter("full_tile_if", full_tile_if);
    environment.add_filter("log2", u32::ilog2);
    environment.add_filter("padded", |entries: u32| format!("{}u", entries + entries / 32));
    environment.set_loader(move |path| {
        Ok(LIBRARY.iter().find(|file| file.path == path).map(|file| file.source(traced)))
    });
    environment
}

/// The `pieces`, with one of the `arguments` between each two.
fn around(pieces: Value, arguments: Rest<Value>) -> Result<String, Error> {
    let arguments = arguments.iter().map(Value::to_string).chain([String::new()]);
    Ok(pieces
        .try_iter()?
        .zip(arguments)
        .map(|(piece, argument)| format!("{piece}{argument}"))
        .collect())
}

fn join(items: Value, between: &str) -> Result<String, Error> {
    Ok(Vec::from_iter(items.try_iter()?.map(|item| item.to_string())).join(between))
}

/// Makes an instance of a generic `block`. What it declares gets the `prefix`, and each name that
/// one of the maps in `arguments` has a string for stands for that.
fn instance(block: &str, prefix: &str, arguments: Rest<Value>) -> Result<String, Error> {
    let mut names = HashMap::new();
    for map in arguments.iter() {
        for formal in map.try_iter()? {
            let actual = map.get_item(&formal)?;
            names.extend(actual.as_str().map(|actual| (formal.to_string(), actual.to_owned())));
        }
    }
    if !prefix.is_empty() {
        names.extend(declared(block).into_iter().map(|own| (own.into(), format!("{prefix}{own}"))));
    }
    Ok(renamed(block, |name, _| names.get(name).cloned()))
}

/// Repeats `body` with `index` as a constant from 0 below `count`, or loops over it if `rolled`.
///
/// wgpu adds a counter to every loop, which stops drivers from keeping arrays in registers.
fn unroll(body: &str, index: &str, count: u32, rolled: Option<bool>) -> String {
    if rolled == Some(true) {
        return format!("for (var {index} = 0u; {index} < {count}u; {index}++) {{\n{body}}}\n");
    }
    (0..count).map(|k| format!("{{ const {index} = {k}u;\n{body}}}\n")).collect()
}

/// Compiles `body` twice: with `full_tile` set, and so no range checks, where `condition` holds.
///
/// A check around each store is a branch, which serialises the loads that feed it. Code that would
/// gain little is compiled `once`, with its checks.
fn full_tile_if(body: &str, condition: &str, once: Option<bool>) -> String {
    if once == Some(true) {
        return body.into();
    }
    format!(
        "if {condition} {{\nfull_tile = true;\n{body}full_tile = false;\n}} else {{\n{body}}}\n"
    )
}
