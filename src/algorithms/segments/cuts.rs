//! Where segments start and end.

use crate::algorithms::blocks::{PartitionPoint, Probes};
use crate::algorithms::moves::Column;
use crate::algorithms::rows::Rows;
use crate::error::{Error, Result};
use crate::runtime::*;
use crate::tuning::Kind;

/// Segments that are longer on average are always balanced.
const LONGEST_MEAN: u32 = 2048;

wgsl! {
    /// So many `cuts` among so many `items`. Segment k lies between cuts k and k + 1.
    pub struct Offsets: Part("segments/offsets.wgsl") {
        items: Param,
        cuts: Param,
        starts: Starts,
        /// Whether every second segment is only a gap between two others.
        has_gaps: bool,
        /// Whether they are the cuts of the items taken backwards.
        is_mirrored: bool,
    }

    pub enum Starts: Argument {
        /// They may be malformed, and a kernel must then still stay in range.
        Listed { offsets: Read },
        Even { width: Param },
        /// The running totals of the segments' lengths.
        Summed { sums: Read, between: Option<Between> },
        /// Segments that are in no order, and so have no cuts between them. `offsets` has where they begin.
        Ranges { offsets: Read, ends: Read },
    }

    /// Only every `stride`th total is known, and the `lengths` lead to the others.
    pub struct Between: Argument { lengths: Read, stride: Param }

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
#[derive(Clone)]
pub struct Cuts {
    pub items: Formula,
    pub segments: Formula,
    /// The width of all segments, if they have one.
    pub width: Option<u32>,
    /// How far apart a segment's items lie. Above 1, the cuts are those of the items
    /// with each segment's side by side.
    pub inner: u32,
    pub offsets: Offsets,
    /// Where each segment begins and ends, if they are [`Starts::Ranges`].
    pub ranges: Option<View>,
}

impl Cuts {
    pub fn new(starts: Starts, items: &Formula, segments: Formula) -> Result<Self> {
        let most = u64::from(items.bound()) + u64::from(segments.bound());
        if most >= u32::MAX.into() {
            let problem = format!("and their items number {most} together, more than a u32 counts");
            return Err(Error::argument("segments", problem));
        }
        Ok(Self::unchecked(starts, items, segments))
    }

    /// So many `segments` of one `width`.
    pub fn even(width: u32, segments: &Formula) -> Self {
        let cuts = Self::unchecked(
            args!(Starts::Even { width }),
            &segments.times(width),
            segments.clone(),
        );
        Self { width: Some(width), ..cuts }
    }

    fn unchecked(starts: Starts, items: &Formula, segments: Formula) -> Self {
        let offsets = args!(Offsets {
            items,
            cuts: segments.plus(1),
            starts,
            has_gaps: false,
            is_mirrored: false
        });
        Self { items: items.clone(), segments, width: None, inner: 1, offsets, ranges: None }
    }

    /// The same items, cut where ranges in rising order begin and end.
    pub fn with_gaps(&self, offsets: &View) -> Self {
        let cuts =
            Self::unchecked(args!(Starts::Listed { offsets }), &self.items, offsets.len.minus(1));
        Self { offsets: Offsets { has_gaps: true, ..cuts.offsets }, ..cuts }
    }

    /// The cuts of the items once those are [`reversed`](View::reversed), and the span to reverse them in.
    pub fn mirrored(&self) -> (Self, Option<u32>) {
        let span = self.width.map(|width| width.saturating_mul(self.inner));
        let offsets = Offsets { is_mirrored: span.is_none(), ..self.offsets.clone() };
        (Self { offsets, ..self.clone() }, span)
    }

    /// The segments of `items` as rows, if they have one width.
    pub fn rows(&self, items: &View) -> Option<Rows> {
        let (width, count) = (self.width?.min(items.len.bound().max(1)), self.segments.clone());
        Some(Rows { items: items.clone(), width, count, inner: self.inner, offsets: None })
    }

    /// The same, or else if balancing them would take longer than it saves. One workgroup may then have to take
    /// all items, in so many `trips`.
    pub fn unbalanced(&self, planner: &Planner, items: &View, trips: u32) -> Option<Rows> {
        let Offsets {
            starts: Starts::Listed { offsets }, has_gaps: false, is_mirrored: false, ..
        } = &self.offsets
        else {
            return self.rows(items);
        };
        let (tuning, width, count) = (planner.tuning(), items.len.bound(), self.segments.clone());
        let suits = (1..=tuning.unbalanced_items / trips).contains(&width)
            && (width / LONGEST_MEAN..=2 * tuning.resident_groups).contains(&count.bound());
        suits.then(|| Rows {
            items: items.clone(),
            width,
            count,
            inner: 1,
            offsets: Some(offsets.clone()),
        })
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
