//! Expands runs into items.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::runs::decode;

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
    options! {
        /// Writes for each item the index of its run.
        run_indices(&Slice<u32>);
        /// Writes for each item its place within its run.
        ranks(&Slice<u32>);
        /// Writes how many items the outputs hold: the count, clamped to the smallest of them.
        written(&Scalar<u32>);
        /// Writes for each item the value of its run. Each call adds a column, of any type.
        values(Input<V>, &Slice<V>);
    }
}

impl<In: Storable> Primitive for RunLengthDecode<In> {
    const NAME: &str = "run-length decode";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let lengths = call.input("lengths", &args.lengths)?.map(self.options.as_ref());
        let numbers = [("run_indices", &args.run_indices), ("ranks", &args.ranks)];
        let ([run_indices, ranks], room) = call.short_outputs(numbers, args.values.room())?;
        let columns = args.values.declare(call, &lengths.len, &room.into())?;
        let count = call.result("count", &args.count)?;
        call.written(&args.written, Some(&count), room)?;
        call.if_empty(&lengths.len, [(&count, vec![0.into()])]);
        let items = decode::Items { count, room, run_indices, ranks, columns };
        decode::append(&mut call.planner, &lengths, &items)
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar()).values::<u32>(&any.slice(), &any.slice())
    }
}
