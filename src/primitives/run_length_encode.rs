//! Collapses runs of equal items.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::runs::{Keys, encode};
use crate::data::layout_of;

primitive! {
    "run_length_encode.md", RunLengthEncodeCall, RunLengthEncodeBuilder;
    pub struct RunLengthEncode<T, In = T>(Mapping);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    count: Region,
    values: Values<0>,
    lengths: Option<Region>,
    offsets: Option<Region>,
    run_indices: Option<Region>,
    written: Option<Region>,
}

impl<T: Storable> RunLengthEncode<T> {
    /// Compiles the encoder. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts an encoder that may have a `map`.
    pub fn builder() -> RunLengthEncodeBuilder<T> {
        Builder::new(None)
    }
}

impl<T: Storable, In: Storable> RunLengthEncodeBuilder<T, In> {
    /// Applies `map` to each item as it is read. Runs and values are those of its results.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> RunLengthEncodeBuilder<T, S> {
        self.with_map("map", |options| options, map)
    }
}

impl<T: Storable, In: Storable> RunLengthEncode<T, In> {
    /// Counts the runs of `input` into `run_count`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        run_count: &Scalar<u32>,
    ) -> RunLengthEncodeCall<'_, T, In> {
        let (input, count) = (input.into().source, run_count.region());
        let (values, lengths, offsets, run_indices, written) = Default::default();
        Bound::new(self, Args { input, count, values, lengths, offsets, run_indices, written })
    }
}

impl<T: Storable, In: Storable> RunLengthEncodeCall<'_, T, In> {
    options! {
        /// Writes each run's length.
        lengths(&Slice<u32>);
        /// Writes each run's start and then the end of the last, which takes one entry more.
        offsets(&Slice<u32>);
        /// Writes for each item the index of its run, even if the other outputs have no room for that run.
        run_indices(&Slice<u32>);
        /// Writes how many runs the outputs hold: the count, clamped to the smallest of them.
        written(&Scalar<u32>);
    }

    /// Writes each run's value. Each call adds a slice that gets them.
    pub fn values(mut self, values: &Slice<T>) -> Self {
        self.args.values.push([], values.region());
        self
    }
}

impl<T: Storable, In: Storable> Primitive for RunLengthEncode<T, In> {
    const NAME: &str = "run-length encode";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let input = call.input("input", &args.input)?.map(self.options.as_ref());
        // The offsets end with one entry more than there are runs.
        let most = args.offsets.iter().map(|offsets| offsets.capacity.saturating_sub(1));
        let most = most.fold(input.len.bound().min(args.values.room()), u32::min);
        let ([lengths], room) = call.short_outputs([("lengths", &args.lengths)], most)?;
        let output = |(nth, _, to): (Nth, _, _)| call.output(&nth.name("values"), to, &room.into());
        let values = args.values.iter().map(output).collect::<Result<Vec<_>>>()?;
        let entries = room.saturating_add(1).into();
        let offsets = call.optional_output("offsets", &args.offsets, &entries)?;
        let run_indices = call.optional_output("run_indices", &args.run_indices, &input.len)?;
        let count = call.result("run_count", &args.count)?;
        call.written(&args.written, Some(&count), room)?;
        call.if_empty(&input.len, offsets.iter().chain([&count]).map(|it| (it, vec![0.into()])));
        let keys = Keys::new(&mut call.planner, &input, &layout_of::<T>())?;
        encode::append(
            &mut call.planner,
            &keys,
            &encode::Runs { count, values, lengths, offsets, run_indices },
        );
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar()).values(&any.slice()).lengths(&any.slice())
    }
}
