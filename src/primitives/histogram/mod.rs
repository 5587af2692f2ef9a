//! Counts items by bin.

mod bins;
mod float;

use std::marker::PhantomData;

pub use bins::Bins;

use super::blocks::{Mapper, Order, map_or_bits, mapped, roles};
use crate::data::{Element, Input, Key, Region, Slice, Source, debug_fields};
use crate::error::{Error, Result};
use crate::ops::{Linker, Map, Operator};
use crate::runtime::{
    Bound, Builder, Context, Planner, Primitive, Program, Recipe, StandIns, wgsl,
};

/// Counters in workgroup memory: 8 KiB, or half as many with their owners.
const SLOTS: u32 = 2048;

/// Counts how many items fall in each bin. NaN and items outside the bins are not counted.
///
/// ```
/// # use upsweep::{Bins, Gpu, Histogram};
/// # let gpu = Gpu::new_blocking()?;
/// let histogram = Histogram::new(gpu.context())?;
///
/// let (items, counts) = (gpu.upload(&[0.1f32, 0.6, 0.7, 1.0])?, gpu.zeroed(2)?);
/// gpu.run(&histogram.bind(&items, &counts, Bins::even(0.0..1.0)).plan()?)?;
/// assert_eq!(gpu.read_blocking(&counts)?, [1, 2]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Histogram<T, In = T> {
    cx: Context,
    /// For bins that all fit in workgroup memory, and for more.
    few: Program,
    many: Program,
    /// A map whose tables leave no binding for the bins runs first, by itself.
    first: Option<Mapper>,
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(Histogram<T, In>);

impl<T: Key> Histogram<T> {
    /// Compiles the histogram. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts a histogram that may have a `map`.
    pub fn builder() -> Builder<Self> {
        Builder { options: None }
    }
}

impl<T: Key, In: Element> Builder<Histogram<T, In>> {
    /// Applies `map` to each item as it is read.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<Histogram<T, S>> {
        Builder { options: mapped(map, self.options) }
    }
}

impl<T: Key, In: Element> Histogram<T, In> {
    /// Overwrites `counts`, whose capacity is the number of `bins`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        counts: &Slice<u32>,
        bins: Bins<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, counts.region(), bins))
    }
}

impl<T: Key, In: Element> Recipe for Histogram<T, In> {
    type Options = Option<Operator>;

    fn assemble(cx: &Context, map: Option<Operator>) -> Result<Self> {
        let (map, key) = map_or_bits::<T>(map);
        let linker = Linker::default().map(&map).alias("Out", &key);
        let items = cx
            .hardware()
            .tuned("bin_items", 16_u32.div_ceil(In::layout().words()).next_power_of_two());
        let kernel = Program::new(Self::NAME, wgsl!("histogram/histogram"), 256, items);
        let kernel = Order::ascending::<T>().define(kernel).link(&linker)?;
        let bindings = cx.hardware().limits.max_storage_buffers_per_shader_stage;
        // The input, the counts and the bins take three.
        if T::layout() == f32::layout() && kernel.tables() > bindings.saturating_sub(3) {
            let first = Some(Mapper::new(cx, &map, &key)?);
            return Ok(Self { first, ..Self::assemble(cx, None)? });
        }
        let (few, many) = (
            kernel.clone().constant("SLOTS", SLOTS),
            kernel.constant("SLOTS", SLOTS / 2).flag("MANY", true),
        );
        Ok(Self { cx: cx.clone(), few, many, first: None, types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice().take(256), Bins::typical(stand_ins))]
    }
}

impl<T: Key, In: Element> Primitive for Histogram<T, In> {
    const NAME: &str = "histogram";
    type Args = (Source, Region, Bins<T>);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (input, counts, bins): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        let mut input = plan.input("input", input)?;
        let counts = plan.output("counts", counts, &counts.capacity.into())?;
        let kernel = match counts.len.most() {
            0 => return Err(Error::TooSmall { argument: "counts".into(), capacity: 0, needed: 1 }),
            1..SLOTS => &self.few,
            _ => &self.many,
        };
        if let Some(mapper) = &self.first {
            let keys = plan.scratch(roles::KEYS, 1, &input.len);
            mapper.append(plan, &input, &keys)?;
            input = keys;
        }
        let ports =
            bins.ports(plan, counts.len.most())?.read("input", &input).atomic("counts", &counts);
        let tiles = input.len.div_ceil(kernel.tile());
        // A lone workgroup that holds every count can just store them.
        let alone = tiles.most() <= 1 && counts.len.most() < SLOTS;
        if !alone {
            plan.clear(&counts)?;
        }
        let groups = plan.cx.hardware().resident_groups(&tiles);
        plan.dispatch(
            kernel,
            ports.value("len", &input.len).value("tiles", tiles).value("alone", u32::from(alone)),
            groups,
        )
    }
}
