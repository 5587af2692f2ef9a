//! The monoids that the crate writes itself.

use super::RawMonoid;
use super::operator::{Body, Operator, Parts};
use crate::data::{Layout, Number, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltIn {
    Sum,
    Product,
    Min,
    Max,
    /// Of floats, with NaN as the greatest.
    MaxOrNan,
    And,
    Or,
    Xor,
}

impl BuiltIn {
    /// On each component of `layout`.
    pub fn monoid(self, layout: Layout) -> RawMonoid {
        let (number, body) = (layout.number(), self.by_component(&layout, ""));
        let identity =
            number.split(self.identity(number)).repeat((layout.words() / number.words()) as usize);
        let mut raw = RawMonoid::new(layout, identity, format!("return {body};"));
        let is_extreme = matches!(self, Self::Min | Self::Max | Self::MaxOrNan);
        if is_extreme && number.seen() == Number::F32 {
            raw.combine_mut().helpers.push(include_str!("../../wgsl/ops/extremes.wgsl").into());
        }
        RawMonoid {
            exact: !number.is_float() || is_extreme,
            commutative: true,
            built_in: Some(self),
            ..raw
        }
    }

    /// The identity's bits, in as many low words as `number` has.
    fn identity(self, number: Number) -> u64 {
        match self {
            Self::Sum | Self::Or | Self::Xor => 0,
            Self::Product => number.one(),
            Self::Min => number.extreme(false),
            Self::Max | Self::MaxOrNan => number.extreme(true),
            Self::And => u64::MAX << number.spare_bits(),
        }
    }

    /// The result for what the `accessor` reaches in `a` and in `b`.
    fn by_component(self, layout: &Layout, accessor: &str) -> String {
        let (part, count) = match &layout.shape {
            Shape::Vector(number, width) => (&Layout::of(Shape::Number(*number)), width),
            Shape::Matrix(column, count) => (&**column, count),
            _ => {
                return self.wgsl(
                    layout.number().seen(),
                    &format!("a{accessor}"),
                    &format!("b{accessor}"),
                );
            }
        };
        let parts = (0..*count).map(|k| self.by_component(part, &format!("{accessor}[{k}]")));
        format!("{}({})", layout.wgsl(), Vec::from_iter(parts).join(", "))
    }

    fn wgsl(self, number: Number, a: &str, b: &str) -> String {
        use Number::{F32, F64, I64, U64};
        let suffix = format!("{number:?}").to_ascii_lowercase();
        match (self, number) {
            (Self::Sum, F64) => format!("add_f64({a}, {b})"),
            (Self::Sum, U64 | I64) => format!("add_64({a}, {b})"),
            (Self::Sum, _) => format!("{a} + {b}"),
            (Self::Product, U64 | I64) => format!("multiply_64({a}, {b})"),
            (Self::Product, _) => format!("{a} * {b}"),
            (Self::Min, U64 | I64) => format!("select({a}, {b}, less_{suffix}({b}, {a}))"),
            (Self::Min, F32 | F64) => format!("min_{suffix}({a}, {b})"),
            (Self::Min, _) => format!("min({a}, {b})"),
            (Self::Max, U64 | I64) => format!("select({a}, {b}, less_{suffix}({a}, {b}))"),
            (Self::Max, F32 | F64) => format!("max_{suffix}({a}, {b})"),
            (Self::Max, _) => format!("max({a}, {b})"),
            (Self::MaxOrNan, F64) => format!(
                "select(max_f64({a}, {b}), vec2(0u, 0x7ff80000u), is_nan_f64({a}) | is_nan_f64({b}))"
            ),
            (Self::MaxOrNan, _) => format!("max_or_nan_f32({a}, {b})"),
            (Self::And, _) => format!("{a} & {b}"),
            (Self::Or, _) => format!("{a} | {b}"),
            (Self::Xor, _) => format!("{a} ^ {b}"),
        }
    }
}

/// `combine`, with each built-in maximum of floats in it taking NaN as the greatest.
pub(super) fn with_nan_last(combine: &Operator) -> Operator {
    let (mut changed, layout) = (combine.clone(), combine.input());
    let body_of = |op: BuiltIn| op.monoid(layout.clone()).combine.body.clone();
    if combine.body == Body::Zip {
        changed.parts = Parts::default();
        combine.parts.iter().for_each(|part| changed.parts.push(with_nan_last(part)));
    } else if matches!(layout.shape, Shape::Number(_) | Shape::Vector(..) | Shape::Matrix(..))
        && layout.number().is_float()
        && combine.body == body_of(BuiltIn::Max)
    {
        changed.body = body_of(BuiltIn::MaxOrNan);
    }
    changed
}
