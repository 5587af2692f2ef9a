//! The monoids that the crate writes itself.

use super::operator::{Body, Operator};
use super::{RawMonoid, plain_wgsl};
use crate::data::{Layout, Number, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltIn {
    Sum,
    Product,
    Min(Nan),
    Max(Nan),
    And,
    Or,
    Xor,
}

/// Where NaN lies among the other floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Nan {
    /// Extremes skip it, and sorts place it by its sign.
    Apart,
    First,
    Last,
}

impl Nan {
    /// The top word of the NaN that `total_cmp` puts there.
    pub fn top_word(self, number: Number) -> Option<u32> {
        let positive = number.infinity() | number.infinity() >> 1;
        match self {
            _ if !number.is_float() => None,
            Self::Apart => None,
            Self::First => Some(positive | 1 << 31),
            Self::Last => Some(positive),
        }
    }
}

impl BuiltIn {
    /// On each component of `layout`.
    pub fn monoid(self, layout: Layout) -> RawMonoid {
        let (number, body) = (layout.number(), self.by_component(&layout, ""));
        let identity =
            number.split(self.identity(number)).repeat((layout.words() / number.words()) as usize);
        let mut raw = RawMonoid::new(layout, identity, format!("return {body};"));
        let is_extreme = matches!(self, Self::Min(_) | Self::Max(_));
        if is_extreme && number.seen() == Number::F32 {
            raw.combine_mut().helpers.push(plain_wgsl!("ops/extremes.wgsl").into());
        }
        RawMonoid {
            exact: !number.is_float() || is_extreme,
            commutative: true,
            made_as: vec![Some(self)],
            ..raw
        }
    }

    /// The identity's bits, in as many low words as `number` has.
    fn identity(self, number: Number) -> u64 {
        if let Self::Min(nan @ Nan::Last) | Self::Max(nan @ Nan::First) = self
            && let Some(top) = nan.top_word(number)
        {
            return u64::from(top) << (32 * number.words() - 32);
        }
        match self {
            Self::Sum | Self::Or | Self::Xor => 0,
            Self::Product => number.one(),
            Self::Min(_) => number.extreme(false),
            Self::Max(_) => number.extreme(true),
            Self::And => u64::MAX << number.spare_bits(),
        }
    }

    /// The result for what the `accessor` reaches in `a` and in `b`.
    fn by_component(self, layout: &Layout, accessor: &str) -> String {
        let (part, count) = match &layout.shape {
            Shape::Vector(number, width) => (&Layout::of(Shape::Number(*number)), width),
            Shape::Matrix(column, count) => (&**column, count),
            _ => {
                let [a, b] = ["a", "b"].map(|name| format!("{name}{accessor}"));
                return self.wgsl(layout.number().seen(), &a, &b);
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
            (Self::Min(_), U64 | I64) => format!("select({a}, {b}, less_{suffix}({b}, {a}))"),
            (Self::Max(_), U64 | I64) => format!("select({a}, {b}, less_{suffix}({a}, {b}))"),
            (Self::Min(nan) | Self::Max(nan), _) => {
                let is_max = matches!(self, Self::Max(_));
                let name = if is_max { "max" } else { "min" };
                match (number, nan.top_word(number)) {
                    (F32 | F64, None) => format!("{name}_{suffix}({a}, {b})"),
                    (F32, Some(top)) => format!("{name}_with_nan({a}, {b}, {top:#x}u)"),
                    (_, Some(top)) => {
                        let either = if is_max == (nan == Nan::Last) { "|" } else { "&" };
                        let is_nan = format!("is_nan_f64({a}) {either} is_nan_f64({b})");
                        format!("select({name}_f64({a}, {b}), vec2(0u, {top:#x}u), {is_nan})")
                    }
                    _ => format!("{name}({a}, {b})"),
                }
            }
            (Self::And, _) => format!("{a} & {b}"),
            (Self::Or, _) => format!("{a} | {b}"),
            (Self::Xor, _) => format!("{a} ^ {b}"),
        }
    }
}

/// Puts NaN at this place in each built-in minimum and maximum of floats in `combine`, whose
/// `identity` changes to match.
pub(crate) fn place_nan(nan: Nan, combine: &mut Operator, identity: &mut [u32]) {
    let layout = combine.input().clone();
    if combine.body == Body::Zip {
        let mut rest = identity;
        for mut part in std::mem::take(&mut combine.parts).iter().cloned() {
            let own = rest.split_off_mut(..part.input().words() as usize);
            place_nan(nan, &mut part, own.expect("a pair has the words of both"));
            combine.parts.push(part);
        }
    } else if matches!(layout.shape, Shape::Number(_) | Shape::Vector(..) | Shape::Matrix(..))
        && layout.number().is_float()
    {
        for extreme in [BuiltIn::Min, BuiltIn::Max] {
            let with = |nan| extreme(nan).monoid(layout.clone());
            if [Nan::Apart, Nan::First, Nan::Last]
                .iter()
                .any(|&it| with(it).combine.body == combine.body)
            {
                let placed = with(nan);
                combine.body = placed.combine.body.clone();
                identity.copy_from_slice(&placed.identity);
            }
        }
    }
}
