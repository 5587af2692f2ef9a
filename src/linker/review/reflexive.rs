//! Floats that are compared with themselves. That is meant to find NaN, but WGSL lets a compiler
//! assume that there is none.

use crate::linker::tokens::tokens;
use crate::linker::types::{Types, symbol};
use crate::naga::{Expression, Module, ScalarKind, Span, TypeInner};

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// What is wrong with the first such comparison in `module`, which was parsed from `text`.
pub(super) fn comparison(text: &str, module: &Module) -> Option<(&'static str, Span)> {
    module.functions.iter().find_map(|(_, function)| {
        let mut types = None;
        function.expressions.iter().find_map(|(handle, expression)| {
            let &Expression::Binary { op, left, right } = expression else { return None };
            let span = function.expressions.get_span(handle);
            COMPARISONS.contains(&symbol(op)).then_some(())?;
            let types = types.get_or_insert_with(|| Types::of(module, function)).as_ref()?;
            let problem = match *types.inner(left) {
                TypeInner::Scalar(scalar) if scalar.kind == ScalarKind::Float => {
                    "comparing a float with itself does not find NaN in WGSL: call `is_nan`, which \
                     takes an `f32`"
                }
                TypeInner::Vector { scalar, .. } if scalar.kind == ScalarKind::Float => {
                    "comparing a vector with itself does not find NaN in WGSL: call `is_nan` on \
                     each component, as in `is_nan(v.x) || is_nan(v.y)`"
                }
                _ => return None,
            };
            (left == right || has_equal_sides(text, span)).then_some((problem, span))
        })
    })
}

/// Whether the comparison at `span` has the same text on both sides, and that has the same value.
pub(super) fn has_equal_sides(text: &str, span: Span) -> bool {
    let text = span.to_range().and_then(|range| text.get(range)).unwrap_or("");
    let words = Vec::from_iter(tokens(text).map(|token| token.text));
    let (left, rest) = words.split_at(words.len() / 2);
    // A function that takes a pointer or nothing may have a state, as a generator of random numbers does.
    let has_state = left.windows(2).any(|pair| matches!(pair, ["(", ")"] | ["(" | ",", "&"]));
    matches!(rest, [sign, right @ ..] if COMPARISONS.contains(sign) && left == right && !has_state)
}
