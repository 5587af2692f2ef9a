//! The build and bind steps, which are the same for every primitive.

use std::fmt::Debug;

use super::{Context, Plan, Planner, Target, checked};
use crate::data::{Arg, Element, Scalar, Segments, Slice};
use crate::error::Result;
use crate::wgpu;

/// What the runtime asks of a primitive.
pub(crate) trait Primitive: Sized {
    /// Labels its passes.
    const NAME: &str;
    /// What `bind` and the options after it collect.
    type Args: Clone + Debug;

    fn context(&self) -> &Context;

    /// Declares `args` to the planner, and then the dispatches.
    fn plan(&self, args: &Self::Args, plan: &mut Planner<'_>) -> Result<()>;
}

/// A primitive that is built from options.
pub(crate) trait Recipe: Primitive {
    /// What changes the shaders.
    type Options: Clone + Debug;

    fn assemble(cx: &Context, options: Self::Options) -> Result<Self>;

    /// Typical calls. Building rehearses them, which compiles the pipelines that they need.
    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>>;
}

/// The options of a primitive `P` that change its shaders, from `P::builder`.
#[derive(Clone, Debug)]
#[must_use]
#[expect(private_bounds, reason = "only the crate's own primitives have builders")]
pub struct Builder<P: Recipe> {
    pub(crate) options: P::Options,
}

#[expect(private_bounds)]
impl<P: Recipe> Builder<P> {
    /// Compiles the primitive.
    ///
    /// A variant that depends on the arguments (in place, a size of values, a texture as input)
    /// compiles in the first `plan()` that needs it. To have that done at load time, plan such a
    /// call once and drop the plan.
    ///
    /// # Errors
    ///
    /// Bad WGSL in an operator, or a limit of the device below what a kernel needs.
    pub fn build(self, cx: &Context) -> Result<P> {
        let primitive = P::assemble(cx, self.options)?;
        let stand_ins = StandIns::new(cx)?;
        for call in primitive.typical(&stand_ins) {
            let mut rehearsal = Planner::rehearsal(cx);
            primitive.plan(&call.args, &mut rehearsal)?;
            rehearsal.close()?;
        }
        Ok(primitive)
    }
}

/// A primitive `P` with its arguments, from `P::bind`. Finish with [`plan`](Self::plan) or
/// [`record`](Self::record).
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `.plan()` or `.record(..)`"]
#[expect(private_bounds, reason = "only the crate's own primitives can be bound")]
pub struct Bound<'a, P: Primitive> {
    primitive: &'a P,
    pub(crate) args: P::Args,
    named: Vec<(String, Arg)>,
}

#[expect(private_bounds)]
impl<'a, P: Primitive> Bound<'a, P> {
    pub(crate) fn new(primitive: &'a P, args: P::Args) -> Self {
        Self { primitive, args, named: Vec::new() }
    }

    /// Binds what an operator or a [`Kernel`](crate::Kernel) declares as `name`. See [`Arg`].
    pub fn arg(mut self, name: &str, value: impl Into<Arg>) -> Self {
        self.named.retain(|(other, _)| other != name);
        self.named.push((name.into(), value.into()));
        self
    }

    /// Checks the arguments, and makes the bind groups and the parameter buffer.
    ///
    /// # Errors
    ///
    /// Any argument that cannot work, by name. Nothing has been recorded or written then.
    pub fn plan(self) -> Result<Plan> {
        let mut planner = Planner::new(self.primitive.context(), &self.named);
        self.primitive.plan(&self.args, &mut planner)?;
        planner.finish(P::NAME)
    }

    /// Plans, and records the plan once.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan).
    pub fn record(self, target: &mut impl Target) -> Result<()> {
        self.plan().map(|plan| plan.record(target))
    }
}

/// Arguments for a rehearsal, which checks nothing and binds nothing.
pub(crate) struct StandIns(std::cell::RefCell<Vec<wgpu::Buffer>>);

impl StandIns {
    /// Large enough for every level of a tree.
    pub const LARGE: u32 = 1 << 27;

    fn new(cx: &Context) -> Result<Self> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("upsweep stand-in"),
            size: 4,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        };
        let buffers =
            || (0..16).map(|_| cx.device().create_buffer(&descriptor)).collect::<Vec<_>>();
        Ok(Self(checked(cx.device(), buffers)?.into()))
    }

    /// A large slice with a GPU length, in a buffer of its own.
    pub fn slice<T: Element>(&self) -> Slice<T> {
        Slice::at(&self.next(), 0, Self::LARGE).with_len(&self.scalar())
    }

    pub fn scalar<T: Element>(&self) -> Scalar<T> {
        Scalar::at(&self.next(), 0)
    }

    pub fn segments(&self) -> Segments {
        Segments::offsets(&Slice::at(&self.next(), 0, Self::LARGE))
    }

    fn next(&self) -> wgpu::Buffer {
        let mut buffers = self.0.borrow_mut();
        buffers.rotate_left(1);
        buffers[0].clone()
    }
}
