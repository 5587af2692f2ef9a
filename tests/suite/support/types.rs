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

use super::Rng;

pub type Matrix = [[f32; 4]; 4];

elements! {
    /// WGSL would put the position at byte 16.
    struct Particle { mass: f32, position: [f32; 3] }
    struct Aabb { lo: [f32; 3], hi: [f32; 3] }
    struct Body { id: u64, charge: i32, particle: Particle, flags: u32 }

    struct Matrices { a: Matrix, b: Matrix }
    /// Wide, and no multiple of four words.
    struct Ragged { scale: u32, left: Matrices, right: Matrices, offset: u32 }
    struct Bytes512 { a: Matrix, b: Matrix, c: Matrix, d: Matrix, e: Matrix, f: Matrix, g: Matrix, h: Matrix }
    struct Kib2 { a: Bytes512, b: Bytes512, c: Bytes512, d: Bytes512 }
    struct Kib8 { a: Kib2, b: Kib2, c: Kib2, d: Kib2 }
    struct Kib32 { a: Kib8, b: Kib8, c: Kib8, d: Kib8 }
    struct Kib128 { a: Kib32, b: Kib32, c: Kib32, d: Kib32 }
}

/// A small whole number, on which float arithmetic is exact.
pub fn whole(rng: &mut Rng) -> f32 {
    rng.below(201) as f32 - 100.0
}

pub fn particles(rng: &mut Rng, len: u32) -> Vec<Particle> {
    (0..len)
        .map(|_| Particle { mass: whole(rng), position: [(); 3].map(|()| whole(rng)) })
        .collect()
}
