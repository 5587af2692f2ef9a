//! Faults in what an entry point calls, which naga would report with no line, or not at all.

use std::collections::HashSet;

use super::Wgsl;
use super::cost::check_cost;
use crate::error::Result;
use crate::naga::{self, AddressSpace, Expression, Function, SampleLevel, Span, Statement};

pub(crate) fn check_calls(
    wgsl: &Wgsl,
    module: &naga::Module,
    entry_point: &str,
    on_lavapipe: bool,
) -> Result<()> {
    let is_ours = |entry: &&naga::EntryPoint| {
        entry.name == entry_point && entry.stage == naga::ShaderStage::Compute
    };
    let Some(entry) = module.entry_points.iter().find(is_ours) else { return Ok(()) };

    check_cost(wgsl, module, &entry.function, on_lavapipe)?;

    let (mut pending, mut seen) = (vec![&entry.function], HashSet::new());
    while let Some(function) = pending.pop() {
        if let Some((problem, span)) = fault(wgsl, module, function) {
            return Err(wgsl.error(problem, [span]));
        }
        let unseen = callees(function).filter(|&callee| seen.insert(callee));
        pending.extend(unseen.map(|callee| &module.functions[callee]));
    }
    Ok(())
}

fn fault(wgsl: &Wgsl, module: &naga::Module, function: &Function) -> Option<(&'static str, Span)> {
    let in_expression = |(handle, expression): (_, &Expression)| match *expression {
        Expression::Derivative { .. } => {
            Some(("a compute shader has no derivatives", function.expressions.get_span(handle)))
        }
        Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => Some((
            "a compute shader has no derivatives to pick a mip level by: use `textureSampleLevel`",
            function.expressions.get_span(handle),
        )),
        Expression::GlobalVariable(global) if wgsl.prefixed => {
            let (space, span) =
                (module.global_variables[global].space, module.global_variables.get_span(global));
            let is_bound = !matches!(space, AddressSpace::Private | AddressSpace::WorkGroup);
            (is_bound && wgsl.is_users(span)).then_some((
                "helpers cannot bind resources: declare it with `.param`, `.table`, `.texture` or `.sampler`",
                span,
            ))
        }
        _ => None,
    };
    function.expressions.iter().find_map(in_expression).or_else(|| {
        let (_, &span) = statements(function).find(|(it, _)| matches!(it, Statement::Kill))?;
        Some(("a compute shader cannot `discard`", span))
    })
}

/// One for each call.
pub(super) fn callees(function: &Function) -> impl Iterator<Item = naga::Handle<Function>> {
    statements(function).filter_map(|(statement, _)| match statement {
        Statement::Call { function, .. } => Some(*function),
        _ => None,
    })
}

/// At any depth, in no order.
pub(super) fn statements(function: &Function) -> impl Iterator<Item = (&Statement, &Span)> {
    let mut pending = vec![&function.body];
    let blocks = std::iter::from_fn(move || {
        let block = pending.pop()?;
        for statement in block.iter() {
            match statement {
                Statement::Block(inner) => pending.push(inner),
                Statement::If { accept, reject, .. } => pending.extend([accept, reject]),
                Statement::Switch { cases, .. } => {
                    pending.extend(cases.iter().map(|case| &case.body))
                }
                Statement::Loop { body, continuing, .. } => pending.extend([body, continuing]),
                _ => {}
            }
        }
        Some(block)
    });
    blocks.flat_map(naga::Block::span_iter)
}
