//! One total for each run of equal keys.

use std::marker::PhantomData;

use crate::data::{Element, Input, Region, Scalar, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{Chain, Results, ScanOptions, Sweep, reduce_constructors};
use crate::runtime::{Bound, Builder, Class, Context, Planner, Ports, Primitive, Recipe, StandIns};

/// Reduces the values of each run of equal neighbouring keys. Sort first to group all equal keys.
///
/// Keys are equal if their bits are. If an output is too small, all outputs stop there and the
/// count still holds the true number of runs.
///
/// ```
/// # use upsweep::{Gpu, Monoid, ReduceByKey};
/// # let gpu = Gpu::new_blocking()?;
/// let totals = ReduceByKey::new(gpu.context(), Monoid::sum())?;
///
/// let (keys, values) = (gpu.upload(&[4u32, 4, 9])?, gpu.upload(&[1.0f32, 2.0, 5.0])?);
/// let (sums, unique, count) = (gpu.zeroed(3)?, gpu.zeroed(3)?, gpu.scalar(0)?);
/// gpu.run(&totals.bind(&keys, &values, &sums, &count).keys(&unique).plan()?)?;
/// assert_eq!(gpu.read_blocking(&unique.with_len(&count))?, [4, 9]);
/// assert_eq!(gpu.read_blocking(&sums.with_len(&count))?, [3.0, 5.0]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct ReduceByKey<K, T, In = T> {
    cx: Context,
    chain: Chain,
    types: PhantomData<fn(K, In) -> T>,
}
debug_fields!(ReduceByKey<K, T, In>);

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    values: Source,
    output: Region,
    count: Region,
    unique: Option<Region>,
    written: Option<Region>,
}

impl<K: Element, T: Element> ReduceByKey<K, T> {
    reduce_constructors!();
}

impl<K: Element, T: Element, In: Element> Builder<ReduceByKey<K, T, In>> {
    /// Applies `map` to each value as it is read.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<ReduceByKey<K, T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<K: Element, T: Element, In: Element> ReduceByKey<K, T, In> {
    /// Writes each run's total to `output`, and the number of runs to `count`.
    ///
    /// Options on the [`Bound`]: `keys` and `written`.
    pub fn bind(
        &self,
        keys: &Slice<K>,
        values: impl Into<Input<In>>,
        output: &Slice<T>,
        count: &Scalar<u32>,
    ) -> Bound<'_, Self> {
        let (keys, values) = (keys.source(), values.into().source);
        let (output, count) = (output.region(), count.region());
        Bound::new(self, Args { keys, values, output, count, unique: None, written: None })
    }
}

impl<K: Element, T: Element, In: Element> Bound<'_, ReduceByKey<K, T, In>> {
    /// Writes each run's key.
    pub fn keys(mut self, unique: &Slice<K>) -> Self {
        self.args.unique = Some(unique.region());
        self
    }

    /// Writes how many runs the outputs hold: the count, clamped to the smaller of them.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl<K: Element, T: Element, In: Element> Recipe for ReduceByKey<K, T, In> {
    type Options = ScanOptions;

    fn assemble(cx: &Context, options: ScanOptions) -> Result<Self> {
        let results = match cx.hardware().class {
            // On an H100, 3 rows of 8 are 12% slower, and 4 rows of 8 pass 64 registers.
            Class::Nvidia => Results::EachSegment { rows: 4, run: 6 },
            // More would spill registers on Apple's and Intel's GPUs.
            Class::Other | Class::Software => Results::EachSegment { rows: 3, run: 6 },
        };
        let chain = super::kernel::<K>(cx, Self::NAME, options, results)?;
        Ok(Self { cx: cx.clone(), chain, types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        let call = self.bind(
            &stand_ins.slice(),
            &stand_ins.slice(),
            &stand_ins.slice(),
            &stand_ins.scalar(),
        );
        vec![call.keys(&stand_ins.slice())]
    }
}

impl<K: Element, T: Element, In: Element> Primitive for ReduceByKey<K, T, In> {
    const NAME: &str = "reduce by key";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let keys = plan.input("keys", &args.keys)?;
        let values = plan.companion("values", &args.values, &keys.len)?;
        let outputs = [("output", Some(&args.output)), ("unique", args.unique.as_ref())];
        let (outputs, room) = plan.short_outputs(outputs, keys.len.most())?;
        let count = plan.result("count", &args.count)?;
        plan.written(args.written.as_ref(), Some(&count), room)?;
        let ports = Ports::new()
            .read("keys", &keys)
            .read("values", &values)
            .and(outputs)
            .write("count", &count);
        self.chain.append(plan, ports, &keys.len, Sweep::OutOfPlace)
    }
}
