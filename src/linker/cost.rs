//! Refuses a shader that a driver would take minutes to compile. Drivers inline every call, so helpers
//! that each call the next twice double at each step.
//!
//! The numbers come from timing NVIDIA's driver and lavapipe, which is Mesa's for CPUs.

use std::collections::BTreeMap;

use super::Wgsl;
use super::calls::{callees, statements};
use crate::data::{LONG_WORDS, without_prefix};
use crate::error::{Error, Result};
use crate::naga::{self, AddressSpace, ArraySize, Expression, Function, Statement, TypeInner};

const MAX_EXPRESSIONS: u64 = 1 << 18;

/// How many variables or arrays of 256 words a kernel may have.
const MAX_COPIES: u64 = 16;

/// lavapipe keeps the conditions of 80 branches, uses some itself, and ignores any that lie deeper.
const MAX_BRANCHES: u32 = 72;

/// For how many plain expressions each of the costly ones counts.
#[derive(Clone, Copy)]
struct Weights {
    division: u64,
    load: u64,
    transcendental: u64,
    repetition: u64,
    /// Whether an index that varies costs a load for each word of an operator's long argument, and a
    /// store at such an index the cube of its array's length.
    has_slow_arrays: bool,
}

const GPU: Weights =
    Weights { division: 75, load: 60, transcendental: 10, repetition: 25, has_slow_arrays: false };

/// It does each division and each load lane by lane.
const LAVAPIPE: Weights = Weights {
    division: 75,
    load: 250,
    transcendental: 100,
    repetition: 1000,
    has_slow_arrays: true,
};

pub(super) fn check_cost(
    wgsl: &Wgsl,
    module: &naga::Module,
    entry: &Function,
    on_lavapipe: bool,
) -> Result<()> {
    let what = || format!("the WGSL given to {}, with every call inlined,", wgsl.label);
    let mut weights = if on_lavapipe { LAVAPIPE } else { GPU };
    weights.has_slow_arrays &= wgsl.prefixed;
    if wgsl.prefixed {
        let [whole, _] = inlined_sizes(wgsl, module, entry, |it| copies(module, it));
        Error::check_limit(what, "copies of 1 KiB items or their like", whole >> 16, MAX_COPIES)?;
    }
    let [_, operators] = inlined_sizes(wgsl, module, entry, |it| weight(module, it, weights));
    Error::check_limit(what, "expressions by weight", operators, MAX_EXPRESSIONS)?;
    let depth = if on_lavapipe { nested_branches(module, entry) } else { 0 };
    Error::check_limit(what, "nested branches on lavapipe", depth, MAX_BRANCHES)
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

fn weight(module: &naga::Module, function: &Function, weights: Weights) -> u64 {
    use naga::BinaryOperator::{Divide, Modulo};
    use naga::MathFunction::*;
    let of_expression = |(_, expression): (_, &Expression)| match *expression {
        Expression::GlobalVariable(global) => match module.global_variables[global].space {
            AddressSpace::Storage { .. } | AddressSpace::Handle => weights.load,
            _ => 1,
        },
        Expression::Math {
            fun:
                Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh
                | Atanh | Exp | Exp2 | Log | Log2 | Pow,
            ..
        } => weights.transcendental,
        Expression::Binary { op: Divide | Modulo, .. } => weights.division,
        _ => 1,
    };
    let of_statement = |(statement, _): (&Statement, _)| match statement {
        Statement::Loop { .. } => weights.repetition,
        _ if weights.has_slow_arrays => {
            indexed_store(module, function, statement).map_or(0, |len| len.pow(3) / 12)
        }
        _ => 0,
    };
    let expressions = function.expressions.iter().map(of_expression);
    let loads = if weights.has_slow_arrays { indexed_words(module, function) } else { 0 };
    expressions.chain(statements(function).map(of_statement)).sum::<u64>()
        + loads * weights.load
        + 1
}

/// The words of the long arguments that `function` indexes by a number that varies, in place or in a
/// copy. A driver drops the loads of unused words, but it must keep all of these.
fn indexed_words(module: &naga::Module, function: &Function) -> u64 {
    let root = |(_, expression): (_, &Expression)| {
        let Expression::Access { mut base, .. } = *expression else { return None };
        loop {
            match function.expressions[base] {
                Expression::Access { base: outer, .. }
                | Expression::AccessIndex { base: outer, .. } => base = outer,
                Expression::FunctionArgument(k) => {
                    return Some(((false, k as usize), function.arguments[k as usize].ty));
                }
                Expression::LocalVariable(local) => {
                    return Some(((true, local.index()), function.local_variables[local].ty));
                }
                _ => return None,
            }
        }
    };
    let types = BTreeMap::from_iter(function.expressions.iter().filter_map(root)).into_values();
    let items = types.filter(|&ty| function.arguments.iter().any(|argument| argument.ty == ty));
    items.map(|ty| words_of(module, ty)).filter(|&words| words > LONG_WORDS.into()).sum()
}

fn words_of(module: &naga::Module, ty: naga::Handle<naga::Type>) -> u64 {
    u64::from(module.types[ty].inner.size(module.to_ctx()) / 4)
}

/// What the variables of `function` and the values that it builds cost: each the square of its words.
fn copies(module: &naga::Module, function: &Function) -> u64 {
    let variables = function.local_variables.iter().map(|(_, variable)| variable.ty);
    let built = function.expressions.iter().filter_map(|(_, expression)| match *expression {
        Expression::Compose { ty, .. } => Some(ty),
        _ => None,
    });
    variables.chain(built).map(|ty| words_of(module, ty).pow(2)).fold(0, u64::saturating_add)
}

/// The length of the local array that `statement` stores to, if it does so at an index that varies.
/// lavapipe makes a tree of branches for that, with a copy of the array at each.
fn indexed_store(module: &naga::Module, function: &Function, statement: &Statement) -> Option<u64> {
    let Statement::Store { pointer, .. } = *statement else { return None };
    let Expression::Access { base, .. } = function.expressions[pointer] else { return None };
    let Expression::LocalVariable(local) = function.expressions[base] else { return None };
    match module.types[function.local_variables[local].ty].inner {
        TypeInner::Array { size: ArraySize::Constant(len), .. } => {
            Some(len.get().min(1 << 10).into())
        }
        _ => None,
    }
}

/// How many branches the innermost statement of `entry` lies in, once every call is inlined. An
/// `else if` lies in the branch before it.
fn nested_branches(module: &naga::Module, entry: &Function) -> u32 {
    // Callees come first.
    let mut depths: Vec<u32> = Vec::new();
    for function in module.functions.iter().map(|(_, function)| function).chain([entry]) {
        let (mut pending, mut deepest) = (vec![(&function.body, 0)], 0);
        while let Some((block, depth)) = pending.pop() {
            deepest = deepest.max(depth);
            for statement in block.iter() {
                match statement {
                    Statement::Call { function, .. } => {
                        deepest = deepest.max(depth + depths[function.index()])
                    }
                    Statement::Block(inner) => pending.push((inner, depth)),
                    Statement::Loop { body, continuing, .. } => {
                        pending.extend([(body, depth), (continuing, depth)])
                    }
                    Statement::If { accept, reject, .. } => {
                        pending.extend([(accept, depth + 1), (reject, depth + 1)])
                    }
                    Statement::Switch { cases, .. } => {
                        pending.extend(cases.iter().map(|it| (&it.body, depth + 1)))
                    }
                    _ => {}
                }
            }
        }
        depths.push(deepest);
    }
    depths[depths.len() - 1]
}
