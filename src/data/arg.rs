//! Resources that are bound by name.

use super::{
    AsInput, Component, Element, Indices, Layout, Region, Scalar, Slice, Source, Texels, words_of,
};
use crate::wgpu;

/// What [`Bound::arg`](crate::Bound::arg) binds to a name. Pass one of these directly:
///
/// | Declared with | Takes |
/// |---|---|
/// | `.param::<T>` | a `T`, fixed in the plan, or a `&Scalar<T>`, read when it runs |
/// | `.table::<T>` | a `&Slice<T>`, `&Indices` or `&Texels` |
/// | `.texture::<T>` | a `&wgpu::TextureView` |
/// | `.sampler` | a `&wgpu::Sampler` |
///
/// [`Kernel`](crate::Kernel) lists what its variables take.
#[derive(Clone, Debug)]
pub struct Arg(pub(crate) ArgKind);

#[derive(Clone, Debug)]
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

impl<T: Element> From<T> for Arg {
    fn from(value: T) -> Self {
        Self(ArgKind::Value(T::layout(), words_of(value)))
    }
}

impl<T: Element> From<&Scalar<T>> for Arg {
    fn from(scalar: &Scalar<T>) -> Self {
        Self(ArgKind::Scalar(T::layout(), scalar.region()))
    }
}

impl<T: Element> From<&Slice<T>> for Arg {
    fn from(slice: &Slice<T>) -> Self {
        Self(ArgKind::Input(T::layout(), slice.source()))
    }
}

impl From<&Indices> for Arg {
    fn from(indices: &Indices) -> Self {
        Self(ArgKind::Input(u32::layout(), indices.as_input().source))
    }
}

impl<T: Component> From<&Texels<T>> for Arg {
    fn from(texels: &Texels<T>) -> Self {
        Self(ArgKind::Input(<[T; 4]>::layout(), texels.as_input().source))
    }
}

impl<T: Element> From<&[Slice<T>]> for Arg {
    fn from(slices: &[Slice<T>]) -> Self {
        Self(ArgKind::Slices(T::layout(), slices.iter().map(Slice::region).collect()))
    }
}

impl<T: Element, const N: usize> From<&[Slice<T>; N]> for Arg {
    fn from(slices: &[Slice<T>; N]) -> Self {
        slices.as_slice().into()
    }
}

impl From<&wgpu::Buffer> for Arg {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self(ArgKind::Buffer(Slice::<u32>::new(buffer).region()))
    }
}

impl From<&wgpu::TextureView> for Arg {
    fn from(view: &wgpu::TextureView) -> Self {
        Self(ArgKind::Texture(view.clone()))
    }
}

impl From<&wgpu::Sampler> for Arg {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self(ArgKind::Sampler(sampler.clone()))
    }
}
