//! Turns a length into the arguments of an indirect dispatch.

use super::common::*;
use crate::algorithms::moves::StoreGrid;
use crate::runtime::{Groups, View};

primitive! {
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
    pub struct DispatchArgs(());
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
        Builder::new(()).build(cx)
    }

    /// Writes to `args` enough workgroups for the length of `input`, whose items are not read.
    ///
    /// Options on the [`Bound`]: `len`.
    pub fn bind<T: Storable>(
        &self,
        input: impl Into<Input<T>>,
        items_per_group: u32,
        args: &Scalar<[u32; 3]>,
    ) -> Bound<'_, Self> {
        let (input, args) = (input.into().source, args.region());
        Bound::new(self, Args { input, items_per_group, args, len: None })
    }
}

impl Bound<'_, DispatchArgs> {
    /// Also writes the length, clamped to the input's capacity.
    pub fn len(self, len: &Scalar<u32>) -> Self {
        self.once("len", |args| &mut args.len, len.region())
    }
}

impl Primitive for DispatchArgs {
    const NAME: &str = "dispatch args";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        if args.items_per_group == 0 {
            return Err(Error::argument("items_per_group", "is 0: pass at least 1"));
        }
        let len = call.len_of("input", &args.input)?;
        let groups = len.div_ceil(args.items_per_group);
        let limit = call.planner.grid_side(&groups);
        let grid = vec![groups.min(limit), groups.tiles(limit), 1.into()];
        let result = call.result("args", &args.args)?;
        let clamped = View::or_discarded(call.optional_result("len", &args.len)?, 1);
        let launch = Groups::one();
        call.planner.dispatch(args!(StoreGrid { launch, grid, count: len, args: result, clamped }));
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice::<u32>(), u32::MAX, &any.scalar())
    }
}
