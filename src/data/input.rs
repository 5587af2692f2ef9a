//! What a primitive can read.

use std::marker::PhantomData;
use std::ops::Deref;

use super::{Component, Count, Number, Region, Scalar, Slice, Storable, debug_fields, layout_of};
use crate::wgpu;

/// What a primitive reads: a [`Slice`], [`Indices`] or [`Texels`], or a [`zip`](Self::zip) or
/// [`flatten`](Self::flatten) of those.
///
/// Primitives take `impl Into<Input<T>>`, so pass a reference to any of those. All but a slice can also
/// be passed by value.
#[derive(Clone)]
pub struct Input<T> {
    pub(crate) source: Source,
    element: PhantomData<T>,
}
debug_fields!(Input<T>, source);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Buffer(Region),
    Indices { capacity: u32, count: Option<Count> },
    Texels(Mip),
    Adapted(Adaptor, Vec<Source>),
}

impl Source {
    /// How many slices of buffers it reads.
    pub fn slices(&self) -> usize {
        match self {
            Self::Buffer(_) => 1,
            Self::Indices { .. } | Self::Texels(_) => 0,
            Self::Adapted(_, parts) => parts.iter().map(Self::slices).sum(),
        }
    }

    pub fn has_gpu_length(&self) -> bool {
        match self {
            Self::Buffer(region) => region.count.is_some(),
            Self::Indices { count, .. } => count.is_some(),
            Self::Texels(_) => false,
            Self::Adapted(_, parts) => parts.iter().any(Self::has_gpu_length),
        }
    }
}

/// A way to read other sources. Primitives need not know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Adaptor {
    /// The words of each item.
    Flattened,
    /// An item of each of two sources, side by side.
    Zipped,
}

/// A [`Slice`], [`Indices`], [`Texels`] or [`Input`] of `T`, or a pointer to one. A reference to any
/// of them converts into an [`Input`].
pub trait AsInput<T> {
    /// What a primitive reads of it.
    fn as_input(&self) -> Input<T>;
}

impl<T, P: Deref<Target: AsInput<T>>> AsInput<T> for P {
    fn as_input(&self) -> Input<T> {
        P::Target::as_input(self)
    }
}

impl<T> AsInput<T> for Input<T> {
    fn as_input(&self) -> Self {
        Self::of(self.source.clone())
    }
}

impl<T: Storable> AsInput<T> for Slice<T> {
    fn as_input(&self) -> Input<T> {
        Input::of(self.source())
    }
}

impl AsInput<u32> for Indices {
    fn as_input(&self) -> Input<u32> {
        self.clone().into()
    }
}

impl<T: Component> AsInput<[T; 4]> for Texels<T> {
    fn as_input(&self) -> Input<[T; 4]> {
        self.clone().into()
    }
}

impl<A: Storable, B: Storable> Input<(A, B)> {
    /// The items of two inputs side by side, as far as the shorter goes. Nothing is copied.
    pub fn zip(first: impl Into<Input<A>>, second: impl Into<Input<B>>) -> Self {
        Self::of(Source::Adapted(Adaptor::Zipped, vec![first.into().source, second.into().source]))
    }
}

impl<A: Storable, B: Storable, C: Storable> Input<(A, B, C)> {
    /// The same for three inputs.
    pub fn zip3(
        first: impl Into<Input<A>>,
        second: impl Into<Input<B>>,
        third: impl Into<Input<C>>,
    ) -> Self {
        Self::of(Input::zip(Input::zip(first, second), third).source)
    }
}

impl<T: Component> Input<T> {
    /// The components of vectors or texels, one by one. Nothing is copied.
    pub fn flatten<const N: usize>(vectors: impl Into<Input<[T; N]>>) -> Self {
        Self::of(Source::Adapted(Adaptor::Flattened, vec![vectors.into().source]))
    }
}

/// One level of a texture, read as texels of `component`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mip {
    pub texture: wgpu::Texture,
    pub level: u32,
    pub component: Number,
}

/// The numbers 0, 1, 2 and so on, as an input that takes no memory.
///
/// ```
/// # use upsweep::{Gpu, Indices, Monoid, Reduce};
/// # let gpu = Gpu::new_blocking()?;
/// let sum = Reduce::new(gpu.context(), Monoid::sum())?;
/// let result = gpu.scalar(0u32)?;
/// gpu.run(&sum.bind(Indices::new(101), &result).plan()?)?;
/// assert_eq!(gpu.read_scalar_blocking(&result)?, 5050);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Indices {
    capacity: u32,
    count: Option<Count>,
}

impl Indices {
    /// The numbers below `n`.
    pub fn new(n: u32) -> Self {
        Self { capacity: n, count: None }
    }

    /// Only those that are also below `len`, which is read when the work runs.
    #[must_use]
    pub fn with_len(&self, len: &Scalar<u32>) -> Self {
        Self { capacity: self.capacity, count: Some(Count::new(len.region())) }
    }
}

/// The texels of a 1D, 2D, 2D-array or 3D texture, as an input of `[T; 4]`.
///
/// x varies fastest, then y, then the layer or z. A multisampled texture gives all the samples of a texel
/// in a row. `T` is what the format gives a shader: `f32` for
/// float, normalised and depth formats, else `u32` or `i32`. The texture needs the
/// `TEXTURE_BINDING` usage, and is read where it is.
///
/// ```
/// # use upsweep::{Context, Monoid, Plan, Reduce, Result, Scalar, Texels, wgpu};
/// fn brightest(cx: &Context, image: &wgpu::Texture, peak: &Scalar<[f32; 4]>) -> Result<Plan> {
///     Reduce::new(cx, Monoid::max())?.bind(Texels::<f32>::new(image), peak).plan()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Texels<T> {
    mip: Mip,
    component: PhantomData<T>,
}

impl<T: Component> Texels<T> {
    /// Every texel of mip level 0.
    pub fn new(texture: &wgpu::Texture) -> Self {
        let mip = Mip { texture: texture.clone(), level: 0, component: layout_of::<T>().number() };
        Self { mip, component: PhantomData }
    }

    /// Every texel of another mip level.
    #[must_use]
    pub fn mip(&self, level: u32) -> Self {
        Self { mip: Mip { level, ..self.mip.clone() }, component: PhantomData }
    }
}

impl<T> Input<T> {
    fn of(source: Source) -> Self {
        Self { source, element: PhantomData }
    }
}

impl<T, A: AsInput<T>> From<&A> for Input<T> {
    fn from(input: &A) -> Self {
        input.as_input()
    }
}

impl From<Indices> for Input<u32> {
    fn from(Indices { capacity, count }: Indices) -> Self {
        Self::of(Source::Indices { capacity, count })
    }
}

impl<T: Component> From<Texels<T>> for Input<[T; 4]> {
    fn from(texels: Texels<T>) -> Self {
        Self::of(Source::Texels(texels.mip))
    }
}
