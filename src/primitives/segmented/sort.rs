//! A stable sort of each segment.

use std::marker::PhantomData;

use crate::data::{Element, Key, Segments, Slice};
use crate::error::Result;
use crate::ops::Map;
use crate::primitives::blocks::{Balance, Order, expansion, mapped};
use crate::primitives::sort::{
    Args, Column, Columns, Gather, Options, Sorter, index_bits, sort_options,
};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, Role, StandIns,
};

/// A [`RadixSort`](crate::RadixSort) of each segment. Items in no segment keep their places, and
/// indices count from the start of the input.
///
/// It sorts all items by key and then by segment, so it takes about two sorts of pairs however
/// uneven the segments are. Scratch memory is a little over twice the keys and 4 bytes an item.
/// Values or indices add 4 more, and a copy of the keys or the values, whichever are wider.
///
/// ```
/// # use upsweep::{Gpu, SegmentedSort, Segments};
/// # let gpu = Gpu::new_blocking()?;
/// let sort = SegmentedSort::new(gpu.context())?;
///
/// let (keys, offsets) = (gpu.upload(&[9, 3, 5, 2, 1])?, gpu.upload(&[0, 3, 5])?);
/// gpu.run(&sort.bind(&keys, &Segments::offsets(&offsets)).plan()?)?;
/// assert_eq!(gpu.read_blocking(&keys)?, [3, 5, 9, 1, 2]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentedSort<K, In = K> {
    cx: Context,
    columns: Columns,
    expansion: Program,
    by_key: Sorter,
    by_segment: Sorter,
    gather: Gather,
    types: PhantomData<fn(In) -> K>,
}

impl<K: Key> SegmentedSort<K> {
    /// Compiles a rising sort. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts a sort with options.
    pub fn builder() -> Builder<Self> {
        Builder { options: Options { order: Order::rising::<K>(), map: None } }
    }
}

impl<K: Key, In: Element> Builder<SegmentedSort<K, In>> {
    /// Puts the greatest key of each segment first.
    pub fn descending(mut self) -> Self {
        self.options.order.descending = true;
        self
    }

    /// Sorts items by the key that `map` computes from each. The items move.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<SegmentedSort<K, S>> {
        Builder { options: Options { map: mapped(map, self.options.map), ..self.options } }
    }
}

impl<K: Key, In: Element> SegmentedSort<K, In> {
    /// Sorts the `segments` of `keys`, in place unless an output is given.
    pub fn bind(&self, keys: &Slice<In>, segments: &Segments) -> Bound<'_, Self> {
        Bound::new(self, (Args::new(keys.region()), segments.clone()))
    }
}

impl<K: Key, In: Element> Bound<'_, SegmentedSort<K, In>> {
    sort_options!(In);

    fn sort_args(&mut self) -> &mut Args {
        &mut self.args.0
    }
}

impl<K: Key, In: Element> Recipe for SegmentedSort<K, In> {
    type Options = Options;

    fn assemble(cx: &Context, options: Options) -> Result<Self> {
        Ok(Self {
            cx: cx.clone(),
            columns: Columns::new(cx, &options, &K::layout())?,
            expansion: expansion(1, 4096),
            by_key: Sorter::new(cx, options.order)?,
            by_segment: Sorter::new(cx, Order::rising::<u32>())?,
            gather: Gather::new(),
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.segments())]
    }
}

impl<K: Key, In: Element> Primitive for SegmentedSort<K, In> {
    const NAME: &str = "segmented sort";
    type Args = (Args, Segments);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (args, segments): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        let job = self.columns.open(plan, args, true)?;
        let len = &job.keys.from.len;
        // A segment goes by the index of its first item.
        let starts = plan.scratch(Role::Bulk(4), 1, len);
        Balance::of(plan, segments, len)?.expand(
            plan,
            &self.expansion,
            Ports::new().write("starts", &starts),
        )?;
        let (starts, start_bits) = (Column::in_place(&starts), index_bits(len));

        let Some(order) = &job.carried else {
            self.by_key.append(plan, &job.keys, Some(&starts), job.bits.clone())?;
            return self.by_segment.append(
                plan,
                &starts,
                Some(&Column::in_place(&job.keys.to)),
                start_bits,
            );
        };
        // Only indices travel, and all else is gathered by them.
        let sorted_keys = plan.scratch(Role::Bulk(5), job.keys.to.item_words, len);
        self.by_key.append(
            plan,
            &Column { from: job.keys.from.clone(), to: sorted_keys },
            Some(order),
            job.bits.clone(),
        )?;
        self.gather.append(plan, &starts, &order.to)?;
        self.by_segment.append(plan, &starts, Some(&Column::in_place(&order.to)), start_bits)?;
        if !self.columns.computes_keys() {
            self.gather.append(plan, &job.keys, &order.to)?;
        }
        self.columns.close(plan, &job)
    }
}
