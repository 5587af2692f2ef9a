//! The Rust types that can live in a slice.

use bytemuck::Pod;

use super::layout::{Layout, Number, Shape};

/// A type that primitives can read and write.
///
/// | Rust | WGSL |
/// |---|---|
/// | `u32`, `i32`, `f32` | the same |
/// | `u64`, `i64`, `f64` | `vec2<u32>`: low word, high word |
/// | `[T; 2]`, `[T; 3]`, `[T; 4]` of the 32-bit types | `vecN<T>` |
/// | `[[f32; 4]; 4]`, by columns | `mat4x4<f32>` |
/// | a struct declared with [`element!`](crate::element) | a struct of the same name and fields |
///
/// In a buffer, elements have their Rust layout: `[f32; 3]` takes 12 bytes.
///
/// WGSL's operators treat the two words of a 64-bit item apart. Every operator can call these
/// instead, on any device:
///
/// | Functions | As Rust's |
/// |---|---|
/// | `add_64`, `subtract_64`, `multiply_64` | wrapping arithmetic on `u64` or `i64` |
/// | `less_u64`, `less_i64`, `less_f64` | `<`, and `total_cmp` for floats |
/// | `f32_from_u64`, `f32_from_i64`, `f32_from_f64` | `as f32` |
/// | `u64_from_f32`, `i64_from_f32`, `f64_from_f32`, `i64_from_i32` | `as` |
pub trait Element: Pod + Send + Sync {
    #[doc(hidden)]
    fn layout() -> Layout;
}

mod sealed {
    pub trait Sealed {}
}

/// A 32-bit number, which can be a component of a vector or of a texel: `u32`, `i32` or `f32`.
pub trait Component: Key + Arithmetic {}

/// A number that can be sorted: `u32`, `i32`, `f32`, `u64`, `i64` or `f64`.
///
/// Floats are ordered as by [`f32::total_cmp`].
pub trait Key: Element + std::fmt::Debug + sealed::Sealed {}

/// A type with built-in sums, products, minima and maxima: the [`Key`] types but `f64`, and
/// vectors, which work by component.
pub trait Arithmetic: Element + sealed::Sealed {}

/// An [`Arithmetic`] type with bitwise operators too.
pub trait Integer: Arithmetic {}

macro_rules! numbers {
    ($($rust:ty => $number:ident: $($class:ident),*;)*) => {$(
        impl sealed::Sealed for $rust {}
        impl Element for $rust {
            fn layout() -> Layout {
                Layout(Shape::Number(Number::$number))
            }
        }
        $(impl $class for $rust {})*
    )*};
}

numbers! {
    u32 => U32: Key, Arithmetic, Integer, Component;
    i32 => I32: Key, Arithmetic, Integer, Component;
    f32 => F32: Key, Arithmetic, Component;
    u64 => U64: Key, Arithmetic, Integer;
    i64 => I64: Key, Arithmetic, Integer;
    f64 => F64: Key;
}

macro_rules! vectors {
    ($($width:literal)*) => {$(
        impl<T: Component> sealed::Sealed for [T; $width] {}
        impl<T: Component> Element for [T; $width] {
            fn layout() -> Layout {
                Layout(Shape::Vector(T::layout().number(), $width))
            }
        }
        impl<T: Component> Arithmetic for [T; $width] {}
        impl<T: Component + Integer> Integer for [T; $width] {}
    )*};
}

vectors!(2 3 4);

impl Element for [[f32; 4]; 4] {
    fn layout() -> Layout {
        Layout(Shape::Matrix)
    }
}

/// Makes a `Pod` struct an [`Element`], given the names of all its fields.
///
/// Each field must be an element itself. Operators see a WGSL struct with the same name and the
/// fields in the order listed. It is loaded word by word from the Rust offsets, so WGSL's padding
/// rules play no part. A field whose name WGSL reserves gets an underscore: `active` is `active_`.
///
/// ```
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Particle {
///     mass: f32,
///     position: [f32; 3],
/// }
/// upsweep::element!(Particle { mass, position });
/// ```
///
/// Leaving a field out does not compile, since its bytes would be lost:
///
/// ```compile_fail
/// # #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// # #[repr(C)]
/// # struct Particle { mass: f32, position: [f32; 3] }
/// upsweep::element!(Particle { mass });
/// ```
#[macro_export]
macro_rules! element {
    ($name:ident { $($field:ident),+ $(,)? }) => {
        impl $crate::Element for $name {
            fn layout() -> $crate::__private::Layout {
                let _lists_every_field = |$name { $($field: _),+ }: $name| ();
                $crate::__private::Layout::of_struct(
                    ::core::stringify!($name),
                    ::std::vec![$($crate::__private::Field::new(
                        ::core::stringify!($field),
                        ::core::mem::offset_of!($name, $field),
                        |element: &$name| element.$field,
                    )),+],
                )
            }
        }
    };
}

/// The size of `T` in 32-bit words.
pub(crate) const fn words_in<T: Element>() -> u32 {
    (size_of::<T>() / 4) as u32
}

pub(crate) fn words_of<T: Element>(value: T) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytemuck::bytes_of(&value))
}
