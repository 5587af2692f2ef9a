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
/// WGSL's own arithmetic would treat the two words of a 64-bit number separately, so a build refuses it. The
/// guide lists [the functions to call instead](crate::guide::types#numbers-of-64-bits).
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
