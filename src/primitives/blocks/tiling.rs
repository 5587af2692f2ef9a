//! The shape of a tile, for kernels built on `lib/tile_reduce.wgsl`.

use crate::error::Result;
use crate::ops::{Algebra, Linker};
use crate::runtime::{Context, Program};

/// `rows` rows, in each of which each of `threads` threads has `run` neighbouring items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    threads: u32,
    rows: u32,
    run: u32,
}

impl Tiling {
    /// For scanning items of so many words: about 10 KiB of workgroup memory, which lets four
    /// workgroups share a multiprocessor, and as many items as fit in 32 registers a thread.
    pub fn for_scan(cx: &Context, words: u32) -> Self {
        let (rows, run) = match words {
            1 => (8, 4),
            2 => (4, 4),
            3 | 4 => (2, 2),
            _ => (1, 1),
        };
        // Without subgroups, a scan takes an item of workgroup memory for each thread.
        let room = cx.hardware().limits.max_compute_workgroup_storage_size;
        let fits = |threads: &u32| threads * words * 4 + 256 <= room;
        let threads = [256, 128].into_iter().find(fits).unwrap_or(64);
        Self { threads, rows, run }.tuned(cx, "scan")
    }

    /// For `lib/bitmap.wgsl`, whose threads hold items of so many words while they are ranked.
    pub fn for_bitmap(cx: &Context, words: u32) -> Self {
        let items = 1 << (32 / words).max(1).ilog2();
        Self { threads: 256, rows: items, run: 1 }.tuned(cx, "bitmap")
    }

    pub fn tuned(self, cx: &Context, name: &str) -> Self {
        let tuned = |what, value| cx.hardware().tuned(&format!("{name}_{what}"), value);
        let rows = tuned("rows", self.rows);
        let fixed = self.rows == 1;
        Self {
            threads: tuned("threads", self.threads),
            rows: if fixed { 1 } else { rows },
            run: tuned("run", self.run).min(if fixed { 1 } else { rows }),
        }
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
