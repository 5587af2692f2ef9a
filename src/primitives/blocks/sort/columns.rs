//! What a sort is given and what it moves, for whole and segmented sorts alike.

use std::ops::Range;

use super::Load;
use crate::data::{Layout, Region, Source};
use crate::error::{Error, Result};
use crate::primitives::blocks::{Column, Gather, KeyOptions, Mapper, Nth, Order, Values, roles};
use crate::runtime::{Context, Planner, View};

/// From this width, values cost less to gather once than to carry through every pass, and the
/// indices that this takes are small beside them.
const GATHERED_WORDS: u32 = 10;

#[derive(Clone, Debug)]
pub(crate) struct SortArgs {
    pub keys: Region,
    pub bits: Option<Range<u64>>,
    pub values: Vec<(Layout, Region)>,
    pub indices: Option<Region>,
    pub output: Option<Region>,
    pub output_values: Vec<(Layout, Region)>,
}

impl SortArgs {
    pub fn new(keys: Region) -> Self {
        let (bits, values, indices, output, output_values) = Default::default();
        Self { keys, bits, values, indices, output, output_values }
    }

    /// Each column of values and where it goes. Either all of them have an output, or none has.
    fn paired_values(&self) -> Result<Values<2>> {
        let in_place = self.output.is_none() && self.output_values.is_empty();
        let outputs = if in_place { &self.values } else { &self.output_values };
        let (mut pairs, of) = (Values::default(), self.values.len().max(outputs.len()));
        for index in 0..of {
            let refuse = |problem: &str| {
                Err(Error::argument(&Nth { index, of }.name("output_values"), problem))
            };
            let Some((given, from)) = self.values.get(index) else {
                return refuse("has no source: add `.values(..)`");
            };
            let Some((wanted, to)) = outputs.get(index) else {
                return refuse(match self.output {
                    Some(_) => "is missing: with `.output(..)`, values need it too",
                    None => "is missing: give one for each `.values(..)`, in the same order",
                });
            };
            if given != wanted {
                return refuse(&format!("holds {wanted}, but the values are {given}"));
            }
            pairs.push([from.clone(), to.clone()]);
        }
        Ok(pairs)
    }
}

/// Reduces any set of arguments to keys and at most one column that travels with them.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    order: Order,
    mapper: Option<Mapper>,
    gather: Gather,
}

impl Columns {
    pub fn new(cx: &Context, KeyOptions { order, map }: &KeyOptions, key: &Layout) -> Result<Self> {
        let mapper = map.as_ref().map(|map| Mapper::new(cx, map, key)).transpose()?;
        Ok(Self { order: *order, mapper, gather: Gather::new() })
    }

    /// Checks `args`, computes the keys, has `sort` order them, and moves what it did not carry.
    pub fn append(
        &self,
        plan: &mut Planner<'_>,
        args: &SortArgs,
        sort: impl FnOnce(&mut Planner<'_>, &Load) -> Result<()>,
    ) -> Result<()> {
        let size = self.order.bits().into();
        let Range { start, end } = args.bits.clone().unwrap_or(0..size);
        if start > end || end > size {
            return Err(Error::OutOfBounds {
                argument: "bits".into(),
                unit: "bits",
                start,
                end,
                size,
            });
        }
        let from = plan.input("keys", &Source::Buffer(args.keys.clone()))?;
        let len = from.len.clone();
        let (name, output) =
            args.output.as_ref().map_or(("keys", &args.keys), |output| ("output", output));
        let items = Column { to: plan.output_over(name, output, &len, Some(&from))?, from };

        let mut columns = Vec::new();
        let output_name = if args.output_values.is_empty() { "values" } else { "output_values" };
        for (nth, [from, to]) in args.paired_values()?.iter() {
            let from = plan.companion(nth.name("values"), &Source::Buffer(from.clone()), &len)?;
            let to = plan.output_over(nth.name(output_name), to, &len, Some(&from))?;
            columns.push(Column { from, to });
        }
        let indices = args
            .indices
            .as_ref()
            .map(|indices| plan.output("indices", indices, &len))
            .transpose()?;

        // Keys are computed once, since a map may depend on where its item was.
        let keys = match &self.mapper {
            None => items,
            Some(mapper) => {
                let keys = plan.scratch(roles::KEYS, self.order.words(), &len);
                mapper.append(plan, &items.from, &keys)?;
                columns.push(items);
                Column::in_place(&keys)
            }
        };
        let values = match (indices, columns.as_slice()) {
            (None, []) => None,
            (None, [only]) if only.to.item_words < GATHERED_WORDS => columns.pop(),
            (indices, _) => {
                let to = indices.unwrap_or_else(|| plan.scratch(roles::ORIGINS, 1, &len));
                Some(Column { from: View::indices(&len), to })
            }
        };
        let load = Load { keys, values, bits: start as u32..end as u32 };
        sort(plan, &load)?;
        let Some(Column { to: order, .. }) = &load.values else { return Ok(()) };
        columns.iter().try_for_each(|column| self.gather.append(plan, column, order))
    }
}

/// The options that every sort takes at bind time, for a `Bound` that has `sort_args`.
macro_rules! sort_options {
    ($item:ty) => {
        /// Orders by these bits of the keys alone, in fewer passes. Keys stay whole.
        ///
        /// They are bits of the encoding that orders keys as unsigned integers: for `u32` and `u64`
        /// the key's own. An empty range leaves the order as it is.
        pub fn bits(mut self, bits: impl std::ops::RangeBounds<u32>) -> Self {
            self.sort_args().bits = Some(crate::data::resolve(bits, 8 * size_of::<K>() as u32));
            self
        }

        /// Moves `values` along with the keys. Each call adds a column, of any type.
        pub fn values<V: Element>(mut self, values: &Slice<V>) -> Self {
            self.sort_args().values.push((V::layout(), values.region()));
            self
        }

        /// Writes the index that each sorted key had in the input.
        pub fn indices(mut self, indices: &Slice<u32>) -> Self {
            self.sort_args().indices = Some(indices.region());
            self
        }

        /// Writes the sorted keys here, and leaves the input as it is.
        pub fn output(mut self, output: &Slice<$item>) -> Self {
            self.sort_args().output = Some(output.region());
            self
        }

        /// Writes the sorted values here, and leaves the `values` as they are.
        ///
        /// Several pair up with the `values` in order, and then every column needs one. To sort a
        /// column in place among them, give it as its own output.
        pub fn output_values<V: Element>(mut self, output_values: &Slice<V>) -> Self {
            self.sort_args().output_values.push((V::layout(), output_values.region()));
            self
        }
    };
}
pub(crate) use sort_options;
