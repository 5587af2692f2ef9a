//! Reduces ranges that may overlap, in a time that hardly depends on their lengths.
//!
//! A pyramid has the total of every eight items, of every eight of those totals, and so on. Any range is
//! then made of a few nodes of each level.

use super::{Cuts, Offsets};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// The nodes under each node.
const FAN: u32 = 8;

/// A level of at most so many nodes needs none above it.
const TOP_NODES: u32 = 32;

/// Up to this width, a thread loads several nodes at a time.
const BATCHED_WORDS: u32 = 8;

wgsl! {
    /// Each workgroup fills in all that lies above its tile of this `level`. The launch is over that level.
    struct Build: Kernel("segments/build_pyramid.wgsl", "pyramid") {
        launch: Tiles,
        pyramid: Pyramid,
        level: Param,
        nodes: Write,
    }

    /// The launch is over the segments. `nodes` holds the levels up to `top`.
    struct ReduceRanges: Kernel("segments/ranges.wgsl", "reduce ranges") {
        launch: Tiles,
        pyramid: Pyramid,
        top: Param,
        nodes: Read,
        offsets: Offsets,
        initial: Option<Param>,
        output: Write,
    }

    /// Level 0 is the `input`, which has this `capacity`. The others lie end to end in the kernel's `nodes`.
    struct Pyramid: Part("segments/pyramid.wgsl") { acc: RawMonoid, input: Read, capacity: Param }
}

pub(super) fn reduce(
    planner: &mut Planner,
    op: &RawMonoid,
    input: &View,
    Cuts { segments, offsets, .. }: &Cuts,
    initial: &Option<Words>,
    output: &View,
) {
    let capacity = input.len.bound();
    let nodes = planner.scratch(op.words(), capacity / (FAN - 1));
    let (pyramid, tile) =
        (args!(Pyramid { acc: op, input, capacity }), planner.tile(Kind::Pyramid, 1, &input.len));
    let (mut top, mut len) = (0u32, input.len.clone());
    while len.bound() > TOP_NODES {
        planner.dispatch(args!(Build {
            launch: Tiles::each(tile, &len),
            pyramid,
            level: top,
            nodes
        }));
        (top, len) = (top + tile.size().ilog(FAN), len.div_floor(tile.size()));
    }
    let launch = Tiles::each(planner.tile(Kind::Winners, 1, segments), segments);
    planner.dispatch(args!(ReduceRanges { launch, pyramid, top, nodes, offsets, initial, output }));
}
