//! The build options that families of primitives have in common.

use std::sync::Arc;

use super::Accumulator;
use crate::algorithms::blocks::{Mapping, Order};
use crate::algorithms::scan::{Job, monotonic};
use crate::data::Storable;
use crate::error::{Error, Result};
use crate::linker::Operator;
use crate::ops::{Map, Monoid};
use crate::runtime::{Call, Planner, View, Words};

/// What a builder had `first`, and `then` a map.
pub(crate) fn followed_by<A: Storable, B: Storable>(first: Mapping, then: Map<A, B>) -> Mapping {
    let first = first.map(Arc::unwrap_or_clone);
    first.into_iter().chain([then.operator]).reduce(Operator::then).map(Arc::new)
}

/// Refuses an `emit` whose call lacks the optional `output` that gets its results.
pub(crate) fn check_emitted(emit: &Mapping, output: &str, is_given: bool) -> Result<()> {
    if emit.is_some() && !is_given {
        let problem = format!("is missing for the `emit`: add `.{output}(..)`");
        return Err(Error::argument(output, problem));
    }
    Ok(())
}

/// The options of every kind of reduction and scan.
#[derive(Clone, Debug)]
pub(crate) struct ScanOptions {
    pub totals: Accumulator,
    pub map: Mapping,
    pub emit: Mapping,
    pub exclusive: bool,
    pub reverse: bool,
    pub monotonic: bool,
}

impl ScanOptions {
    pub fn new<T: Storable>(op: Monoid<T>) -> Self {
        let (map, emit, exclusive, reverse, monotonic) = Default::default();
        Self { totals: Accumulator::new(op), map, emit, exclusive, reverse, monotonic }
    }

    /// What is combined in place of `items`.
    pub fn terms(&self, items: &View) -> View {
        self.totals.input(&items.map(self.map.as_ref()))
    }

    /// What totals are stored to in place of `output`.
    pub fn results(&self, output: &View) -> View {
        match &self.emit {
            Some(emit) => output.stored_through(Some(&self.totals.ahead_of(emit))),
            None => self.totals.output(output),
        }
    }

    /// If the host knows that there are no `terms`, has a reduction only fill its `output`. An `emit` needs a kernel.
    pub fn if_empty(&self, call: &mut Call, terms: &View, output: &View, initial: &Option<Words>) {
        if self.emit.is_none() {
            call.if_empty(&terms.len, [(output, self.totals.of_nothing(initial))]);
        }
    }

    /// `items` in the order in which a scan takes them, if its segments are rows of this `span`, or are not rows.
    pub fn in_turn(&self, items: &View, span: Option<u32>) -> View {
        if self.reverse { items.reversed(span) } else { items.clone() }
    }

    /// Has `scan` take `items` to `output` and any `total`: once, or twice if it must be monotonic.
    pub fn append(
        &self,
        planner: &mut Planner,
        (items, span): (&View, Option<u32>),
        initial: Option<Words>,
        (output, total): (&View, Option<&View>),
        scan: impl Fn(&mut Planner, Job),
    ) -> Result<()> {
        let job = Job {
            op: &self.totals.op,
            input: &self.in_turn(&self.terms(items), span),
            output: &self.in_turn(&self.results(output), span),
            exclusive: self.exclusive,
            initial: self.totals.initial(planner, initial),
            total: total.map(|total| self.totals.output(total)),
        };
        if self.monotonic {
            return monotonic::append(planner, job, scan);
        }
        scan(planner, job);
        Ok(())
    }
}

/// The options of an arg-reduction.
#[derive(Clone, Debug)]
pub(crate) struct ArgOptions {
    pub order: Order,
    pub map: Mapping,
    pub emit: Mapping,
}

/// Declares the plain options of a `Builder` or a `Bound`. They take four forms:
///
/// - `name(&Type);` puts a slice or a scalar in the arguments' field `name`.
/// - `name(Input<V>, &Slice<V>);` adds a column to the arguments' field `name`.
/// - `name() => field = value;` is a switch.
/// - `name(Map<S, In>) -> Builder;` puts a map in the options' field `name`.
macro_rules! options {
    ($($(#[$doc:meta])+ $name:ident $input:tt
        $(-> $built:ty)? $(=> $($field:ident).+ = $value:expr)?;)*) => {$(
        options!([$(#[$doc])+] $name $input $($($field).+ = $value)? $($built)?);
    )*};
    ([$($doc:tt)+] $name:ident (&$type:ty)) => {
        $($doc)+
        pub fn $name(self, $name: &$type) -> Self {
            self.once(stringify!($name), |args| &mut args.$name, $name.region())
        }
    };
    ([$($doc:tt)+] $name:ident (Input<V>, &Slice<V>)) => {
        $($doc)+
        pub fn $name<V: Storable>(mut self, $name: impl Into<Input<V>>, output_values: &Slice<V>) -> Self {
            self.args.$name.push([$name.into().source], output_values.region());
            self
        }
    };
    ([$($doc:tt)+] $name:ident () $($field:ident).+ = $value:expr) => {
        $($doc)+
        pub fn $name(mut self) -> Self {
            self.$($field).+ = $value;
            self
        }
    };
    ([$($doc:tt)+] $name:ident ($map:ty) $built:ty) => {
        $($doc)+
        pub fn $name<S: Storable>(self, map: $map) -> $built {
            self.with_map(stringify!($name), |options| &mut options.$name, map)
        }
    };
}

/// `new` and `builder`, for a reduction of `T`.
macro_rules! reduce_constructors {
    ($builder:ty) => {
        /// Compiles a reduction by `op`. See [`Builder::build`].
        pub fn new(cx: &Context, op: Monoid<T>) -> Result<Self> {
            Self::builder(op).build(cx)
        }

        /// Starts a reduction by `op` that may have a `map` and an `emit`.
        pub fn builder(op: Monoid<T>) -> $builder {
            Builder::new(ScanOptions::new(op))
        }
    };
}

/// `inclusive`, `exclusive` and `builder`, for a scan of `T`.
macro_rules! scan_constructors {
    ($builder:ty) => {
        /// Compiles an inclusive scan by `op`. See [`Builder::build`].
        pub fn inclusive(cx: &Context, op: Monoid<T>) -> Result<Self> {
            Self::builder(op).build(cx)
        }

        /// Compiles an exclusive scan by `op`. See [`Builder::build`].
        pub fn exclusive(cx: &Context, op: Monoid<T>) -> Result<Self> {
            Self::builder(op).exclusive().build(cx)
        }

        /// Starts a scan by `op` that may be `exclusive` or `monotonic`, run in `reverse`, and have a `map` and
        /// an `emit`.
        pub fn builder(op: Monoid<T>) -> $builder {
            Builder::new(ScanOptions::new(op))
        }
    };
}

/// `new` and `builder`, for what orders keys of type `K`.
macro_rules! key_constructors {
    ($builder:ty) => {
        /// Compiles it for ascending order. See [`Builder::build`].
        pub fn new(cx: &Context) -> Result<Self> {
            Self::builder().build(cx)
        }

        /// Starts one that may be `descending`, put `nan_last` and have a `map`.
        pub fn builder() -> $builder {
            Builder::new(KeyOptions { order: Order::ascending::<K>(), map: None })
        }
    };
}

/// `largest`, `smallest` and `builder`, for a top-k of `K`.
macro_rules! top_k_constructors {
    ($builder:ty) => {
        /// Compiles the search for the largest keys. See [`Builder::build`].
        pub fn largest(cx: &Context) -> Result<Self> {
            Self::builder().build(cx)
        }

        /// Compiles the search for the smallest keys. See [`Builder::build`].
        pub fn smallest(cx: &Context) -> Result<Self> {
            Self::builder().smallest().build(cx)
        }

        /// Starts a search for the largest keys, or else the `smallest`, that may put `nan_last`
        /// and have a `map`.
        pub fn builder() -> $builder {
            Builder::new(KeyOptions { order: Order::descending::<K>(), map: None })
        }
    };
}

/// `min`, `max` and `builder`, for an arg-reduction of `T`.
macro_rules! arg_constructors {
    ($builder:ty) => {
        /// Compiles the search for the least item. See [`Builder::build`].
        pub fn min(cx: &Context) -> Result<Self> {
            Self::builder().build(cx)
        }

        /// Compiles the search for the greatest item. See [`Builder::build`].
        pub fn max(cx: &Context) -> Result<Self> {
            Self::builder().max().build(cx)
        }

        /// Starts a search for the least item, or else the `max`, that may put `nan_first` or
        /// `nan_last`, and have a `map` and an `emit`.
        pub fn builder() -> $builder {
            Builder::new(ArgOptions { order: Order::ascending::<T>(), map: None, emit: None })
        }
    };
}

/// `nan_last`, for a builder whose options have an `order`.
macro_rules! nan_last {
    () => {
        /// Orders floats as numpy does: every NaN is the greatest, and the two zeros are equal.
        /// Items keep their bits. It costs what a `map` does.
        pub fn nan_last(mut self) -> Self {
            self.options.order.nan = crate::linker::Nan::Last;
            self
        }
    };
}

/// `emit`, given the builder with `E` for its results. Without a comment, it has that of `ScanOptions`.
macro_rules! emit_option {
    ($built:ty) => {
        emit_option! {
            /// Applies `map` to each result as it is stored, such as to make a mean of a sum. Its `i` is the
            /// result's index in the output. An `initial` value and a `total` do not go through it. It sees
            /// the built-in sums and products of `f16` and `bf16` before they are rounded.
            $built
        }
    };
    ($(#[$doc:meta])+ $built:ty) => {
        $(#[$doc])+
        pub fn emit<E: Storable>(self, map: Map<Out, E>) -> $built {
            self.with_options(|options| options.emit = followed_by(options.emit.take(), map))
        }
    };
}

/// `reverse`, for the builder of a scan.
macro_rules! reverse_option {
    () => {
        options! {
            /// Scans from the last item to the first. The monoid's `a` is then the total of the later items.
            /// Each result still lies where its item does, and maps see the usual indices.
            reverse() => options.reverse = true;
        }
    };
}

/// `monotonic`, for a builder with `ScanOptions`.
macro_rules! monotonic_option {
    () => {
        /// Makes a sum safe to sample from or to search: an item above zero never lowers it, and a
        /// zero never changes it. That takes a second scan, and a word of scratch memory for each
        /// item. The monoid must be [`Monoid::sum`].
        pub fn monotonic(mut self) -> Self {
            self.options.monotonic = true;
            self
        }
    };
}

pub(crate) use {
    arg_constructors, emit_option, key_constructors, monotonic_option, nan_last, options,
    reduce_constructors, reverse_option, scan_constructors, top_k_constructors,
};
