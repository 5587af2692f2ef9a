//! Associative operators with an identity.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::data::{
    Arithmetic, Element, Integer, Layout, Number, Storable, debug_fields, layout_of, product_of,
    words_of,
};
use crate::linker::{ArgType, Body, BuiltIn, Form, Frontend, Nan, Operator, RawMonoid, place_nan};

/// How scans and reductions combine items: an associative WGSL function, and its identity.
///
/// Integer sums and products wrap. Float minima and maxima skip NaN and put -0.0 below +0.0. On
/// vectors, the built-in monoids work by component. Sums and products of `f16` and `bf16` accumulate
/// in `f32`, and each result is rounded once.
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
    /// On what it accumulates in, which may be wider than `T`.
    pub(crate) raw: RawMonoid,
    element: PhantomData<T>,
}
debug_fields!(Monoid<T>, raw);

impl<T: Storable> Monoid<T> {
    /// The monoid with this function body, which combines `a` with the `b` that follows it.
    ///
    /// It need not commute: order is kept. It sees only items, the identity and its own results,
    /// grouped the same way on every run on one device.
    ///
    /// A 64-bit item is a `vec2<u32>`, on which a build refuses `a + b`: write `add_64(a, b)` or
    /// `add_f64(a, b)`. [`Element`](crate::Element) lists such functions.
    pub fn wgsl(identity: T, body: impl Into<String>) -> Self {
        let mut raw = RawMonoid::new(layout_of::<T>(), words_of(identity), body);
        raw.combine_mut().frontend = Some(Frontend::NAGA);
        Self { raw, element: PhantomData }
    }

    /// Adds module-level WGSL: directives, functions, structs and constants, for this monoid alone.
    pub fn helpers(mut self, wgsl: impl Into<String>) -> Self {
        self.raw.combine_mut().add_users_helpers(wgsl.into());
        self
    }

    /// Bakes `value` into the shader as `name`, as [`Map::constant`](crate::Map::constant) does.
    pub fn constant<V: Storable>(mut self, name: &str, value: V) -> Self {
        self.raw.combine_mut().constants.insert(name.into(), (layout_of::<V>(), words_of(value)));
        self
    }

    /// Declares a value `name`, as [`Map::param`](crate::Map::param) does. The identity must hold
    /// for every value of it.
    pub fn param<V: Storable>(mut self, name: &str) -> Self {
        let combine = self.raw.combine_mut();
        *combine = combine.clone().declare(name, ArgType::Param(layout_of::<V>()));
        self
    }

    /// This monoid on the first of each pair, and `other` on the second. One pass then gives both.
    ///
    /// ```
    /// # use upsweep::{Gpu, Input, Monoid, Reduce};
    /// # let gpu = Gpu::new_blocking()?;
    /// let totals = Reduce::new(gpu.context(), Monoid::<u32>::sum().zip(Monoid::min_f64()))?;
    ///
    /// let (sold, prices) = (gpu.upload(&[3, 4])?, gpu.upload(&[9.5, 7.25])?);
    /// let result = gpu.scalar((0, 0.0))?;
    /// gpu.run(&totals.bind(Input::zip(&sold, &prices), &result).plan()?)?;
    /// assert_eq!(gpu.read_scalar_blocking(&result)?, (7, 7.25));
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub fn zip<U: Storable>(self, other: Monoid<U>) -> Monoid<(T, U)> {
        let (a, b) = (self.raw, other.raw);
        let layout = Layout::tuple([a.layout().clone(), b.layout().clone()]);
        let parts = [a.combine, b.combine].map(Arc::unwrap_or_clone);
        let raw = RawMonoid {
            combine: Operator::joined(Form::Combine(layout), Body::Zip, parts).into(),
            identity: [a.identity, b.identity].concat(),
            exact: a.exact && b.exact,
            commutative: a.commutative && b.commutative,
            made_as: [a.made_as, b.made_as].concat(),
        };
        Monoid { raw, element: PhantomData }
    }

    /// Makes every built-in minimum and maximum of floats in it take NaN as the greatest.
    ///
    /// A maximum then gives NaN if any item is NaN, as numpy's `max` does. A minimum gives NaN only
    /// if it finds nothing else, as `nanmin` does, so its identity is NaN.
    pub fn nan_last(self) -> Self {
        self.with_nan(Nan::Last)
    }

    /// Makes them take NaN as the least.
    ///
    /// A minimum then gives NaN if any item is NaN, as numpy's `min` does. A maximum gives NaN only
    /// if it finds nothing else, as `nanmax` does, so its identity is NaN.
    pub fn nan_first(self) -> Self {
        self.with_nan(Nan::First)
    }

    fn with_nan(mut self, nan: Nan) -> Self {
        place_nan(nan, Arc::make_mut(&mut self.raw.combine), &mut self.raw.identity);
        for made_as in self.raw.made_as.iter_mut().flatten() {
            if let BuiltIn::Min(place) | BuiltIn::Max(place) = made_as {
                *place = nan;
            }
        }
        self
    }

    fn built_in(op: BuiltIn) -> Self {
        let layout = layout_of::<T>();
        let is_widened = matches!(op, BuiltIn::Sum | BuiltIn::Product)
            && layout.small().is_some_and(Number::is_float);
        Self {
            raw: op.monoid(if is_widened { f32::layout() } else { layout }),
            element: PhantomData,
        }
    }
}

/// These have names of their own, so that `Monoid::sum()` beside a float literal means `f32`.
impl Monoid<f64> {
    /// Addition as IEEE 754 has it, on any device. It is native on one that has `SHADER_F64` and
    /// `SHADER_INT64`.
    pub fn sum_f64() -> Self {
        Self::built_in(BuiltIn::Sum)
    }

    /// As [`min`](Monoid::min).
    pub fn min_f64() -> Self {
        Self::built_in(BuiltIn::Min(Nan::Apart))
    }

    /// As [`max`](Monoid::max).
    pub fn max_f64() -> Self {
        Self::built_in(BuiltIn::Max(Nan::Apart))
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
        Self::built_in(BuiltIn::Min(Nan::Apart))
    }

    /// The greatest item, from the type's least value or -∞.
    pub fn max() -> Self {
        Self::built_in(BuiltIn::Max(Nan::Apart))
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
