//! The untyped function behind `Map`, `Predicate`, `Less` and `Monoid`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Frontend;
use super::chain::MAX_OPERATORS;
use super::tokens::without_mark;
use crate::bridge;
use crate::data::{Layout, Number, Owner, Shape};
use crate::error::{Error, Result};
use crate::naga::common::wgsl::ToWgsl;
use crate::wgpu::{StorageTextureAccess, TextureFormat, TextureViewDimension};

/// A function, with what it declares and the operators that it calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operator {
    pub form: Form,
    pub body: Body,
    pub parts: Parts,
    /// What follows is visible to this operator and its parts, and to nothing else.
    pub constants: BTreeMap<String, (Layout, Vec<u32>)>,
    pub helpers: Vec<String>,
    pub decls: Vec<ArgDecl>,
    /// What checks its WGSL, if a user wrote any of that.
    pub frontend: Option<Frontend>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    /// Statements. Given a part, they call it as `upsweep_part0`, and their type is `upsweep_pair`.
    Wgsl(String),
    Then,
    /// A pair of the results of two parts.
    Zip,
    /// The part that this parameter picks.
    Choose(String),
    And,
    Or,
    Not,
}

/// The operators that one is made of. Nothing recurses through them, since a chain is as deep as
/// it is long.
#[derive(Clone, Default)]
pub(crate) struct Parts {
    list: Vec<Arc<Operator>>,
    count: u64,
}

impl Parts {
    pub fn push(&mut self, part: impl Into<Arc<Operator>>) {
        let part = part.into();
        self.count = self.count.saturating_add(part.count());
        self.list.push(part);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Operator> + ExactSizeIterator {
        self.list.iter().map(Arc::as_ref)
    }
}

/// Parts compare by what they hold, so that a call which joins operators as it is planned finds its shaders again.
impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        let (mut next, mut pending) = (Some((self, other)), Vec::new());
        while let Some((ours, theirs)) = next {
            if (ours.count, ours.list.len()) != (theirs.count, theirs.list.len()) {
                return false;
            }
            for (a, b) in ours.list.iter().zip(&theirs.list).filter(|(a, b)| !Arc::ptr_eq(a, b)) {
                // A chain that will be refused may take too long to walk.
                if a.count() > MAX_OPERATORS || a.without_parts() != b.without_parts() {
                    return false;
                }
                pending.push((&a.parts, &b.parts));
            }
            next = pending.pop();
        }
        true
    }
}

impl Eq for Parts {}

impl Hash for Parts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.count.hash(state);
    }
}

impl Drop for Parts {
    fn drop(&mut self) {
        while let Some(part) = self.list.pop() {
            if let Some(mut part) = Arc::into_inner(part) {
                self.list.append(&mut part.parts.list);
            }
        }
    }
}

impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} operators", self.count)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// `(x, i)` to a value.
    Map(Layout, Layout),
    /// `(x, i)` to a `bool`.
    Predicate(Layout),
    /// `(a, b)` to a value of the same type.
    Combine(Layout),
    /// `(a, b)` to a `bool`.
    Less(Layout),
    /// `(x, i)` to nothing.
    Action(Layout),
}

/// A resource that an operator uses, and that comes by name at bind time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArgDecl {
    pub name: String,
    pub kind: ArgType,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ArgType {
    Param(Layout),
    /// A parameter that is the length of the call's first input.
    Length,
    Table(Layout),
    /// One without a shape is multisampled.
    Texture(Number, Option<TextureViewDimension>),
    Sampler,
    /// Only an action has these.
    Output(Layout),
    Atomic(Layout),
    Queue(Layout),
    /// With its WGSL type, if there is one.
    StorageTexture(TextureFormat, Option<String>),
}

impl Operator {
    pub fn new(form: Form, wgsl: impl Into<String>) -> Self {
        Self::joined(form, Body::Wgsl(wgsl.into()), [])
    }

    pub fn joined(form: Form, body: Body, of: impl IntoIterator<Item = Self>) -> Self {
        let (mut parts, constants, helpers, decls): (Parts, _, _, _) = Default::default();
        of.into_iter().for_each(|part| parts.push(part));
        Self { form, body, parts, constants, helpers, decls, frontend: None }
    }

    /// As [`new`](Self::new), for WGSL that a user wrote.
    pub fn users(form: Form, wgsl: impl Into<String>) -> Self {
        Self { frontend: Some(Frontend::NAGA), ..Self::new(form, wgsl) }
    }

    pub fn add_users_helpers(&mut self, wgsl: String) {
        self.helpers.push(wgsl);
        self.frontend = Some(Frontend::NAGA);
    }

    /// The type that it is called with.
    pub fn input(&self) -> &Layout {
        let (Form::Map(input, _)
        | Form::Predicate(input)
        | Form::Combine(input)
        | Form::Less(input)
        | Form::Action(input)) = &self.form;
        input
    }

    /// The type that a map or a monoid gives.
    pub fn output(&self) -> &Layout {
        if let Form::Map(_, output) = &self.form { output } else { self.input() }
    }

    /// Feeds the result of this map to the map `next`.
    pub fn then(self, next: Self) -> Self {
        Self::joined(
            Form::Map(self.input().clone(), next.output().clone()),
            Body::Then,
            [self, next],
        )
    }

    pub fn declare(mut self, name: &str, kind: ArgType) -> Self {
        self.decls.push(ArgDecl { name: name.into(), kind });
        self
    }

    /// Its helpers and its body.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let body = if let Body::Wgsl(body) = &self.body { Some(body) } else { None };
        self.helpers.iter().chain(body).map(|text| without_mark(text))
    }

    fn without_parts(&self) -> impl PartialEq {
        let Self { form, body, parts: _, constants, helpers, decls, frontend } = self;
        (form, body, constants, helpers, decls, frontend)
    }

    /// How many operators it has. What joins several counts as none itself.
    pub fn count(&self) -> u64 {
        self.parts.count.saturating_add(u64::from(self.parts.list.len() < 2))
    }
}

impl Form {
    /// What a body calls the function's arguments.
    pub fn arguments(&self) -> [&'static str; 2] {
        if let Self::Combine(_) | Self::Less(_) = self { ["a", "b"] } else { ["x", "i"] }
    }
}

/// One name is one argument, however many operators declare it.
pub(crate) fn merged_decls<'a>(all: impl IntoIterator<Item = &'a ArgDecl>) -> Result<Vec<ArgDecl>> {
    let (mut decls, mut kinds) = (Vec::new(), HashMap::new());
    for decl in all {
        match kinds.insert(&decl.name, &decl.kind) {
            None => decls.push(decl.clone()),
            Some(other) if *other == decl.kind => {}
            Some(other) => {
                let (first, second) = (other.describe(), decl.kind.describe());
                let problem = format!("is declared both as {first} and as {second}: rename one");
                return Err(Error::argument(&decl.name, problem));
            }
        }
    }
    Ok(decls)
}

impl ArgDecl {
    /// Its name in the shader.
    pub fn variable(&self) -> String {
        Owner::Argument.prefixed(&self.name)
    }
}

impl ArgType {
    /// The type of its items, if it has any.
    pub fn layout(&self) -> Option<&Layout> {
        match self {
            Self::Param(it) | Self::Table(it) => Some(it),
            Self::Output(it) | Self::Atomic(it) | Self::Queue(it) => Some(it),
            Self::Length | Self::Texture(..) | Self::Sampler | Self::StorageTexture(..) => None,
        }
    }

    /// Whether its name is a function that loads an item.
    pub fn is_indexed(&self) -> bool {
        matches!(self, Self::Table(_) | Self::Output(_) | Self::Atomic(_))
    }

    /// What the user must pass, for error messages.
    pub fn describe(&self) -> String {
        match self {
            // A float literal with no suffix would be an `f64`.
            Self::Param(layout) if layout.shape == Shape::Number(Number::F32) => {
                "a value of type f32, such as `0.5f32`, or a Scalar<f32>".into()
            }
            Self::Param(layout) => format!("a value of type {layout} or a Scalar<{layout}>"),
            Self::Table(layout) => format!("a Slice<{layout}> or another input of that type"),
            Self::Texture(component, shape) => {
                format!("a view for {}", texture_type(*component, *shape))
            }
            Self::Sampler => "a sampler".into(),
            Self::Length => "the input's length".into(),
            Self::Output(layout) => format!("a Slice<{layout}> or a Scalar<{layout}> to write"),
            Self::Atomic(layout) => format!("a Slice<{layout}> or a Scalar<{layout}> for atomics"),
            Self::Queue(layout) => format!("a Slice<{layout}> with a GPU length, from `.with_len`"),
            Self::StorageTexture(_, wgsl) => {
                format!("a view for {}", wgsl.as_deref().unwrap_or("a storage texture"))
            }
        }
    }
}

/// A texture without a `shape` is multisampled.
pub(crate) fn texture_type(component: Number, shape: Option<TextureViewDimension>) -> String {
    format!("texture_{}<{}>", shape.map_or("multisampled_2d", shape_name), component.wgsl())
}

/// None if WGSL has no such format.
pub(crate) fn storage_texture_type(
    format: TextureFormat,
    shape: TextureViewDimension,
    access: StorageTextureAccess,
) -> Option<String> {
    let access = match access {
        StorageTextureAccess::WriteOnly => "write",
        StorageTextureAccess::ReadOnly => "read",
        StorageTextureAccess::ReadWrite => "read_write",
        StorageTextureAccess::Atomic => "atomic",
    };
    let format = bridge::map_storage_format_to_naga(format)?.to_wgsl();
    Some(format!("texture_storage_{}<{format}, {access}>", shape_name(shape)))
}

fn shape_name(shape: TextureViewDimension) -> &'static str {
    match shape {
        TextureViewDimension::D1 => "1d",
        TextureViewDimension::D2 => "2d",
        TextureViewDimension::D2Array => "2d_array",
        TextureViewDimension::Cube => "cube",
        TextureViewDimension::CubeArray => "cube_array",
        TextureViewDimension::D3 => "3d",
    }
}
