//! The options and the checks of arguments that several primitives have, and the names that all use.

mod accumulator;
mod cuts;
mod options;
mod sort;
mod values;

pub(super) use self::{accumulator::*, cuts::*, options::*, sort::*, values::*};
pub(super) use crate::data::{Input, Key, Region, Scalar, Segments, Slice, Source, Storable};
pub(super) use crate::error::{Error, Result};
pub(super) use crate::ops::{Map, Monoid};
pub(super) use crate::runtime::{
    Bound, Builder, Call, Context, Placeholders, Primitive, args, primitive,
};
