//! A user's WGSL within a shader: checked to stay in its place, measured, and quoted in errors.

use std::ops::Range;
use std::sync::Arc;

use super::tokens::{Token, lines, tokens, without_mark};
use crate::error::{Error, Result};

/// Compilers recurse once for each level. In a browser there is no larger stack to move to.
const MAX_DEPTH: usize = if cfg!(target_family = "wasm") { 512 } else { 8192 };

/// naga's parser stops at 200 levels of any kind, of which a statement and its types take a few.
const MAX_BRACKETS: usize = 190;

/// WGSL promises 127, and the crate puts two around a body.
const MAX_BRACES: usize = 125;

/// An `else` counts as several, since wgpu also recurses to drop it, on whatever stack it is given.
const BRANCH_LEVELS: usize = 4;

/// A piece of a shader, and what its author wrote. The two have the same lines.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub range: Range<usize>,
    pub original: Arc<str>,
    /// About the height of its syntax tree.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub depth: usize,
}

impl Excerpt {
    /// `text` as the start of a shader, without the byte order mark that a file may have.
    ///
    /// A bracket or a comment that is left open would take in the crate's code, and is refused.
    pub fn new(label: &str, text: &str) -> Result<Self> {
        let text = without_mark(text);
        let excerpt = Self { range: 0..text.len(), original: text.into(), depth: 0 };
        let depth = depth(text).map_err(|token| {
            let (bracket, before) = (token.text, &text[..token.start]);
            let message = match bracket {
                ")" | "]" | "}" => format!("a `{bracket}` closes nothing{}", excerpt.quote(before)),
                "{" => {
                    let number = lines(before).count();
                    format!("the `{{` on line {number} is never closed{}", excerpt.quote(text))
                }
                _ => format!("a `{bracket}` is never closed{}", excerpt.quote(before)),
            };
            Error::Shader { what: label.into(), message }
        })?;
        let [brackets, braces] = nesting(text).map(|levels| levels as u64);
        let what = || format!("WGSL in {label}");
        Error::check_limit(what, "levels of nested braces", braces, MAX_BRACES as u64)?;
        Error::check_limit(what, "levels of nested brackets", brackets, MAX_BRACKETS as u64)?;
        let what = || format!("an expression or a chain of `else if` in {label}");
        Error::check_limit(what, "levels of nesting", depth as u64, MAX_DEPTH as u64)?;
        Ok(Self { depth, ..excerpt })
    }

    /// As [`new`](Self::new), for the body of a function that has a result.
    pub fn body(label: &str, text: &str) -> Result<Self> {
        let excerpt = Self::new(label, text)?;
        if tokens(text).any(|token| token.text == "return") {
            return Ok(excerpt);
        }
        let message = format!("it has no result: write `return ...;`{}", excerpt.quote(text));
        Err(Error::Shader { what: label.into(), message })
    }

    /// The author's line at which `before`, a start of the excerpt, ends; or the nearest with text.
    pub fn quote(&self, before: &str) -> String {
        let last = lines(before).count();
        let written =
            || lines(&self.original).map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let nearest = written().take_while(|&(_, number)| number <= last).last();
        let (line, number) = nearest.or_else(|| written().next()).unwrap_or(("", 1));
        match line.char_indices().nth(400) {
            Some((end, _)) => format!("\n  line {number}: {}...", &line[..end]),
            None => format!("\n  line {number}: {line}"),
        }
    }
}

/// The most brackets of any kind that are open at once in `text`, and the most braces. A parser also
/// enters the `<` of an array type, and each `*` or `&` in a row.
fn nesting(text: &str) -> [usize; 2] {
    // For each open bracket, the array types that were open outside it.
    let (mut outer, mut arrays, mut braces, mut signs) = (Vec::new(), 0usize, 0, 0);
    let (mut most, mut behind) = ([0; 2], "");
    for Token { text, .. } in tokens(text) {
        let closable = arrays - outer.last().unwrap_or(&0);
        match text {
            "(" | "[" | "{" => outer.push(arrays),
            ")" | "]" | "}" => arrays = outer.pop().unwrap_or(0),
            "<" if behind == "array" => arrays += 1,
            ">" | ">>" | ">=" => arrays -= closable.min(text.matches('>').count()),
            ";" => arrays -= closable,
            _ => {}
        }
        braces = braces + usize::from(text == "{") - usize::from(text == "}");
        signs = if matches!(text, "*" | "&") { signs + 1usize } else { 0 };
        most = [most[0].max(outer.len() + arrays + signs.saturating_sub(1)), most[1].max(braces)];
        behind = text;
    }
    most
}

/// What lies in one pair of brackets.
#[derive(Default)]
struct Group<'a> {
    opener: Token<'a>,
    /// The height of the statements and arguments that have ended.
    height: usize,
    /// The levels that the current one's `else`s put the rest of it in.
    branches: usize,
    /// Its operators since then, each of which nests what is on one side of it.
    links: usize,
    /// The height of its tallest group.
    inner: usize,
    /// Its open `<`s, within which a comma may part template arguments.
    angles: usize,
}

impl Group<'_> {
    fn end_item(&mut self) -> usize {
        let height = self.height.max(self.branches + self.links + self.inner);
        *self = Self { opener: self.opener, height, ..Self::default() };
        height
    }
}

/// The height of the syntax tree of `text`, or the bracket or comment that has no partner.
fn depth(text: &str) -> Result<usize, Token<'_>> {
    let (mut outer, mut group, mut behind) = (Vec::new(), Group::default(), ["", ""]);
    for token in tokens(text) {
        if behind[1] == "}" && token.text != "else" {
            group.end_item();
        }
        match token.text {
            "/*" => return Err(token),
            "(" | "[" | "{" => {
                group.links += usize::from([behind[1], token.text] == ["]", "["]);
                let inner = Group { opener: token, ..Group::default() };
                outer.push(std::mem::replace(&mut group, inner));
            }
            ")" | "]" | "}" => {
                if !matches!([group.opener.text, token.text], ["(", ")"] | ["[", "]"] | ["{", "}"])
                {
                    let is_spare = outer.is_empty() || group.opener.text == "{";
                    return Err(if is_spare { token } else { group.opener });
                }
                let height = group.end_item() + 1;
                group = outer.pop().expect("it has an opener");
                group.inner = group.inner.max(height);
            }
            ";" => _ = group.end_item(),
            "," if group.angles == 0 => _ = group.end_item(),
            // Only a run of accessors nests.
            "." => group.links += usize::from(behind[0] == "." || behind[1] == "]"),
            "," | ":" | "@" => {}
            "else" => {
                let branches = group.branches + BRANCH_LEVELS;
                group.end_item();
                group.branches = branches;
            }
            symbol if !token.is_alphanumeric() => {
                group.links += 1;
                group.angles = match symbol {
                    "<" => group.angles + 1,
                    ">" | ">>" => group.angles.saturating_sub(symbol.len()),
                    _ => group.angles,
                };
            }
            _ => {}
        }
        behind = [behind[1], token.text];
    }
    if outer.is_empty() { Ok(group.end_item()) } else { Err(group.opener) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_follows_what_nests_and_not_what_is_long() {
        let depth = |open: &str, item: &str, close: &str| {
            depth(&format!("{open}{}{close}", item.repeat(100))).unwrap()
        };
        for link in
            [" + a", " && a.x", ".xy", "[0]", ".a[0]", " + array<u32, 1>()", " else if a {}"]
        {
            assert!(depth("a", link, ";") >= 99, "{link}");
        }
        for item in ["a = b + c;", "if a < b { c(); } else { d(); }", "case 1 { a(); }"] {
            assert!(depth("{", item, "}") < 9, "{item}");
        }
        assert!(depth("if a {}", " else if b < c && c < d + e {}", "") < 100 * BRANCH_LEVELS + 9);
        assert!(depth("array(", "vec2<f32>(-1.0, 2.0), ", ")") < 9);
    }
}
