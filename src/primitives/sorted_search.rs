//! Finds where needles belong in a sorted haystack.

use std::marker::PhantomData;

use super::blocks::{Order, map_or_bits, mapped};
use crate::data::{Element, Input, Key, Region, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Linker, Map, Operator};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, StandIns, wgsl,
};

/// For each needle, the number of haystack keys below it (its lower bound) or not above it (its
/// upper bound).
///
/// The haystack must rise as [`RadixSort`](crate::RadixSort) leaves it. Needles may come in any
/// order, and are found faster if neighbours are close.
///
/// ```
/// # use upsweep::{Gpu, SortedSearch};
/// # let gpu = Gpu::new_blocking()?;
/// let search = SortedSearch::lower_bound(gpu.context())?;
///
/// let (haystack, needles, places) = (gpu.upload(&[2, 4, 4, 8])?, gpu.upload(&[9, 4, 0])?, gpu.zeroed(3)?);
/// gpu.run(&search.bind(&haystack, &needles, &places).plan()?)?;
/// assert_eq!(gpu.read_blocking(&places)?, [4, 1, 0]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct SortedSearch<K, In = K, Hay = K> {
    cx: Context,
    kernel: Program,
    types: PhantomData<fn(In, Hay) -> K>,
}
debug_fields!(SortedSearch<K, In, Hay>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    upper: bool,
    map: Option<Operator>,
    map_haystack: Option<Operator>,
}

impl<K: Key> SortedSearch<K> {
    /// Compiles a search for lower bounds. See [`Builder::build`].
    pub fn lower_bound(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Compiles a search for upper bounds. See [`Builder::build`].
    pub fn upper_bound(cx: &Context) -> Result<Self> {
        Self::builder().upper_bound().build(cx)
    }

    /// Starts a search that may be for the `upper_bound`, and have a `map` and a `map_haystack`.
    pub fn builder() -> Builder<Self> {
        Builder { options: Options::default() }
    }
}

impl<K: Key, In: Element, Hay: Element> Builder<SortedSearch<K, In, Hay>> {
    /// Finds upper bounds instead.
    pub fn upper_bound(mut self) -> Self {
        self.options.upper = true;
        self
    }

    /// Applies `map` to each needle as it is read.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<SortedSearch<K, S, Hay>> {
        Builder { options: Options { map: mapped(map, self.options.map), ..self.options } }
    }

    /// Applies `map` to each item of the haystack as it is read.
    pub fn map_haystack<S: Element>(self, map: Map<S, Hay>) -> Builder<SortedSearch<K, In, S>> {
        Builder {
            options: Options {
                map_haystack: mapped(map, self.options.map_haystack),
                ..self.options
            },
        }
    }
}

impl<K: Key, In: Element, Hay: Element> SortedSearch<K, In, Hay> {
    /// Writes each needle's bound to `output`. Both inputs have their own lengths.
    pub fn bind(
        &self,
        haystack: &Slice<Hay>,
        needles: impl Into<Input<In>>,
        output: &Slice<u32>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (haystack.source(), needles.into().source, output.region()))
    }
}

impl<K: Key, In: Element, Hay: Element> Recipe for SortedSearch<K, In, Hay> {
    type Options = Options;

    fn assemble(cx: &Context, Options { upper, map, map_haystack }: Options) -> Result<Self> {
        let [(map, needle), (map_haystack, key)] = [map, map_haystack].map(map_or_bits::<K>);
        let linker = Linker::default().map(&map).function("map_haystack", &map_haystack);
        let kernel = Program::new(Self::NAME, wgsl!("search/search"), 256, 1).flag("UPPER", upper);
        let kernel = Order::ascending::<K>().define(kernel).link(
            &linker.alias("Hay", map_haystack.input()).alias("Needle", &needle).alias("Out", &key),
        )?;
        Ok(Self { cx: cx.clone(), kernel, types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice(), &stand_ins.slice())]
    }
}

impl<K: Key, In: Element, Hay: Element> Primitive for SortedSearch<K, In, Hay> {
    const NAME: &str = "sorted search";
    type Args = (Source, Source, Region);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (haystack, needles, output): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        let (haystack, needles) =
            (plan.input("haystack", haystack)?, plan.input("needles", needles)?);
        let output = plan.output("output", output, &needles.len)?;
        let ports = Ports::new()
            .read("haystack", &haystack)
            .read("needles", &needles)
            .write("output", &output);
        plan.dispatch(&self.kernel, ports, needles.len.tiles(self.kernel.tile()))
    }
}
