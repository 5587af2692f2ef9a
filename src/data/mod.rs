//! What primitives read and write: element types, and typed views of buffers and textures.

mod arg;
mod debug;
mod element;
mod input;
mod layout;
mod prefix;
mod region;
mod scalar;
mod segments;
mod slice;

pub use arg::Arg;
pub(crate) use arg::ArgKind;
pub(crate) use debug::debug_fields;
pub use element::{Arithmetic, Component, Element, Integer, Key};
pub(crate) use element::{words_in, words_of};
pub(crate) use input::{Adaptor, Mip, Source};
pub use input::{AsInput, Indices, Input, Texels};
pub use layout::{Field, Layout};
pub(crate) use layout::{LONG_WORDS, Number, Shape, bits_type};
pub(crate) use prefix::{Owner, escaped, without_prefix};
pub(crate) use region::{Count, Region};
pub use scalar::Scalar;
pub use segments::Segments;
pub(crate) use segments::Spacing;
pub use slice::Slice;
pub(crate) use slice::resolve;
