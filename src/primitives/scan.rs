//! Running totals.

use std::marker::PhantomData;

use super::blocks::{Chain, ScanOptions, Sweep, initial_or_identity, scan_constructors};
use crate::data::{Element, Input, Region, Scalar, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Algebra, Map, Monoid};
use crate::runtime::{Bound, Builder, Context, Planner, Ports, Primitive, Recipe, StandIns};

/// Running totals by a [`Monoid`]: prefix sums, running maxima, chains of transforms.
///
/// Output `i` combines the items up to `i`, with it if the scan is inclusive and without it if
/// exclusive. Float sums give the same bits on every run on one device.
///
/// ```
/// # use upsweep::{Gpu, Monoid, Scan};
/// # let gpu = Gpu::new_blocking()?;
/// let scan = Scan::exclusive(gpu.context(), Monoid::sum())?;
///
/// let (sizes, starts, total) = (gpu.upload(&[3u32, 1, 4])?, gpu.zeroed(3)?, gpu.scalar(0)?);
/// gpu.run(&scan.bind(&sizes, &starts).total(&total).plan()?)?;
/// assert_eq!(gpu.read_blocking(&starts)?, [0, 3, 4]);
/// assert_eq!(gpu.read_scalar_blocking(&total)?, 8);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Scan<T, In = T> {
    cx: Context,
    algebra: Algebra,
    chain: Chain,
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(Scan<T, In>);

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    output: Region,
    initial: Option<Region>,
    total: Option<Region>,
}

impl<T: Element> Scan<T> {
    scan_constructors!();
}

impl<T: Element, In: Element> Builder<Scan<T, In>> {
    /// Leaves each item out of its own output.
    pub fn exclusive(mut self) -> Self {
        self.options.exclusive = true;
        self
    }

    /// Applies `map` to each item as it is read.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<Scan<T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<T: Element, In: Element> Scan<T, In> {
    /// Scans `input` into `output`, which may be the same slice.
    ///
    /// Options on the [`Bound`]: `initial` and `total`.
    pub fn bind(&self, input: impl Into<Input<In>>, output: &Slice<T>) -> Bound<'_, Self> {
        Bound::new(
            self,
            Args {
                input: input.into().source,
                output: output.region(),
                initial: None,
                total: None,
            },
        )
    }
}

impl<T: Element, In: Element> Bound<'_, Scan<T, In>> {
    /// Starts from this value instead of the identity.
    pub fn initial(mut self, initial: &Scalar<T>) -> Self {
        self.args.initial = Some(initial.region());
        self
    }

    /// Also writes the total of the initial value and all items. It may be the initial scalar.
    pub fn total(mut self, total: &Scalar<T>) -> Self {
        self.args.total = Some(total.region());
        self
    }
}

impl<T: Element, In: Element> Recipe for Scan<T, In> {
    type Options = ScanOptions;

    fn assemble(cx: &Context, options: ScanOptions) -> Result<Self> {
        let (map, ScanOptions { algebra, exclusive, .. }) = (options.map_or_identity(), options);
        let chain =
            Chain::new(cx, Chain::scan(cx, Self::NAME, &algebra, &map, exclusive)?, &algebra)?;
        Ok(Self { cx: cx.clone(), algebra, chain, types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice())]
    }
}

impl<T: Element, In: Element> Primitive for Scan<T, In> {
    const NAME: &str = "scan";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", &args.input)?;
        let output = plan.output_over("output", &args.output, &input.len, Some(&input))?;
        let initial = initial_or_identity(plan, args.initial.as_ref(), &self.algebra)?;
        let total = plan.optional_result("total", args.total.as_ref(), output.item_words)?;
        let ports = Ports::new()
            .read("input", &input)
            .words("initial", initial)
            .write("output", &output)
            .write("total", &total);
        self.chain.append(plan, ports, &input.len, Sweep::between(&input, &output))
    }
}
