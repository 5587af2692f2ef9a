//! How an element's words map to a WGSL value.
//!
//! Kernels move elements as *bits*: a `u32`, a `vecN<u32>` or an array of words. Only operators
//! see typed values, through the expressions made here.

use std::fmt;

use super::{Element, Owner, escaped};
use crate::naga;

/// The WGSL view of an [`Element`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout(pub(crate) Shape);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Number(Number),
    Vector(Number, u32),
    Matrix,
    /// Bits that no operator looks into.
    Words(u32),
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
#[derive(Clone, Debug, PartialEq, Eq)]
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

    /// The same size with no structure, so that types of one size share their kernels.
    pub(crate) fn opaque(&self) -> Self {
        Self(Shape::Words(self.words()))
    }

    pub(crate) fn words(&self) -> u32 {
        match &self.0 {
            Shape::Number(number) => number.words(),
            Shape::Vector(_, words) | Shape::Words(words) => *words,
            Shape::Matrix => 16,
            Shape::Struct(_, fields) => fields.iter().map(|field| field.layout.words()).sum(),
        }
    }

    /// The number that a scalar, vector or matrix is made of.
    pub(crate) fn number(&self) -> Number {
        match self.0 {
            Shape::Number(number) | Shape::Vector(number, _) => number,
            Shape::Matrix => Number::F32,
            Shape::Words(_) => Number::U32,
            Shape::Struct(..) => unreachable!("the sealed number traits exclude structs"),
        }
    }

    /// The WGSL type. A struct's name is prefixed, like every name that a user chose.
    pub(crate) fn wgsl(&self) -> String {
        match &self.0 {
            Shape::Number(number) => number.wgsl().into(),
            Shape::Vector(number, width) => format!("vec{width}<{}>", number.wgsl()),
            Shape::Matrix => "mat4x4<f32>".into(),
            Shape::Words(words) => bits_type(*words),
            Shape::Struct(name, _) => Owner::Element.prefixed(name),
        }
    }

    /// The expression that builds a value from the `u32` expressions of its words.
    pub(crate) fn decode(&self, words: &[String]) -> String {
        let parts: Vec<String> = match &self.0 {
            Shape::Struct(_, fields) => fields
                .iter()
                .map(|field| field.layout.decode(&words[field.first_word as usize..]))
                .collect(),
            _ => {
                let component =
                    if self.number().words() == 1 { self.number().wgsl() } else { "u32" };
                let words = &words[..self.words() as usize];
                words.iter().map(|word| format!("bitcast<{component}>({word})")).collect()
            }
        };
        format!("{}({})", self.wgsl(), parts.join(", "))
    }

    /// The `u32` expressions of the words of `value`, in memory order.
    pub(crate) fn encode(&self, value: &str) -> Vec<String> {
        let component = |component: String| format!("bitcast<u32>({component})");
        match &self.0 {
            Shape::Struct(_, fields) => {
                let mut in_memory: Vec<&Field> = fields.iter().collect();
                in_memory.sort_by_key(|field| field.first_word);
                let encode = |field: &Field| {
                    field.layout.encode(&format!("{value}.{}", field.member(fields)))
                };
                in_memory.into_iter().flat_map(encode).collect()
            }
            Shape::Matrix => {
                (0..16).map(|k| component(format!("{value}[{}][{}]", k / 4, k % 4))).collect()
            }
            _ => (0..self.words()).map(|k| component(word_of(value, k, self.words()))).collect(),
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
            Shape::Words(words) => write!(f, "[u32; {words}]"),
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

/// The expression for the bits that consist of these words.
pub(crate) fn bits_from(words: &[String]) -> String {
    format!("{}({})", bits_type(words.len() as u32), words.join(", "))
}

/// The expression for word `k` of `bits`.
pub(crate) fn word_of(bits: &str, k: u32, words: u32) -> String {
    if words == 1 { bits.into() } else { format!("{bits}[{k}]") }
}
