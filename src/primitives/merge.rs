//! Merges two sorted inputs.

use std::iter::once;
use std::marker::PhantomData;

use super::blocks::{
    KeyOptions, Order, Values, in_parts, key_constructors, map_or_bits, split_tiles,
};
use crate::data::{Element, Key, Region, Scalar, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Linker, Map};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, StandIns, View, wgsl,
};

/// Merges two inputs that are sorted as [`RadixSort`](crate::RadixSort) would sort them. Among
/// equal keys, those of the first input come first.
///
/// Inputs that are not sorted give unspecified values, but only inside the outputs.
///
/// ```
/// # use upsweep::{Gpu, Merge};
/// # let gpu = Gpu::new_blocking()?;
/// let merge = Merge::new(gpu.context())?;
///
/// let (a, b, output) = (gpu.upload(&[1, 4, 6])?, gpu.upload(&[2, 4])?, gpu.zeroed(5)?);
/// gpu.run(&merge.bind(&a, &b, &output).plan()?)?;
/// assert_eq!(gpu.read_blocking(&output)?, [1, 2, 4, 4, 6]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Merge<K, In = K> {
    cx: Context,
    kernel: Program,
    /// Computed keys are not what is written, so the items move as values do.
    computes_keys: bool,
    types: PhantomData<fn(In) -> K>,
}
debug_fields!(Merge<K, In>);

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: (Source, Source, Region),
    values: Values<3>,
    written: Option<Region>,
}

impl<K: Key> Merge<K> {
    key_constructors!();
}

impl<K: Key, In: Element> Builder<Merge<K, In>> {
    /// Merges inputs whose greatest key comes first.
    pub fn descending(mut self) -> Self {
        self.options.order.descending = true;
        self
    }

    /// Merges items by the key that `map` computes from each. Its `i` counts within the item's input.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<Merge<K, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<K: Key, In: Element> Merge<K, In> {
    /// Merges `a` and `b`, each with its own length, into `output`, which needs room for both.
    ///
    /// Options on the [`Bound`]: `values` and `written`.
    pub fn bind(&self, a: &Slice<In>, b: &Slice<In>, output: &Slice<In>) -> Bound<'_, Self> {
        let keys = (a.source(), b.source(), output.region());
        Bound::new(self, Args { keys, values: Values::default(), written: None })
    }
}

impl<K: Key, In: Element> Bound<'_, Merge<K, In>> {
    /// Merges the values of both inputs along with their keys. Each call adds a column, of any type.
    pub fn values<V: Element>(
        mut self,
        a_values: &Slice<V>,
        b_values: &Slice<V>,
        output_values: &Slice<V>,
    ) -> Self {
        self.args.values.push([a_values.region(), b_values.region(), output_values.region()]);
        self
    }

    /// Writes the length of the result.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl<K: Key, In: Element> Recipe for Merge<K, In> {
    type Options = KeyOptions;

    fn assemble(cx: &Context, KeyOptions { order, map }: KeyOptions) -> Result<Self> {
        let (computes_keys, (map, key)) = (map.is_some(), map_or_bits::<K>(map));
        let linker = Linker::default().map(&map).alias("Out", &key);
        // A tile takes about 11 KiB of workgroup memory.
        let threads = cx.hardware().tuned("merge_threads", 256);
        let items = cx.hardware().tuned("merge_items", 11 / order.words());
        let kernel = Program::new(Self::NAME, wgsl!("merge/merge"), threads, items);
        Ok(Self {
            cx: cx.clone(),
            kernel: order.define(kernel).link(&linker)?,
            computes_keys,
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        let half = || stand_ins.slice().take(StandIns::LARGE / 2);
        vec![self.bind(&half(), &half(), &stand_ins.slice())]
    }
}

impl<K: Key, In: Element> Primitive for Merge<K, In> {
    const NAME: &str = "merge";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let moving = |a: &View, b: &View, to: &View| {
            let (parts, [a, b, to]) = in_parts([a, b, to], 16);
            parts.read("a_values", &a).read("b_values", &b).write("values", &to)
        };
        let (a, b) = (plan.input("a", &args.keys.0)?, plan.input("b", &args.keys.1)?);
        let len = a.len.plus(&b.len);
        let output = plan.output("output", &args.keys.2, &len)?;
        let mut columns = Vec::new();
        for (nth, [from_a, from_b, to]) in args.values.iter() {
            let [from_a, from_b] = [from_a, from_b].map(|from| Source::Buffer(from.clone()));
            columns.push(moving(
                &plan.companion(nth.name("a_values"), &from_a, &a.len)?,
                &plan.companion(nth.name("b_values"), &from_b, &b.len)?,
                &plan.output(nth.name("output_values"), to, &len)?,
            ));
        }
        plan.written(args.written.as_ref(), None, &len)?;

        let keys = Ports::new().read("a", &a).read("b", &b).value("len", &len);
        let keys = keys.clone().and(split_tiles(plan, &self.kernel, keys, &len)?);
        // A dispatch has bindings for one column, so each further one merges the keys again.
        let mut columns = columns.into_iter();
        let first = match self.computes_keys {
            true => moving(&a, &b, &output),
            false => columns.next().unwrap_or_default().write("output", &output),
        };
        let tiles = len.tiles(self.kernel.tile());
        once(first)
            .chain(columns)
            .try_for_each(|outputs| plan.dispatch(&self.kernel, keys.clone().and(outputs), &tiles))
    }
}
