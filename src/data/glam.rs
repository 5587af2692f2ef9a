//! glam's types as elements.

use glam::*;

use super::element::sealed::Sealed;
use super::{Arithmetic, Element, InArray, Integer, Layout, words_in};

const MATRIX_PRODUCT: &str = "return a * b;";
const HAMILTON_PRODUCT: &str =
    "return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));";

macro_rules! elements {
    ($($glam:ty => $array:ty: $($class:ident)* $(, $product:ident)?;)*) => {$(
        impl Element for $glam {
            fn layout() -> Layout {
                <$array>::layout().padded_to(words_in::<Self>())
            }
        }
        impl InArray for $glam {}
        impl Sealed for $glam {
            $(const PRODUCT: Option<(Self, &str)> = Some((Self::IDENTITY, $product));)?
        }
        $(impl $class for $glam {})*
    )*};
}

elements! {
    Vec2 => [f32; 2]: Arithmetic;
    Vec3 => [f32; 3]: Arithmetic;
    Vec3A => [f32; 3]: Arithmetic;
    Vec4 => [f32; 4]: Arithmetic;
    UVec2 => [u32; 2]: Arithmetic Integer;
    UVec3 => [u32; 3]: Arithmetic Integer;
    UVec4 => [u32; 4]: Arithmetic Integer;
    IVec2 => [i32; 2]: Arithmetic Integer;
    IVec3 => [i32; 3]: Arithmetic Integer;
    IVec4 => [i32; 4]: Arithmetic Integer;
    Quat => [f32; 4]: Arithmetic, HAMILTON_PRODUCT;
    Mat2 => [Vec2; 2]: Arithmetic, MATRIX_PRODUCT;
    Mat3 => [Vec3; 3]: Arithmetic, MATRIX_PRODUCT;
    Mat3A => [Vec3A; 3]: Arithmetic, MATRIX_PRODUCT;
    Mat4 => [Vec4; 4]: Arithmetic, MATRIX_PRODUCT;
    Affine3A => [Vec3A; 4]: ;
}
