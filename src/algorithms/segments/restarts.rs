//! What reductions and scans share, whether their heads come from cuts or from keys.

use crate::algorithms::blocks::{Raking, fitted};
use crate::algorithms::scan::{Chain, restarting};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    /// The kernel's chain must be by the [`pairs`](Self::pairs) of this.
    pub struct Restarts: Part("segments/restarts.wgsl") {
        value: RawMonoid,
        terms: Read,
        /// What each segment starts from.
        initial: Option<Param>,
    }

    /// The last two fields name functions of the kernel, as for a `TileScan`.
    pub struct SegmentTotals<'a>: Block("segments/totals.wgsl") {
        chain: &'a Chain,
        open_tile: Option<&'static str>,
        is_empty: &'static str,
    }
}

impl Restarts {
    pub fn new(op: &RawMonoid, terms: &View, initial: &Option<Words>) -> Self {
        args!(Self { value: op, terms, initial })
    }

    pub fn pairs(&self) -> RawMonoid {
        restarting("upsweep_pair", &self.value)
    }

    pub fn scanning_tile(&self, planner: &Planner, len: &Formula) -> Tile {
        let words = self.value.words() + 1;
        fitted(planner, planner.tile(Kind::Scan, words, len), words + 1)
    }

    /// A reduction has a pair for each thread in its raking grid, besides that of the workgroup's scan.
    pub fn reducing_tile(&self, planner: &Planner, kind: Kind, len: &Formula) -> Tile {
        let words = self.value.words();
        fitted(planner, planner.tile(kind, words, len), 2 * (words + 1) + 2)
    }
}
