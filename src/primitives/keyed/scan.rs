//! Running totals within each run of equal keys.

use std::marker::PhantomData;

use crate::data::{Element, Input, Region, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{Chain, Results, ScanOptions, Sweep, scan_constructors};
use crate::runtime::{Bound, Builder, Context, Planner, Ports, Primitive, Recipe, StandIns};

/// A [`Scan`](crate::Scan) that starts again at each run of equal neighbouring keys.
///
/// Keys are equal if their bits are.
///
/// ```
/// # use upsweep::{Gpu, Monoid, ScanByKey};
/// # let gpu = Gpu::new_blocking()?;
/// let scan = ScanByKey::inclusive(gpu.context(), Monoid::sum())?;
///
/// let (keys, values) = (gpu.upload(&[4u32, 4, 9, 9])?, gpu.upload(&[1, 2, 5, 1])?);
/// gpu.run(&scan.bind(&keys, &values, &values).plan()?)?;
/// assert_eq!(gpu.read_blocking(&values)?, [1, 3, 5, 6]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct ScanByKey<K, T, In = T> {
    cx: Context,
    chain: Chain,
    types: PhantomData<fn(K, In) -> T>,
}
debug_fields!(ScanByKey<K, T, In>);

impl<K: Element, T: Element> ScanByKey<K, T> {
    scan_constructors!();
}

impl<K: Element, T: Element, In: Element> Builder<ScanByKey<K, T, In>> {
    /// Leaves each value out of its own output, so that runs start with the identity.
    pub fn exclusive(mut self) -> Self {
        self.options.exclusive = true;
        self
    }

    /// Applies `map` to each value as it is read.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<ScanByKey<K, T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<K: Element, T: Element, In: Element> ScanByKey<K, T, In> {
    /// Scans `values` into `output`, which may be the same slice.
    pub fn bind(
        &self,
        keys: &Slice<K>,
        values: impl Into<Input<In>>,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (keys.source(), values.into().source, output.region()))
    }
}

impl<K: Element, T: Element, In: Element> Recipe for ScanByKey<K, T, In> {
    type Options = ScanOptions;

    fn assemble(cx: &Context, options: ScanOptions) -> Result<Self> {
        Ok(Self {
            cx: cx.clone(),
            chain: super::kernel::<K>(cx, Self::NAME, options, Results::EachItem)?,
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice(), &stand_ins.slice())]
    }
}

impl<K: Element, T: Element, In: Element> Primitive for ScanByKey<K, T, In> {
    const NAME: &str = "scan by key";
    type Args = (Source, Source, Region);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (keys, values, output): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        let keys = plan.input("keys", keys)?;
        let values = plan.companion("values", values, &keys.len)?;
        let output = plan.output_over("output", output, &keys.len, Some(&values))?;
        let ports =
            Ports::new().read("keys", &keys).read("values", &values).write("output", &output);
        self.chain.append(plan, ports, &keys.len, Sweep::between(&values, &output))
    }
}
