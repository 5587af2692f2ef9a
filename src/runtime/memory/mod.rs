//! What kernels read and write, and how long it is.

mod backing;
mod binding;
mod formula;
mod texels;
mod view;

pub(crate) use self::{backing::*, binding::*, formula::*, texels::*, view::*};
