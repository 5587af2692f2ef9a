//! The bind step, which is the same for every primitive.

use std::collections::BTreeMap;

use super::Primitive;
use crate::data::Arg;
use crate::error::{Error, Result};
use crate::runtime::lower::{Plan, ShaderSet, Target};
use crate::runtime::planner::{Call, Lowered, Mode, supply_operators};
use crate::runtime::shader::Ready;

/// A primitive `P` with its arguments, from `P::bind`. Finish with [`plan`](Self::plan) or
/// [`record`](Self::record).
///
/// Each primitive has an alias of this type, such as [`RadixSortCall`](crate::RadixSortCall), whose page lists that
/// primitive's options alone.
///
/// Each call of `values` or `output_values` adds a column. Any other option takes one slice or scalar, and
/// planning refuses a second. A plain number, such as that of `bits`, replaces an earlier one.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `.plan()` or `.record(..)`"]
#[expect(private_bounds, reason = "only the crate's own primitives can be bound")]
pub struct Bound<'a, P: Primitive> {
    primitive: &'a P,
    pub(crate) args: P::Args,
    named: BTreeMap<String, Arg>,
    /// The option that was given two different arguments.
    repeated: Option<&'static str>,
}

#[expect(private_bounds)]
impl<'a, P: Primitive> Bound<'a, P> {
    pub(crate) fn new(primitive: &'a P, args: P::Args) -> Self {
        Self { primitive, args, named: BTreeMap::new(), repeated: None }
    }

    /// With `value` in the `field` of an `option` that takes only one.
    pub(crate) fn once<T: PartialEq>(
        mut self,
        option: &'static str,
        field: impl FnOnce(&mut P::Args) -> &mut Option<T>,
        value: T,
    ) -> Self {
        let field = field(&mut self.args);
        if field.as_ref().is_some_and(|earlier| *earlier != value) {
            self.repeated = Some(option);
        }
        *field = Some(value);
        self
    }

    /// Binds what an operator or a [`Kernel`](crate::Kernel) declares as `name`. See [`Arg`].
    ///
    /// It replaces what was bound to that name before, unless the shader can write to it: planning
    /// refuses to drop an output.
    pub fn arg(mut self, name: &str, value: impl Into<Arg>) -> Self {
        let mut arg = value.into();
        arg.is_repeated =
            self.named.get(name).is_some_and(|it| it.is_repeated || it.kind != arg.kind);
        self.named.insert(name.into(), arg);
        self
    }

    /// Checks the arguments, and makes the bind groups and the parameter buffer.
    ///
    /// # Errors
    ///
    /// Any argument that cannot work, by name. Nothing has been recorded or written then.
    pub fn plan(self) -> Result<Plan> {
        let _turn = self.shaders().context().handle().take_turn();
        let lowered = self.lower(Mode::WHOLE)?;
        let pipelines = self.shaders().compile(lowered.launches.steps())?;
        self.finish(lowered, pipelines)
    }

    /// As [`plan`](Self::plan), but it never waits for a compiler. While a shader that the call
    /// needs is compiling on another thread it gives `None`, so ask again in the next frame.
    ///
    /// On GL and in a browser, wgpu offers no way to compile aside, and it always gives a plan.
    /// There, [`prepare`](Self::prepare) at load time is what avoids a hitch.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan). A shader's own error comes once it has failed to compile.
    pub fn try_plan(self) -> Result<Option<Plan>> {
        let _turn = self.shaders().context().handle().take_turn();
        let lowered = self.lower(Mode::WHOLE)?;
        let pipelines = self.shaders().try_compile(lowered.launches.steps())?;
        pipelines.map(|pipelines| self.finish(lowered, pipelines)).transpose()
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

    fn finish(
        &self,
        Lowered { launches, scratch, .. }: Lowered,
        pipelines: Vec<Ready>,
    ) -> Result<Plan> {
        let set = self.shaders();
        let dynamic = self.named.iter().filter(|(_, arg)| arg.is_dynamic);
        let names = (P::NAME, dynamic.map(|(name, _)| name.clone()).collect());
        launches.finish(names, set, pipelines, scratch.allocate(set.context())?)
    }

    pub(super) fn lower(&self, mode: Mode) -> Result<Lowered> {
        if let Some(option) = self.repeated {
            return Err(Error::given_twice(option));
        }
        let mut call = Call::new(P::NAME, self.shaders().context().handle(), &self.named, mode);
        self.primitive.plan(&self.args, &mut call)?;
        supply_operators(&mut call)?;
        call.finish()
    }
}
