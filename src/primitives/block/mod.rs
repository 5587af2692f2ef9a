//! Workgroup-wide building blocks, as text for users' own shaders.

mod callers;

use std::collections::HashSet;

use callers::check_callers;

use crate::algorithms::blocks::Order;
use crate::algorithms::workgroup::{UsersFold, UsersSort};
use crate::data::Number;
use crate::linker::{Nan, declared, directives_len, exported, is_identifier, without_mark};
use crate::primitives::common::*;
use crate::runtime::{Part, Program, Signature, directives, render};
use crate::tuning::Tile;

/// A thread's keys are in registers, and in straight code.
const MOST_KEYS: u32 = 64;

/// A reduction, scan or sort within one workgroup, as WGSL for a shader of your own.
///
/// With the prefix `p`, each declares one function. A reduction or a scan calls its type `p_Item`.
///
/// | Block | Function | Returns |
/// |---|---|---|
/// | [`reduce`](Self::reduce) | `p_reduce(x, index)` | the total, to every thread |
/// | [`scan`](Self::scan) | `p_scan(x, index)` | a struct of `exclusive`, `inclusive` and `total` |
/// | [`sort`](Self::sort) | `p_sort(keys, index)` | a struct of the arrays `keys` and `origins` |
///
/// A struct of your own shader is another type than `p_Item`, even with the same name: declare it
/// as `alias Hit = p_Item;`.
///
/// The workgroup must be one row of the block's `threads`, and `index` is the
/// `local_invocation_index`. All its threads must make each call together, in uniform control flow,
/// as often as you like. Every name that a block declares starts with its prefix. Reductions and
/// scans use subgroups where the context does.
///
/// ```
/// # use upsweep::{Block, Gpu, Kernel, Monoid};
/// # let gpu = Gpu::new_blocking()?;
/// let shader = "
///     @group(0) @binding(0) var<storage, read_write> data: array<f32>;
///     @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) index: u32) {
///         let sums = sum_scan(data[index], index);
///         data[index] = sums.inclusive / sums.total;
///     }";
/// let shader = Block::scan("sum", 4, Monoid::<f32>::sum()).add_to(gpu.context(), shader)?;
///
/// // Or `device.create_shader_module(..)`.
/// let kernel = Kernel::new(gpu.context(), &shader, "main")?;
/// let data = gpu.upload(&[1.0f32, 1.0, 2.0, 4.0])?;
/// gpu.run(&kernel.bind().arg("data", &data).workgroups(1, 1, 1).plan()?)?;
/// assert_eq!(gpu.read_blocking(&data)?, [0.125, 0.25, 0.5, 1.0]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Block {
    prefix: String,
    tile: Tile,
    job: Job,
    descending: bool,
    nan_last: bool,
}

#[derive(Clone, Debug)]
enum Job {
    Reduce(Accumulator),
    Scan(Accumulator),
    Sort(Number),
}

impl Block {
    /// Combines an item from each of so many `threads`, in their order.
    pub fn reduce<T: Storable>(prefix: &str, threads: u32, op: Monoid<T>) -> Self {
        Self::new(prefix, threads, 1, Job::Reduce(Accumulator::new(op)))
    }

    /// Scans an item from each of so many `threads`, in their order.
    pub fn scan<T: Storable>(prefix: &str, threads: u32, op: Monoid<T>) -> Self {
        Self::new(prefix, threads, 1, Job::Scan(Accumulator::new(op)))
    }

    /// Sorts a WGSL array of N `keys` from each of so many `threads`, stably and as a
    /// [`RadixSort`](crate::RadixSort) would.
    ///
    /// Thread `t` has the keys from `t * N` on, before and after. `origins` says where each key was
    /// before, so that any values can follow it.
    pub fn sort<K: Key>(prefix: &str, threads: u32, keys: u32) -> Self {
        Self::new(prefix, threads, keys, Job::Sort(K::layout().number().seen()))
    }

    /// Makes a sort put the greatest key first.
    pub fn descending(self) -> Self {
        Self { descending: true, ..self }
    }

    /// Makes a sort order floats as numpy does: every NaN is the greatest, and the two zeros are equal.
    /// A reduction or a scan takes that from its monoid: see [`Monoid::nan_last`].
    pub fn nan_last(self) -> Self {
        Self { nan_last: true, ..self }
    }

    /// `shader` with the block at its end, and any directives that the block needs at the start of
    /// its first line. Pass `""` for the block alone.
    ///
    /// # Errors
    ///
    /// A prefix that is no identifier or that `shader` has used, a size past the device's limits, a
    /// caller whose workgroup is not one row of `threads` or depends on an `override`, a monoid that
    /// has bad WGSL or a parameter, or a sort's option on another block. A `@workgroup_size` that
    /// takes arithmetic is checked by a `const_assert`, when the shader is compiled.
    pub fn add_to(&self, cx: &Context, shader: &str) -> Result<String> {
        let shader = without_mark(shader);
        let (verb, words, part) = self.part()?;
        let program = Signature::of("block", &*part).program;
        self.check(cx, &program, words)?;
        let assertions =
            check_callers(shader, &format!("{}_{verb}", self.prefix), self.tile.threads)?;
        let (wgsl, _) = render(cx.hardware(), &program.into(), &*part)?;
        if wgsl.frontend.is_some() {
            wgsl.with_stack(|| wgsl.validate(&wgsl.parse()?).map(drop))?;
        }
        let (own_directives, text) = wgsl.text.split_at(directives_len(&wgsl.text));
        let (own, taken) = (HashSet::<_>::from_iter(declared(text)), declared(shader));
        let prefixed = |name: &str| own.contains(name).then(|| format!("{}_{name}", self.prefix));
        if let Some(name) =
            own.iter().filter_map(|name| prefixed(name)).filter(|it| taken.contains(&&**it)).min()
        {
            return Err(Error::argument(
                "prefix",
                format!("gives `{name}`, which the shader has: choose another"),
            ));
        }
        let own_directives = own_directives.replace('\n', " ");
        let text = exported(text, |name, _| prefixed(name));
        Ok(format!(
            "{}{own_directives}{shader}\n{assertions}{text}",
            directives(cx.handle(), &wgsl)
        ))
    }

    fn new(prefix: &str, threads: u32, chunk: u32, job: Job) -> Self {
        let tile = Tile { threads, rounds: 1, chunk };
        Self { prefix: prefix.into(), tile, job, descending: false, nan_last: false }
    }

    /// The name of its function without the prefix, the words of an item, and its text.
    fn part(&self) -> Result<(&'static str, u32, Box<dyn Part>)> {
        let Self { tile, descending, nan_last, .. } = *self;
        match self.job.clone() {
            Job::Sort(number) => {
                let order = Order {
                    number,
                    descending,
                    nan: if nan_last { Nan::Last } else { Nan::Apart },
                };
                let sort =
                    UsersSort { tile, encoding: order.encoding(), canonical: order.canonical() };
                Ok(("sort", number.words(), Box::new(sort)))
            }
            _ if descending => Err(Error::argument("descending", "is only for a sort")),
            _ if nan_last => {
                Err(Error::argument("nan_last", "is only for a sort: call it on the monoid"))
            }
            Job::Reduce(totals) | Job::Scan(totals) => {
                let (reduces, words) = (matches!(self.job, Job::Reduce(_)), totals.op.words());
                let Accumulator { op: acc, widen, round: round_to_item, .. } = totals;
                let fold = UsersFold { tile, acc, reduces, widen, round_to_item };
                Ok((if reduces { "reduce" } else { "scan" }, words, Box::new(fold)))
            }
        }
    }

    fn check(
        &self,
        cx: &Context,
        Program { tile, linker, .. }: &Program,
        words: u32,
    ) -> Result<()> {
        let limits = &cx.hardware().limits;
        if !is_identifier(&self.prefix) || self.prefix.starts_with('_') {
            return Err(Error::argument(
                "prefix",
                "must be a WGSL identifier that starts with a letter",
            ));
        }
        if let Some((name, _)) =
            [("threads", tile.threads), ("keys", tile.chunk)].into_iter().find(|it| it.1 == 0)
        {
            return Err(Error::argument(name, "is 0: pass at least 1"));
        }
        if let Some(decl) = linker.decls("block")?.first() {
            return Err(Error::argument(
                &decl.name,
                "is a parameter, which a block cannot be given",
            ));
        }
        let check = |limit, needed: u32, most: u32| {
            Error::check_limit(|| "the block".into(), limit, needed, most)
        };
        check(
            "max_compute_invocations_per_workgroup",
            tile.threads,
            limits.max_compute_invocations_per_workgroup,
        )?;
        check("keys for each thread", tile.chunk, MOST_KEYS)?;
        // Subgroups may take less.
        let bytes = 4 * tile.size() * if words == 3 { 4 } else { words };
        check(
            "max_compute_workgroup_storage_size",
            bytes,
            limits.max_compute_workgroup_storage_size,
        )
    }
}
