//! Links the WGSL of operators into a kernel, checks it, and words the errors in it.

mod built_in;
mod calls;
mod chain;
mod codec;
mod contents;
mod cost;
mod effects;
mod excerpt;
mod frontend;
mod interface;
mod library;
mod link;
mod monoid;
mod names;
mod operator;
mod outline;
mod review;
mod source;
mod tokens;
mod twins;
mod types;
mod wording;
mod writer;

pub(crate) use built_in::{BuiltIn, Nan, place_nan};
use calls::check_calls;
pub(crate) use contents::Contents;
pub(crate) use excerpt::Excerpt;
pub(crate) use frontend::Frontend;
pub(crate) use interface::{Interface, Variable};
pub(crate) use library::plain_wgsl;
pub(crate) use link::{Linker, MAX_ELEMENT_BYTES};
pub(crate) use monoid::RawMonoid;
use names::unprefixed;
pub(crate) use names::{directives_len, exported, renamed};
pub(crate) use operator::{
    ArgDecl, ArgType, Body, Form, Operator, merged_decls, storage_texture_type, texture_type,
};
pub(crate) use outline::{Declaration, declared, outline, reached};
pub(crate) use source::Wgsl;
pub(crate) use tokens::{is_identifier, without_mark};
