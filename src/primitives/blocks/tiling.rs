//! The shapes of tiles, for kernels that reduce or scan them.

use crate::error::Result;
use crate::ops::{Algebra, Linker, Operator};
use crate::runtime::{Class, Context, Program, wgsl};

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

    /// For the totals of segments, which always stash. `narrow` is the rows and run for small items.
    pub fn for_totals(cx: &Context, words: u32, narrow: [u32; 2]) -> Self {
        let (hardware, Self { rows, run, .. }) = (cx.hardware(), Self::for_scan(cx, words));
        let threads = Self::for_scan(cx, if rows == 1 { 2 * words + 1 } else { words }).threads;
        let [rows, run] = if run == 4 { narrow } else { [rows, 2 * run] };
        Self {
            threads: hardware.tuned("totals_threads", threads.min(256)),
            rows: hardware.tuned("totals_rows", rows),
            run: hardware.tuned("totals_run", run),
        }
    }

    /// For `lib/tile_reduce.wgsl` alone, where no look-back calls for large tiles.
    pub fn for_reduce(cx: &Context, algebra: &Algebra) -> Self {
        let tiling = Self::for_scan(cx, algebra.layout().words());
        Self { threads: tiling.threads.min(cx.hardware().tuned("reduce_threads", 256)), ..tiling }
    }

    /// The kernel of a plain scan or reduction. Items of which a default device's workgroup memory
    /// holds too few take `scan/wide.wgsl` instead. On an H100 that is half as fast.
    pub fn fold(
        self,
        label: &'static str,
        template: &'static str,
        algebra: &Algebra,
        map: &Operator,
    ) -> Result<Program> {
        let linker = Linker::default().map(map);
        if algebra.layout().words() <= 60 {
            return self.program(label, template, algebra, linker);
        }
        let wide = Program::new(label, wgsl!("scan/wide"), 64, 16).with_a_tile_per_thread();
        wide.link(&linker.monoid(algebra))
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
