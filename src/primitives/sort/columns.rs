//! What a sort is given and what it moves, for whole and segmented sorts alike.

use std::ops::Range;

use super::Column;
use crate::data::{Layout, Region, Source};
use crate::error::{Error, Result};
use crate::ops::Operator;
use crate::primitives::blocks::Order;
use crate::primitives::transform::Mapper;
use crate::runtime::{Context, Planner, Ports, Program, Role, View};

/// From this width, values cost less to gather once than to carry through every pass, and the
/// indices that this takes are small beside them.
const GATHERED_WORDS: u32 = 10;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub order: Order,
    pub map: Option<Operator>,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    pub keys: Region,
    pub bits: Option<Range<u32>>,
    pub values: Option<(Layout, Region)>,
    pub indices: Option<Region>,
    pub output: Option<Region>,
    pub output_values: Option<(Layout, Region)>,
}

impl Args {
    pub fn new(keys: Region) -> Self {
        Self { keys, bits: None, values: None, indices: None, output: None, output_values: None }
    }
}

/// Reduces any set of arguments to keys and at most one column that travels with them.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    order: Order,
    mapper: Option<Mapper>,
    gather: Gather,
}

/// The job that is left for the sorting passes, and what follows them.
pub(crate) struct Job {
    pub keys: Column,
    pub carried: Option<Column>,
    pub bits: Range<u32>,
    gathered: Vec<Column>,
}

impl Columns {
    pub fn new(cx: &Context, Options { order, map }: &Options, key: &Layout) -> Result<Self> {
        let mapper = map.as_ref().map(|map| Mapper::new(cx, map, key)).transpose()?;
        Ok(Self { order: *order, mapper, gather: Gather::new() })
    }

    pub fn computes_keys(&self) -> bool {
        self.mapper.is_some()
    }

    /// Checks `args` and computes the keys. With `by_index`, only indices are ever carried.
    pub fn open(&self, plan: &mut Planner<'_>, args: &Args, by_index: bool) -> Result<Job> {
        let bits = args.bits.clone().unwrap_or(0..self.order.bits());
        if bits.start > bits.end || bits.end > self.order.bits() {
            let [start, end, size] = [bits.start, bits.end, self.order.bits()].map(u64::from);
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
        if let Some((name, values, output)) = values(args)? {
            let from = plan.companion("values", &Source::Buffer(values.clone()), &len)?;
            columns.push(Column { to: plan.output_over(name, output, &len, Some(&from))?, from });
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
                let keys = plan.scratch(Role::Bulk(2), self.order.words(), &len);
                mapper.append(plan, &items.from, &keys)?;
                columns.push(items);
                Column::in_place(&keys)
            }
        };
        let carried = match (indices, columns.as_slice()) {
            (None, []) => None,
            (None, [only]) if only.to.item_words < GATHERED_WORDS && !by_index => columns.pop(),
            (indices, _) => {
                let to = indices.unwrap_or_else(|| plan.scratch(Role::Bulk(3), 1, &len));
                Some(Column { from: View::indices(&len), to })
            }
        };
        Ok(Job { keys, carried, bits, gathered: columns })
    }

    /// Moves the columns that were not carried.
    pub fn close(&self, plan: &mut Planner<'_>, job: &Job) -> Result<()> {
        let Some(Column { to: order, .. }) = &job.carried else { return Ok(()) };
        job.gathered.iter().try_for_each(|column| self.gather.append(plan, column, order))
    }
}

/// The values and where they go, with the name of the latter.
fn values(args: &Args) -> Result<Option<(&'static str, &Region, &Region)>> {
    let refuse = |problem: &str| Err(Error::argument("output_values", problem));
    match (&args.values, &args.output_values) {
        (None, None) => Ok(None),
        (None, Some(_)) => refuse("has no source: add `.values(..)`"),
        (Some(_), None) if args.output.is_some() => {
            refuse("is missing: with `.output(..)`, values need it too")
        }
        (Some((_, values)), None) => Ok(Some(("values", values, values))),
        (Some((given, values)), Some((wanted, output))) if given == wanted => {
            Ok(Some(("output_values", values, output)))
        }
        (Some((given, _)), Some((wanted, _))) => {
            refuse(&format!("holds {wanted}, but the values are {given}"))
        }
    }
}

/// Puts a column into the order that a slice of indices gives.
#[derive(Clone, Debug)]
pub(crate) struct Gather(Program);

impl Gather {
    pub fn new() -> Self {
        Self(Program::new("gather", include_str!("../../../wgsl/sort/gather.wgsl"), 256, 4))
    }

    /// It borrows the scratch role `Bulk(1)`.
    pub fn append(
        &self,
        plan: &mut Planner<'_>,
        Column { from, to }: &Column,
        order: &View,
    ) -> Result<()> {
        let mut from = from.clone();
        if from.is(to) {
            let spare = plan.scratch(Role::Bulk(1), from.item_words, &from.len);
            plan.release(Role::Bulk(1));
            plan.copy(&from, &spare)?;
            from = spare;
        }
        let ports = Ports::new()
            .read("input", &from.words())
            .read("order", order)
            .value("item_words", to.item_words);
        plan.dispatch(
            &self.0,
            ports.write("output", &to.words()),
            to.words().len.tiles(self.0.tile()),
        )
    }
}

/// The options that every sort takes at bind time, for a `Bound` that has `sort_args`.
macro_rules! sort_options {
    ($item:ty) => {
        /// Orders by these bits of the keys alone, in fewer passes. Keys stay whole.
        ///
        /// They are bits of the encoding that orders keys as unsigned integers: for `u32` and `u64`
        /// the key's own. An empty range leaves the order as it is.
        pub fn bits(mut self, bits: std::ops::Range<u32>) -> Self {
            self.sort_args().bits = Some(bits);
            self
        }

        /// Moves `values` along with the keys.
        pub fn values<V: Element>(mut self, values: &Slice<V>) -> Self {
            self.sort_args().values = Some((V::layout(), values.region()));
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

        /// Writes the sorted values here, and leaves [`values`](Self::values) as they are.
        pub fn output_values<V: Element>(mut self, output: &Slice<V>) -> Self {
            self.sort_args().output_values = Some((V::layout(), output.region()));
            self
        }
    };
}
pub(crate) use sort_options;
