//! naga's complaints about types, said in WGSL's terms and with a remedy. Its own words are those of
//! its internal representation.

use super::types::{Types, concrete, symbol};
use super::unprefixed;
use crate::naga::common::wgsl::{TryToWgsl, TypeContext};
use crate::naga::valid::{
    CallError, ComposeError, EntryPointError, ExpressionError, FunctionError, ValidationError,
};
use crate::naga::{BinaryOperator, Expression, Function, Handle, Module, ScalarKind, TypeInner};

/// What is wrong, and the remedy.
pub(super) fn of_validator(error: &ValidationError, module: &Module) -> (String, Option<String>) {
    let in_function = match error {
        ValidationError::Function { handle, source, .. } => {
            Some((&module.functions[*handle], source))
        }
        ValidationError::EntryPoint { name, source: EntryPointError::Function(source), .. } => {
            let entry = module.entry_points.iter().find(|entry| entry.name == *name);
            entry.map(|entry| (&entry.function, source))
        }
        _ => None,
    };
    let reworded = in_function.and_then(|(function, error)| {
        Wording { module, function, types: Types::of(module, function)? }.of_function(error)
    });
    reworded.as_deref().map(parted).unwrap_or_else(|| {
        use std::error::Error;
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        let causes = Vec::from_iter(causes.map(ToString::to_string));
        let message = if causes.is_empty() { error.to_string() } else { causes.join(": ") };
        of_resolver(&message).map_or_else(|| (without_handles(&message), None), parted)
    })
}

/// The parser gives only text. Most of that is in WGSL's terms, and lacks only a remedy.
pub(super) fn of_parser(message: &str) -> (String, Option<String>) {
    if let Some(reworded) = of_resolver(message) {
        return parted(reworded);
    }
    let pieces = Vec::from_iter(message.split('`'));
    let opens = |phrase| message.starts_with(phrase);
    let remedy = match pieces[..] {
        ["expected ", wanted, ", found ", found, ""]
        | [.., " is expected to be ", wanted, ", but got ", found, ""]
        | [_, found, " to ", wanted, ""]
            if !wanted.starts_with('{') =>
        {
            Some(remedy(found, wanted))
        }
        _ if opens("failed to convert expression to a concrete type") => {
            Some("give the literal its neighbour's type, or convert that, as `f32(..)` does".into())
        }
        _ if opens("inconsistent type passed")
            || opens("type mismatch for reject and accept")
            || opens("invalid type for constructor component") =>
        {
            Some("give them all one type, as `u32(..)` or `f32(..)` does".into())
        }
        _ if opens("no definition in scope") => Some(
            "check its spelling, or declare it, as an operator's `.param` or `.table` does".into(),
        ),
        _ if opens("invalid left-hand side of assignment") => {
            Some("copy it into a `var` first, as in `var y = x;`".into())
        }
        _ if opens("wrong type passed") || opens("unary operator") => {
            Some("convert it first, as `f32(..)`, `i32(..)` or `bool(..)` does".into())
        }
        _ => None,
    };
    (message.into(), remedy)
}

/// The sentences of this file have their remedy after the last colon.
fn parted(sentence: &str) -> (String, Option<String>) {
    let parts = sentence.rsplit_once(": ");
    parts.map_or((sentence.into(), None), |(problem, remedy)| (problem.into(), Some(remedy.into())))
}

/// For an expression that has no type at all.
fn of_resolver(message: &str) -> Option<&'static str> {
    let has = |phrase| message.contains(phrase);
    Some(if has("Invalid access into") || has("Invalid sub-access into") {
        "only an array, a vector or a matrix takes an index in `[]`: remove it, or declare a `.table` and call that"
    } else if has("is out of bounds for expression") {
        "an index is past the end of its vector or matrix: use a smaller one"
    } else if has("Incompatible operands: Logical") {
        "`&&` and `||` take a `bool` on each side: compare a number with 0, and pass a vector to `all` or `any`"
    } else if has("Incompatible operands: All") || has("Incompatible operands: Any") {
        "`all` and `any` take a vector of `bool`: compare its components first"
    } else if has("Incompatible operands") {
        "an operator or a conversion is given a struct, an array or a pointer: apply it to the numbers in that"
    } else if has("Invalid scalar [") {
        "a vector cannot be filled with that: give it numbers"
    } else {
        return None;
    })
}

/// Drops numbers such as the ` [7]` of "Expression [7] is invalid", which no user has seen.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split(" [");
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |text, piece| match piece.split_once(']') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => text + rest,
        _ => text + " [" + piece,
    })
}

/// How to make a `wanted` of something else, given the names of both types.
fn remedy(found: &str, wanted: &str) -> String {
    let shape = |name: &str| match name.split_once('<') {
        Some((shape, _)) => shape.starts_with("vec").then(|| shape.to_owned()),
        None => (name == "bool" || name.starts_with(['f', 'i', 'u']) && name.len() == 3)
            .then(String::new),
    };
    match (shape(&concrete(found)), shape(wanted)) {
        (Some(from), Some(to)) if from == to || from.is_empty() => {
            format!("convert it with `{wanted}(..)`")
        }
        (Some(_), Some(_)) if wanted == "bool" => "join its components with `all` or `any`".into(),
        (Some(_), Some(to)) if to.is_empty() => "pick a component, such as `.x`".into(),
        _ if wanted.starts_with("ptr<") => "pass the address of a `var`, with `&`".into(),
        _ if found != wanted && unprefixed(found) == unprefixed(wanted) => {
            "give the struct in the helpers the very members that `element!` lists, or leave it out"
                .into()
        }
        _ if found.starts_with("ptr<") => "read it with `*`".into(),
        _ => format!("make a `{wanted}` of it"),
    }
}

struct Wording<'a> {
    module: &'a Module,
    function: &'a Function,
    types: Types<'a>,
}

impl Wording<'_> {
    fn of_function(&self, error: &FunctionError) -> Option<String> {
        let named = |ty| self.module.to_ctx().type_to_string(ty);
        Some(match *error {
            FunctionError::Expression { handle, ref source } => {
                self.of_expression(handle, source)?
            }
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                match (expression, expected_ty.map(named)) {
                    (Some(value), Some(wanted)) => self.mismatch("the result", value, &wanted),
                    (None, Some(wanted)) => {
                        format!("a path ends with no result: `return` a `{wanted}` on each")
                    }
                    (_, None) => "the function has no result: declare its type with `->`".into(),
                }
            }
            FunctionError::InvalidIfType(condition) => {
                self.mismatch("a condition", condition, "bool")
            }
            FunctionError::InvalidSwitchType(value) => self.mismatch("a selector", value, "u32"),
            FunctionError::InvalidStoreTypes { pointer, value } => {
                self.mismatch("the assigned value", value, &self.types.stored_name(pointer))
            }
            FunctionError::InvalidStorePointer(_) => {
                "this cannot be assigned to: copy it into a `var`, or declare it `read_write`"
                    .into()
            }
            FunctionError::InvalidCall { function, ref error } => {
                let name = self.module.functions[function].name.as_deref()?;
                match *error {
                    CallError::ArgumentCount { required, seen } => {
                        format!("`{name}` is given {seen} arguments: give it {required}")
                    }
                    CallError::ArgumentType { index, required, seen_expression } => {
                        let what = format!("argument {} of `{name}`", index + 1);
                        self.mismatch(&what, seen_expression, &named(required))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn of_expression(&self, handle: Handle<Expression>, error: &ExpressionError) -> Option<String> {
        use ExpressionError as Error;
        let name = |expression| self.types.name(expression);
        Some(match (error, &self.function.expressions[handle]) {
            (Error::InvalidBinaryOperandTypes { .. }, &Expression::Binary { op, left, right }) => {
                let (sign, remedy) = (symbol(op), self.for_operands(op, left, right));
                format!("`{sign}` cannot take `{}` and `{}`: {remedy}", name(left), name(right))
            }
            (&Error::InvalidUnaryOperandType(_, operand), _) => format!(
                "`-` takes a signed number, `!` a `bool` and `~` an integer, and this is `{}`: convert it",
                name(operand),
            ),
            (
                Error::SelectValuesTypeMismatch { .. },
                &Expression::Select { accept, reject, .. },
            ) => self.mismatch("argument 2 of `select`", accept, &name(reject)),
            (Error::SelectConditionNotABool { .. }, &Expression::Select { condition, .. }) => {
                self.mismatch("the condition of `select`, which comes last,", condition, "bool")
            }
            (&Error::InvalidBooleanVector(vector), _) => {
                format!(
                    "`all` and `any` cannot take `{}`: compare its components first",
                    name(vector)
                )
            }
            (
                &(Error::InvalidIndexType(index)
                | Error::InvalidImageArrayIndexType(index)
                | Error::InvalidImageOtherIndexType(index)),
                _,
            ) => self.mismatch("an index", index, "u32"),
            (&(Error::InvalidBaseType(base) | Error::InvalidVectorType(base)), _) => {
                format!("`{}` has no such parts: remove the index", name(base))
            }
            (&Error::IndexOutOfBounds(base, index), _) => {
                format!(
                    "`{}` has no part {index}: use a smaller index",
                    self.types.stored_name(base)
                )
            }
            (Error::InvalidSwizzleComponent(..), &Expression::Swizzle { vector, .. }) => {
                format!("`{}` has no such component: use those that it has", name(vector))
            }
            (Error::Compose(ComposeError::ComponentCount { given, expected }), _) => {
                format!("`{}` is given {given} components: give it {expected}", name(handle))
            }
            (
                &Error::Compose(ComposeError::ComponentType { index }),
                Expression::Compose { ty, components },
            ) => {
                let (context, index) = (self.module.to_ctx(), index as usize);
                let wanted = match &self.module.types[*ty].inner {
                    TypeInner::Struct { members, .. } => {
                        context.type_to_string(members.get(index)?.ty)
                    }
                    whole => context.type_resolution_to_string(&whole.component_type(0)?),
                };
                let what = format!("argument {} of `{}`", index + 1, name(handle));
                self.mismatch(&what, *components.get(index)?, &wanted)
            }
            (&Error::InvalidArgumentType(function, index, argument), _) => {
                let (function, found) = (function.try_to_wgsl()?, name(argument));
                format!("argument {} of `{function}` cannot be `{found}`: convert it", index + 1)
            }
            (Error::InvalidImageCoordinateType(dimension, given), expression) => {
                let is_sampled = matches!(expression, Expression::ImageSample { .. });
                let number = if is_sampled { "f32" } else { "u32" };
                let wanted = match *dimension as usize {
                    0 => number.into(),
                    above => format!("vec{}<{number}>", above.min(2) + 1),
                };
                self.mismatch("the coordinates", *given, &wanted)
            }
            (&Error::InvalidSampleLevelExactType(level), _) => {
                self.mismatch("the level", level, "f32")
            }
            (Error::InvalidCastArgument, &Expression::As { expr, .. }) => {
                format!("`{}` cannot be cast to that: pick a type of the same size", name(expr))
            }
            (Error::ShiftAmountTooLarge { .. }, &Expression::Binary { left, .. }) => {
                format!("the shift is by all the bits of `{}`, or more: shift by fewer", name(left))
            }
            _ => return None,
        })
    }

    fn mismatch(&self, what: &str, value: Handle<Expression>, wanted: &str) -> String {
        let found = self.types.name(value);
        format!("{what} must be `{wanted}`, not `{found}`: {}", remedy(&found, wanted))
    }

    fn for_operands(
        &self,
        op: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> String {
        let numbers = [left, right].map(|side| self.types.inner(side).vector_size_and_scalar());
        let [Some((left_size, left_number)), Some((right_size, right_number))] = numbers else {
            return "apply it to numbers or vectors, or to matrices whose sizes fit".into();
        };
        let is_integer = matches!(left_number.kind, ScalarKind::Uint | ScalarKind::Sint);
        let [left, right] = [left, right].map(|side| self.types.name(side));
        match symbol(op) {
            "&&" | "||" => "it takes a `bool` on each side, so compare first".into(),
            "<<" | ">>" => "shift an integer by a `u32`, or a vector by as many of them".into(),
            "&" | "|" | "^" if !is_integer && left == right => {
                "it takes integers, which `bitcast` or `u32(..)` can make".into()
            }
            _ if left == right => "convert both to numbers, as `u32(..)` does".into(),
            _ if left_size != right_size && left_number == right_number => {
                "give both sides the same number of components".into()
            }
            _ if left_size != right_size => "give both sides the same type of number".into(),
            _ => format!(
                "convert one side with `{left}(..)` or the other with `{right}(..)`, or give a \
                 constant its type, as in `8u32` or `0.5f32` in Rust"
            ),
        }
    }
}
