//! Expands runs into items.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::moves::Column;
use crate::algorithms::runs::decode;

primitive! {
    "run_length_decode.md", RunLengthDecodeCall, RunLengthDecodeBuilder;
    pub struct RunLengthDecode<In = u32, Out = ()>(Options);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    map: Mapping,
    emit: Mapping,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    lengths: Source,
    count: Region,
    values: Values<1>,
    run_indices: Option<Region>,
    ranks: Option<Region>,
    output: Option<Region>,
    written: Option<Region>,
}

impl RunLengthDecode {
    /// Compiles the decoder. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts a decoder that may have a `map`, and then an `emit`.
    pub fn builder() -> RunLengthDecodeBuilder {
        Builder::new(Options::default())
    }
}

impl<In: Storable> RunLengthDecodeBuilder<In> {
    /// Takes each run's length from `map` of an item.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> RunLengthDecodeBuilder<S> {
        self.with_map("map", |options| &mut options.map, map)
    }

    /// Computes each item of the `output` by `map`, from the input's item for its run and its rank within that.
    /// The map's `i` is the index of the run.
    pub fn emit<Out: Storable>(self, map: Map<(In, u32), Out>) -> RunLengthDecodeBuilder<In, Out> {
        self.with_map("emit", |options| &mut options.emit, map)
    }
}

impl<In: Storable, Out> RunLengthDecode<In, Out> {
    /// Sums `lengths` into `count`.
    pub fn bind(
        &self,
        lengths: impl Into<Input<In>>,
        count: &Scalar<u32>,
    ) -> RunLengthDecodeCall<'_, In, Out> {
        let (lengths, count) = (lengths.into().source, count.region());
        let (values, run_indices, ranks, output, written) = Default::default();
        Bound::new(self, Args { lengths, count, values, run_indices, ranks, output, written })
    }
}

impl<In: Storable, Out: Storable> RunLengthDecodeCall<'_, In, Out> {
    options! {
        /// Writes what the `emit` makes.
        output(&Slice<Out>);
    }
}

impl<In: Storable, Out> RunLengthDecodeCall<'_, In, Out> {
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

impl<In: Storable, Out> Primitive for RunLengthDecode<In, Out> {
    const NAME: &str = "run-length decode";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let Options { map, emit } = &self.options;
        let input = call.input("lengths", &args.lengths)?;
        let lengths = input.map(map.as_ref());
        check_emitted(emit, "output", args.output.is_some())?;
        let outputs =
            [("run_indices", &args.run_indices), ("ranks", &args.ranks), ("output", &args.output)];
        let ([run_indices, ranks, output], room) =
            call.short_outputs(outputs, args.values.room())?;
        let room = call.shrinkable(room);
        let emitted = emit.as_ref().zip(output.map(|to| Column { from: input, to }));
        let columns = args.values.declare(call, &lengths.len, &room.into(), false)?;
        let count = call.result("count", &args.count)?;
        call.written(&args.written, Some(&count), room)?;
        call.if_empty(&lengths.len, [(&count, vec![0.into()])]);
        let items = decode::Items { count, room, run_indices, ranks, columns, emitted };
        decode::append(&mut call.planner, &lengths, items)
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        let mut call = self.bind(&any.slice(), &any.scalar());
        let Some(emit) = &self.options.emit else {
            return call.values::<u32>(&any.slice(), &any.slice());
        };
        let item_bytes =
            emit.output().small().map_or(4 * emit.output().words(), |it| it.bits() / 8);
        call.args.output = Some(Region { item_bytes, ..any.slice::<u32>().region() });
        call
    }
}
