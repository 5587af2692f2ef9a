//! What a shader takes a buffer to hold, and whether an element agrees.

use crate::data::{Field, Layout, Shape};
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
    Struct(Vec<Member>),
    Other,
}

#[derive(Debug)]
struct Member {
    name: String,
    offset: u32,
    contents: Contents,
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
                let member = |it: &naga::StructMember| Member {
                    name: it.name.clone().unwrap_or_default(),
                    offset: it.offset,
                    contents: part(it.ty),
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
            Kind::Struct(members) => members.last()?.contents.array().filter(|array| array.2),
            _ => None,
        }
    }

    /// For a number or a vector.
    pub fn is_float(&self) -> Option<bool> {
        if let Kind::Numbers { is_float } = self.kind { Some(is_float) } else { None }
    }

    /// Where `layout`, which has the same size, plainly disagrees with it. `path` leads to both.
    ///
    /// The same bytes may be cut another way or read as other numbers, which shaders do on purpose.
    pub fn mismatch(&self, layout: &Layout, path: &str) -> Option<String> {
        let differ = |what: &str, ours: u32, theirs: u32| {
            (ours != theirs)
                .then(|| format!("`{path}` {what} {ours} bytes in Rust, and {theirs} in WGSL"))
        };
        match (&layout.shape, &self.kind) {
            (Shape::Matrix(column, _), Kind::Matrix { stride }) => {
                differ("has columns of", column.words() * 4, *stride)
            }
            (Shape::Array(part, _) | Shape::Matrix(part, _), Kind::Array { item, stride, .. }) => {
                let is_short = layout.words() * 4 < self.fixed_bytes;
                let strides =
                    differ("has items of", part.words() * 4, *stride).filter(|_| is_short);
                strides.or_else(|| item.mismatch(part, &format!("{path}[0]")))
            }
            (Shape::Struct(_, fields), Kind::Struct(members)) => {
                let mut fields =
                    Vec::from_iter(fields.iter().filter_map(|it| Some((it.name?, it))));
                fields.sort_by_key(|(_, field)| field.first_word);
                misplaced(&fields, members, path).or_else(|| straddling(&fields, members, path))
            }
            _ => None,
        }
    }
}

/// A field that is not where its member is. They pair up in order if they are equally many and no
/// name says otherwise, and else by name. Padding may lie anywhere.
fn misplaced(fields: &[(&str, &Field)], members: &[Member], path: &str) -> Option<String> {
    let fields = Vec::from_iter(fields.iter().filter(|(name, _)| !is_padding(name)));
    let members = Vec::from_iter(members.iter().filter(|it| !is_padding(&it.name)));
    let named = |name: &str| members.iter().position(|member| member.name == name);
    let in_order = fields.len() == members.len()
        && fields.iter().enumerate().all(|(k, (name, _))| named(name).is_none_or(|at| at == k));
    fields.iter().enumerate().find_map(|(k, (name, field))| {
        let is_pair = || in_order && field.layout.words() * 4 == members[k].contents.fixed_bytes;
        let Member { offset, contents, .. } = members[named(name).or(is_pair().then_some(k))?];
        let (path, ours) = (format!("{path}.{name}"), field.first_word * 4);
        match ours == *offset {
            true => contents.mismatch(&field.layout, &path),
            false => Some(format!("`{path}` is at byte {ours} in Rust, and at {offset} in WGSL")),
        }
    })
}

/// A field that starts in the padding which WGSL puts before a member, and runs on into that.
fn straddling(fields: &[(&str, &Field)], members: &[Member], path: &str) -> Option<String> {
    members.windows(2).filter(|pair| !is_padding(&pair[1].name)).find_map(|pair| {
        let (next, gap) =
            (&pair[1].name, pair[0].offset + pair[0].contents.fixed_bytes..pair[1].offset);
        let (name, field) = fields.iter().find(|(_, it)| {
            gap.contains(&(4 * it.first_word)) && 4 * (it.first_word + it.layout.words()) > gap.end
        })?;
        let (ours, theirs) = (4 * field.first_word, gap.end);
        Some(format!("`{path}.{name}` is at byte {ours} in Rust, and `{next}` at {theirs} in WGSL"))
    })
}

fn is_padding(name: &str) -> bool {
    name.starts_with('_') || ["pad", "unused", "reserved"].iter().any(|word| name.contains(word))
}
