//! Keeps the items that pass a test.

use std::sync::Arc;

use super::blocks::{Mapping, by_words, compaction, mapped, scan};
use crate::data::{Input, LONG_WORDS, Region, Scalar, Slice, Source, Storable};
use crate::error::Result;
use crate::ops::{Map, Monoid, Operator, Predicate};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Primitive, View, primitive,
    wgsl,
};

primitive! {
    /// Keeps the items that pass a [`Predicate`], in order, and counts them. With `.rejected` it is a
    /// stable partition.
    ///
    /// If an output is too small, writes stop there and the count still holds the true number.
    ///
    /// ```
    /// # use upsweep::{Gpu, Predicate, Select};
    /// # let gpu = Gpu::new_blocking()?;
    /// let select = Select::new(gpu.context(), Predicate::<f32>::wgsl("return x > 0.0;"))?;
    ///
    /// let (items, kept, count) = (gpu.upload(&[2.0, -1.0, 0.5])?, gpu.zeroed(3)?, gpu.scalar(0)?);
    /// gpu.run(&select.bind(&items, &kept, &count).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&kept.with_len(&count))?, [2.0, 0.5]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct Select<T, In = T, Out = T>(Options);
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    predicate: Arc<Operator>,
    map: Mapping,
    emit: Mapping,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    output: Region,
    count: Region,
    indices: Option<Region>,
    rejected: Option<Region>,
    written: Option<Region>,
}

impl<T: Storable> Select<T> {
    /// Compiles a selection by `predicate`. See [`Builder::build`].
    pub fn new(cx: &Context, predicate: Predicate<T>) -> Result<Self> {
        Self::builder(predicate).build(cx)
    }

    /// Starts a selection by `predicate` that may have a `map` and an `emit`.
    pub fn builder(predicate: Predicate<T>) -> Builder<Self> {
        Builder {
            options: Options { predicate: Arc::new(predicate.operator), map: None, emit: None },
        }
    }
}

impl<T: Storable, In: Storable, Out: Storable> Builder<Select<T, In, Out>> {
    /// Applies `map` to each item as it is read, before the predicate.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<Select<T, S, Out>> {
        Builder { options: Options { map: mapped(map, self.options.map), ..self.options } }
    }

    /// Applies `map` to each item as it is written, rejected ones too. Its `i` is the input index.
    pub fn emit<E: Storable>(self, map: Map<Out, E>) -> Builder<Select<T, In, E>> {
        let emit = self.options.emit.map(Arc::unwrap_or_clone).into_iter().chain([map.operator]);
        let emit = emit.reduce(Operator::then).map(Arc::new);
        Builder { options: Options { emit, ..self.options } }
    }
}

impl<T: Storable, In: Storable, Out: Storable> Select<T, In, Out> {
    /// Writes the items of `input` that pass to `output`, and their number to `count`.
    ///
    /// `output` may be the very same slice as `input`, and `count` its length. The items then go
    /// through scratch memory, and those past the new count stay as they were.
    ///
    /// Options on the [`Bound`]: `indices`, `rejected` and `written`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        output: &Slice<Out>,
        count: &Scalar<u32>,
    ) -> Bound<'_, Self> {
        let (input, output, count) = (input.into().source, output.region(), count.region());
        Bound::new(
            self,
            Args { input, output, count, indices: None, rejected: None, written: None },
        )
    }
}

impl<T: Storable, In: Storable, Out: Storable> Bound<'_, Select<T, In, Out>> {
    /// Writes the index that each selected item has in the input.
    pub fn indices(mut self, indices: &Slice<u32>) -> Self {
        self.args.indices = Some(indices.region());
        self
    }

    /// Writes the items that fail, in order, as far as there is room.
    pub fn rejected(mut self, rejected: &Slice<Out>) -> Self {
        self.args.rejected = Some(rejected.region());
        self
    }

    /// Writes the count, clamped to the room in the output and the indices: safe to draw with.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl<T: Storable, In: Storable, Out: Storable> Primitive for Select<T, In, Out> {
    const NAME: &str = "select";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let Options { predicate, map, emit } = &self.options;
        let input = call.input("input", &args.input)?.map(map.as_ref());
        let most = args.indices.iter().map(|it| it.capacity).fold(input.len.bound(), u32::min);
        let output = call.short_output_over("output", &args.output, most, &input)?;
        let ([indices], room) =
            call.short_outputs([("indices", args.indices.as_ref())], output.len.bound())?;
        let ([rejected], _) =
            call.short_outputs([("rejected", args.rejected.as_ref())], input.len.bound())?;
        let count = call.result("count", &args.count)?;
        call.written(args.written.as_ref(), Some(&count), room)?;
        call.if_empty(&input.len, [(&count, vec![0.into()])]);

        // Tiles read items again, their own and others', so nothing may be overwritten under them.
        let plan = &mut call.planner;
        let staged = input.is_at(&output).then(|| plan.scratch(output.item_words, room));
        let items = Some(staged.clone().unwrap_or_else(|| output.clone()));
        append(
            plan,
            &input,
            predicate,
            emit.as_ref(),
            Selected { items, indices, rejected, count: count.clone() },
        );
        staged.inspect(|staged| plan.copy_counted(staged, &output.take(&input.len), &count));
        Ok(())
    }
}

impl<T: Storable, In: Storable, Out: Storable> Buildable for Select<T, In, Out> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.scalar())
    }
}

pub(super) struct Selected {
    pub items: Option<View>,
    pub indices: Option<View>,
    pub rejected: Option<View>,
    pub count: View,
}

/// Parts `input` by `predicate`, and stores what `emit` makes of each item.
pub(super) fn append(
    plan: &mut Planner<'_>,
    input: &View,
    predicate: &Arc<Operator>,
    emit: Option<&Arc<Operator>>,
    Selected { mut items, indices, mut rejected, count }: Selected,
) {
    let sum = Monoid::<u32>::sum().raw;
    let program = compaction(
        plan,
        ("select", wgsl!("select/select")),
        input,
        emit.into_iter().chain([predicate]),
    )
    .monoid("Count", &sum)
    .function("predicate", Some(predicate))
    .function("emitted", emit)
    .flag("EMITS", emit.is_some());
    let (mut ports, [words]) =
        by_words([input], if emit.is_some() { u32::MAX } else { LONG_WORDS });
    if words.item_words < input.item_words {
        ports = ports.read("input_words", &words);
        [items, rejected] = [items, rejected].map(|output| Some(output?.words()));
    }
    let ports = ports.read("input", input).write("output", &items).write("indices", &indices);
    let ports = ports.write("rejected", &rejected).write("count", &count);
    scan::chain(plan, &program, &sum, ports, &input.len, false)
}
