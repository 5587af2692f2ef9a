//! Merges two sorted inputs.

use super::blocks::{KeyOptions, Order, Values, by_words, key_constructors, split_tiles};
use crate::data::{AsInput, Key, LONG_WORDS, Region, Scalar, Slice, Source, Storable};
use crate::error::Result;
use crate::ops::Map;
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, Program,
    View, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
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
    pub struct Merge<K, In = K>(KeyOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: (Source, Source, Region),
    values: Values<2>,
    written: Option<Region>,
}

impl<K: Key> Merge<K> {
    key_constructors!();
}

impl<K: Key, In: Storable> Builder<Merge<K, In>> {
    /// Merges inputs whose greatest key comes first.
    pub fn descending(mut self) -> Self {
        self.options.order.descending = true;
        self
    }

    /// Merges items by the key that `map` computes from each. Its `i` counts within the item's input.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<Merge<K, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<K: Key, In: Storable> Merge<K, In> {
    /// Merges `a` and `b`, each with its own length, into `output`, which needs room for both.
    ///
    /// Options on the [`Bound`]: `values` and `written`.
    pub fn bind(
        &self,
        a: &impl AsInput<In>,
        b: &impl AsInput<In>,
        output: &Slice<In>,
    ) -> Bound<'_, Self> {
        let keys = (a.as_input().source, b.as_input().source, output.region());
        Bound::new(self, Args { keys, values: Values::default(), written: None })
    }
}

impl<K: Key, In: Storable> Bound<'_, Merge<K, In>> {
    /// Merges the values of both inputs along with their keys. Each call adds a column, of any type.
    pub fn values<V: Storable>(
        mut self,
        a_values: &impl AsInput<V>,
        b_values: &impl AsInput<V>,
        output_values: &Slice<V>,
    ) -> Self {
        self.args
            .values
            .push([a_values.as_input().source, b_values.as_input().source], output_values.region());
        self
    }

    /// Writes the length of the result.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl<K: Key, In: Storable> Primitive for Merge<K, In> {
    const NAME: &str = "merge";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let (a, b) = (call.input("a", &args.keys.0)?, call.input("b", &args.keys.1)?);
        let len = a.len.plus(&b.len);
        let output = call.output("output", &args.keys.2, &len)?;
        let mut columns = Vec::new();
        for (nth, [from_a, from_b], to) in args.values.iter() {
            columns.push([
                call.companion(&nth.name("a_values"), from_a, &a.len)?,
                call.companion(&nth.name("b_values"), from_b, &b.len)?,
                call.output(&nth.name("output_values"), to, &len)?,
            ]);
        }
        call.written(args.written.as_ref(), None, &len)?;
        call.if_empty(&len, []);

        let KeyOptions { order, map } = &self.options;
        let keys = [&a, &b].map(|items| items.map(map.as_ref()));
        if map.is_none() {
            append(&mut call.planner, *order, &keys, Some(&output), &columns);
            return Ok(());
        }
        // Computed keys are not what is written, so the items move as values do.
        columns.push([a, b, output]);
        append(&mut call.planner, *order, &keys, None, &columns);
        Ok(())
    }
}

impl<K: Key, In: Storable> Buildable for Merge<K, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        let half = || any.slice().take(Placeholders::LARGE / 2);
        self.bind(&half(), &half(), &any.slice())
    }
}

/// Merges the keys `a` and `b` into `output`, and the first two of each of `columns` into its third.
pub(super) fn append(
    plan: &mut Planner<'_>,
    order: Order,
    [a, b]: &[View; 2],
    output: Option<&View>,
    columns: &[[View; 3]],
) {
    let len = a.len.plus(&b.len);
    let tile = plan.tile(Kind::Merge, order.words(), &len);
    let program = order.define(Program::new("merge", wgsl!("merge/merge"), tile));
    let keys = Ports::new().read("a", a).read("b", b);
    let keys = keys.clone().and(split_tiles(plan, &program, keys, &len, true));

    // A dispatch has bindings for one column, so each further one merges the keys again.
    let mut columns = columns.iter().map(|column| {
        let (ports, [a, b, to]) = by_words(column.each_ref(), LONG_WORDS);
        ports.read("a_values", &a).read("b_values", &b).write("values", &to)
    });
    let first = columns.next().unwrap_or_default().write("output", output);
    for outputs in [first].into_iter().chain(columns) {
        plan.for_each_tile(&program, keys.clone().and(outputs), &len);
    }
}
