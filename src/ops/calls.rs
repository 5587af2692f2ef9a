//! Faults in what an entry point calls, which naga would report with no line, or not at all.

use std::collections::HashSet;

use super::{Wgsl, lavapipe};
use crate::data::without_prefix;
use crate::error::{Error, Result};
use crate::naga::{self, AddressSpace, Expression, Function, SampleLevel, Span, Statement};

/// Drivers inline every call, so helpers that each call the next twice double at each step.
const MAX_INLINED: u64 = 1 << 20;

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

    let inlined =
        |alone: &dyn Fn(&Function) -> u64| inlined_sizes(wgsl, module, &entry.function, alone);
    let [_, size] = inlined(&|it| it.expressions.len() as u64 + 1);
    let what = || format!("the WGSL given to {}, with every call inlined,", wgsl.label);
    Error::check_limit(what, "expressions", size, MAX_INLINED)?;

    if on_lavapipe {
        let [whole, _] =
            inlined(&|it| if wgsl.prefixed { lavapipe::copies(module, it) } else { 0 });
        Error::check_limit(
            what,
            "copies of 1 KiB items, or their like, on lavapipe",
            whole >> 16,
            lavapipe::MAX_COPIES,
        )?;
        let [_, size] = inlined(&|it| lavapipe::weight(module, it, wgsl.prefixed));
        Error::check_limit(what, "expressions as lavapipe weighs them", size, MAX_INLINED)?;
        let depth = lavapipe::nested_branches(module, &entry.function);
        Error::check_limit(what, "nested branches on lavapipe", depth, lavapipe::MAX_BRANCHES)?;
    }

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

/// The whole size of `entry` with every call inlined, given that of each function `alone`, and the size
/// of the operators in it. All of a user's own shader counts as an operator.
fn inlined_sizes(
    wgsl: &Wgsl,
    module: &naga::Module,
    entry: &Function,
    alone: impl Fn(&Function) -> u64,
) -> [u64; 2] {
    // For each function, its whole size and that of the operators in it. Callees come first.
    let mut sizes: Vec<[u64; 2]> = Vec::new();
    for function in module.functions.iter().map(|(_, function)| function).chain([entry]) {
        let [whole, operators] = [(0, alone(function)), (1, 0)].map(|(k, own)| {
            callees(function).map(|callee| sizes[callee.index()][k]).fold(own, u64::saturating_add)
        });
        let name = function.name.as_deref().unwrap_or("");
        let is_root = name.ends_with("_typed") || name.ends_with("_combine");
        let counts = !wgsl.prefixed || is_root || without_prefix(name).is_some();
        sizes.push([whole, if counts { whole } else { operators }]);
    }
    sizes[sizes.len() - 1]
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
fn callees(function: &Function) -> impl Iterator<Item = naga::Handle<Function>> {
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
