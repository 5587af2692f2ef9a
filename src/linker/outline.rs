//! A module's declarations, as far as its tokens tell.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::tokens::tokens;

/// One at module scope.
#[derive(Default)]
pub(crate) struct Declaration<'a> {
    pub name: &'a str,
    /// From its first attribute to its last `;` or `}`.
    pub tokens: Vec<&'a str>,
    pub bytes: Range<usize>,
}

/// Directives and assertions have no name, and are left out.
pub(crate) fn outline(module: &str) -> Vec<Declaration<'_>> {
    let (mut all, mut open, mut depth) = (Vec::new(), Declaration::default(), 0);
    for token in tokens(module) {
        let start = if open.tokens.is_empty() { token.start } else { open.bytes.start };
        open.bytes = start..token.end();
        open.tokens.push(token.text);
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        if depth == 0 && matches!(token.text, ";" | "}") {
            let whole = std::mem::take(&mut open);
            all.extend(name_in(&whole.tokens).map(|name| Declaration { name, ..whole }));
        }
    }
    all
}

fn name_in<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    let declares =
        |it: &str| matches!(it, "fn" | "struct" | "alias" | "const" | "override" | "var");
    let mut rest = tokens.iter().copied().skip_while(|token| !declares(token)).skip(1);
    match rest.next()? {
        "<" => rest.skip_while(|&token| token != ">").nth(1),
        name => Some(name),
    }
}

/// The names that `module` declares at module scope.
pub(crate) fn declared(module: &str) -> Vec<&str> {
    outline(module).into_iter().map(|declaration| declaration.name).collect()
}

/// The declarations that `root` names, at any remove. A local counts as what it shadows.
pub(crate) fn reached<'a>(module: &'a str, root: &str) -> Vec<Declaration<'a>> {
    let mut all = outline(module);
    let by_name = HashMap::<_, _>::from_iter(all.iter().map(|it| (it.name, it)));
    let (mut pending, mut seen) = (Vec::from_iter(by_name.get(root)), HashSet::new());
    while let Some(declaration) = pending.pop() {
        if seen.insert(declaration.name) {
            let names = declaration.tokens.windows(2).filter(|pair| pair[0] != ".");
            pending.extend(names.filter_map(|pair| by_name.get(pair[1])));
        }
    }
    all.retain(|declaration| seen.contains(declaration.name));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: &str = "/* fn a /* fn b */ } */ const c = 1; @id(4) var<private> d: u32; // fn e
        struct F { g: u32 }; const_assert c > 0; fn h() { const i = d.c; var j = 3; }";

    #[test]
    fn finds_module_scope_names_only() {
        assert_eq!(declared(MODULE), ["c", "d", "F", "h"]);
    }

    #[test]
    fn follows_names_but_not_members() {
        let found = reached(MODULE, "h");
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.name)), ["d", "h"]);
        assert_eq!(&MODULE[found[0].bytes.clone()], "@id(4) var<private> d: u32;");
    }
}
