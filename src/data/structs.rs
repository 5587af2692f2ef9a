//! Users' structs as elements.
//!
//! A struct's layout is found by a probe: a value read from the words 0, 1, 2 and so on. Each field
//! then holds its own place, whatever rules of Rust's or of encase's have put it there.

use super::{Field, Layout, Shape, Storable, bytes_in, items_of, layout_of, words_in, words_of};

/// Lets a struct be an item, given the names of its fields.
///
/// Each field must be [`Storable`] itself, and fill whole words. Leave numbers of 8 or 16 bits, and
/// arrays of encase's structs, to `..`.
/// Operators see a WGSL struct with the same name and the
/// fields in the order listed. A field whose name WGSL reserves gets an underscore: `active` is `active_`.
///
/// | Form | For |
/// |---|---|
/// | `element!(Particle { mass, position })` | a `Pod` struct, which keeps its Rust layout and becomes an [`Element`](crate::Element) |
/// | `element!(Entry(key, index))` | a `Pod` tuple struct, with names for WGSL to use |
/// | `element!(encase Light { power, colour })` | a struct that derives `encase::ShaderType` and `Clone`, and has WGSL's layout in a buffer |
///
/// ```
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Particle {
///     mass: f32,
///     position: [f32; 3],
///     colour: [u8; 4],
/// }
/// upsweep::element!(Particle { mass, position, .. });
/// ```
///
/// A last `..` stands for fields of any type that operators need not see. They are carried along
/// whole, and are zero in a value that an operator constructs. Without it, leaving a field out does
/// not compile:
///
/// ```compile_fail
/// # #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// # #[repr(C)]
/// # struct Particle { mass: f32, position: [f32; 3] }
/// upsweep::element!(Particle { mass });
/// ```
///
/// Nor does a size that is no multiple of 4 bytes:
///
/// ```compile_fail
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Rgb([u8; 3]);
/// upsweep::element!(Rgb(..));
/// ```
#[macro_export]
macro_rules! element {
    ($name:ident { $($field:ident),+ $(,)? }) => {
        $crate::element!(@pod $name [$($field)+] $crate::element!(@named $name [$($field)+]));
    };
    ($name:ident { $($field:ident,)* .. }) => {
        $crate::element!(@pod $name [$($field)*] $crate::element!(@named $name [$($field)*] ..));
    };
    ($name:ident ( $($field:ident),+ $(,)? )) => {
        $crate::element!(@pod $name [] $crate::element!(@tuple $name [$($field)+]));
    };
    ($name:ident ( $($field:ident,)* .. )) => {
        $crate::element!(@pod $name [] $crate::element!(@tuple $name [$($field)*] ..));
    };
    (encase $name:ident { $($field:ident),+ $(,)? }) => {
        $crate::element!(@encase $name $crate::element!(@named $name [$($field)+]));
    };
    (encase $name:ident { $($field:ident,)* .. }) => {
        $crate::element!(@encase $name $crate::element!(@named $name [$($field)*] ..));
    };

    (@pod $name:ident [$($field:ident)*] $layout:expr) => {
        impl $crate::Element for $name {
            fn layout() -> $crate::__private::Layout {
                $layout
            }
        }
        impl $crate::__private::InArray for $name {}
        $(const _: () = ::core::assert!(
            ::core::mem::offset_of!($name, $field) % 4 == 0,
            "a field that operators see must start at a multiple of 4 bytes",
        );)*
        const _: () = ::core::assert!(
            ::core::mem::size_of::<$name>() % 4 == 0,
            "an element's size must be a multiple of 4 bytes",
        );
    };
    (@encase $name:ident $layout:expr) => {
        impl $crate::Storable for $name {
            const STORED_AS: $crate::__private::Storage<Self> =
                $crate::__private::Storage::encased(|| $layout);
        }
    };
    (@named $name:ident [$($field:ident)*] $($rest:tt)?) => {
        $crate::element!(@probe $name [$($rest)?] |probe: $name| {
            let $name { $($field: _,)* $($rest)? } = probe;
            ::std::vec![$($crate::__private::Field::of(::core::stringify!($field), probe.$field)),*]
        })
    };
    (@tuple $name:ident [$($field:ident)*] $($rest:tt)?) => {
        $crate::element!(@probe $name [$($rest)?] |$name($($field,)* $($rest)?): $name| {
            ::std::vec![$($crate::__private::Field::of(::core::stringify!($field), $field)),*]
        })
    };
    (@probe $name:ident [$($rest:tt)?] $fields:expr) => {
        $crate::__private::Layout::probe(
            ::core::stringify!($name),
            !::core::stringify!($($rest)?).is_empty(),
            $fields,
        )
    };
}

/// What the probe has in its word `k`. The top byte shows if a field straddles two.
fn mark(k: u32) -> u32 {
    0x4000_0000 | k
}

impl Field {
    /// The field that has this `value` in a probe.
    pub fn of<T: Storable>(name: &'static str, value: T) -> Self {
        const { assert!(bytes_in::<T>() >= 4, "leave fields of 8 or 16 bits to `..`") };
        let words = words_of(value);
        assert!(
            words[0] >> 24 == mark(0) >> 24,
            "the field `{name}` must start at a multiple of 4 bytes"
        );
        let places = Vec::from_iter(words.into_iter().map(|word| word ^ mark(0)));
        Self { name: Some(name.trim_start_matches("r#")), ..layout_of::<T>().moved(&places) }
    }
}

impl Layout {
    /// The struct `S`, whose `fields` are picked from a probe. If it `has_more`, the words between
    /// them are carried along.
    pub fn probe<S: Storable>(
        name: &'static str,
        has_more: bool,
        fields: fn(S) -> Vec<Field>,
    ) -> Self {
        let words = Vec::from_iter((0..words_in::<S>()).map(mark));
        let probe: S = items_of(bytemuck::cast_slice(&words)).remove(0);
        let mut fields = fields(probe.clone());
        if has_more {
            // Padding loses its mark on the way back.
            let mut rest = words_of(probe);
            fields
                .iter()
                .for_each(|it| rest[it.first_word as usize..][..it.layout.words as usize].fill(0));
            fields.extend(carried((0..words_in::<S>()).filter(|&k| rest[k as usize] != 0)));
        }
        Self::of(Shape::Struct(name.trim_start_matches("r#"), fields)).padded_to(words_in::<S>())
    }

    /// Itself as a field of a struct, in which its word `k` lies at `places[k]`.
    fn moved(&self, places: &[u32]) -> Field {
        let part = |part: &Self, count: u32| {
            let stride = if count > 1 { places[part.words as usize] - places[0] } else { 0 };
            Box::new(part.moved(places).layout.padded_to(stride))
        };
        let member = |it: &Field| {
            let own = &places[it.first_word as usize..];
            let first_word = own[0] - places[0];
            match it.name {
                None => carried(own[..it.layout.words as usize].iter().map(|at| at - places[0])),
                name => vec![Field { name, first_word, layout: it.layout.moved(own).layout }],
            }
        };
        let shape = match &self.shape {
            Shape::Matrix(column, count) => Shape::Matrix(part(column, *count), *count),
            Shape::Array(item, count) => Shape::Array(part(item, *count), *count),
            Shape::Struct(name, fields) => {
                Shape::Struct(name, fields.iter().flat_map(member).collect())
            }
            numbers => numbers.clone(),
        };
        Field { name: None, first_word: places[0], layout: Self::of(shape).padded_to(self.words) }
    }
}

/// A field without a name for each stretch of these `words`, which rise.
fn carried(words: impl Iterator<Item = u32>) -> Vec<Field> {
    let field = |run: &[u32]| {
        let layout = Layout::array(layout_of::<u32>(), run.len() as u32);
        Field { name: None, first_word: run[0], layout }
    };
    Vec::from_iter(words).chunk_by(|a, b| a + 1 == *b).map(field).collect()
}
