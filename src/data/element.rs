//! The Rust types that can live in a slice.

use bytemuck::Pod;

use super::{Layout, Number, Shape, words_in};

/// A type that has the same bytes in a buffer as in Rust.
///
/// | Rust | WGSL |
/// |---|---|
/// | `u32`, `i32`, `f32` | the same |
/// | `u8`, `u16`; `i8`, `i16`; with the feature `half`, `f16` and `bf16` | `u32`; `i32`; `f32` |
/// | `u64`, `i64`, `f64` | `vec2<u32>`: low word, high word |
/// | `[T; 2]`, `[T; 3]`, `[T; 4]` of the 32-bit types | `vecN<T>` |
/// | `[[f32; R]; C]`, by columns, for 2 to 4 of each | `matCxR<f32>` |
/// | any other `[T; N]`, of 32-bit numbers, structs or arrays | `array<T, N>` |
/// | with the feature `glam`, its 32-bit vectors and matrices | the same |
/// | its `Quat` and `Affine3A` | `vec4<f32>` and `mat4x3<f32>` |
/// | a struct declared with [`element!`](crate::element) | a struct of the same name and fields |
///
/// In a buffer, elements have their Rust layout: `[f32; 3]` takes 12 bytes, and `u8` one. A small
/// number that an operator returns is wrapped, or rounded to the nearest, at once.
///
/// WGSL's own arithmetic would take the two words of a 64-bit number apart, so a build refuses it.
/// Every operator can call these instead, and they give the same bits on any device:
///
/// | For | Functions | As Rust's |
/// |---|---|---|
/// | `u64`, `i64` | `add_64`, `subtract_64`, `multiply_64`, `negate_64`, `shift_left_64` | wrapping arithmetic |
/// | `u64` | `divide_u64`, `remainder_u64`, `shift_right_u64`, `less_u64`, `min_u64`, `max_u64` | `/`, `%`, `>>`, `<`, `min`, `max` |
/// | `i64` | the same six with `_i64`, and `abs_i64` | the same, and `wrapping_abs` |
/// | `f64` | `add_f64`, `subtract_f64`, `multiply_f64`, `divide_f64`, `negate_f64`, `abs_f64` | `+`, `-`, `*`, `/`, `-`, `abs` |
/// | `f64` | `equal_f64`, `not_equal_f64`, `less_than_f64`, `less_equal_f64`, `greater_than_f64`, `greater_equal_f64` | `==`, `!=`, `<`, `<=`, `>`, `>=` |
/// | `f64` | `less_f64`, `min_f64`, `max_f64` | `<` by `total_cmp`; as `Monoid::min` and `max` |
/// | `f64` | `is_nan_f64`, `is_infinite_f64`, `is_finite_f64` | `is_nan`, `is_infinite`, `is_finite` |
/// | to `f64` | `f64_from_f32`, `f64_from_u32`, `f64_from_i32`, `f64_from_u64`, `f64_from_i64` | `as` |
/// | to `u64`, `i64` | `u64_from_u32`, `u64_from_f32`, `u64_from_f64`, `i64_from_i32`, `i64_from_f32`, `i64_from_f64` | `as` |
/// | to `f32` | `f32_from_u64`, `f32_from_i64`, `f32_from_f64` | `as` |
///
/// A shift is by a `u32`, modulo 64. As in WGSL, an integer over 0 is itself, with a remainder of 0.
///
/// Bitwise operators, `select` and `all(a == b)` on integers work as they are, and `.x`, `.y` and
/// `.xy` give the words as plain numbers.
pub trait Element: Pod + Send + Sync {
    #[doc(hidden)]
    fn layout() -> Layout;
}

pub(super) mod sealed {
    pub trait Sealed: Sized {
        /// The identity and the WGSL of a product that does not go by component.
        const PRODUCT: Option<(Self, &str)> = None;
    }
}

/// An element that arrays can hold. The 64-bit numbers are none, so that `[0.5; 3]` is of `f32`.
#[diagnostic::on_unimplemented(
    message = "an array of `{Self}` cannot be an element, or a field that operators see",
    note = "arrays hold 32-bit numbers, `Pod` structs and other arrays; `..` in `element!` carries any field along"
)]
pub trait InArray: Element {}

/// A 32-bit number, which can be a component of a vector or of a texel: `u32`, `i32` or `f32`.
pub trait Component: Key + Arithmetic + InArray {}

/// A number that can be sorted: an integer of 8 to 64 bits, `f32`, `f64`, `f16` or `bf16`.
///
/// Floats are ordered as by [`f32::total_cmp`].
pub trait Key: Element + std::fmt::Debug + sealed::Sealed {}

/// A type with built-in sums, products, minima and maxima: the [`Key`] types but `f64`
/// (see [`Monoid::sum_f64`](crate::Monoid::sum_f64)),
/// vectors, and glam's matrices and quaternion. They work by component, but for the products of
/// the last two, which are glam's.
pub trait Arithmetic: Element + sealed::Sealed {}

/// An [`Arithmetic`] type with bitwise operators too.
pub trait Integer: Arithmetic {}

macro_rules! numbers {
    ($($rust:ty => $number:ident: $($class:ident),*;)*) => {$(
        impl sealed::Sealed for $rust {}
        impl Element for $rust {
            fn layout() -> Layout {
                Layout::of(Shape::Number(Number::$number))
            }
        }
        $(impl $class for $rust {})*
    )*};
}

numbers! {
    u32 => U32: Key, Arithmetic, Integer, Component, InArray;
    i32 => I32: Key, Arithmetic, Integer, Component, InArray;
    f32 => F32: Key, Arithmetic, Component, InArray;
    u64 => U64: Key, Arithmetic, Integer;
    i64 => I64: Key, Arithmetic, Integer;
    f64 => F64: Key;
    u8 => U8: Key, Arithmetic, Integer;
    i8 => I8: Key, Arithmetic, Integer;
    u16 => U16: Key, Arithmetic, Integer;
    i16 => I16: Key, Arithmetic, Integer;
}

#[cfg(feature = "half")]
numbers! {
    half::f16 => F16: Key, Arithmetic;
    half::bf16 => BF16: Key, Arithmetic;
}

macro_rules! vectors {
    ($($width:literal)*) => {$(
        impl<T: Component> sealed::Sealed for [T; $width] {}
        impl<T: Component> Arithmetic for [T; $width] {}
        impl<T: Component + Integer> Integer for [T; $width] {}
    )*};
}

vectors!(2 3 4);

impl<T: InArray, const N: usize> Element for [T; N] {
    fn layout() -> Layout {
        Layout::array(T::layout(), words_in::<Self>() / words_in::<T>())
    }
}

impl<T: InArray, const N: usize> InArray for [T; N] {}

/// The identity and the WGSL of `T`'s own product, if it has one.
pub(crate) fn product_of<T: Arithmetic>() -> Option<(T, &'static str)> {
    T::PRODUCT
}
