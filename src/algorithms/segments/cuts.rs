//! Where segments start and end.

use crate::algorithms::blocks::{PartitionPoint, Probes};
use crate::algorithms::moves::Column;
use crate::algorithms::rows::Rows;
use crate::error::{Error, Result};
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// So many `cuts` among so many `items`. Segment k lies between cuts k and k + 1.
    pub struct Offsets: Part("segments/offsets.wgsl") {
        items: Param,
        cuts: Param,
        starts: Starts,
        /// Only every so many cuts are known, and `offset_of` counts in those.
        stride: u32,
    }

    pub enum Starts: Argument {
        /// They may be malformed, and a kernel must then still stay in range.
        Listed { offsets: Read },
        Even { width: Param },
    }

    /// Makes each index count from the start of its segment, whose items lie `inner` apart.
    struct LocalIndices: Kernel("segments/local_indices.wgsl", "local indices") {
        launch: Tiles,
        offsets: Offsets,
        inner: Param,
        input: Read,
        output: Write,
    }
}

/// Items, and the cuts that start and end their segments.
pub struct Cuts {
    pub items: Formula,
    pub segments: Formula,
    /// The width of all segments, if they have one.
    pub width: Option<u32>,
    /// How far apart a segment's items lie. Above 1, the cuts are those of the items
    /// with each segment's side by side.
    pub inner: u32,
    pub offsets: Offsets,
}

impl Cuts {
    pub fn new(starts: Starts, items: &Formula, segments: Formula) -> Result<Self> {
        let most = u64::from(items.bound()) + u64::from(segments.bound());
        if most >= u32::MAX.into() {
            let problem = format!("and their items number {most} together, more than a u32 counts");
            return Err(Error::argument("segments", problem));
        }
        let offsets = args!(Offsets { items, cuts: segments.plus(1), starts, stride: 1u32 });
        Ok(Self { items: items.clone(), segments, width: None, inner: 1, offsets })
    }

    /// The segments of `items` as rows, if they have one width.
    pub fn rows(&self, items: &View) -> Option<Rows> {
        let width = self.width?.min(items.len.bound().max(1));
        Some(Rows { items: items.clone(), width, count: self.segments.clone(), inner: self.inner })
    }

    /// The number of items and cuts together.
    pub fn slots(&self) -> Formula {
        self.items.plus(self.segments.plus(1))
    }

    /// Makes indices count within their segments.
    pub fn to_local_indices(&self, planner: &mut Planner, Column { from, to }: &Column) {
        let launch = Tiles::each(planner.tile(Kind::Gather, 1, &to.len), &to.len);
        let Self { offsets, inner, .. } = self;
        planner.dispatch(args!(LocalIndices { launch, offsets, inner, input: from, output: to }));
    }
}
