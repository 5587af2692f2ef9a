//! Collapses runs of equal items.

use std::marker::PhantomData;

use super::blocks::{Chain, Sweep, Values, compaction, map_or_bits, mapped};
use crate::data::{Element, Input, Region, Scalar, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Algebra, Linker, Map, Operator};
use crate::runtime::{Bound, Builder, Context, Planner, Ports, Primitive, Recipe, StandIns, wgsl};

/// Finds the runs of equal neighbours: their number, values, lengths and offsets.
///
/// Items are equal if their bits are. With `.values` alone this is *unique*. If an output is too
/// small, all outputs stop there and the count still holds the true number of runs.
///
/// ```
/// # use upsweep::{Gpu, RunLengthEncode};
/// # let gpu = Gpu::new_blocking()?;
/// let encode = RunLengthEncode::new(gpu.context())?;
///
/// let items = gpu.upload(&[7u32, 7, 7, 2, 7])?;
/// let (runs, values, lengths) = (gpu.scalar(0)?, gpu.zeroed(5)?, gpu.zeroed(5)?);
/// gpu.run(&encode.bind(&items, &runs).values(&values).lengths(&lengths).plan()?)?;
/// assert_eq!(gpu.read_blocking(&values.with_len(&runs))?, [7, 2, 7]);
/// assert_eq!(gpu.read_blocking(&lengths.with_len(&runs))?, [3, 1, 1]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct RunLengthEncode<T, In = T> {
    cx: Context,
    chain: Chain,
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(RunLengthEncode<T, In>);

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    count: Region,
    values: Values<1>,
    lengths: Option<Region>,
    offsets: Option<Region>,
    written: Option<Region>,
}

impl<T: Element> RunLengthEncode<T> {
    /// Compiles the encoder. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts an encoder that may have a `map`.
    pub fn builder() -> Builder<Self> {
        Builder { options: None }
    }
}

impl<T: Element, In: Element> Builder<RunLengthEncode<T, In>> {
    /// Applies `map` to each item as it is read. Runs and values are those of its results.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<RunLengthEncode<T, S>> {
        Builder { options: mapped(map, self.options) }
    }
}

impl<T: Element, In: Element> RunLengthEncode<T, In> {
    /// Counts the runs of `input` into `run_count`.
    ///
    /// Options on the [`Bound`]: `values`, `lengths`, `offsets` and `written`.
    pub fn bind(&self, input: impl Into<Input<In>>, run_count: &Scalar<u32>) -> Bound<'_, Self> {
        let (input, count) = (input.into().source, run_count.region());
        let (values, lengths, offsets, written) = Default::default();
        Bound::new(self, Args { input, count, values, lengths, offsets, written })
    }
}

impl<T: Element, In: Element> Bound<'_, RunLengthEncode<T, In>> {
    /// Writes each run's value. Each call adds a slice that gets them.
    pub fn values(mut self, values: &Slice<T>) -> Self {
        self.args.values.push([values.region()]);
        self
    }

    /// Writes each run's length.
    pub fn lengths(mut self, lengths: &Slice<u32>) -> Self {
        self.args.lengths = Some(lengths.region());
        self
    }

    /// Writes each run's start and then the end of the last, which takes one entry more.
    pub fn offsets(mut self, offsets: &Slice<u32>) -> Self {
        self.args.offsets = Some(offsets.region());
        self
    }

    /// Writes how many runs the outputs hold: the count, clamped to the smallest of them.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl<T: Element, In: Element> Recipe for RunLengthEncode<T, In> {
    type Options = Option<Operator>;

    fn assemble(cx: &Context, map: Option<Operator>) -> Result<Self> {
        let (map, value) = map_or_bits::<T>(map);
        // How many heads, and the index of the latest.
        let heads = Algebra::new(
            <[u32; 2]>::layout(),
            vec![0, 0],
            "return vec2(a.x + b.x, max(a.y, b.y));",
        );
        let heads = Algebra { exact: true, commutative: true, ..heads };
        let template = wgsl!("run_length/encode");
        let linker = Linker::default().map(&map).alias("Value", &value);
        let kernel =
            compaction(cx, Self::NAME, template, value.words(), &[&map]).monoid(&heads, linker)?;
        Ok(Self { cx: cx.clone(), chain: Chain::new(cx, kernel, &heads)?, types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        let call = self.bind(&stand_ins.slice(), &stand_ins.scalar());
        vec![call.values(&stand_ins.slice()).lengths(&stand_ins.slice())]
    }
}

impl<T: Element, In: Element> Primitive for RunLengthEncode<T, In> {
    const NAME: &str = "run-length encode";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", &args.input)?;
        // The offsets end with one entry more than there are runs.
        let most = args
            .offsets
            .iter()
            .map(|offsets| offsets.capacity.saturating_sub(1))
            .fold(input.len.most().min(args.values.room()), u32::min);
        let (lengths, room) = plan.short_outputs([("lengths", args.lengths.as_ref())], most)?;
        let values =
            args.values.iter().map(|(nth, [to])| plan.output(nth.name("values"), to, &room.into()));
        let values = values.collect::<Result<Vec<_>>>()?;
        let mut ports = Ports::new().read("input", &input);
        if let Some(first) = values.first() {
            ports = ports.write("values", first);
        }
        ports = ports.and(lengths);
        if let Some(offsets) = &args.offsets {
            ports = ports.write(
                "offsets",
                &plan.output("offsets", offsets, &room.saturating_add(1).into())?,
            );
        }
        let count = plan.result("run_count", &args.count)?;
        plan.written(args.written.as_ref(), Some(&count), room)?;
        self.chain.append(plan, ports.write("count", &count), &input.len, Sweep::OutOfPlace)?;
        let runs = plan.load(&count);
        values.iter().skip(1).try_for_each(|other| plan.copy(&values[0].take(&runs), other))
    }
}
