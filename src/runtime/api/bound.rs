//! The bind step, which is the same for every primitive.

use std::collections::BTreeMap;

use super::Primitive;
use crate::data::Arg;
use crate::error::Result;
use crate::runtime::lower::{Launches, Plan, ShaderSet, Target};
use crate::runtime::planner::{Call, Mode, Scratch, supply_operators};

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
        let (set, cx) = (self.shaders(), self.shaders().context());
        let _turn = cx.handle().take_turn();
        let (launches, scratch) = self.lower(Mode::Real(u32::MAX))?;
        let shaders = Launches::compile(&[&launches], set)?;
        launches.finish(P::NAME, set, shaders, scratch.allocate(cx)?)
    }

    /// Plans, and records the plan once.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan).
    pub fn record(self, target: &mut impl Target) -> Result<()> {
        self.plan().map(|plan| plan.record(target))
    }

    pub(super) fn shaders(&self) -> &ShaderSet {
        self.primitive.shaders()
    }

    pub(super) fn lower(&self, mode: Mode) -> Result<(Launches, Scratch)> {
        let mut call = Call::new(self.shaders().context().handle(), &self.named, mode);
        self.primitive.plan(&self.args, &mut call)?;
        supply_operators(&mut call)?;
        call.finish()
    }
}
