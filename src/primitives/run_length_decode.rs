//! Expands runs into items.

use super::blocks::{Column, Cuts, Mapping, Values, by_column, scan};
use crate::data::{Element, Input, Region, Scalar, Slice, Source, Storable};
use crate::error::Result;
use crate::linker::RawMonoid;
use crate::ops::Map;
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, Program,
    View, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// Repeats each run as often as its length says: the inverse of
    /// [`RunLengthEncode`](crate::RunLengthEncode), and a way to give uneven work one thread an item.
    ///
    /// Lengths may be zero. The count is their sum, saturating at `u32::MAX`. If an output is too
    /// small, all outputs stop there.
    ///
    /// ```
    /// # use upsweep::{Gpu, RunLengthDecode};
    /// # let gpu = Gpu::new_blocking()?;
    /// let decode = RunLengthDecode::new(gpu.context())?;
    ///
    /// let (lengths, values) = (gpu.upload(&[2, 0, 3])?, gpu.upload(&[0.5f32, 1.5, 2.5])?);
    /// let (count, output, ranks) = (gpu.scalar(0)?, gpu.zeroed(8)?, gpu.zeroed(8)?);
    /// gpu.run(&decode.bind(&lengths, &count).values(&values, &output).ranks(&ranks).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&output.with_len(&count))?, [0.5, 0.5, 2.5, 2.5, 2.5]);
    /// assert_eq!(gpu.read_blocking(&ranks.with_len(&count))?, [0, 1, 0, 1, 2]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct RunLengthDecode<In = u32>(Mapping);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    lengths: Source,
    count: Region,
    values: Values<1>,
    run_indices: Option<Region>,
    ranks: Option<Region>,
    written: Option<Region>,
}

impl RunLengthDecode {
    /// Compiles the decoder. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts a decoder that may have a `map`.
    pub fn builder() -> Builder<Self> {
        Builder::new(None)
    }
}

impl<In: Storable> Builder<RunLengthDecode<In>> {
    /// Takes each run's length from `map` of an item.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<RunLengthDecode<S>> {
        self.with_map("map", |options| options, map)
    }
}

impl<In: Storable> RunLengthDecode<In> {
    /// Sums `lengths` into `count`.
    ///
    /// Options on the [`Bound`]: `values`, `run_indices`, `ranks` and `written`.
    pub fn bind(&self, lengths: impl Into<Input<In>>, count: &Scalar<u32>) -> Bound<'_, Self> {
        let (lengths, count) = (lengths.into().source, count.region());
        let (values, run_indices, ranks, written) = Default::default();
        Bound::new(self, Args { lengths, count, values, run_indices, ranks, written })
    }
}

impl<In: Storable> Bound<'_, RunLengthDecode<In>> {
    /// Writes for each item the value of its run. Each call adds a column, of any type.
    pub fn values<V: Storable>(
        mut self,
        values: impl Into<Input<V>>,
        output_values: &Slice<V>,
    ) -> Self {
        self.args.values.push([values.into().source], output_values.region());
        self
    }

    /// Writes for each item the index of its run.
    pub fn run_indices(self, run_indices: &Slice<u32>) -> Self {
        self.once("run_indices", |args| &mut args.run_indices, run_indices.region())
    }

    /// Writes for each item its place within its run.
    pub fn ranks(self, ranks: &Slice<u32>) -> Self {
        self.once("ranks", |args| &mut args.ranks, ranks.region())
    }

    /// Writes how many items the outputs hold: the count, clamped to the smallest of them.
    pub fn written(self, written: &Scalar<u32>) -> Self {
        self.once("written", |args| &mut args.written, written.region())
    }
}

impl<In: Storable> Primitive for RunLengthDecode<In> {
    const NAME: &str = "run-length decode";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let lengths = call.input("lengths", &args.lengths)?.map(self.options.as_ref());
        let numbers = [("run_indices", args.run_indices.as_ref()), ("ranks", args.ranks.as_ref())];
        let ([run_indices, ranks], room) = call.short_outputs(numbers, args.values.room())?;
        let columns = args.values.declare(call, &lengths.len, &room.into())?;
        let count = call.result("count", &args.count)?;
        call.written(args.written.as_ref(), Some(&count), room)?;
        call.if_empty(&lengths.len, [(&count, vec![0.into()])]);
        append(&mut call.planner, &lengths, &Items { count, room, run_indices, ranks, columns })
    }
}

impl<In: Storable> Buildable for RunLengthDecode<In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar()).values::<u32>(&any.slice(), &any.slice())
    }
}

/// What runs are expanded into. All outputs have `room` for so many items.
struct Items {
    count: View,
    room: u32,
    run_indices: Option<View>,
    ranks: Option<View>,
    columns: Vec<Column>,
}

/// Expands runs of these `lengths`.
fn append(plan: &mut Planner<'_>, lengths: &View, items: &Items) -> Result<()> {
    let stride = plan.tuning().offset_stride;
    let offsets = plan.table(1, lengths.len.plus(1).div_ceil(stride));
    let tile = plan.tile(Kind::SumLengths, 1, &lengths.len);
    let sum_lengths = Program::new("sum lengths", wgsl!("run_length/sum_lengths"), tile);
    let ports = Ports::new().read("lengths", lengths).write("sums", &offsets);
    plan.for_each_tile(&sum_lengths.constant("STRIDE", stride), ports, &offsets.len);

    let saturating = RawMonoid::new(u32::layout(), vec![0], "return a + min(b, ~a);");
    let saturating = RawMonoid { commutative: true, ..saturating };
    let job = scan::Job::exclusive(&saturating, &offsets, &offsets);
    scan::append(plan, scan::Job { total: Some(items.count.clone()), ..job });

    // Each further column expands the runs again.
    let numbers =
        Ports::new().write("run_indices", &items.run_indices).write("ranks", &items.ranks);
    let columns = items.columns.iter().map(Column::views);
    let outputs = by_column(["values", "output_values"], columns, numbers);
    if outputs[0].views.is_empty() {
        return Ok(());
    }
    let (cuts, len) =
        (Ports::new().read("offsets", &offsets).read("lengths", lengths), plan.load(&items.count));
    let cuts = Cuts { stride, ..Cuts::new(cuts, &len.min(items.room), lengths.len.clone())? };
    let tile = plan.tile(Kind::Expand, 1, &cuts.slots());
    let expansion =
        Program::new("expand", wgsl!("segmented/expand"), tile).constant("STRIDE", stride);
    let ports = cuts.split(plan, expansion.tile);
    for outputs in outputs {
        plan.for_each_tile(&expansion, ports.clone().and(outputs), &cuts.slots());
    }
    Ok(())
}
