//! Keeps the items that pass a test.

use std::marker::PhantomData;

use super::blocks::{Chain, Sweep, compaction, mapped};
use crate::data::{Element, Input, Region, Scalar, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Linker, Map, Monoid, Operator, Predicate};
use crate::runtime::{Bound, Builder, Context, Planner, Ports, Primitive, Recipe, StandIns, wgsl};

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
#[derive(Clone)]
pub struct Select<T, In = T, Out = T> {
    cx: Context,
    chain: Chain,
    types: PhantomData<fn(In) -> (T, Out)>,
}
debug_fields!(Select<T, In, Out>);

#[derive(Clone, Debug)]
pub(crate) struct Options {
    predicate: Operator,
    map: Option<Operator>,
    emit: Option<Operator>,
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

impl<T: Element> Select<T> {
    /// Compiles a selection by `predicate`. See [`Builder::build`].
    pub fn new(cx: &Context, predicate: Predicate<T>) -> Result<Self> {
        Self::builder(predicate).build(cx)
    }

    /// Starts a selection by `predicate` that may have a `map` and an `emit`.
    pub fn builder(predicate: Predicate<T>) -> Builder<Self> {
        Builder { options: Options { predicate: predicate.operator, map: None, emit: None } }
    }
}

impl<T: Element, In: Element, Out: Element> Builder<Select<T, In, Out>> {
    /// Applies `map` to each item as it is read, before the predicate.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<Select<T, S, Out>> {
        Builder { options: Options { map: mapped(map, self.options.map), ..self.options } }
    }

    /// Applies `map` to each item as it is written, rejected ones too. Its `i` is the input index.
    pub fn emit<E: Element>(self, map: Map<Out, E>) -> Builder<Select<T, In, E>> {
        let emit = self.options.emit.into_iter().chain([map.operator]).reduce(Operator::then);
        Builder { options: Options { emit, ..self.options } }
    }
}

impl<T: Element, In: Element, Out: Element> Select<T, In, Out> {
    /// Writes the items of `input` that pass to `output`, and their number to `count`.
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

impl<T: Element, In: Element, Out: Element> Bound<'_, Select<T, In, Out>> {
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

impl<T: Element, In: Element, Out: Element> Recipe for Select<T, In, Out> {
    type Options = Options;

    fn assemble(cx: &Context, Options { predicate, map, emit }: Options) -> Result<Self> {
        let (maps, emits) = (map.is_some(), emit.is_some());
        let [map, emit] =
            [map, emit].map(|map| map.unwrap_or_else(|| Operator::identity(T::layout())));
        let linker = Linker::default()
            .map(&map)
            .function("predicate", &predicate)
            .function("emitted", &emit)
            .alias("Value", &T::layout())
            .alias("Out", &Out::layout());
        let sum = Monoid::<u32>::sum().algebra;
        let (template, words) = (wgsl!("select/select"), T::layout().words());
        let kernel = compaction(cx, Self::NAME, template, words, &[&map, &predicate, &emit]);
        let chain = Chain::new(
            cx,
            kernel.flag("MAPS", maps).flag("EMITS", emits).monoid(&sum, linker)?,
            &sum,
        )?;
        Ok(Self { cx: cx.clone(), chain, types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice(), &stand_ins.scalar())]
    }
}

impl<T: Element, In: Element, Out: Element> Primitive for Select<T, In, Out> {
    const NAME: &str = "select";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", &args.input)?;
        let outputs = [("output", Some(&args.output)), ("indices", args.indices.as_ref())];
        let (outputs, room) = plan.short_outputs(outputs, input.len.most())?;
        let (rejected, _) =
            plan.short_outputs([("rejected", args.rejected.as_ref())], input.len.most())?;
        let count = plan.result("count", &args.count)?;
        plan.written(args.written.as_ref(), Some(&count), room)?;
        let ports =
            Ports::new().read("input", &input).and(outputs).and(rejected).write("count", &count);
        self.chain.append(plan, ports, &input.len, Sweep::OutOfPlace)
    }
}
