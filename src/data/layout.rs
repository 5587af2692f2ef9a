//! How an element's words map to a WGSL value.
//!
//! Kernels move elements as *bits*: a `u32`, a `vecN<u32>` or an array of words. Only operators
//! see typed values.

use std::fmt;

use super::{Element, Owner, escaped};
use crate::naga;

/// Shaders spell out the words of an element up to this many. They stay as short for longer ones.
pub(crate) const LONG_WORDS: u32 = 16;

/// The WGSL view of an [`Element`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout(pub(crate) Shape);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Number(Number),
    Vector(Number, u32),
    Matrix,
    Struct(&'static str, Vec<Field>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

/// A field of a struct, at its Rust offset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) first_word: u32,
    pub(crate) layout: Layout,
}

impl Field {
    /// Its name in WGSL, among `fields`. A reserved word takes underscores until it is free.
    pub(crate) fn member(&self, fields: &[Self]) -> String {
        let mut name = self.name.to_owned();
        if naga::keywords::wgsl::RESERVED.contains(&self.name) {
            while fields.iter().any(|field| field.name == name) {
                name.push('_');
            }
        }
        escaped(&name).into()
    }

    /// `_get` is there to name the field's type.
    pub fn new<S, T: Element>(name: &'static str, offset: usize, _get: fn(&S) -> T) -> Self {
        let name = name.trim_start_matches("r#");
        Self { name, first_word: (offset / 4) as u32, layout: T::layout() }
    }
}

impl Number {
    pub(crate) fn words(self) -> u32 {
        match self {
            Self::U32 | Self::I32 | Self::F32 => 1,
            Self::U64 | Self::I64 | Self::F64 => 2,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub(crate) fn is_signed(self) -> bool {
        !matches!(self, Self::U32 | Self::U64)
    }

    /// The bits of the greatest value, or of the least. For floats those are the infinities.
    pub(crate) fn extreme(self, least: bool) -> u64 {
        let sign = if self.is_signed() { 1 << (32 * self.words() - 1) } else { 0 };
        match (self, least) {
            (Self::F32, _) => u64::from(f32::INFINITY.to_bits()) | (sign * u64::from(least)),
            (Self::F64, _) => f64::INFINITY.to_bits() | (sign * u64::from(least)),
            (_, true) => sign,
            (_, false) => !sign,
        }
    }

    /// The words of a number whose bits are the low ones of `bits`.
    pub(crate) fn split(self, bits: u64) -> Vec<u32> {
        [bits as u32, (bits >> 32) as u32][..self.words() as usize].into()
    }

    pub(crate) fn wgsl(self) -> &'static str {
        match self {
            Self::U32 => "u32",
            Self::I32 => "i32",
            Self::F32 => "f32",
            Self::U64 | Self::I64 | Self::F64 => "vec2<u32>",
        }
    }
}

impl Layout {
    /// A struct of these fields.
    pub fn of_struct(name: &'static str, fields: Vec<Field>) -> Self {
        Self(Shape::Struct(name.trim_start_matches("r#"), fields))
    }

    pub(crate) fn words(&self) -> u32 {
        match &self.0 {
            Shape::Number(number) => number.words(),
            Shape::Vector(_, words) => *words,
            Shape::Matrix => 16,
            Shape::Struct(_, fields) => fields.iter().map(|field| field.layout.words()).sum(),
        }
    }

    /// The number that a scalar, vector or matrix is made of.
    pub(crate) fn number(&self) -> Number {
        match self.0 {
            Shape::Number(number) | Shape::Vector(number, _) => number,
            Shape::Matrix => Number::F32,
            Shape::Struct(..) => unreachable!("the sealed number traits exclude structs"),
        }
    }

    /// The WGSL type. A struct's name is prefixed, like every name that a user chose.
    pub(crate) fn wgsl(&self) -> String {
        match &self.0 {
            Shape::Number(number) => number.wgsl().into(),
            Shape::Vector(number, width) => format!("vec{width}<{}>", number.wgsl()),
            Shape::Matrix => "mat4x4<f32>".into(),
            Shape::Struct(name, _) => Owner::Element.prefixed(name),
        }
    }
}

/// The Rust name.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Shape::Number(number) => f.write_str(&format!("{number:?}").to_lowercase()),
            Shape::Vector(number, width) => write!(f, "[{}; {width}]", number.wgsl()),
            Shape::Matrix => f.write_str("[[f32; 4]; 4]"),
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

    #[test]
    fn extremes_are_those_of_rust() {
        let bits = |number: Number| [true, false].map(|least| number.split(number.extreme(least)));
        assert_eq!(bits(Number::I32), [[i32::MIN as u32], [i32::MAX as u32]]);
        assert_eq!(bits(Number::U64), [[0; 2], [u32::MAX; 2]]);
        assert_eq!(bits(Number::F32), [f32::NEG_INFINITY, f32::INFINITY].map(|x| [x.to_bits()]));
    }

    #[test]
    fn a_reserved_field_takes_a_name_that_is_free() {
        let field = |name| Field { name, first_word: 0, layout: u32::layout() };
        let fields = ["active", "active_", "plain"].map(field);
        assert_eq!(
            fields.each_ref().map(|it| it.member(&fields)),
            ["active__", "active_", "plain"]
        );
    }
}
