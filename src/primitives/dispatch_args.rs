//! Turns a length into the arguments of an indirect dispatch.

use crate::data::{Element, Input, Region, Scalar, Source};
use crate::error::{Error, Result};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, StandIns, wgsl,
};

/// Writes the arguments for `dispatch_workgroups_indirect`, so that a length on the GPU drives the
/// application's own pipeline.
///
/// If the workgroups pass the device's `max_compute_workgroups_per_dimension`, x is that limit and
/// y counts the rows. So the shader's group is always `id.y * limit + id.x`, and it must skip items
/// at or past the length.
///
/// ```
/// # use upsweep::{DispatchArgs, Gpu, Indices};
/// # let gpu = Gpu::new_blocking()?;
/// let size = DispatchArgs::new(gpu.context())?;
///
/// let (alive, args) = (gpu.scalar(130)?, gpu.scalar([0; 3])?);
/// gpu.run(&size.bind(Indices::new(1000).with_len(&alive), 64, &args).plan()?)?;
/// assert_eq!(gpu.read_scalar_blocking(&args)?, [3, 1, 1]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DispatchArgs {
    cx: Context,
    kernel: Program,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    items_per_group: u32,
    args: Region,
    len: Option<Region>,
}

impl DispatchArgs {
    /// Compiles the kernel. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Builder { options: () }.build(cx)
    }

    /// Writes to `args` enough workgroups for the length of `input`, whose items are not read.
    ///
    /// Options on the [`Bound`]: `len`.
    pub fn bind<T: Element>(
        &self,
        input: impl Into<Input<T>>,
        items_per_group: u32,
        args: &Scalar<[u32; 3]>,
    ) -> Bound<'_, Self> {
        Bound::new(
            self,
            Args { input: input.into().source, items_per_group, args: args.region(), len: None },
        )
    }
}

impl Bound<'_, DispatchArgs> {
    /// Also writes the length, clamped to the input's capacity.
    pub fn len(mut self, len: &Scalar<u32>) -> Self {
        self.args.len = Some(len.region());
        self
    }
}

impl Recipe for DispatchArgs {
    type Options = ();

    fn assemble(cx: &Context, (): ()) -> Result<Self> {
        let kernel = Program::new(Self::NAME, wgsl!("dispatch_args/dispatch_args"), 1, 1);
        Ok(Self { cx: cx.clone(), kernel })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice::<u32>(), u32::MAX, &stand_ins.scalar())]
    }
}

impl Primitive for DispatchArgs {
    const NAME: &str = "dispatch args";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        if args.items_per_group == 0 {
            return Err(Error::argument("items_per_group", "is 0: pass at least 1"));
        }
        let len = plan.len_of("input", &args.input)?;
        let groups = len.div_ceil(args.items_per_group);
        let limit = plan.row_limit(Self::NAME, &groups)?;
        let grid = vec![groups.min(limit), groups.tiles(limit), 1.into()];
        let ports = Ports::new()
            .words("grid", grid)
            .value("count", len)
            .write("args", &plan.result("args", &args.args)?);
        let ports = ports.write("clamped", &plan.optional_result("len", args.len.as_ref(), 1)?);
        plan.dispatch(&self.kernel, ports, 1)
    }
}
