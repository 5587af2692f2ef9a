//! What kernels read and write, and how long it is.

mod formula;
mod place;
mod ports;
mod texels;
mod view;

pub(crate) use self::{formula::*, place::*, ports::*, texels::*, view::*};
