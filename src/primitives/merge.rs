//! Merges two sorted inputs.

use super::common::*;
use crate::algorithms::blocks::{Comparison, Mapping, Order};
use crate::algorithms::merge;
use crate::linker::Nan;
use crate::ops::Less;

primitive! {
    "merge.md", MergeCall, MergeBuilder;
    pub struct Merge<K, In = K>(Options);
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    comparison: Comparison,
    map: Mapping,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: (Source, Source, Region),
    values: Values<2>,
    written: Option<Region>,
}

impl<K: Key> Merge<K> {
    /// Compiles it for ascending order. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts one that may be `descending`, put `nan_last` and have a `map`.
    pub fn builder() -> MergeBuilder<K> {
        let comparison = Comparison::Numbers(Order::ascending::<K>());
        Builder::new(Options { comparison, map: None })
    }
}

impl<T: Storable> Merge<T> {
    /// Compiles it for any items that are in the order of `less`. See [`Builder::build`].
    ///
    /// It has no builder: `less` itself says which key counts, and in which direction.
    pub fn by(cx: &Context, less: Less<T>) -> Result<Self> {
        Builder::new(Options { comparison: Comparison::Less(less.operator.into()), map: None })
            .build(cx)
    }
}

impl<K: Key, In: Storable> MergeBuilder<K, In> {
    /// Merges inputs whose greatest key comes first.
    pub fn descending(mut self) -> Self {
        self.options.comparison.adjust(|order| order.descending = true);
        self
    }

    /// Merges floats that are in numpy's order: every NaN is the greatest, and the two zeros are equal.
    pub fn nan_last(mut self) -> Self {
        self.options.comparison.adjust(|order| order.nan = Nan::Last);
        self
    }

    /// Merges items by the key that `map` computes from each. Its `i` counts within the item's input.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> MergeBuilder<K, S> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<K: Storable, In: Storable> Merge<K, In> {
    /// Merges `a` and `b`, each with its own length, into `output`, which needs room for both.
    pub fn bind(
        &self,
        a: impl Into<Input<In>>,
        b: impl Into<Input<In>>,
        output: &Slice<In>,
    ) -> MergeCall<'_, K, In> {
        let keys = (a.into().source, b.into().source, output.region());
        Bound::new(self, Args { keys, values: Values::default(), written: None })
    }
}

impl<K: Storable, In: Storable> MergeCall<'_, K, In> {
    /// Merges the values of both inputs along with their keys. Each call adds a column, of any type.
    pub fn values<V: Storable>(
        mut self,
        a_values: impl Into<Input<V>>,
        b_values: impl Into<Input<V>>,
        output_values: &Slice<V>,
    ) -> Self {
        let inputs = [a_values.into().source, b_values.into().source];
        self.args.values.push(inputs, output_values.region());
        self
    }

    /// Writes the length of the result.
    pub fn written(self, written: &Scalar<u32>) -> Self {
        self.once("written", |args| &mut args.written, written.region())
    }
}

impl<K: Storable, In: Storable> Primitive for Merge<K, In> {
    const NAME: &str = "merge";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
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
        call.written(&args.written, None, &len)?;
        call.if_empty(&len, []);

        let Options { comparison, map } = &self.options;
        let keys = [&a, &b].map(|items| comparison.keys(&items.map(map.as_ref())));
        merge::append(&mut call.planner, comparison, &keys, [a, b, output], columns);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        let half = || any.slice().take(Placeholders::LARGE / 2);
        self.bind(&half(), &half(), &any.slice())
    }
}
