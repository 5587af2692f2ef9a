//! What a shader takes a buffer to hold, and whether an element agrees.

use crate::data::{Layout, Shape};
use crate::naga::{self, ArraySize, TypeInner};

/// A type, as WGSL lays it out.
#[derive(Debug)]
pub(crate) struct Contents {
    /// Those before a runtime-sized array, or all if it has none.
    pub fixed_bytes: u32,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    /// A number or a vector.
    Numbers {
        is_float: bool,
    },
    /// An array's items, which may be as many as there is room for.
    Array {
        item: Box<Contents>,
        stride: u32,
        is_runtime_sized: bool,
    },
    Matrix {
        stride: u32,
    },
    /// Each member's name and offset.
    Struct(Vec<(String, u32, Contents)>),
    Other,
}

impl Contents {
    pub(super) fn of(module: &naga::Module, inner: &TypeInner) -> Self {
        let part = |ty: naga::Handle<naga::Type>| Self::of(module, &module.types[ty].inner);
        let mut fixed_bytes = inner.size(module.to_ctx());
        let kind = match *inner {
            TypeInner::Scalar(it)
            | TypeInner::Vector { scalar: it, .. }
            | TypeInner::Atomic(it) => {
                Kind::Numbers { is_float: it.kind == naga::ScalarKind::Float }
            }
            TypeInner::Matrix { columns, .. } => {
                Kind::Matrix { stride: fixed_bytes / columns as u32 }
            }
            TypeInner::Array { base, size, stride } => {
                let is_runtime_sized = size == ArraySize::Dynamic;
                fixed_bytes *= u32::from(!is_runtime_sized);
                Kind::Array { item: part(base).into(), stride, is_runtime_sized }
            }
            TypeInner::Struct { ref members, .. } => {
                if inner.is_dynamically_sized(&module.types) {
                    fixed_bytes = members[members.len() - 1].offset;
                }
                let member = |it: &naga::StructMember| {
                    (it.name.clone().unwrap_or_default(), it.offset, part(it.ty))
                };
                Kind::Struct(members.iter().map(member).collect())
            }
            _ => Kind::Other,
        };
        Self { fixed_bytes, kind }
    }

    /// If it is an array or ends in a runtime-sized one: an item, the stride, and which of the two.
    pub fn array(&self) -> Option<(&Self, u32, bool)> {
        match &self.kind {
            Kind::Array { item, stride, is_runtime_sized } => {
                Some((item, *stride, *is_runtime_sized))
            }
            Kind::Struct(members) => members.last()?.2.array().filter(|array| array.2),
            _ => None,
        }
    }

    /// For a number or a vector.
    pub fn is_float(&self) -> Option<bool> {
        if let Kind::Numbers { is_float } = self.kind { Some(is_float) } else { None }
    }

    /// Where `layout`, which has the same size, plainly disagrees with it. `path` leads to both.
    ///
    /// Fields pair up by name, or in order if no names match and they are equally many. The rest may
    /// be the same bytes cut another way, and padding may lie anywhere.
    pub fn mismatch(&self, layout: &Layout, path: &str) -> Option<String> {
        let differ = |what: &str, ours: u32, theirs: u32| {
            (ours != theirs)
                .then(|| format!("`{path}` {what} {ours} bytes in Rust, and {theirs} in WGSL"))
        };
        match (&layout.shape, &self.kind) {
            (Shape::Matrix(column, _), Kind::Matrix { stride })
                if layout.words() * 4 != self.fixed_bytes =>
            {
                differ("has columns of", column.words() * 4, *stride)
            }
            (Shape::Array(part, _) | Shape::Matrix(part, _), Kind::Array { item, stride, .. }) => {
                let is_short = layout.words() * 4 < self.fixed_bytes;
                let strides =
                    differ("has items of", part.words() * 4, *stride).filter(|_| is_short);
                strides.or_else(|| item.mismatch(part, &format!("{path}[0]")))
            }
            (Shape::Struct(_, fields), Kind::Struct(members)) => {
                let fields = fields
                    .iter()
                    .filter_map(|it| Some((it.name.filter(|name| !is_padding(name))?, it)));
                let (fields, members) =
                    (Vec::from_iter(fields), members.iter().filter(|it| !is_padding(&it.0)));
                let named = |name: &str| members.clone().find(|member| member.0 == name);
                let in_order = fields.len() == members.clone().count()
                    && fields.iter().all(|it| named(it.0).is_none());
                fields.iter().enumerate().find_map(|(k, (name, field))| {
                    let (_, offset, member) =
                        if in_order { members.clone().nth(k) } else { named(name) }?;
                    let (path, ours) = (format!("{path}.{name}"), field.first_word * 4);
                    // In order, fields of other sizes are no pair.
                    let is_pair = !in_order || field.layout.words() * 4 == member.fixed_bytes;
                    match ours == *offset {
                        _ if !is_pair => None,
                        true => member.mismatch(&field.layout, &path),
                        false => Some(format!(
                            "`{path}` is at byte {ours} in Rust, and at {offset} in WGSL"
                        )),
                    }
                })
            }
            _ => None,
        }
    }
}

fn is_padding(name: &str) -> bool {
    name.starts_with('_') || ["pad", "unused", "reserved"].iter().any(|word| name.contains(word))
}
