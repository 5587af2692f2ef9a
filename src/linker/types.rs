//! The types of a function's expressions, which naga can tell even if the function is invalid.

use crate::naga::common::wgsl::TypeContext;
use crate::naga::front::Typifier;
use crate::naga::proc::ResolveContext;
use crate::naga::{BinaryOperator, Expression, Function, Handle, Module, Type, TypeInner};

pub(super) struct Types<'a> {
    module: &'a Module,
    typifier: Typifier,
}

impl<'a> Types<'a> {
    /// None if some expression has no type.
    pub fn of(module: &'a Module, function: &Function) -> Option<Self> {
        let Function { local_variables, arguments, expressions, .. } = function;
        let context = ResolveContext::with_locals(module, local_variables, arguments);
        let mut typifier = Typifier::new();
        if let Some((last, _)) = expressions.iter().next_back() {
            typifier.grow(last, expressions, &context).ok()?;
        }
        Some(Self { module, typifier })
    }

    pub fn inner(&self, expression: Handle<Expression>) -> &TypeInner {
        self.typifier.get(expression, &self.module.types)
    }

    /// The type of `expression`, or of the variable or the part of one that it points to.
    pub fn pointee(&self, expression: Handle<Expression>) -> &TypeInner {
        match self.inner(expression) {
            TypeInner::Pointer { base, .. } => &self.module.types[*base].inner,
            inner => inner,
        }
    }

    /// The struct that `expression` is or points to.
    pub fn structure(&self, expression: Handle<Expression>) -> Option<Handle<Type>> {
        let ty = match *self.inner(expression) {
            TypeInner::Pointer { base, .. } => base,
            _ => self.typifier[expression].handle()?,
        };
        matches!(self.module.types[ty].inner, TypeInner::Struct { .. }).then_some(ty)
    }

    /// The type of `expression`, as WGSL writes it.
    pub fn name(&self, expression: Handle<Expression>) -> String {
        concrete(&self.module.to_ctx().type_resolution_to_string(&self.typifier[expression]))
    }

    /// The type that can be stored through `pointer`, as WGSL writes it.
    pub fn stored_name(&self, pointer: Handle<Expression>) -> String {
        match self.inner(pointer).pointer_base_type() {
            Some(stored) => self.module.to_ctx().type_resolution_to_string(&stored),
            None => self.name(pointer),
        }
    }
}

/// The type that a literal has by default, given naga's `name` for its type.
pub(super) fn concrete(name: &str) -> String {
    name.replace("{AbstractInt}", "i32").replace("{AbstractFloat}", "f32")
}

/// How WGSL writes `op`.
pub(super) fn symbol(op: BinaryOperator) -> &'static str {
    match op {
        BinaryOperator::Add => "+",
        BinaryOperator::Subtract => "-",
        BinaryOperator::Multiply => "*",
        BinaryOperator::Divide => "/",
        BinaryOperator::Modulo => "%",
        BinaryOperator::Equal => "==",
        BinaryOperator::NotEqual => "!=",
        BinaryOperator::Less => "<",
        BinaryOperator::LessEqual => "<=",
        BinaryOperator::Greater => ">",
        BinaryOperator::GreaterEqual => ">=",
        BinaryOperator::And => "&",
        BinaryOperator::ExclusiveOr => "^",
        BinaryOperator::InclusiveOr => "|",
        BinaryOperator::LogicalAnd => "&&",
        BinaryOperator::LogicalOr => "||",
        BinaryOperator::ShiftLeft => "<<",
        BinaryOperator::ShiftRight => ">>",
    }
}
