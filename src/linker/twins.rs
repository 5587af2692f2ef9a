//! Structs that both an element and a user's helpers declare. The two are taken for one if their members agree.

use super::names::unprefixed;
use super::outline::{Declaration, outline};
use super::tokens::{is_line_break, tokens};

/// What a module has declared for an element.
#[derive(PartialEq)]
pub(super) struct Declared {
    /// Each as `name: type`.
    pub members: Vec<String>,
    /// How many of those operators see. If that is not all, a function stands in for WGSL's constructor.
    pub shown: usize,
}

impl Declared {
    pub fn has_constructor(&self) -> bool {
        self.shown < self.members.len()
    }

    /// Whether it can stand in for one `of` the declarations of a `module`.
    fn is_twin(&self, of: &Declaration<'_>, module: &[Declaration<'_>]) -> bool {
        let ["struct", _, "{", members @ .., "}"] = &of.tokens[..] else { return false };
        let own = unprefixed(&self.members[..self.shown].join(","));
        // A constant cannot call a function.
        let constructs = |it: &Declaration<'_>| {
            it.tokens[0] != "fn" && it.tokens.windows(2).any(|pair| pair == [of.name, "("])
        };
        spelt_out(members.iter().copied()) == spelt_out(tokens(&own).map(|token| token.text))
            && !(self.has_constructor() && module.iter().any(constructs))
    }
}

/// Members without their attributes, and with one spelling for each type.
fn spelt_out<'a>(mut tokens: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    while let Some(token) = tokens.next() {
        let is_sized = |stem: &str| {
            (stem.starts_with("vec") || stem.starts_with("mat")) && stem.ends_with(['2', '3', '4'])
        };
        match token.split_at_checked(token.len() - 1) {
            _ if token == "@" => _ = tokens.find(|&token| token == ")"),
            Some((stem, kind @ ("f" | "i" | "u"))) if is_sized(stem) => {
                text += &format!("{stem}<{kind}32>");
            }
            Some((digits, "i" | "u")) if digits.starts_with(char::is_numeric) => text += digits,
            _ => text += token,
        }
    }
    text.trim_end_matches(',').into()
}

/// `module` with blanks in place of each struct for which there is an `element` that is its twin.
pub(super) fn without_twins<'a>(
    module: &str,
    element: impl Fn(&str) -> Option<&'a Declared>,
) -> String {
    let (mut text, all) = (module.to_owned(), outline(module));
    for declaration in all.iter().rev() {
        if element(declaration.name).is_some_and(|element| element.is_twin(declaration, &all)) {
            let bytes = declaration.bytes.clone();
            text.replace_range(bytes.clone(), &module[bytes].replace(|c| !is_line_break(c), " "));
        }
    }
    text
}
