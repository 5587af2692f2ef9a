//! How an element's words map to a WGSL value.
//!
//! Kernels move elements as *bits*: a `u32`, a `vecN<u32>` or an array of words. Only operators
//! see typed values.

use std::fmt;

use super::{Number, Owner, escaped};
use crate::naga;

/// Shaders spell out the words of an element up to this many. They stay as short for longer ones.
pub(crate) const LONG_WORDS: u32 = 16;

/// The WGSL view of an element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(crate) shape: Shape,
    /// With any padding at the end.
    pub(super) words: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Number(Number),
    Vector(Number, u32),
    /// So many columns.
    Matrix(Box<Layout>, u32),
    Array(Box<Layout>, u32),
    Struct(&'static str, Vec<Field>),
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// None for words that are only carried along.
    pub(crate) name: Option<&'static str>,
    pub(crate) first_word: u32,
    pub(crate) layout: Layout,
}

impl Field {
    /// Its name in WGSL, among `fields`. A reserved word takes underscores until it is free.
    pub(crate) fn member(&self, fields: &[Self]) -> String {
        let Some(own) = self.name else {
            return Owner::Element.prefixed(&self.first_word.to_string());
        };
        let mut name = own.to_owned();
        if naga::keywords::wgsl::RESERVED.contains(&own) {
            while fields.iter().any(|field| field.name == Some(&name)) {
                name.push('_');
            }
        }
        escaped(&name).into()
    }
}

impl Layout {
    pub(crate) fn of(shape: Shape) -> Self {
        let words = match &shape {
            Shape::Number(number) => number.words(),
            Shape::Vector(_, width) => *width,
            Shape::Matrix(part, count) | Shape::Array(part, count) => part.words * count,
            Shape::Struct(_, fields) => {
                fields.iter().map(|it| it.first_word + it.layout.words).max().unwrap_or(0)
            }
        };
        Self { shape, words }
    }

    /// Two to four numbers are a vector, and two to four vectors of floats a matrix.
    pub(super) fn array(part: Self, count: u32) -> Self {
        Self::of(match (&part.shape, count) {
            (&Shape::Number(number), 2..=4) => Shape::Vector(number, count),
            (Shape::Vector(Number::F32, _), 2..=4) => Shape::Matrix(part.into(), count),
            _ => Shape::Array(part.into(), count),
        })
    }

    pub(super) fn padded_to(self, words: u32) -> Self {
        Self { words: self.words.max(words), ..self }
    }

    pub(crate) fn words(&self) -> u32 {
        self.words
    }

    /// Its number, if that has 8 or 16 bits.
    pub(crate) fn small(&self) -> Option<Number> {
        let Shape::Number(number) = self.shape else { return None };
        (number.spare_bits() > 0).then_some(number)
    }

    /// Whether it is or holds a number of 8 or 16 bits, which WGSL's structs cannot.
    pub(crate) fn has_small(&self) -> bool {
        let Shape::Struct(_, fields) = &self.shape else { return self.small().is_some() };
        fields.iter().any(|field| field.layout.has_small())
    }

    /// The columns, items or fields: how WGSL reaches each, its first word and its layout.
    pub(crate) fn parts(&self) -> Vec<(String, u32, &Self)> {
        match &self.shape {
            Shape::Number(_) | Shape::Vector(..) => Vec::new(),
            Shape::Matrix(part, count) | Shape::Array(part, count) => {
                (0..*count).map(|k| (format!("[{k}]"), k * part.words, &**part)).collect()
            }
            Shape::Struct(_, fields) => Vec::from_iter(
                fields
                    .iter()
                    .map(|it| (format!(".{}", it.member(fields)), it.first_word, &it.layout)),
            ),
        }
    }

    /// The number that a scalar, vector or matrix is made of.
    pub(crate) fn number(&self) -> Number {
        match &self.shape {
            Shape::Number(number) | Shape::Vector(number, _) => *number,
            Shape::Matrix(part, _) | Shape::Array(part, _) => part.number(),
            Shape::Struct(..) => unreachable!("the sealed number traits exclude structs"),
        }
    }

    /// The WGSL type. A struct's name is prefixed, like every name that a user chose.
    pub(crate) fn wgsl(&self) -> String {
        match &self.shape {
            Shape::Number(number) => number.wgsl().into(),
            Shape::Vector(number, width) => format!("vec{width}<{}>", number.wgsl()),
            Shape::Matrix(column, count) => column.wgsl().replace("vec", &format!("mat{count}x")),
            Shape::Array(item, count) => format!("array<{}, {count}>", item.wgsl()),
            Shape::Struct(name, _) => Owner::Element.prefixed(name),
        }
    }
}

/// The Rust name, in arrays for glam's types.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Number(number) => f.write_str(&format!("{number:?}").to_ascii_lowercase()),
            Shape::Vector(number, width) if self.words > *width => {
                write!(f, "[{}; {width}] with padding", number.wgsl())
            }
            Shape::Vector(number, width) => write!(f, "[{}; {width}]", number.wgsl()),
            Shape::Matrix(part, count) | Shape::Array(part, count) => {
                write!(f, "[{part}; {count}]")
            }
            Shape::Struct(name, _) => f.write_str(name),
        }
    }
}

/// The WGSL type of the bits of an element of so many words.
pub(crate) fn bits_type(words: u32) -> String {
    match words {
        1 => "u32".into(),
        2..=4 => format!("vec{words}<u32>"),
        _ => format!("array<u32, {words}>"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Element;

    #[test]
    fn arrays_become_vectors_and_matrices_where_wgsl_has_them() {
        let types = [<[i32; 3]>::layout(), <[[f32; 4]; 3]>::layout(), <[[u32; 2]; 2]>::layout()];
        assert_eq!(types.map(|it| it.wgsl()), ["vec3<i32>", "mat3x4<f32>", "array<vec2<u32>, 2>"]);
        assert_eq!(<[f32; 48]>::layout().wgsl(), "array<f32, 48>");
    }

    #[test]
    fn a_reserved_field_takes_a_name_that_is_free() {
        let field = |name| Field { name: Some(name), first_word: 0, layout: u32::layout() };
        let fields = ["active", "active_", "plain"].map(field);
        assert_eq!(
            fields.each_ref().map(|it| it.member(&fields)),
            ["active__", "active_", "plain"]
        );
    }
}
