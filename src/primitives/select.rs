//! Keeps the items that pass a test.

use std::sync::Arc;

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::select;
use crate::data::Integer;
use crate::linker::Operator;
use crate::ops::Predicate;

primitive! {
    "select.md", SelectCall, SelectBuilder;
    pub struct Select<T, In = T, Out = T>(Options);
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    predicate: Arc<Operator>,
    map: Mapping,
    emit: Mapping,
    needs_flags: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    output: Region,
    count: Region,
    indices: Option<Region>,
    rejected: Option<Region>,
    written: Option<Region>,
    flags: Option<Source>,
    values: Values<1>,
    appends: bool,
}

impl<T: Storable> Select<T> {
    /// Compiles a selection by `predicate`. See [`Builder::build`].
    pub fn new(cx: &Context, predicate: Predicate<T>) -> Result<Self> {
        Self::builder(predicate).build(cx)
    }

    /// Compiles a selection by [`flags`](SelectCall#method.flags) alone. See [`Builder::build`].
    ///
    /// For a `map` or an `emit` with it, give the builder a predicate that returns `true`.
    pub fn flagged(cx: &Context) -> Result<Self> {
        let mut builder = Self::builder(Predicate::own("return true;"));
        builder.options.needs_flags = true;
        builder.build(cx)
    }

    /// Starts a selection by `predicate` that may have a `map` and an `emit`.
    pub fn builder(predicate: Predicate<T>) -> SelectBuilder<T> {
        let predicate = predicate.operator.into();
        Builder::new(Options { predicate, map: None, emit: None, needs_flags: false })
    }
}

impl<T: Storable, In: Storable, Out: Storable> SelectBuilder<T, In, Out> {
    /// Applies `map` to each item as it is read. The predicate sees its results, and the outputs get
    /// them too. To keep the items as they are, do the conversion inside the predicate.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> SelectBuilder<T, S, Out> {
        self.with_map("map", |options| &mut options.map, map)
    }

    /// Applies `map` to each item as it is written, rejected ones too. Its `i` is the input index.
    pub fn emit<E: Storable>(self, map: Map<Out, E>) -> SelectBuilder<T, In, E> {
        self.with_options(|options| options.emit = followed_by(options.emit.take(), map))
    }
}

impl<T: Storable, In: Storable, Out: Storable> Select<T, In, Out> {
    /// Writes the items of `input` that pass to `output`, and their number to `count`.
    ///
    /// `output` may be the very same slice as `input`, and `count` its length. The items then go
    /// through scratch memory, and those past the new count stay as they were.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        output: &Slice<Out>,
        count: &Scalar<u32>,
    ) -> SelectCall<'_, T, In, Out> {
        let (input, output, count) = (input.into().source, output.region(), count.region());
        let (indices, rejected, written, flags, values, appends) = Default::default();
        Bound::new(
            self,
            Args { input, output, count, indices, rejected, written, flags, values, appends },
        )
    }
}

impl<T: Storable, In: Storable, Out: Storable> SelectCall<'_, T, In, Out> {
    options! {
        /// Goes on from the count: the output, the `values` and the `indices` are written after so many items, and the
        /// count grows. Indices still count within this input, and `rejected` starts anew. The output
        /// cannot then be the input.
        append() => args.appends = true;
        /// Keeps the values that belong to the selected items. Each call adds a column, of any type. Unless the
        /// call appends, a column's output may be its input.
        values(Input<V>, &Slice<V>);
        /// Writes the index that each selected item has in the input.
        indices(&Slice<u32>);
        /// Writes the items that fail, in order, as far as there is room.
        rejected(&Slice<Out>);
        /// Writes the count, clamped to the room in the output, the values and the indices: safe to draw with.
        written(&Scalar<u32>);
    }

    /// Keeps only the items whose flag is not 0.
    pub fn flags<F: Integer + Key>(self, flags: impl Into<Input<F>>) -> Self {
        self.once("flags", |args| &mut args.flags, flags.into().source)
    }
}

impl<T: Storable, In: Storable, Out: Storable> Primitive for Select<T, In, Out> {
    const NAME: &str = "select";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let Options { predicate, map, emit, needs_flags } = &self.options;
        let input = call.input("input", &args.input)?.map(map.as_ref());
        if *needs_flags && args.flags.is_none() {
            return Err(Error::argument("flags", "are missing: add `.flags(..)`"));
        }
        let of_input = (&args.input, &input.len);
        let flags =
            args.flags.as_ref().map(|it| call.directions("flags", it, of_input)).transpose()?;
        let earlier = args.appends.then(|| call.scalar("count", &args.count)).transpose()?;
        let earlier = earlier.map(|count| count[0].clone());
        let over = (!args.appends).then_some(&input);
        let most = over.map_or_else(|| call.shrinkable(u32::MAX), |input| input.len.bound());
        let most = most.min(args.output.capacity);
        let most =
            args.indices.iter().map(|it| it.capacity).fold(most.min(args.values.room()), u32::min);
        let output = call.output_over("output", &args.output, &most.into(), over)?;
        let ([indices], room) =
            call.short_outputs([("indices", &args.indices)], output.len.bound())?;
        let columns = args.values.declare(call, &input.len, &room.into(), !args.appends)?;
        let ([rejected], _) =
            call.short_outputs([("rejected", &args.rejected)], input.len.bound())?;
        let count = call.result("count", &args.count)?;
        call.written(&args.written, Some(&count), room)?;
        call.if_empty(&input.len, [(&count, vec![earlier.clone().unwrap_or(0.into())])]);

        let (by_flags_alone, emit) = (*needs_flags, emit.as_ref());
        let job = select::Job {
            input,
            flags,
            predicate,
            by_flags_alone,
            emit,
            earlier,
            output,
            rejected,
            indices,
            columns,
            count,
        };
        select::append(&mut call.planner, job)
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        let call = self.bind(&any.slice(), &any.slice(), &any.scalar());
        if self.options.needs_flags { call.flags(&any.slice::<u8>()) } else { call }
    }
}
