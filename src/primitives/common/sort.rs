//! The arguments that every sort takes, and their checks.

use std::ops::Range;

use super::{Nth, Values};
use crate::algorithms::blocks::Order;
use crate::algorithms::moves::Column;
use crate::algorithms::sort::Columns;
use crate::data::{Layout, Region, Source};
use crate::error::{Error, Result};
use crate::runtime::Call;

#[derive(Clone, Debug)]
pub(crate) struct SortArgs {
    pub keys: Source,
    /// An argsort's indices. Without them or an output, the keys are sorted where they are.
    order: Option<Region>,
    pub bits: Option<Range<u64>>,
    pub values: Vec<(Layout, Source)>,
    pub indices: Option<Region>,
    pub output: Option<Region>,
    pub output_values: Vec<(Layout, Region)>,
}

impl SortArgs {
    pub fn new(keys: Source) -> Self {
        let (bits, values, indices, output, output_values) = Default::default();
        Self { keys, order: None, bits, values, indices, output, output_values }
    }

    pub fn of_indices(keys: Source, order: Region) -> Self {
        Self { order: Some(order), ..Self::new(keys) }
    }

    /// The bits of a key's words that count.
    pub fn bits(&self, order: Order) -> Result<Range<u32>> {
        let (size, spare) = (order.number.bits().into(), order.number.spare_bits());
        let Range { start, end } = self.bits.clone().unwrap_or(0..size);
        if start > end || end > size {
            let (argument, unit) = ("bits".into(), "bits");
            return Err(Error::OutOfBounds { argument, unit, start, end, size });
        }
        Ok(spare + start as u32..spare + end as u32)
    }

    /// Checks the columns.
    pub fn declare(&self, call: &mut Call) -> Result<Columns> {
        let input = call.input("keys", &self.keys)?;
        let len = input.len.clone();
        let output = match &self.output {
            Some(output) => Some(("output", output)),
            None if self.order.is_none() => Some(("keys", in_place("keys", &self.keys, "output")?)),
            None => None,
        };
        let output =
            output.map(|(name, it)| call.output_over(name, it, &len, &input)).transpose()?;

        let mut values = Vec::new();
        let output_name = if self.output_values.is_empty() { "values" } else { "output_values" };
        for (nth, [from], to) in self.paired_values()?.iter() {
            let from = call.companion(&nth.name("values"), from, &len)?;
            let to = call.output_over(&nth.name(output_name), to, &len, &from)?;
            values.push(Column { from, to });
        }
        let indices = match (&self.order, &self.indices) {
            (Some(_), Some(_)) => {
                return Err(Error::argument("indices", "would repeat the argsort's `order`"));
            }
            (Some(order), None) => Some(call.output("order", order, &len)?),
            (None, Some(indices)) => Some(call.output("indices", indices, &len)?),
            (None, None) => None,
        };
        Ok(Columns { input, output, values, indices })
    }

    /// Each column of values and where it goes. Either all of them have an output, or none has.
    fn paired_values(&self) -> Result<Values<1>> {
        let (mut pairs, of) = (Values::default(), self.values.len().max(self.output_values.len()));
        for index in 0..of {
            let nth = Nth { index, of };
            let refuse = |problem: &str| Err(Error::argument(&nth.name("output_values"), problem));
            let Some((given, from)) = self.values.get(index) else {
                return refuse("has no source: add `.values(..)`");
            };
            let to = match self.output_values.get(index) {
                Some((wanted, to)) if wanted == given => to,
                Some((wanted, _)) => {
                    return refuse(&format!("holds {wanted}, but the values are {given}"));
                }
                None if self.output.is_some() => {
                    return refuse("is missing: with `.output(..)`, values need it too");
                }
                None if self.output_values.is_empty() => {
                    in_place(&nth.name("values"), from, "output_values")?
                }
                None => {
                    return refuse(
                        "is missing: give one for each `.values(..)`, in the same order",
                    );
                }
            };
            pairs.push([from.clone()], to.clone());
        }
        Ok(pairs)
    }
}

fn in_place<'a>(name: &str, source: &'a Source, option: &str) -> Result<&'a Region> {
    let Source::Buffer(region) = source else {
        let problem = format!("is no slice, and cannot be sorted in place: add `.{option}(..)`");
        return Err(Error::argument(name, problem));
    };
    Ok(region)
}

/// The options that every sort takes at bind time, for a `Bound` that has `sort_args`. A radix sort
/// names its key too.
macro_rules! sort_options {
    ($item:ty, $key:ty) => {
        /// Orders by these bits of the keys alone, in fewer passes. Keys stay whole.
        ///
        /// They are bits of the encoding that orders keys as unsigned integers: for `u32` and `u64`
        /// the key's own. An empty range leaves the order as it is.
        pub fn bits(mut self, bits: impl std::ops::RangeBounds<u32>) -> Self {
            let bits = crate::data::resolve(bits, 8 * size_of::<$key>() as u32);
            Self::sort_args(&mut self.args).bits = Some(bits);
            self
        }

        sort_options!($item);
    };
    ($item:ty) => {
        /// Moves `values` along with the keys. Each call adds a column, of any type.
        pub fn values<V: Storable>(mut self, values: impl Into<Input<V>>) -> Self {
            let column = (crate::data::layout_of::<V>(), values.into().source);
            Self::sort_args(&mut self.args).values.push(column);
            self
        }

        /// Writes the index that each sorted key had in the input.
        pub fn indices(self, indices: &Slice<u32>) -> Self {
            self.once("indices", |args| &mut Self::sort_args(args).indices, indices.region())
        }

        /// Writes the sorted keys here, and leaves the input as it is.
        pub fn output(self, output: &Slice<$item>) -> Self {
            self.once("output", |args| &mut Self::sort_args(args).output, output.region())
        }

        /// Writes the sorted values here, and leaves the `values` as they are.
        ///
        /// Several pair up with the `values` in order, and then every column needs one. To sort a
        /// column in place among them, give it as its own output.
        pub fn output_values<V: Storable>(mut self, output_values: &Slice<V>) -> Self {
            let column = (crate::data::layout_of::<V>(), output_values.region());
            Self::sort_args(&mut self.args).output_values.push(column);
            self
        }
    };
}
pub(crate) use sort_options;
