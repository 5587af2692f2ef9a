//! Resources that are bound by name.

use super::{
    Component, Indices, Input, Layout, Region, Scalar, Slice, Source, Storable, Texels, layout_of,
    words_of,
};
use crate::wgpu;

/// What [`Bound::arg`](crate::Bound::arg) binds to a name.
///
/// Pass a value, or a reference to a scalar, an input, a texture view or a sampler: each converts into an `Arg`.
/// The guide lists what [an operator's](crate::guide::operators#parameters-tables-and-textures) and
/// [an action's](crate::guide::own_steps#actions) declarations take, and [`Kernel`](crate::Kernel) lists what its
/// variables take.
#[derive(Clone, Debug)]
pub struct Arg {
    pub(crate) kind: ArgKind,
    pub(crate) is_dynamic: bool,
    /// Whether it has taken the place of another.
    pub(crate) is_repeated: bool,
}

impl Arg {
    /// An argument that [`Plan::record_with`](crate::Plan::record_with) moves along its buffer, as
    /// an engine does with the uniforms of each view.
    ///
    /// It can be a `&Scalar<T>`, or for a [`Kernel`](crate::Kernel) any buffer that is only read.
    pub fn dynamic(value: impl Into<Self>) -> Self {
        Self { is_dynamic: true, ..value.into() }
    }

    fn of(kind: ArgKind) -> Self {
        Self { kind, is_dynamic: false, is_repeated: false }
    }

    fn input<T: Storable>(input: impl Into<Input<T>>) -> Self {
        Self::of(ArgKind::Input(layout_of::<T>(), input.into().source))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ArgKind {
    Value(Layout, Vec<u32>),
    Scalar(Layout, Region),
    Input(Layout, Source),
    Slices(Layout, Vec<Region>),
    Buffer(Region),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl ArgKind {
    /// What the user passed, for error messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Value(layout, _) => format!("a value of type {layout}"),
            Self::Scalar(layout, _) => format!("a Scalar<{layout}>"),
            Self::Input(layout, Source::Buffer(_)) => format!("a Slice<{layout}>"),
            Self::Input(layout, _) => format!("an input of {layout} that is in no buffer"),
            Self::Slices(layout, all) => format!("{} of Slice<{layout}>", all.len()),
            Self::Buffer(_) => "a buffer".into(),
            Self::Texture(view) => format!("a view of a {:?} texture", view.texture().format()),
            Self::Sampler(_) => "a sampler".into(),
        }
    }
}

impl<T: Storable> From<T> for Arg {
    fn from(value: T) -> Self {
        Self::of(ArgKind::Value(layout_of::<T>(), words_of(value)))
    }
}

impl<T: Storable> From<&Scalar<T>> for Arg {
    fn from(scalar: &Scalar<T>) -> Self {
        Self::of(ArgKind::Scalar(layout_of::<T>(), scalar.region()))
    }
}

impl<T: Storable> From<&Slice<T>> for Arg {
    fn from(slice: &Slice<T>) -> Self {
        Self::input(slice)
    }
}

impl<T: Storable> From<&Input<T>> for Arg {
    fn from(input: &Input<T>) -> Self {
        Self::input(input)
    }
}

impl From<&Indices> for Arg {
    fn from(indices: &Indices) -> Self {
        Self::input(indices)
    }
}

impl<T: Component> From<&Texels<T>> for Arg {
    fn from(texels: &Texels<T>) -> Self {
        Self::input(texels)
    }
}

impl<T: Storable> From<&[Slice<T>]> for Arg {
    fn from(slices: &[Slice<T>]) -> Self {
        Self::of(ArgKind::Slices(layout_of::<T>(), slices.iter().map(Slice::region).collect()))
    }
}

impl<T: Storable, const N: usize> From<&[Slice<T>; N]> for Arg {
    fn from(slices: &[Slice<T>; N]) -> Self {
        slices.as_slice().into()
    }
}

impl From<&wgpu::Buffer> for Arg {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::of(ArgKind::Buffer(Slice::<u32>::new(buffer).region()))
    }
}

impl From<&wgpu::TextureView> for Arg {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::of(ArgKind::Texture(view.clone()))
    }
}

impl From<&wgpu::Sampler> for Arg {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self::of(ArgKind::Sampler(sampler.clone()))
    }
}
