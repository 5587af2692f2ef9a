//! The untyped function behind `Map`, `Predicate` and `Monoid`.

use crate::data::{Layout, Number};
use crate::wgpu::TextureViewDimension;

/// A WGSL function body, with what it declares and the operators that it calls.
#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub form: Form,
    pub body: String,
    /// Called by `body` as `upsweep_part0`, `upsweep_part1` and so on.
    pub parts: Vec<Operator>,
    /// What follows is visible to this operator and its parts, and to nothing else.
    pub constants: Vec<(String, Layout, Vec<u32>)>,
    pub helpers: Vec<String>,
    pub needs: Vec<Need>,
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
    pub fn new(form: Form, body: impl Into<String>, parts: Vec<Self>) -> Self {
        let (constants, helpers, needs) = Default::default();
        Self { form, body: body.into(), parts, constants, helpers, needs }
    }

    /// The map that changes nothing.
    pub fn identity(layout: Layout) -> Self {
        Self::new(Form::Map(layout.clone(), layout), "return x;", Vec::new())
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
        Self::new(form, "return upsweep_part1(upsweep_part0(x, i), i);", vec![self, next])
    }

    pub fn need(mut self, name: &str, kind: NeedKind) -> Self {
        self.needs.push(Need { name: name.into(), kind });
        self
    }

    /// Calls `visit` on this operator and on everything that it is made of.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.parts.iter().for_each(|part| part.walk(visit));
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
