//! The untyped function behind `Map`, `Predicate` and `Monoid`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::data::{Layout, Number, Owner};
use crate::wgpu::TextureViewDimension;

/// A function, with what it declares and the operators that it calls.
#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub form: Form,
    pub body: Body,
    pub parts: Parts,
    /// What follows is visible to this operator and its parts, and to nothing else.
    pub constants: BTreeMap<String, (Layout, Vec<u32>)>,
    pub helpers: Vec<String>,
    pub needs: Vec<Need>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Statements. Given a part, they call it as `upsweep_part0`, and their type is `upsweep_pair`.
    Wgsl(String),
    Then,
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
    pub fn push(&mut self, part: Operator) {
        self.count = self.count.saturating_add(part.count());
        self.list.push(Arc::new(part));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Operator> + ExactSizeIterator {
        self.list.iter().map(Arc::as_ref)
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

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// `(x, i)` to a value.
    Map(Layout, Layout),
    /// `(x, i)` to a `bool`.
    Predicate(Layout),
    /// `(a, b)` to a value of the same type.
    Combine(Layout),
}

/// A resource that an operator reads, and that comes by name at bind time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Need {
    pub name: String,
    pub kind: NeedKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NeedKind {
    Param(Layout),
    Table(Layout),
    Texture(Number, TextureViewDimension),
    Sampler,
}

impl Operator {
    pub fn new(form: Form, wgsl: impl Into<String>) -> Self {
        Self::joined(form, Body::Wgsl(wgsl.into()), [])
    }

    pub fn joined(form: Form, body: Body, of: impl IntoIterator<Item = Self>) -> Self {
        let (mut parts, constants, helpers, needs): (Parts, _, _, _) = Default::default();
        of.into_iter().for_each(|part| parts.push(part));
        Self { form, body, parts, constants, helpers, needs }
    }

    /// The map that changes nothing.
    pub fn identity(layout: Layout) -> Self {
        Self::new(Form::Map(layout.clone(), layout), "return x;")
    }

    /// The type that it is called with.
    pub fn input(&self) -> &Layout {
        let (Form::Map(input, _) | Form::Predicate(input) | Form::Combine(input)) = &self.form;
        input
    }

    /// Feeds the result of this map to the map `next`.
    pub fn then(self, next: Self) -> Self {
        let Form::Map(_, output) = &next.form else { unreachable!("only maps are chained") };
        let form = Form::Map(self.input().clone(), output.clone());
        Self::joined(form, Body::Then, [self, next])
    }

    pub fn need(mut self, name: &str, kind: NeedKind) -> Self {
        self.needs.push(Need { name: name.into(), kind });
        self
    }

    /// How many operators it has. What joins several counts as none itself.
    pub fn count(&self) -> u64 {
        self.parts.count.saturating_add(u64::from(self.parts.list.len() < 2))
    }
}

impl Need {
    /// Its name in the shader.
    pub fn variable(&self) -> String {
        Owner::Argument.prefixed(&self.name)
    }
}

impl NeedKind {
    /// What the user must pass, for error messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Param(layout) => format!("a value of type {layout} or a Scalar<{layout}>"),
            Self::Table(layout) => format!("a Slice<{layout}>"),
            Self::Texture(component, shape) => {
                format!("a view for {}", texture_type(*component, *shape))
            }
            Self::Sampler => "a sampler".into(),
        }
    }
}

pub(crate) fn texture_type(component: Number, shape: TextureViewDimension) -> String {
    let shape = match shape {
        TextureViewDimension::D1 => "1d",
        TextureViewDimension::D2 => "2d",
        TextureViewDimension::D2Array => "2d_array",
        TextureViewDimension::Cube => "cube",
        TextureViewDimension::CubeArray => "cube_array",
        TextureViewDimension::D3 => "3d",
    };
    format!("texture_{shape}<{}>", component.wgsl())
}
