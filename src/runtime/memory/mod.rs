//! What kernels read and write, and how long it is.

mod formula;
mod place;
mod ports;
mod texels;
mod view;

pub(crate) use formula::{Formula, Node};
pub(crate) use place::{Name, Place, Window};
pub(crate) use ports::{Access, Port, Ports};
pub(crate) use texels::{check_texture, extent, texels};
pub(crate) use view::{Content, Reader, View};
