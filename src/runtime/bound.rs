//! The build and bind steps, which are the same for every primitive.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::{Context, Plan, Planner, StandIns, Target};
use crate::data::Arg;
use crate::error::Result;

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
///
/// Each `.map` applies to what is read, so a second one runs before the first.
/// [`Map::then`](crate::Map::then) joins maps in the order written.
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
    /// That covers a typical call. A variant that depends on the arguments (in place, a size of
    /// values, a texture as input, a small capacity, a shared buffer) compiles in the first `plan()`
    /// that needs it. To have that done at load time, plan such a call once and drop the plan.
    ///
    /// # Errors
    ///
    /// Bad WGSL in an operator, a limit that it or a kernel passes, or a lost device. What only a
    /// browser rejects comes from [`Context::compiled`].
    pub fn build(self, cx: &Context) -> Result<P> {
        let _turn = cx.take_turn();
        cx.check_alive()?;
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
    named: BTreeMap<String, Arg>,
}

#[expect(private_bounds)]
impl<'a, P: Primitive> Bound<'a, P> {
    pub(crate) fn new(primitive: &'a P, args: P::Args) -> Self {
        Self { primitive, args, named: BTreeMap::new() }
    }

    /// Binds what an operator or a [`Kernel`](crate::Kernel) declares as `name`. See [`Arg`].
    pub fn arg(mut self, name: &str, value: impl Into<Arg>) -> Self {
        self.named.insert(name.into(), value.into());
        self
    }

    /// Checks the arguments, and makes the bind groups and the parameter buffer.
    ///
    /// # Errors
    ///
    /// Any argument that cannot work, by name. Nothing has been recorded or written then.
    pub fn plan(self) -> Result<Plan> {
        let _turn = self.primitive.context().take_turn();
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
