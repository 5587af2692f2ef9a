//! WGSL's lexical rules, as far as names and brackets need them. naga keeps its lexer private.

use unicode_ident::is_xid_continue;

const DIGRAPHS: [&str; 8] = ["&&", "||", "==", "!=", "<=", ">=", "<<", ">>"];

/// A name or keyword, a number's digits or a symbol, and the byte at which it starts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_alphanumeric(&self) -> bool {
        self.text.starts_with(is_xid_continue)
    }
}

/// All of `source` but blanks and comments. A comment that never ends is the token `/*`, and the last.
pub(super) fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_blank);
            let (start, first) = (source.len() - rest.len(), rest.chars().next()?);
            let len = match rest.get(..2) {
                _ if is_xid_continue(first) => {
                    rest.find(|c| !is_xid_continue(c)).unwrap_or(rest.len())
                }
                Some("//") => {
                    rest = rest.trim_start_matches(|c| !is_line_break(c));
                    continue;
                }
                Some(text @ "/*") => {
                    let len = block_comment_len(rest.as_bytes());
                    rest = len.map_or("", |len| &rest[len..]);
                    match len {
                        Some(_) => continue,
                        None => return Some(Token { text, start }),
                    }
                }
                Some(pair) if DIGRAPHS.contains(&pair) => 2,
                _ => first.len_utf8(),
            };
            let text;
            (text, rest) = rest.split_at(len);
            return Some(Token { text, start });
        }
    })
}

/// Block comments nest.
fn block_comment_len(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match &text[at..] {
            [] => return None,
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return Some(at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}') || is_line_break(c)
}

/// The lines of `text`, the last even if it is empty.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|piece| piece.split(is_line_break))
}

/// `text` without the byte order mark that a file may open with.
pub(crate) fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.chars().all(is_xid_continue) && name.starts_with(|c: char| !c.is_numeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_wgsl() {
        let texts = |source| Vec::from_iter(tokens(source).map(|token| token.text));
        assert_eq!(
            texts("मूल्य<<\u{200e}é // a\rb /* c /* d */ */-€"),
            ["मूल्य", "<<", "é", "b", "-", "€"]
        );
        assert_eq!(texts("a /* b /* c */ d"), ["a", "/*"]);
        assert_eq!(Vec::from_iter(lines("a\r\nb\rc\u{2028}\n")), ["a", "b", "c", "", ""]);
    }
}
