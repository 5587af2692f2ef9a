//! Expands runs into items.

use super::blocks::{Chain, Column, Cuts, Sweep, Values, expansion, in_parts, roles};
use crate::data::{Element, Region, Scalar, Slice, Source};
use crate::error::Result;
use crate::ops::{Algebra, Operator};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, StandIns, wgsl,
};

/// Only every 32nd offset is kept, which holds scratch memory to 3% of the lengths.
const STRIDE: u32 = 32;

/// Repeats each run as often as its length says: the inverse of
/// [`RunLengthEncode`](crate::RunLengthEncode), and a way to give uneven work one thread an item.
///
/// Lengths may be zero. The count is their sum, saturating at `u32::MAX`. If an output is too
/// small, all outputs stop there.
///
/// ```
/// # use upsweep::{Gpu, RunLengthDecode};
/// # let gpu = Gpu::new_blocking()?;
/// let decode = RunLengthDecode::new(gpu.context())?;
///
/// let (lengths, values) = (gpu.upload(&[2, 0, 3])?, gpu.upload(&[0.5f32, 1.5, 2.5])?);
/// let (count, output, ranks) = (gpu.scalar(0)?, gpu.zeroed(8)?, gpu.zeroed(8)?);
/// gpu.run(&decode.bind(&lengths, &count).values(&values, &output).ranks(&ranks).plan()?)?;
/// assert_eq!(gpu.read_blocking(&output.with_len(&count))?, [0.5, 0.5, 2.5, 2.5, 2.5]);
/// assert_eq!(gpu.read_blocking(&ranks.with_len(&count))?, [0, 1, 0, 1, 2]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RunLengthDecode {
    cx: Context,
    sum_lengths: Program,
    scan: Chain,
    expansion: Program,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    lengths: Source,
    count: Region,
    values: Values<2>,
    run_indices: Option<Region>,
    ranks: Option<Region>,
    written: Option<Region>,
}

impl RunLengthDecode {
    /// Compiles the decoder. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Builder { options: () }.build(cx)
    }

    /// Sums `lengths` into `count`.
    ///
    /// Options on the [`Bound`]: `values`, `run_indices`, `ranks` and `written`.
    pub fn bind(&self, lengths: &Slice<u32>, count: &Scalar<u32>) -> Bound<'_, Self> {
        let (lengths, count) = (lengths.source(), count.region());
        let (values, run_indices, ranks, written) = Default::default();
        Bound::new(self, Args { lengths, count, values, run_indices, ranks, written })
    }
}

impl Bound<'_, RunLengthDecode> {
    /// Writes for each item the value of its run. Each call adds a column, of any type.
    pub fn values<V: Element>(mut self, values: &Slice<V>, output_values: &Slice<V>) -> Self {
        self.args.values.push([values.region(), output_values.region()]);
        self
    }

    /// Writes for each item the index of its run.
    pub fn run_indices(mut self, run_indices: &Slice<u32>) -> Self {
        self.args.run_indices = Some(run_indices.region());
        self
    }

    /// Writes for each item its place within its run.
    pub fn ranks(mut self, ranks: &Slice<u32>) -> Self {
        self.args.ranks = Some(ranks.region());
        self
    }

    /// Writes how many items the outputs hold: the count, clamped to the smallest of them.
    pub fn written(mut self, written: &Scalar<u32>) -> Self {
        self.args.written = Some(written.region());
        self
    }
}

impl Recipe for RunLengthDecode {
    type Options = ();

    fn assemble(cx: &Context, (): ()) -> Result<Self> {
        let sum = Algebra {
            commutative: true,
            ..Algebra::new(u32::layout(), vec![0], "return a + min(b, ~a);")
        };
        let scan =
            Chain::scan(cx, "scan of lengths", &sum, &Operator::identity(u32::layout()), true)?;
        let sum_lengths = Program::new("sum lengths", wgsl!("run_length/sum_lengths"), 256, 1);
        Ok(Self {
            cx: cx.clone(),
            sum_lengths: sum_lengths.constant("STRIDE", STRIDE),
            scan: Chain::new(cx, scan, &sum)?,
            expansion: expansion(STRIDE, 4096),
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![
            self.bind(&stand_ins.slice(), &stand_ins.scalar())
                .values::<u32>(&stand_ins.slice(), &stand_ins.slice()),
        ]
    }
}

impl Primitive for RunLengthDecode {
    const NAME: &str = "run-length decode";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let lengths = plan.input("lengths", &args.lengths)?;
        let numbers = [("run_indices", args.run_indices.as_ref()), ("ranks", args.ranks.as_ref())];
        let expands = !args.values.is_empty() || numbers.iter().any(|(_, output)| output.is_some());
        let (numbers, room) = plan.short_outputs(numbers, args.values.room())?;
        let columns = args.values.declare(plan, &lengths.len, &room.into())?;
        let count = plan.result("count", &args.count)?;
        plan.written(args.written.as_ref(), Some(&count), room)?;

        let offsets = plan.scratch(roles::OWN[0], 1, lengths.len.plus(1).div_ceil(STRIDE));
        let sums = Ports::new().read("lengths", &lengths).write("sums", &offsets);
        plan.dispatch(&self.sum_lengths, sums, offsets.len.tiles(self.sum_lengths.tile()))?;
        let scan = Ports::new()
            .read("input", &offsets)
            .write("output", &offsets)
            .value("initial", 0)
            .write("total", &count);
        self.scan.append(plan, scan, &offsets.len, Sweep::InPlace)?;
        if !expands {
            return Ok(());
        }

        let cuts = Ports::new().read("offsets", &offsets).read("lengths", &lengths);
        let cuts = Cuts::new(cuts, &plan.load(&count).min(room), lengths.len.clone())?;
        // A dispatch has bindings for one column, so each further one expands the runs again.
        let with = |Column { from, to }: &Column, others| {
            let (parts, [from, to]) = in_parts([from, to], 16);
            parts.write("output_values", &to).and(others).read("values", &from)
        };
        let Some((first, rest)) = columns.split_first() else {
            return cuts.expand(plan, &self.expansion, numbers);
        };
        cuts.expand(plan, &self.expansion, with(first, numbers))?;
        rest.iter()
            .try_for_each(|next| cuts.expand(plan, &self.expansion, with(next, Ports::new())))
    }
}
