//! Gives the names in a user's WGSL their prefixes.
//!
//! A name is replaced wherever it stands for a declaration, so locals that shadow it still do.

use std::borrow::Cow;
use std::collections::HashMap;

use super::tokens::{Token, tokens};
use crate::data::{Owner, escaped, unescaped, without_prefix};
use crate::naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

/// The names that an operator sees, each with those that it hides below it.
#[derive(Default)]
pub(super) struct Scope<'a>(HashMap<&'a str, Vec<Meaning>>);

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub owner: Owner,
    /// Whether it is known to be neither a function nor a type.
    pub is_value: bool,
}

impl<'a> Scope<'a> {
    pub fn declare(&mut self, name: &'a str, meaning: Meaning) {
        self.0.entry(name).or_default().push(meaning);
    }

    /// Takes back the latest declaration of `name`.
    pub fn forget(&mut self, name: &str) {
        self.0.get_mut(name).and_then(Vec::pop);
    }

    /// The prefixed name. A parameter `mix` leaves calls of WGSL's `mix` alone.
    pub fn resolve(&self, name: &str, is_called: bool) -> Option<String> {
        let Meaning { owner, is_value } = *self.0.get(name)?.last()?;
        let is_built_in = is_value && is_called && BUILTIN_IDENTIFIERS.contains(&name);
        let owner = if owner == Owner::Constructor && !is_called { Owner::Element } else { owner };
        (!is_built_in).then(|| owner.prefixed(name))
    }
}

/// The bytes of the directives that `text` opens with.
pub(crate) fn directives_len(text: &str) -> usize {
    let (mut tokens, mut len) = (tokens(text), 0);
    while let Some("enable" | "requires" | "diagnostic") = tokens.next().map(|token| token.text) {
        let Some(end) = tokens.find(|token| token.text == ";") else { break };
        len = end.end();
    }
    len
}

/// Passes each name in `text` to `resolve`, with whether it is called with arguments. Lines stay in place.
pub(crate) fn renamed(text: &str, resolve: impl Fn(&str, bool) -> Option<String>) -> String {
    replaced(text, resolve, escaped)
}

/// The same for linked text that goes back to its user, whose members and locals get their names again.
pub(crate) fn exported(text: &str, resolve: impl Fn(&str, bool) -> Option<String>) -> String {
    replaced(text, resolve, unescaped)
}

fn replaced(
    text: &str,
    resolve: impl Fn(&str, bool) -> Option<String>,
    otherwise: fn(&str) -> Cow<'_, str>,
) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    let (mut tokens, mut position) = (tokens(text).peekable(), Position::default());
    while let Some(token) = tokens.next() {
        let next = tokens.peek().map_or("", |next| next.text);
        if token.is_alphanumeric() {
            let is_name = position.takes_name(token.text, next);
            let is_called = next == "("
                && super::tokens::tokens(&text[token.end()..])
                    .nth(1)
                    .is_some_and(|it| it.text != ")");
            let name = is_name.then(|| resolve(token.text, is_called)).flatten();
            out += &text[copied..token.start];
            out += &name.map_or_else(|| otherwise(token.text), Into::into);
            copied = token.end();
        }
        position.advance(token);
    }
    out + &text[copied..]
}

/// What tells a declaration's name from a member, an attribute or a keyword of the same spelling.
#[derive(Default)]
struct Position<'a> {
    /// The last two tokens.
    behind: [&'a str; 2],
    in_struct: bool,
    in_selectors: bool,
    /// Among the arguments of an attribute that takes no expressions.
    in_labels: bool,
}

impl<'a> Position<'a> {
    fn takes_name(&self, name: &str, next: &str) -> bool {
        match (self.behind, name) {
            ([_, "." | "@"], _) => false,
            _ if self.in_labels || (self.in_struct && next == ":") => false,
            (["var" | "ptr", "<"], "function" | "private" | "workgroup") => false,
            // A parameter may be called as a keyword is. It is meant where an operand is due.
            (_, "default") if self.in_selectors => false,
            (["for", "("], "var" | "let" | "const") => false,
            ([_, "" | "{" | "}" | ";" | ")" | ":" | "else" | "break"], _) => !is_keyword(name),
            _ => true,
        }
    }

    fn advance(&mut self, Token { text, .. }: Token<'a>) {
        match (self.behind, text) {
            ([_, "" | "}" | ";"], "struct") => self.in_struct = true,
            ([_, "{" | "}"], "case") => self.in_selectors = true,
            (["@", "builtin" | "interpolate" | "diagnostic"], "(") => self.in_labels = true,
            (_, "}") => self.in_struct = false,
            (_, "{") => self.in_selectors = false,
            (_, ")") => self.in_labels = false,
            _ => {}
        }
        self.behind = [self.behind[1], text];
    }
}

/// Whether `name` can open a declaration, a statement or a clause.
fn is_keyword(name: &str) -> bool {
    "_ alias break case const const_assert continue continuing default discard else fn for if let \
     loop override return struct switch var while"
        .split(' ')
        .any(|keyword| keyword == name)
}

/// A compiler's message with the user's own names again.
pub(crate) fn unprefixed(message: &str) -> String {
    let names = message.split_inclusive(|c| !unicode_ident::is_xid_continue(c));
    names.map(|name| without_prefix(name).unwrap_or(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_members_alone_and_can_be_undone() {
        let resolve = |name: &str, _| ["m", "S"].contains(&name).then(|| format!("user_{name}"));
        let text = "struct S { @m(m) m : S } fn f(user_m: S) { return m. m * 1.5 + mm.__m; }";
        let linked = "struct user_S { @m(user_m) m : user_S } \
            fn f(user0_user_m: user_S) { return user_m. m * 1.5 + mm.user0___m; }";
        assert_eq!(renamed(text, resolve), linked);
        assert_eq!(unprefixed(linked), text);
    }
}
