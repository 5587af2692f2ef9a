//! The host side of `lib/compact.wgsl`.

use std::sync::Arc;

use crate::linker::Operator;
use crate::runtime::{Planner, Program, Template, View};
use crate::tuning::Kind;

/// A kernel that lists items of `input`, and calls `operators` for each.
pub(crate) fn compaction<'a>(
    plan: &Planner<'_>,
    label: &'static str,
    template: Template,
    input: &'a View,
    operators: impl IntoIterator<Item = &'a Arc<Operator>>,
) -> Program {
    let (tuning, words) = (plan.tuning(), input.item_words);
    // Unrolled, a kernel has up to 36 copies of its operators.
    let mut operators = operators.into_iter().chain(input.mapped().map(|(map, _)| map));
    let rolled = words.max(input.source().item_words) > tuning.unrolled_words
        || operators.any(|operator| operator.count() > tuning.unrolled_operators.into());
    Program::new(label, template, plan.tile(Kind::Compact, words, &input.len))
        .flag("ROLLED", rolled)
        .constant("ITEM_WORDS", words)
}
