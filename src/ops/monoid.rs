//! Associative operators with an identity.

use std::marker::PhantomData;
use std::sync::Arc;

use super::operator::{ArgType, Form, Operator};
use crate::data::{Arithmetic, Element, Integer, Layout, Number, Shape, debug_fields, words_of};

/// How scans and reductions combine items: an associative WGSL function, and its identity.
///
/// Integer sums and products wrap. Float minima and maxima skip NaN and put -0.0 below +0.0. On
/// vectors, the built-in monoids work by component.
///
/// ```
/// # use upsweep::{Gpu, Monoid, Reduce};
/// # let gpu = Gpu::new_blocking()?;
/// // Composes the maps t -> scale * t + offset, first to last.
/// let compose = Monoid::wgsl([1u32, 0], "return vec2(b.x * a.x, b.x * a.y + b.y);");
/// let reduce = Reduce::new(gpu.context(), compose)?;
///
/// let (maps, result) = (gpu.upload(&[[2, 1], [3, 4]])?, gpu.scalar([0, 0])?);
/// gpu.run(&reduce.bind(&maps, &result).plan()?)?;
/// assert_eq!(gpu.read_scalar_blocking(&result)?, [6, 7]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Monoid<T> {
    pub(crate) raw: RawMonoid,
    element: PhantomData<T>,
}
debug_fields!(Monoid<T>, raw);

/// An untyped [`Monoid`], with what kernels may assume about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RawMonoid {
    pub combine: Arc<Operator>,
    pub identity: Vec<u32>,
    /// Every grouping gives the same bits.
    pub exact: bool,
    pub commutative: bool,
}

impl RawMonoid {
    pub fn new(layout: Layout, identity: Vec<u32>, body: impl Into<String>) -> Self {
        let combine = Arc::new(Operator::new(Form::Combine(layout), body));
        Self { combine, identity, exact: false, commutative: false }
    }

    pub fn layout(&self) -> &Layout {
        self.combine.input()
    }

    pub fn words(&self) -> u32 {
        self.identity.len() as u32
    }

    pub fn combine_mut(&mut self) -> &mut Operator {
        Arc::make_mut(&mut self.combine)
    }
}

impl<T: Element> Monoid<T> {
    /// The monoid with this function body, which combines `a` with the `b` that follows it.
    ///
    /// It need not commute: order is kept. It sees only items, the identity and its own results,
    /// grouped the same way on every run on one device.
    ///
    /// A 64-bit item is a `vec2<u32>`, on which `a + b` carries nothing: write `add_64(a, b)`.
    /// [`Element`] lists such functions.
    pub fn wgsl(identity: T, body: impl Into<String>) -> Self {
        Self { raw: RawMonoid::new(T::layout(), words_of(identity), body), element: PhantomData }
    }

    /// Adds module-level WGSL: directives, functions, structs and constants, for this monoid alone.
    pub fn helpers(mut self, wgsl: impl Into<String>) -> Self {
        self.raw.combine_mut().helpers.push(wgsl.into());
        self
    }

    /// Declares a value `name`, as [`Map::param`](crate::Map::param) does. The identity must hold
    /// for every value of it.
    pub fn param<V: Element>(mut self, name: &str) -> Self {
        let combine = self.raw.combine_mut();
        *combine = combine.clone().declare(name, ArgType::Param(V::layout()));
        self
    }

    fn built_in(op: BuiltIn) -> Self {
        let layout = T::layout();
        let number = layout.number();
        let components = if let Shape::Vector(_, width) = layout.0 { width } else { 1 };
        let identity = number.split(op.identity(number));

        let by_component =
            (0..components).map(|k| op.wgsl(number, &format!("a[{k}]"), &format!("b[{k}]")));
        let body = match components {
            1 => format!("return {};", op.wgsl(number, "a", "b")),
            _ => format!(
                "return {}({});",
                layout.wgsl(),
                by_component.collect::<Vec<_>>().join(", ")
            ),
        };
        let mut raw = RawMonoid::new(layout, identity.repeat(components as usize), body);
        let is_extreme = matches!(op, BuiltIn::Min | BuiltIn::Max);
        if is_extreme && number.is_float() {
            raw.combine_mut().helpers.push(include_str!("../../wgsl/ops/extremes.wgsl").into());
        }
        raw.exact = !number.is_float() || is_extreme;
        raw.commutative = true;
        Self { raw, element: PhantomData }
    }
}

impl<T: Arithmetic> Monoid<T> {
    /// Addition, from 0.
    pub fn sum() -> Self {
        Self::built_in(BuiltIn::Sum)
    }

    /// Multiplication, from 1.
    pub fn product() -> Self {
        Self::built_in(BuiltIn::Product)
    }

    /// The least item, from the type's greatest value or +∞.
    pub fn min() -> Self {
        Self::built_in(BuiltIn::Min)
    }

    /// The greatest item, from the type's least value or -∞.
    pub fn max() -> Self {
        Self::built_in(BuiltIn::Max)
    }
}

impl<T: Integer> Monoid<T> {
    /// Bitwise and, from all ones.
    pub fn and() -> Self {
        Self::built_in(BuiltIn::And)
    }

    /// Bitwise or, from 0.
    pub fn or() -> Self {
        Self::built_in(BuiltIn::Or)
    }

    /// Bitwise exclusive or, from 0.
    pub fn xor() -> Self {
        Self::built_in(BuiltIn::Xor)
    }
}

#[derive(Clone, Copy)]
enum BuiltIn {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl BuiltIn {
    /// The identity's bits, in as many low words as `number` has.
    fn identity(self, number: Number) -> u64 {
        match (self, number) {
            (Self::Product, Number::F32) => 1f32.to_bits().into(),
            (Self::Sum | Self::Or | Self::Xor, _) => 0,
            (Self::Product, _) => 1,
            (Self::Min, _) => number.extreme(false),
            (Self::Max, _) => number.extreme(true),
            (Self::And, _) => u64::MAX,
        }
    }

    fn wgsl(self, number: Number, a: &str, b: &str) -> String {
        let suffix = match number {
            Number::U32 | Number::I32 => "",
            Number::F32 | Number::F64 => "_f32",
            Number::U64 => "_u64",
            Number::I64 => "_i64",
        };
        match (self, number.words()) {
            (Self::Sum, 1) => format!("{a} + {b}"),
            (Self::Sum, _) => format!("add_64({a}, {b})"),
            (Self::Product, 1) => format!("{a} * {b}"),
            (Self::Product, _) => format!("multiply_64({a}, {b})"),
            (Self::Min, 1) => format!("min{suffix}({a}, {b})"),
            (Self::Min, _) => format!("select({a}, {b}, less{suffix}({b}, {a}))"),
            (Self::Max, 1) => format!("max{suffix}({a}, {b})"),
            (Self::Max, _) => format!("select({a}, {b}, less{suffix}({a}, {b}))"),
            (Self::And, _) => format!("{a} & {b}"),
            (Self::Or, _) => format!("{a} | {b}"),
            (Self::Xor, _) => format!("{a} ^ {b}"),
        }
    }
}
