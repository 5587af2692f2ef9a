//! The k first keys in sorted order, without sorting the rest.

use std::marker::PhantomData;

use super::blocks::sort::{Load, Sorter, index_bits};
use super::blocks::{Column, Gather, Order, Values, roles};
use crate::data::{Element, Key, Region, Scalar, Slice, Source};
use crate::error::Result;
use crate::ops::{Linker, Monoid};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, Role, StandIns, View,
    Word, wgsl,
};

/// Three steps settle a word of the key, with 8 KiB of counters.
const DIGIT_BITS: u32 = 11;

/// The k largest or smallest keys, in order, with ties going to the lowest index.
///
/// The result is how a stable [`RadixSort`](crate::RadixSort) would begin, but a radix selection
/// finds it in a few reads of the input. If there are fewer than k keys, all are written.
///
/// ```
/// # use upsweep::{Gpu, TopK};
/// # let gpu = Gpu::new_blocking()?;
/// let best = TopK::largest(gpu.context())?;
///
/// let (scores, top, winners) = (gpu.upload(&[0.2f32, 0.9, 0.4, 0.9])?, gpu.zeroed(3)?, gpu.zeroed(3)?);
/// gpu.run(&best.bind(&scores, &top).indices(&winners).plan()?)?;
/// assert_eq!(gpu.read_blocking(&top)?, [0.9, 0.9, 0.4]);
/// assert_eq!(gpu.read_blocking(&winners)?, [1, 3, 2]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TopK<K> {
    cx: Context,
    order: Order,
    narrow: Program,
    by_index: Sorter,
    by_key: Sorter,
    gather: Gather,
    key: PhantomData<K>,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    output: Region,
    k: Option<Region>,
    values: Values<2>,
    indices: Option<Region>,
    written: Option<Region>,
}

impl<K: Key> TopK<K> {
    /// Compiles the search for the largest keys. See [`Builder::build`].
    pub fn largest(cx: &Context) -> Result<Self> {
        Builder { options: Order::descending::<K>() }.build(cx)
    }

    /// Compiles the search for the smallest keys. See [`Builder::build`].
    pub fn smallest(cx: &Context) -> Result<Self> {
        Builder { options: Order::ascending::<K>() }.build(cx)
    }

    /// Writes the first of `keys` to `output`. k is the capacity of the smallest output.
    ///
    /// Options on the [`Bound`]: `k`, `values`, `indices` and `written`.
    pub fn bind(&self, keys: &Slice<K>, output: &Slice<K>) -> Bound<'_, Self> {
        let (keys, output) = (keys.source(), output.region());
        let (k, values, indices, written) = Default::default();
        Bound::new(self, Args { keys, output, k, values, indices, written })
    }

    /// At most `room` of `keys` with their indices, in no order, which include the first `k`.
    fn select(
        &self,
        plan: &mut Planner<'_>,
        keys: &View,
        k: &Word,
        room: &Word,
    ) -> Result<(View, View)> {
        let (words, len) = (self.order.words(), &keys.len);
        // A range of indices that is no wider than the least spare room needs no more narrowing.
        let index_bits = index_bits(len).end;
        let steps = words * 32_u32.div_ceil(DIGIT_BITS)
            + (index_bits - (self.by_key.one_tile() / 9).ilog2()).div_ceil(DIGIT_BITS);
        let counts = plan.scratch(Role::Tiles, 1, (steps + 1) << DIGIT_BITS);
        let (lows, sizes) = (
            plan.scratch(Role::Tiles, words + 1, steps + 1),
            plan.scratch(Role::Tiles, 4, steps + 1),
        );
        let count = plan.scratch(Role::Tiles, 1, 1);
        let (candidates, origins) = (
            plan.scratch(roles::KEYS, words, room.most()),
            plan.scratch(roles::ORIGINS, 1, room.most()),
        );
        // One tile sorts as fast with padding, and then needs no length from the GPU.
        let padded = if room.most() <= self.by_key.one_tile() { room.most() } else { 0 };

        let tiles = len.tiles(self.narrow.tile());
        let ports = Ports::new()
            .read("keys", keys)
            .value("len", len)
            .value("tiles", &tiles)
            .value("index_bits", index_bits)
            .value("k", k)
            .value("room", room)
            .value("padded", padded)
            .atomic("counts", &counts)
            .write("lows", &lows)
            .write("sizes", &sizes)
            .write("count", &count)
            .write("candidates", &candidates)
            .write("origins", &origins);
        plan.clear(&counts)?;
        for step in 0..=steps {
            plan.dispatch(
                &self.narrow,
                ports.clone().value("step", step),
                plan.cx.hardware().resident_groups(&tiles),
            )?;
        }
        let len = if padded > 0 { padded.into() } else { plan.load(&count) };
        Ok((candidates.take(&len), origins.take(&len)))
    }
}

impl<K: Key> Bound<'_, TopK<K>> {
    /// Takes k from the GPU, clamped to the room in the outputs.
    pub fn k(mut self, k: &Scalar<u32>) -> Self {
        self.args.k = Some(k.region());
        self
    }

    /// Writes the values that go with the chosen keys. Each call adds a column, of any type.
    pub fn values<V: Element>(mut self, values: &Slice<V>, output_values: &Slice<V>) -> Self {
        self.args.values.push([values.region(), output_values.region()]);
        self
    }

    /// Writes the index that each chosen key has in the input.
    pub fn indices(mut self, indices: &Slice<u32>) -> Self {
        self.args.indices = Some(indices.region());
        self
    }

    /// Writes how many keys were chosen: k, clamped to the length.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl<K: Key> Recipe for TopK<K> {
    type Options = Order;

    fn assemble(cx: &Context, order: Order) -> Result<Self> {
        let sum = Monoid::<u32>::sum().algebra;
        let narrow = Program::new("top k: narrow", wgsl!("top_k/narrow"), 256, 16 / order.words());
        Ok(Self {
            cx: cx.clone(),
            order,
            narrow: order
                .define(narrow)
                .constant("DIGIT_BITS", DIGIT_BITS)
                .monoid(&sum, Linker::default())?,
            by_index: Sorter::new(cx, Order::ascending::<u32>())?,
            by_key: Sorter::new(cx, order)?,
            gather: Gather::new(),
            key: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice().take(100))]
    }
}

impl<K: Key> Primitive for TopK<K> {
    const NAME: &str = "top k";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let keys = plan.input("keys", &args.keys)?;
        let capacities = args.indices.iter().chain([&args.output]).map(|output| output.capacity);
        let mut k = keys.len.min(capacities.fold(args.values.room(), u32::min));
        if let Some(wanted) = &args.k {
            k = k.min(&plan.scalar("k", wanted)?[0]);
        }
        let output = plan.output("output", &args.output, &k)?;
        let indices =
            args.indices.as_ref().map(|indices| plan.output("indices", indices, &k)).transpose()?;
        let values = args.values.declare(plan, &keys.len, &k)?;
        plan.written(args.written.as_ref(), None, &k)?;

        // Room to spare lets the selection stop early. It is at least a ninth of a sort's tile.
        let one_tile = self.by_key.one_tile();
        let room = k.plus(k.div_ceil(8)).max(one_tile);
        let ordered = indices.is_some() || !values.is_empty();
        let (mut candidates, mut origins) = (keys.clone(), View::indices(&keys.len));
        if keys.len.most() > if room.is_on_gpu() { one_tile } else { room.most() } {
            (candidates, origins) = self.select(plan, &keys, &k, &room.min(keys.len.most()))?;
            // Which of two equal keys comes first shows only in their indices and values.
            if ordered {
                let (by, with) = (Column::in_place(&origins), Column::in_place(&candidates));
                let load = Load { keys: by, values: Some(with), bits: index_bits(&keys.len) };
                self.by_index.append(plan, &load)?;
            }
        }

        // One tile can store its first k and drop the rest.
        let direct = candidates.len.most() <= one_tile;
        let mut sorted = |from: View, output: Option<&View>, role| Column {
            to: output
                .filter(|_| direct)
                .cloned()
                .unwrap_or_else(|| plan.scratch(role, from.item_words, &from.len)),
            from,
        };
        let keys = sorted(candidates, Some(&output), roles::OWN[0]);
        let order = sorted(origins, indices.as_ref(), roles::OWN[1]);
        let load =
            Load { keys, values: ordered.then(|| order.clone()), bits: 0..self.order.bits() };
        self.by_key.append(plan, &load)?;
        if !direct {
            plan.copy(&load.keys.to.take(&k), &output)?;
            indices.iter().try_for_each(|indices| plan.copy(&order.to.take(&k), indices))?;
        }
        values.iter().try_for_each(|values| self.gather.append(plan, values, &order.to))
    }
}
