//! Counts items by bin.

mod bins;
mod float;

use std::sync::Arc;

pub use bins::Bins;

use super::blocks::{Mapping, Order, mapped};
use crate::data::{Input, Key, Region, Slice, Source, Storable};
use crate::error::{Error, Result};
use crate::ops::{Map, Operator};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, Program,
    View, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// Counts how many items fall in each bin. NaN and items outside the bins are not counted.
    ///
    /// ```
    /// # use upsweep::{Bins, Gpu, Histogram};
    /// # let gpu = Gpu::new_blocking()?;
    /// let histogram = Histogram::new(gpu.context())?;
    ///
    /// let (items, counts) = (gpu.upload(&[0.1f32, 0.6, 0.7, 1.0])?, gpu.zeroed(2)?);
    /// gpu.run(&histogram.bind(&items, &counts, Bins::even(0.0..1.0)).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&counts)?, [1, 2]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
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
    pub fn builder() -> Builder<Self> {
        Builder { options: None }
    }
}

impl<T: Key, In: Storable> Builder<Histogram<T, In>> {
    /// Applies `map` to each item as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<Histogram<T, S>> {
        Builder { options: mapped(map, self.options) }
    }
}

impl<T: Key, In: Storable> Histogram<T, In> {
    /// Overwrites `counts`, whose capacity is the number of `bins`.
    ///
    /// Options on the [`Bound`]: `accumulate` and `channels`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        counts: &Slice<u32>,
        bins: Bins<T>,
    ) -> Bound<'_, Self> {
        let (input, counts) = (input.into().source, counts.region());
        Bound::new(self, Args { input, counts, bins, channels: 1, accumulates: false })
    }
}

impl<T: Key, In: Storable> Bound<'_, Histogram<T, In>> {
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

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let Args { input, counts, bins, channels, accumulates } = args;
        let (mut map, mut order) = (self.options.clone(), Order::ascending::<T>());
        if bins.need_f32() {
            let maps = map
                .map(Arc::unwrap_or_clone)
                .into_iter()
                .chain([Map::<T, f32>::own("return x;").operator]);
            (map, order) = (maps.reduce(Operator::then).map(Arc::new), Order::ascending::<f32>());
        }
        let input = call.input("input", input)?.map(map.as_ref());
        let counts = call.output("counts", counts, &counts.capacity.max(1).into())?;
        let all = counts.len.bound();
        if !all.is_multiple_of(*channels) {
            return Err(Error::argument(
                "channels",
                format!("are {channels}, which cannot share {all} counts evenly"),
            ));
        }
        let mut bins = bins.ports(call, all / channels)?;
        if *channels > 1 {
            bins = bins.value("channels", channels).value("bins", all / channels);
        }
        call.if_empty(&input.len, (!accumulates).then(|| (&counts, vec![0.into()])));
        append(&mut call.planner, order, &input, bins, (&counts, *accumulates))
    }
}

impl<T: Key, In: Storable> Buildable for Histogram<T, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice().take(256), Bins::typical(any))
    }
}

/// Counts `input` in the `bins` of `lib/bins.wgsl`.
pub(super) fn append(
    plan: &mut Planner<'_>,
    order: Order,
    input: &View,
    bins: Ports,
    (counts, accumulates): (&View, bool),
) -> Result<()> {
    let mut input = input.clone();
    let tables = input.mapped().map_or(Ok(0), |(map, _)| map.tables("histogram"))?;
    // A map whose tables leave no binding for the bins runs first, by itself.
    if !bins.views.is_empty()
        && 3 + tables > plan.hardware().limits.max_storage_buffers_per_shader_stage
    {
        let keys = plan.scratch(order.words(), &input.len);
        plan.copy(&input, &keys);
        input = keys;
    }
    // With more bins than slots, half of that memory holds each slot's bin.
    let (slots, tile) = (
        plan.tuning().histogram_slots,
        plan.tile(Kind::Histogram, input.source().item_words, &input.len),
    );
    let many = counts.len.bound() >= slots;
    let program = Program::new("histogram", wgsl!("histogram/histogram"), tile)
        .constant("SLOTS", if many { slots / 2 } else { slots })
        .flag("MANY", many);

    // A lone workgroup that holds every count can just store them.
    let tiles = input.len.div_ceil(tile.size());
    let overwrites = tiles.bound() <= 1 && !many && !accumulates;
    if !overwrites && !accumulates {
        plan.clear(counts);
    }
    let ports = bins.read("input", &input).atomic("counts", counts).value("len", &input.len);
    let ports = ports.value("tiles", &tiles).value("overwrites", u32::from(overwrites));
    plan.dispatch(&order.define(program), ports, plan.resident(&tiles));
    Ok(())
}
