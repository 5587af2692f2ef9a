//! A stable sort by a user's comparison.

use super::blocks::sort::{Columns, SortArgs, sort_options};
use super::blocks::{Column, Comparison, STAGED_WORDS, gather};
use crate::data::{Input, LONG_WORDS, Slice, Storable};
use crate::error::Result;
use crate::ops::Less;
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, Program,
    View, primitive, wgsl,
};
use crate::tuning::{Kind, Tile};

primitive! {
    /// Sorts any items by a [`Less`], alone or with values or indices. Equal items keep their order.
    ///
    /// A comparison that is no ordering gives some other order of the same items. Where a number can
    /// stand for an item, a [`RadixSort`](crate::RadixSort) with a `map` makes fewer passes.
    ///
    /// ```
    /// # use upsweep::{Gpu, Less, MergeSort};
    /// # let gpu = Gpu::new_blocking()?;
    /// // Fractions, as a numerator and a denominator.
    /// let sort = MergeSort::new(gpu.context(), Less::<[i32; 2]>::wgsl("return a.x * b.y < b.x * a.y;"))?;
    ///
    /// let fractions = gpu.upload(&[[2, 3], [2, 4], [1, 3], [1, 2]])?;
    /// gpu.run(&sort.bind(&fractions).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&fractions)?, [[1, 3], [2, 4], [1, 2], [2, 3]]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct MergeSort<T>(Comparison);
}

impl<T: Storable> MergeSort<T> {
    /// Compiles a sort by `less`. See [`Builder::build`].
    pub fn new(cx: &Context, less: Less<T>) -> Result<Self> {
        Builder::new(Comparison::by(less)).build(cx)
    }

    /// Sorts `keys`, in place unless an output is given.
    ///
    /// Options on the [`Bound`]: `values`, `indices`, `output` and `output_values`.
    pub fn bind(&self, keys: impl Into<Input<T>>) -> Bound<'_, Self> {
        Bound::new(self, SortArgs::new(keys.into().source))
    }

    /// Writes to `order` the indices that would sort `keys`, and leaves those as they are.
    pub fn argsort(&self, keys: impl Into<Input<T>>, order: &Slice<u32>) -> Bound<'_, Self> {
        Bound::new(self, SortArgs::of_indices(keys.into().source, order.region()))
    }
}

impl<T: Storable> Bound<'_, MergeSort<T>> {
    sort_options!(T);

    fn sort_args(args: &mut SortArgs) -> &mut SortArgs {
        args
    }
}

impl<T: Storable> Primitive for MergeSort<T> {
    const NAME: &str = "merge sort";
    type Args = SortArgs;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let columns = args.declare(call)?;
        call.if_empty(&columns.input.len, []);
        append(&mut call.planner, &self.options, columns);
        Ok(())
    }
}

impl<T: Storable> Buildable for MergeSort<T> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice())
    }
}

/// Sorts the items, with their indices if anything must follow them. Of long ones it sorts only those.
fn append(plan: &mut Planner<'_>, comparison: &Comparison, columns: Columns) {
    let Columns { input, mut output, values: mut columns, indices } = columns;
    let (numbers, is_followed) =
        (View::indices(&input.len), indices.is_some() || !columns.is_empty());
    let by_index = input.item_words + u32::from(is_followed) > STAGED_WORDS;
    let (keys, items) = match (by_index, is_followed) {
        (true, _) => (numbers, Ports::new().read("items", &input)),
        (_, true) => (input.zip(&numbers), Ports::new()),
        _ => (input.clone(), Ports::new()),
    };
    columns.extend(output.take_if(|_| by_index).map(|to| Column { from: input.clone(), to }));
    let order = indices.or_else(|| (!columns.is_empty()).then(|| plan.scratch(1, &input.len)));

    // Each comparison in straight code loads two whole items, so long ones get the smallest tile.
    let words = if input.item_words > LONG_WORDS { input.item_words } else { keys.item_words };
    let tile = plan.tile(Kind::MergeSort, words, &keys.len);
    let program = Program::new("merge sort", wgsl!("merge/sort"), tile);
    let program =
        comparison.define(program, keys.item_words).constant("ITEM_WORDS", input.item_words);
    passes(
        plan,
        &program,
        (keys, items),
        Ports::new().write("output", &output).write("order", &order),
    );
    gather::append(plan, &columns, order.as_ref())
}

/// Sorts each tile of `keys`, and then merges runs of tiles in pairs until one is left for `outputs`.
fn passes(
    plan: &mut Planner<'_>,
    first: &Program,
    (mut keys, items): (View, Ports),
    outputs: Ports,
) {
    let (len, searches) = (keys.len.clone(), plan.tuning().merge_searches);
    // Large tiles spare a pass, but small ones merge faster.
    let tile = Tile { threads: first.tile.threads / 2, ..first.tile };
    let (merge, tiles) = (Program { tile, ..first.clone() }, len.tiles(tile.size()));
    // A pass leaves runs of 2^level of these tiles.
    let last_level = tiles.bound().next_power_of_two().ilog2().max(1);
    let (splits, faults) = (plan.table(1, &tiles), plan.table(1, last_level + 1));
    let sides = [(); 2].map(|()| plan.scratch(keys.item_words, &len));
    for level in 1..=last_level {
        let (mut program, mut ports) = (&merge, items.clone().read("keys", &keys));
        if level == 1 {
            (program, ports) = (first, ports.write("faults", &faults));
        } else if 1 << level < tile.threads && tiles.bound() <= searches >> level {
            ports = ports.value("merge", level);
        } else {
            ports = ports.value("merge", level).write("splits", &splits).write("faults", &faults);
            let split = ports.clone().value("len", &len).flag("SPLIT", true);
            plan.dispatch(program, split, tiles.div_ceil(tile.threads - 1));
        }
        keys = sides[level as usize % 2].clone();
        let to =
            if level == last_level { outputs.clone() } else { Ports::new().write("runs", &keys) };
        plan.for_each_tile(program, ports.and(to), &len);
    }
}
