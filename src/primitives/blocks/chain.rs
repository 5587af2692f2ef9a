//! Kernels whose tiles need the total of the tiles before them: the host side of `lib/chain.wgsl`.

use super::Tiling;
use crate::error::Result;
use crate::ops::{Algebra, Operator};
use crate::runtime::{Context, Planner, Ports, Program, Role, View, Word, wgsl};

/// How many tiles a look-back watches at once.
const WINDOW: u32 = 96;

/// Each post has a cache line to itself. Side by side, polling one delays the write of the next,
/// which on an H100 costs a scan 20% and a selection 25%.
const POST_WORDS: u32 = 32;

/// Whether a kernel leaves its inputs as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sweep {
    OutOfPlace,
    /// A tile cannot redo another's work, so there is no look-back.
    InPlace,
}

impl Sweep {
    pub fn between(input: &View, output: &View) -> Self {
        if input.is(output) { Self::InPlace } else { Self::OutOfPlace }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    kernel: Program,
    /// Scans the tiles' totals where there is no look-back.
    upper: Program,
    identity: Vec<u32>,
    /// A look-back groups terms by timing, which only exact operators hide.
    look_back: bool,
}

impl Chain {
    /// `kernel` was linked with the monoid `algebra`.
    pub fn new(cx: &Context, kernel: Program, algebra: &Algebra) -> Result<Self> {
        let layout = algebra.layout();
        let upper =
            Self::scan(cx, "scan of tiles", algebra, &Operator::identity(layout.clone()), true)?;
        let window = cx.hardware().tuned("chain_window", WINDOW).min(kernel.threads());
        Ok(Self {
            kernel: kernel.constant("WINDOW", window).constant("POST_WORDS", POST_WORDS),
            upper,
            identity: algebra.identity.clone(),
            look_back: algebra.exact && cx.hardware().single_pass,
        })
    }

    /// The kernel of a plain scan.
    pub fn scan(
        cx: &Context,
        label: &'static str,
        algebra: &Algebra,
        map: &Operator,
        exclusive: bool,
    ) -> Result<Program> {
        let tiling = Tiling::for_scan(cx, algebra.layout().words());
        Ok(tiling.fold(label, wgsl!("scan/scan"), algebra, map)?.flag("EXCLUSIVE", exclusive))
    }

    pub fn tile(&self) -> u32 {
        self.kernel.tile()
    }

    /// Runs the kernel over `len` items.
    pub fn append(
        &self,
        plan: &mut Planner<'_>,
        ports: Ports,
        len: &Word,
        sweep: Sweep,
    ) -> Result<()> {
        if !self.look_back || sweep == Sweep::InPlace {
            return self.by_tree(plan, &self.kernel, ports, len);
        }
        // The last tile posts nothing, so a lone one needs no clearing.
        let tiles = len.tiles(self.tile());
        let posts = plan.scratch(Role::Tiles, 1, tiles.minus(1).times(POST_WORDS));
        if posts.len.most() > 0 {
            plan.clear(&posts)?;
        }
        plan.dispatch(
            &self.kernel,
            ports.value("len", len).atomic("chain", &posts).flag("LOOK_BACK", true),
            tiles,
        )
    }

    /// Totals up, a scan of them, and the sweep down.
    fn by_tree(
        &self,
        plan: &mut Planner<'_>,
        kernel: &Program,
        ports: Ports,
        len: &Word,
    ) -> Result<()> {
        let tiles = len.tiles(kernel.tile());
        let words = self.identity.len() as u32;
        let totals = plan.scratch(Role::Tiles, words, &tiles);
        let ports = ports.value("len", len).write("chain", &totals);
        if tiles.most() > 1 {
            plan.dispatch(kernel, ports.clone().flag("TOTALS", true), kernel.groups(&tiles))?;
            let no_total = plan.scratch(Role::Scalars, words, 0);
            let upper = Ports::new()
                .read("input", &totals)
                .write("output", &totals)
                .write("total", &no_total);
            self.by_tree(plan, &self.upper, upper.words("initial", &self.identity), &tiles)?;
        }
        plan.dispatch(kernel, ports, kernel.groups(&tiles))
    }
}
