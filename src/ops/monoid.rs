//! Associative operators with an identity.

use std::marker::PhantomData;
use std::sync::Arc;

use super::operator::{ArgType, Form, Operator};
use crate::data::{
    Arithmetic, Integer, Layout, Number, Shape, Storable, debug_fields, layout_of, product_of,
    words_of,
};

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

impl<T: Storable> Monoid<T> {
    /// The monoid with this function body, which combines `a` with the `b` that follows it.
    ///
    /// It need not commute: order is kept. It sees only items, the identity and its own results,
    /// grouped the same way on every run on one device.
    ///
    /// A 64-bit item is a `vec2<u32>`, on which `a + b` carries nothing: write `add_64(a, b)`.
    /// [`Element`] lists such functions.
    pub fn wgsl(identity: T, body: impl Into<String>) -> Self {
        let combine = Arc::new(Operator::users(Form::Combine(layout_of::<T>()), body));
        let raw =
            RawMonoid { combine, identity: words_of(identity), exact: false, commutative: false };
        Self { raw, element: PhantomData }
    }

    /// Adds module-level WGSL: directives, functions, structs and constants, for this monoid alone.
    pub fn helpers(mut self, wgsl: impl Into<String>) -> Self {
        self.raw.combine_mut().add_users_helpers(wgsl.into());
        self
    }

    /// Declares a value `name`, as [`Map::param`](crate::Map::param) does. The identity must hold
    /// for every value of it.
    pub fn param<V: Storable>(mut self, name: &str) -> Self {
        let combine = self.raw.combine_mut();
        *combine = combine.clone().declare(name, ArgType::Param(layout_of::<V>()));
        self
    }

    fn built_in(op: BuiltIn) -> Self {
        let layout = layout_of::<T>();
        let number = layout.number();
        let body = by_component(op, &layout, "");
        let identity =
            number.split(op.identity(number)).repeat((layout.words() / number.words()) as usize);
        let mut raw = RawMonoid::new(layout, identity, format!("return {body};"));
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

    /// Multiplication, from 1. glam's matrices and quaternion multiply as they do there, in order.
    pub fn product() -> Self {
        let Some((one, body)) = product_of::<T>() else { return Self::built_in(BuiltIn::Product) };
        Self { raw: RawMonoid::new(layout_of::<T>(), words_of(one), body), element: PhantomData }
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

/// `op` of what the `accessor` reaches in `a` and in `b`.
fn by_component(op: BuiltIn, layout: &Layout, accessor: &str) -> String {
    let (part, count) = match &layout.shape {
        Shape::Vector(number, width) => (&Layout::of(Shape::Number(*number)), width),
        Shape::Matrix(column, count) => (&**column, count),
        _ => return op.wgsl(layout.number(), &format!("a{accessor}"), &format!("b{accessor}")),
    };
    let parts = (0..*count).map(|k| by_component(op, part, &format!("{accessor}[{k}]")));
    format!("{}({})", layout.wgsl(), Vec::from_iter(parts).join(", "))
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
