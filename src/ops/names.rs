//! Keeps users' names apart from each other's and from the crate's.
//!
//! WGSL has one module scope. Every name that a user adds to it gets a prefix: `user_` if all
//! operators share it, `user3_` if it is private to one.

use std::collections::HashMap;

/// Splits WGSL into words, comments and single characters, which join to the text again.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let len = if text.starts_with("//") {
            text.find('\n').unwrap_or(text.len())
        } else if text.starts_with("/*") {
            block_comment_len(text.as_bytes())
        } else if is_word(first) {
            text.find(|c| !is_word(c)).unwrap_or(text.len())
        } else {
            first.len_utf8()
        };
        let token;
        (token, text) = text.split_at(len);
        Some(token)
    })
}

/// Block comments nest.
fn block_comment_len(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

fn is_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn is_blank(token: &str) -> bool {
    token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*")
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.chars().all(is_word) && name.chars().next().is_some_and(|c| !c.is_numeric())
}

/// The names that `module` declares at module scope.
pub(super) fn declared(module: &str) -> Vec<&str> {
    let mut tokens = tokens(module).filter(|token| !is_blank(token));
    let (mut names, mut depth) = (Vec::new(), 0);
    while let Some(token) = tokens.next() {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "alias" | "const" | "override" | "var" if depth == 0 => {
                names.extend(match tokens.next() {
                    Some("<") => tokens.find(|&token| token == ">").and_then(|_| tokens.next()),
                    name => name,
                });
            }
            _ => {}
        }
    }
    names
}

/// Replaces the names in `scope`, except where they are members of a struct. Lines stay in place.
pub(super) fn renamed(text: &str, scope: &HashMap<String, String>) -> String {
    let tokens: Vec<&str> = tokens(text).collect();
    let (mut previous, mut in_struct) = ("", false);
    let mut out = String::new();
    for (index, &token) in tokens.iter().enumerate() {
        let next = || tokens[index + 1..].iter().find(|token| !is_blank(token));
        let is_member = || previous == "." || (in_struct && next() == Some(&":"));
        out += scope.get(token).filter(|_| !is_member()).map_or(token, String::as_str);
        in_struct = token == "struct" || (in_struct && token != "}");
        if !is_blank(token) {
            previous = token;
        }
    }
    out
}

/// A compiler message with the user's own names again.
pub(crate) fn unprefixed(message: &str) -> String {
    fn original(token: &str) -> Option<&str> {
        token.strip_prefix("user")?.trim_start_matches(char::is_numeric).strip_prefix('_')
    }
    tokens(message).map(|token| original(token).unwrap_or(token)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_module_scope_names_only() {
        let module = "/* fn a /* fn b */ } */ const c = 1; var<private> d: u32; // fn e
            struct F { g: u32 } fn h() { const i = 2; var j = 3; }";
        assert_eq!(declared(module), ["c", "d", "F", "h"]);
    }

    #[test]
    fn leaves_members_alone() {
        let scope = [("m", "user_m"), ("S", "user_S")].map(|(a, b)| (a.into(), b.into())).into();
        assert_eq!(
            renamed("struct S { m : S } fn f(m: S) { return m. m * 1.5 + mm; }", &scope),
            "struct user_S { m : user_S } fn f(user_m: user_S) { return user_m. m * 1.5 + mm; }"
        );
        assert_eq!(unprefixed("`user12_m` or user_S, users_x"), "`m` or S, users_x");
    }
}
