//! What to write instead.

use super::flow::{BITS, F64, I64, INTEGER, Kinds, NAMES, PLAIN, SPLAT, U64};
use super::given::Given;
use super::reflexive::has_equal_sides;
use super::wide::{Demand, Usage};
use crate::data::Owner;
use crate::linker::frontend::Complaint;
use crate::linker::library;
use crate::linker::tokens::tokens;
use crate::naga::Span;

/// The whole message for a `demand` that `found` the wrong kinds.
pub(super) fn on_demand(demand: &Demand<'_>, found: Kinds, text: &str, given: &Given) -> String {
    let (number, convert) = (described(found), conversions(found, "f32"));
    let apart = |what: &str| format!("{what} takes the two words of {number} apart");
    let mistaken = |wanted: Kinds| {
        let to = if wanted == F64 {
            "f64"
        } else if wanted == U64 {
            "u64"
        } else {
            "i64"
        };
        format!("convert it with {}", conversions(found, to))
    };
    let problem = match demand.usage {
        Usage::Stored(wanted) if found == SPLAT => {
            let problem = "`vec2` of one value puts it in both words of a 64-bit number";
            return format!(
                "{problem}. {}. If you do mean that, give `vec2` both words",
                literals(wanted)
            );
        }
        Usage::Operation(_) | Usage::Equality(_)
            if found == F64 && has_equal_sides(text, demand.span) =>
        {
            return "comparing an `f64` with itself does not find NaN: call `is_nan_f64`".into();
        }
        Usage::Operation(name) | Usage::Equality(name) => {
            let own = format!("WGSL's `{}`", if name == "negate" { "-" } else { name });
            match replacements(name, found) {
                Some(calls) => format!("{}: call {calls}. {}", apart(&own), literals(found)),
                None => format!("{}: convert it first with {convert}", apart(&own)),
            }
        }
        Usage::HalfEquality => {
            format!("{}: write `all(a == b)` or `any(a != b)`", apart("this comparison"))
        }
        Usage::BesideWord(symbol) => {
            format!("`{symbol}` on {number} needs two words on each side, as in `vec2(low, high)`")
        }
        Usage::Conversion => format!("{}: call {convert}", apart("WGSL's conversion")),
        Usage::Argument(name, takes) => {
            let problem = format!("`{name}` takes {}, and is given {number}", described(takes));
            let verb =
                name.strip_prefix(&Owner::Library.prefixed("")).and_then(|it| it.rsplit_once('_'));
            match verb.and_then(|(verb, _)| functions(verb, found)) {
                Some(calls) => format!("{problem}: call {calls}, or {}", mistaken(takes)),
                None => format!("{problem}: {}", mistaken(takes)),
            }
        }
        Usage::Stored(kind) => {
            format!("{number} is given where {} is due: {}", described(kind), mistaken(kind))
        }
    };
    let single = single_instead(text, &[demand.span], given).filter(|_| found & F64 != 0);
    let single = single.map(|advice| format!(". {advice}")).unwrap_or_default();
    format!("{problem}. If you do mean its two words, add `.xy` to the value{single}")
}

/// A better remedy for a `complaint` of naga's about `text`.
pub(super) fn on_complaint(complaint: &Complaint, text: &str, given: &Given) -> Option<String> {
    let Complaint { message, labels, spans, .. } = complaint;
    if let [span] = spans[..]
        && let Some(name) = at(text, span).strip_prefix(&Owner::Argument.prefixed(""))
    {
        let is_table = given.functions.contains_key(at(text, span));
        if is_table && message.starts_with("expected variable") {
            return Some(format!(
                "the table `{name}` is a function, so write `{name}({})`",
                index(text, span)
            ));
        } else if !is_table && message.starts_with("expected function") {
            return Some(format!(
                "`{name}` is a value, and only a `.table` is called with an index"
            ));
        }
    }
    let is_of_words = |said: &String| said.contains("vec2<");
    if given.kinds == PLAIN || !labels.iter().chain([message]).any(is_of_words) {
        return None;
    }
    let words = Vec::from_iter(spans.iter().flat_map(|&span| tokens(at(text, span))));
    let mut calls = Vec::from_iter(words.iter().enumerate().filter_map(|(k, word)| {
        let negates = word.text == "-" && k == 0;
        replacements(if negates { "negate" } else { word.text }, given.kinds)
    }));
    calls.sort();
    calls.dedup();
    calls.push(conversions(given.kinds, "f32"));
    let advice = format!(
        "{} is a `vec2<u32>` here, which needs functions such as {}. {}",
        described(given.kinds),
        calls.join("; "),
        literals(given.kinds),
    );
    Some(match single_instead(text, spans, given) {
        Some(single) => format!("{advice}. {single}"),
        None => advice,
    })
}

fn at(text: &str, span: Span) -> &str {
    span.to_range().and_then(|range| text.get(range)).unwrap_or("")
}

/// The index in square brackets after `span`, if it is short.
fn index(text: &str, span: Span) -> &str {
    let rest = span.to_range().and_then(|range| text[range.end..].trim_start().strip_prefix('['));
    let index = rest.and_then(|rest| Some(rest.split_once(']')?.0));
    index.filter(|index| index.len() < 40 && !index.contains(['[', '\n'])).unwrap_or("index")
}

/// How to make an `f32` of the constant or parameter at `spans`, or else of the first that is an `f64`.
fn single_instead(text: &str, spans: &[Span], given: &Given) -> Option<String> {
    let words = Vec::from_iter(spans.iter().flat_map(|&span| tokens(at(text, span))));
    let named = given.doubles.iter().find(|(name, _)| words.iter().any(|word| word.text == name));
    let (name, call) = named.or(given.doubles.first())?;
    Some(format!(
        "`{name}` is an `f64`, as Rust's floats are by default: for an `f32`, use `{call}`"
    ))
}

fn described(kinds: Kinds) -> &'static str {
    match kinds {
        U64 => "a `u64`",
        I64 => "an `i64`",
        F64 => "an `f64`",
        INTEGER => "a 64-bit integer",
        _ => "a 64-bit number",
    }
}

fn literals(kinds: Kinds) -> String {
    let example = match kinds {
        U64 => "u64_from_u32(2)",
        I64 | INTEGER => "i64_from_i32(2)",
        _ => "f64_from_f32(2.0)",
    };
    format!("A 64-bit operand can be a `.constant`, or a conversion such as `{example}`")
}

/// What does for `kinds` what WGSL's operator or function `name` does for smaller numbers.
fn replacements(name: &str, kinds: Kinds) -> Option<String> {
    let (of_floats, of_integers) = match name {
        "+" => ("add", "add"),
        "-" => ("subtract", "subtract"),
        "*" => ("multiply", "multiply"),
        "/" => ("divide", "divide"),
        "%" => ("", "remainder"),
        "<<" => ("", "shift_left"),
        ">>" => ("", "shift_right"),
        "<" => ("less_than", "less"),
        "<=" => ("less_equal", "less"),
        ">" => ("greater_than", "less"),
        ">=" => ("greater_equal", "less"),
        "==" if kinds & !INTEGER == 0 => return Some("`all(a == b)`".into()),
        "!=" if kinds & !INTEGER == 0 => return Some("`any(a != b)`".into()),
        "==" => ("equal", ""),
        "!=" => ("not_equal", ""),
        "negate" | "abs" | "min" | "max" => (name, name),
        "clamp" => {
            return Some(format!("{} and {}", functions("min", kinds)?, functions("max", kinds)?));
        }
        _ => return None,
    };
    let kinds = possible(kinds);
    let both = [functions(of_floats, kinds & F64), functions(of_integers, kinds & INTEGER)];
    either(both.into_iter().flatten().collect())
}

fn conversions(from: Kinds, to: &str) -> String {
    functions(&format!("{to}_from"), from).unwrap_or_default()
}

/// Those that the library has for the `verb` and `kinds`.
fn functions(verb: &str, kinds: Kinds) -> Option<String> {
    let widths = NAMES.into_iter().chain([(INTEGER, "64")]);
    let names = widths.filter(|(kind, _)| possible(kinds) & kind != 0);
    let names = names.map(|(_, width)| format!("{verb}_{width}"));
    let known = names.filter(|name| library::names().any(|known| known == name));
    either(known.map(|name| format!("`{name}`")).collect())
}

fn possible(kinds: Kinds) -> Kinds {
    if kinds & BITS == 0 { kinds } else { INTEGER | F64 }
}

fn either(choices: Vec<String>) -> Option<String> {
    (!choices.is_empty()).then(|| choices.join(" or "))
}
