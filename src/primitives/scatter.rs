//! Writes items to given places.

use std::marker::PhantomData;

use super::blocks::in_parts;
use crate::data::{Element, Input, Region, Slice, Source, debug_fields};
use crate::error::Result;
use crate::runtime::{
    Bound, Builder, Context, Planner, Primitive, Program, Recipe, StandIns, wgsl,
};

/// Writes item `i` to `output[indices[i]]`.
///
/// Indices out of range are dropped. Where several items have one index, each word of the output
/// comes from one of them. The rest of the output stays as it is.
///
/// ```
/// # use upsweep::{Gpu, Scatter};
/// # let gpu = Gpu::new_blocking()?;
/// let scatter = Scatter::new(gpu.context())?;
///
/// let (items, indices, output) = (gpu.upload(&[7, 8, 9])?, gpu.upload(&[2, 99, 0])?, gpu.zeroed(3)?);
/// gpu.run(&scatter.bind(&items, &indices, &output).plan()?)?;
/// assert_eq!(gpu.read_blocking(&output)?, [9, 0, 7]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Scatter<T> {
    cx: Context,
    kernel: Program,
    element: PhantomData<T>,
}
debug_fields!(Scatter<T>);

impl<T: Element> Scatter<T> {
    /// Compiles the scatter. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Builder { options: () }.build(cx)
    }

    /// Scatters `input` into `output`, which may have any size.
    pub fn bind(
        &self,
        input: impl Into<Input<T>>,
        indices: &Slice<u32>,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, indices.source(), output.region()))
    }
}

impl<T: Element> Recipe for Scatter<T> {
    type Options = ();

    fn assemble(cx: &Context, (): ()) -> Result<Self> {
        let kernel = Program::new(Self::NAME, wgsl!("scatter/scatter"), 256, 4);
        Ok(Self { cx: cx.clone(), kernel, element: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice(), &stand_ins.slice())]
    }
}

impl<T: Element> Primitive for Scatter<T> {
    const NAME: &str = "scatter";
    type Args = (Source, Source, Region);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (input, indices, output): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", input)?;
        let indices = plan.companion("indices", indices, &input.len)?;
        let output = plan.output("output", output, &output.capacity.into())?;
        let (parts, [from, to]) = in_parts([&input, &output], 4);
        let ports = parts.value("len", &from.len).value("places", &output.len);
        let ports = ports.read("input", &from).read("indices", &indices).write("output", &to);
        plan.dispatch(&self.kernel, ports, from.len.tiles(self.kernel.tile()))
    }
}
