//! Functions of items: `Map`, `Predicate` and `Less`.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Not};

use super::declarations::declarations;
use crate::data::{Component, Storable, debug_fields, layout_of, words_of};
use crate::linker::{ArgType, Body, Form, Operator};
use crate::wgpu;

/// A WGSL function from an item `x: A` and its index `i: u32` to a `B`.
///
/// A map declares what it reads, and the resources come at bind time through
/// [`Bound::arg`](crate::Bound::arg). It must be a pure function: a kernel may call it more than
/// once for an item.
///
/// If `B` is a tuple, the body makes one with `pair(a, b)` or `triple(a, b, c)`. A tuple's fields are
/// `first`, `second` and `third`.
///
/// ```
/// # use upsweep::{Gpu, Map, Transform};
/// # let gpu = Gpu::new_blocking()?;
/// let scale = Map::<f32, f32>::wgsl("return x * c;").constant("c", 2.0f32);
/// let shift = Map::<f32, f32>::wgsl("return x + by;").param::<f32>("by");
/// let transform = Transform::new(gpu.context(), scale.then(shift))?;
///
/// let items = gpu.upload(&[1.0f32, 2.0])?;
/// gpu.run(&transform.bind(&items, &items).arg("by", 0.5f32).plan()?)?;
/// assert_eq!(gpu.read_blocking(&items)?, [2.5, 4.5]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Map<A, B> {
    pub(crate) operator: Operator,
    types: PhantomData<fn(A) -> B>,
}
debug_fields!(Map<A, B>, operator);

/// A WGSL function from an item `x: T` and its index `i: u32` to a `bool`.
///
/// It declares what it reads as a [`Map`] does. Predicates combine with `&`, `|` and `!`.
///
/// ```
/// # use upsweep::Predicate;
/// let positive = Predicate::<f32>::wgsl("return x > 0.0;");
/// let large = Predicate::<f32>::wgsl("return x > limit;").param::<f32>("limit");
/// let modest = positive & !large;
/// ```
#[derive(Clone)]
#[must_use]
pub struct Predicate<T> {
    pub(crate) operator: Operator,
    types: PhantomData<fn(T)>,
}
debug_fields!(Predicate<T>, operator);

/// A WGSL function that says whether an item `a: T` goes before an item `b: T`.
///
/// It should be a strict weak ordering, as `<` is on integers. It declares what it reads as a
/// [`Map`] does.
///
/// ```
/// # use upsweep::Less;
/// let nearer = Less::<f32>::wgsl("return abs(a - eye) < abs(b - eye);").param::<f32>("eye");
/// ```
#[derive(Clone)]
#[must_use]
pub struct Less<T> {
    pub(crate) operator: Operator,
    types: PhantomData<fn(T)>,
}
debug_fields!(Less<T>, operator);

impl<A: Storable, B: Storable> Map<A, B> {
    /// The map with this function body. Mistakes in it are reported by the build call.
    pub fn wgsl(body: impl Into<String>) -> Self {
        Self::of(Operator::users(Form::Map(layout_of::<A>(), layout_of::<B>()), body))
    }

    /// For the crate's own use, which must not bring naga into a web build.
    pub(crate) fn own(body: impl Into<String>) -> Self {
        Self::of(Operator::new(Form::Map(layout_of::<A>(), layout_of::<B>()), body))
    }

    /// This map, then `next` on its result. Both see the same `i`.
    pub fn then<C: Storable>(self, next: Map<B, C>) -> Map<A, C> {
        Map::of(self.operator.then(next.operator))
    }

    /// This map and `other` on the same item, with their results as a pair.
    pub fn zip<C: Storable>(self, other: Map<A, C>) -> Map<A, (B, C)> {
        let form = Form::Map(layout_of::<A>(), layout_of::<(B, C)>());
        Map::of(Operator::joined(form, Body::Zip, [self.operator, other.operator]))
    }

    /// One of `maps`, picked at run time by the `u32` parameter `name`, in one pipeline.
    ///
    /// A value past the end picks the last map.
    pub fn choose(name: &str, maps: impl IntoIterator<Item = Self>) -> Self {
        let form = Form::Map(layout_of::<A>(), layout_of::<B>());
        let parts = maps.into_iter().map(|map| map.operator);
        Self::of(Operator::joined(form, Body::Choose(name.into()), parts)).param::<u32>(name)
    }

    declarations!();
}

mod sealed {
    pub trait Narrow: crate::data::Element {
        type Wide: crate::data::Element;
        const WIDENED: &str;
    }

    macro_rules! narrow {
        ($($narrow:ty => $wide:ty: $widened:literal;)*) => {$(
            impl Narrow for $narrow {
                type Wide = $wide;
                const WIDENED: &str = $widened;
            }
        )*};
    }

    narrow! {
        u8 => u32: "x";
        u16 => u32: "x";
        i8 => i32: "x";
        i16 => i32: "x";
        u32 => u64: "vec2(x, 0u)";
        i32 => i64: "bitcast<vec2u>(vec2(x, x >> 31u))";
        f32 => f64: "f64_from_f32(x)";
    }

    #[cfg(feature = "half")]
    narrow! {
        half::f16 => f32: "x";
        half::bf16 => f32: "x";
    }
}

impl<A: sealed::Narrow> Map<A, A::Wide> {
    /// A number of 8 or 16 bits to one of 32, or one of 32 to one of 64: for sums that must not wrap
    /// or lose precision.
    pub fn widen() -> Self {
        Self::own(format!("return {};", A::WIDENED))
    }
}

impl<T: Storable> Less<T> {
    /// The comparison with this function body. Mistakes in it are reported by the build call.
    pub fn wgsl(body: impl Into<String>) -> Self {
        Self::of(Operator::users(Form::Less(layout_of::<T>()), body))
    }

    declarations!();
}

impl<T: Storable> Predicate<T> {
    /// The predicate with this function body. Mistakes in it are reported by the build call.
    pub fn wgsl(body: impl Into<String>) -> Self {
        Self::of(Operator::users(Form::Predicate(layout_of::<T>()), body))
    }

    /// For the crate's own use, which must not bring naga into a web build.
    pub(crate) fn own(body: &str) -> Self {
        Self::of(Operator::new(Form::Predicate(layout_of::<T>()), body))
    }

    fn joined<const N: usize>(body: Body, parts: [Self; N]) -> Self {
        let parts = parts.map(|part| part.operator);
        Self::of(Operator::joined(Form::Predicate(layout_of::<T>()), body, parts))
    }

    declarations!();
}

impl<T: Storable> BitAnd for Predicate<T> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::joined(Body::And, [self, other])
    }
}

impl<T: Storable> BitOr for Predicate<T> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::joined(Body::Or, [self, other])
    }
}

impl<T: Storable> Not for Predicate<T> {
    type Output = Self;

    fn not(self) -> Self {
        Self::joined(Body::Not, [self])
    }
}
