//! Turns a length into the arguments of an indirect dispatch.

use super::common::*;
use crate::algorithms::moves::StoreGrid;
use crate::runtime::{Groups, View};

primitive! {
    "dispatch_args.md", DispatchArgsCall;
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
    pub fn bind<T: Storable>(
        &self,
        input: impl Into<Input<T>>,
        items_per_group: u32,
        args: &Scalar<[u32; 3]>,
    ) -> DispatchArgsCall<'_> {
        let (input, args) = (input.into().source, args.region());
        Bound::new(self, Args { input, items_per_group, args, len: None })
    }
}

impl DispatchArgsCall<'_> {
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
