//! Elements of the tests' own.

/// Declares a `Pod` struct and makes it an `Element`.
macro_rules! elements {
    ($($(#[$doc:meta])* struct $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name {
            $(pub $field: $type),*
        }
        upsweep::element!($name { $($field),* });
    )*};
}

pub type Matrix = [[f32; 4]; 4];

elements! {
    struct Bytes512 { a: Matrix, b: Matrix, c: Matrix, d: Matrix, e: Matrix, f: Matrix, g: Matrix, h: Matrix }
    struct Kib2 { a: Bytes512, b: Bytes512, c: Bytes512, d: Bytes512 }
    struct Kib8 { a: Kib2, b: Kib2, c: Kib2, d: Kib2 }
    struct Kib32 { a: Kib8, b: Kib8, c: Kib8, d: Kib8 }
    struct Kib128 { a: Kib32, b: Kib32, c: Kib32, d: Kib32 }
}
