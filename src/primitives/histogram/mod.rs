//! Counts items by bin.

mod bins;

pub use bins::Bins;

use crate::algorithms::blocks::{Mapping, Order};
use crate::algorithms::histogram;
use crate::primitives::common::*;

primitive! {
    "histogram.md", HistogramCall, HistogramBuilder;
    pub struct Histogram<T, In = T>(Mapping);
}

#[derive(Clone, Debug)]
pub(crate) struct Args<T> {
    input: Source,
    counts: Region,
    bins: Bins<T>,
    channels: u32,
    accumulates: bool,
}

impl<T: Key> Histogram<T> {
    /// Compiles the histogram. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts a histogram that may have a `map`.
    pub fn builder() -> HistogramBuilder<T> {
        Builder::new(None)
    }
}

impl<T: Key, In: Storable> HistogramBuilder<T, In> {
    /// Applies `map` to each item as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> HistogramBuilder<T, S> {
        self.with_map("map", |options| options, map)
    }
}

impl<T: Key, In: Storable> Histogram<T, In> {
    /// Overwrites `counts`, whose capacity is the number of `bins`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        counts: &Slice<u32>,
        bins: Bins<T>,
    ) -> HistogramCall<'_, T, In> {
        let (input, counts) = (input.into().source, counts.region());
        Bound::new(self, Args { input, counts, bins, channels: 1, accumulates: false })
    }
}

impl<T: Key, In: Storable> HistogramCall<'_, T, In> {
    /// Adds to the counts, which wrap, so that an input can come in pieces.
    pub fn accumulate(mut self) -> Self {
        self.args.accumulates = true;
        self
    }

    /// Counts so many interleaved channels apart. The counts are then a histogram for each, one after
    /// another. [`Input::flatten`] gives the channels of vectors or texels.
    pub fn channels(mut self, channels: u32) -> Self {
        self.args.channels = channels;
        self
    }
}

impl<T: Key, In: Storable> Primitive for Histogram<T, In> {
    const NAME: &str = "histogram";
    type Args = Args<T>;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let Args { input, counts, bins, channels, accumulates } = args;
        let (mut map, mut order) = (self.options.clone(), Order::ascending::<T>());
        if bins.need_f32() {
            (map, order) =
                (followed_by(map, Map::<T, f32>::own("return x;")), Order::ascending::<f32>());
        }
        let input = call.input("input", input)?.map(map.as_ref());
        let counts = call.output("counts", counts, &counts.capacity.max(1).into())?;
        let all = counts.len.bound();
        if !all.is_multiple_of(*channels) {
            let problem = format!("are {channels}, which cannot share {all} counts evenly");
            return Err(Error::argument("channels", problem));
        }
        let binning = bins.declare(call, order, *channels, all / channels)?;
        call.if_empty(&input.len, (!accumulates).then(|| (&counts, vec![0.into()])));
        histogram::append(&mut call.planner, input, binning, &counts, *accumulates)
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice().take(256), Bins::typical(any))
    }
}
