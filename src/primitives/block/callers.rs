//! Checks that the entry points which call a block have the workgroup that it was made for.

use crate::error::{Error, Result};
use crate::linker::{Declaration, outline, reached};

/// Refuses an entry point of `shader` that calls the block's `function` and is not one row of `threads`.
/// For each size that only a compiler can work out, it returns an assertion to add to the shader.
pub(super) fn check_callers(shader: &str, function: &str, threads: u32) -> Result<String> {
    let (all, mut assertions) = (outline(shader), String::new());
    for entry in &all {
        let sizes = sizes(entry);
        if sizes.is_empty()
            || !reached(shader, entry.name).iter().any(|it| it.tokens.contains(&function))
        {
            continue;
        }
        let sides = [(threads, "wide"), (1, "high"), (1, "deep")];
        for (size, (wanted, side)) in sizes.into_iter().zip(sides) {
            let refuse = |found: String| {
                let (name, remedy) = (entry.name, format!("give it `@workgroup_size({threads})`"));
                let problem =
                    format!("is {threads}, but the workgroup of `{name}` {found}: {remedy}");
                Err(Error::argument("threads", problem))
            };
            let mut named = size.iter().flat_map(|name| reached(shader, name));
            if let Some(it) = named.find(|it| it.tokens.contains(&"override")) {
                return refuse(format!("depends on the override `{}`", it.name));
            }
            match value(size, &all) {
                Some(size) if size == wanted => {}
                Some(size) => return refuse(format!("is {size} {side}")),
                None => {
                    let why = format!("`{function}` needs one row of {threads} threads.");
                    assertions +=
                        &format!("const_assert {wanted} == ({}); // {why}\n", text(shader, size));
                }
            }
        }
    }
    Ok(assertions)
}

/// The tokens of each argument of a declaration's `@workgroup_size`, if it has one.
fn sizes<'a>(entry: &'a Declaration<'a>) -> Vec<&'a [&'a str]> {
    let attribute = entry.tokens.windows(3).position(|it| it == ["@", "workgroup_size", "("]);
    let open = attribute.map_or(entry.tokens.len(), |at| at + 3);
    let (mut sizes, mut start, mut depth) = (Vec::new(), open, 0);
    for (at, &token) in entry.tokens.iter().enumerate().skip(open) {
        if depth == 0 && matches!(token, "," | ")") {
            sizes.extend((start < at).then(|| &entry.tokens[start..at]));
            start = at + 1;
        }
        depth += i32::from(token == "(") - i32::from(token == ")");
        if depth < 0 {
            break;
        }
    }
    sizes
}

/// That of a decimal literal, or of a constant that is one.
fn value(size: &[&str], all: &[Declaration<'_>]) -> Option<u32> {
    let literal = |token: &str| token.trim_end_matches(['u', 'i']).parse().ok();
    let [token] = size else { return None };
    match all.iter().find(|it| it.name == *token).map(|it| &it.tokens[..]) {
        Some(["const", .., "=", number, ";"]) => literal(number),
        _ => literal(token),
    }
}

/// The stretch of `shader` that has these `tokens`, which are parts of it.
fn text<'a>(shader: &'a str, tokens: &[&str]) -> &'a str {
    let (first, last) = (tokens[0], tokens[tokens.len() - 1]);
    let at = |token: &str| token.as_ptr().addr() - shader.as_ptr().addr();
    &shader[at(first)..at(last) + last.len()]
}
