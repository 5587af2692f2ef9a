//! What primitives read and write: element types, and typed views of buffers and textures.

mod arg;
mod debug;
mod element;
#[cfg(feature = "glam")]
mod glam;
mod indirect;
mod input;
mod layout;
mod number;
mod prefix;
mod region;
mod scalar;
mod segments;
mod slice;
mod storable;
mod structs;
mod tuples;

pub use arg::Arg;
pub(crate) use arg::ArgKind;
pub(crate) use debug::debug_fields;
pub(crate) use element::product_of;
pub use element::{Arithmetic, Component, Element, InArray, Integer, Key};
pub(crate) use input::{Adaptor, Mip, Source};
pub use input::{AsInput, Indices, Input, Texels};
pub use layout::{Field, Layout};
pub(crate) use layout::{LONG_WORDS, Shape, bits_type};
pub(crate) use number::Number;
pub(crate) use prefix::{Owner, escaped, unescaped, without_prefix};
pub(crate) use region::{Count, Region, whole_words};
pub use scalar::Scalar;
pub use segments::Segments;
pub(crate) use segments::Spacing;
pub use slice::Slice;
pub(crate) use slice::resolve;
pub use storable::{Storable, Storage};
pub(crate) use storable::{bytes_in, bytes_of, items_of, layout_of, words_in, words_of};
