//! The shapes of tiles, for kernels that reduce, scan or compact them.

use crate::error::Result;
use crate::ops::{Algebra, Linker};
use crate::runtime::{Class, Context, Planner, Ports, Program, Role, View};

/// `rows` rows, in each of which each of `threads` threads has `run` neighbouring items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    threads: u32,
    rows: u32,
    run: u32,
}

impl Tiling {
    /// For `lib/tile_scan.wgsl` on items of so many words: about 40 bytes of workgroup memory and
    /// 32 registers of items for each thread.
    pub fn for_scan(cx: &Context, words: u32) -> Self {
        let hardware = cx.hardware();
        let (rows, run) = match words {
            1 | 2 if hardware.class == Class::Software => (4, 2),
            1 => (8, 4),
            2 => (4, 4),
            3 | 4 => (2, 2),
            _ => (1, 1),
        };
        // Without subgroups, a scan takes an item of workgroup memory for each thread.
        let fits = |threads: &u32| {
            threads * words * 4 + 256 <= hardware.limits.max_compute_workgroup_storage_size
        };
        let most = if words <= 2 { hardware.wide_workgroup() } else { 256 };
        let threads = [most, 128].into_iter().find(fits).unwrap_or(64);
        let rows = hardware.tuned("scan_rows", rows).min(rows);
        Self {
            threads: hardware.tuned("scan_threads", threads),
            rows,
            run: hardware.tuned("scan_run", run).min(run).min(rows),
        }
    }

    /// For the totals of segments, which always stash. Narrow items come in runs of `narrow_run`.
    pub fn for_totals(cx: &Context, words: u32, narrow_run: u32) -> Self {
        let (hardware, Self { rows, run, .. }) = (cx.hardware(), Self::for_scan(cx, words));
        let threads = Self::for_scan(cx, if rows == 1 { 2 * words + 1 } else { words }).threads;
        Self {
            threads: hardware.tuned("totals_threads", threads.min(256)),
            // A fourth row would take more than 64 registers.
            rows: hardware.tuned("totals_rows", 3).min(rows),
            run: hardware.tuned("totals_run", if run == 4 { narrow_run } else { 2 * run }),
        }
    }

    /// For `lib/tile_reduce.wgsl` alone, where no look-back calls for large tiles.
    pub fn for_reduce(cx: &Context, algebra: &Algebra) -> Self {
        let tiling = Self::for_scan(cx, algebra.layout().words());
        Self { threads: tiling.threads.min(cx.hardware().tuned("reduce_threads", 256)), ..tiling }
    }

    /// A kernel with this tile, the monoid `algebra`, and what `linker` has besides.
    pub fn program(
        self,
        label: &'static str,
        template: &'static str,
        algebra: &Algebra,
        linker: Linker,
    ) -> Result<Program> {
        Program::new(label, template, self.threads, self.rows * self.run)
            .constant("ROWS", self.rows)
            .constant("RUN", self.run)
            .flag("COMMUTATIVE", algebra.commutative)
            .monoid(algebra, linker)
    }
}

/// A kernel on `lib/compact.wgsl` that lists values of so many words.
pub(crate) fn compaction(
    cx: &Context,
    label: &'static str,
    template: &'static str,
    words: u32,
) -> Program {
    let hardware = cx.hardware();
    // On an H100, 384 threads are 2% faster than 512.
    let threads = hardware.wide_workgroup().min(384);
    Program::new(label, template, hardware.tuned("compact_threads", threads), 32)
        .constant("RUN", if words <= 4 { 4 } else { 2 })
        .flag("HELD", words == 1 && hardware.class != Class::Software)
}

/// Runs `first` on `input`, and `upper` on each level of totals until one tile holds them.
///
/// The last dispatch gets the ports `last`. The others get `inner`, and an `output` of `words`.
pub(crate) fn reduce_levels(
    plan: &mut Planner<'_>,
    [first, upper]: &[Program; 2],
    input: &View,
    words: u32,
    inner: Ports,
    last: Ports,
) -> Result<()> {
    let (mut program, mut level) = (first, input.clone());
    let reading = |level: &View| Ports::new().read("input", level).value("len", &level.len);
    while level.len.most() > program.tile() {
        // An empty level stays empty, so that the last one can tell.
        let totals = plan.scratch(Role::Tiles, words, level.len.div_ceil(program.tile()));
        plan.dispatch(
            program,
            reading(&level).and(inner.clone()).write("output", &totals),
            totals.len.max(1),
        )?;
        (program, level) = (upper, totals);
    }
    plan.dispatch(program, reading(&level).and(last), 1)
}
