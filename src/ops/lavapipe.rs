//! The lower limits of lavapipe, Mesa's driver for CPUs. Past them it compiles for minutes, or goes wrong.

use super::calls::statements;
use crate::naga::{self, AddressSpace, ArraySize, Expression, Function, Statement, TypeInner};

/// Its time grows with the square of an element's size, and fastest for one that a loop carries.
pub(super) const MAX_ELEMENT_BYTES: u64 = 1024;
pub(super) const MAX_TOTAL_BYTES: u64 = 512;

/// How many variables of 256 words a kernel may have once its calls are inlined.
pub(super) const MAX_COPIES: u64 = 96;

/// It keeps the conditions of 80 branches, uses some itself, and ignores any that lie deeper.
pub(super) const MAX_BRANCHES: u32 = 72;

/// What `function` costs. The time to compile grows with the square of this. The driver does
/// each division and each load lane by lane, and expands each transcendental function.
///
/// An operator's long arrays are passed on by value, which makes some stores to them costly too.
pub(super) fn weight(module: &naga::Module, function: &Function, is_operator: bool) -> u64 {
    use naga::BinaryOperator::{Divide, Modulo};
    use naga::MathFunction::*;
    let weight = |(_, expression): (_, &Expression)| match *expression {
        Expression::GlobalVariable(global) => match module.global_variables[global].space {
            AddressSpace::Storage { .. } | AddressSpace::Handle => 1000,
            _ => 4,
        },
        Expression::Math {
            fun:
                Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh
                | Atanh | Exp | Exp2 | Log | Log2 | Pow,
            ..
        } => 400,
        Expression::Binary { op: Divide | Modulo, .. } => 300,
        _ => 4,
    };
    let loops = statements(function).filter(|(it, _)| matches!(it, Statement::Loop { .. }));
    let stores = statements(function)
        .filter(|_| is_operator)
        .filter_map(|(it, _)| indexed_store(module, function, it));
    function.expressions.iter().map(weight).sum::<u64>()
        + (4 + 4000 * loops.count() as u64)
        + stores.map(|len| len.pow(3) / 3).sum::<u64>()
}

/// What the variables of `function` cost: each the square of its words.
pub(super) fn copies(module: &naga::Module, function: &Function) -> u64 {
    let bytes = function
        .local_variables
        .iter()
        .map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()));
    bytes.map(|bytes| u64::from(bytes / 4).pow(2)).fold(0, u64::saturating_add)
}

/// The length of the local array that `statement` stores to, if it does so at an index that varies.
/// The driver makes a tree of branches for that, with a copy of the array at each.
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
pub(super) fn nested_branches(module: &naga::Module, entry: &Function) -> u32 {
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
