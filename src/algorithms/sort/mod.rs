//! Stable sorts of numbers, in whole inputs and in segments: a sample sort, and a radix sort by rising digits.

mod columns;
mod passes;
mod sample;
pub mod segmented;
mod splitters;
mod survey;
mod tile;
mod transpose;

use std::ops::Range;

pub use columns::Columns;
use passes::passes;

use crate::algorithms::blocks::*;
use crate::algorithms::moves::Column;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// How many keys of each thread are looked at, to tell if digits are too skewed for a guess.
const SKEW_SAMPLES: u32 = 4;

wgsl! {
    /// The bits that keys are ordered by, and how many `passes` those take: `low_passes` in the low word.
    struct Digits: Part("sort/digits.wgsl") {
        encoding: Encoding,
        first_bit: Param,
        end_bit: Param,
        low_passes: Param,
        passes: Param,
    }

    struct Rank: Part("sort/rank.wgsl") {
        /// Whether it tries ranks from bare atomics, before it matches digits.
        guess: bool,
        /// A 0 that the compiler cannot see through.
        zero: Param,
    }

    struct Lanes: Block("sort/lanes.wgsl") {}
}

impl Rank {
    /// A wrong guess costs little beside matching without subgroups, so there it is always tried.
    fn new(planner: &Planner, may_guess: bool) -> Self {
        let guess =
            (may_guess && planner.tuning().guess_ranks) || planner.hardware().subgroups.is_none();
        args!(Self { guess, zero: 0u32 })
    }
}

/// The turns of the loop that matches the digits of so many `items` with subgroups. More compile faster.
fn rank_parts(items: u32) -> u32 {
    [4, 2].into_iter().find(|&parts| items > 4 && items.is_multiple_of(parts)).unwrap_or(1)
}

/// Keys, at most one column that travels with them, and what to order them by.
#[derive(Clone)]
pub struct Job {
    pub keys: Column,
    pub values: Option<Column>,
    pub order: Order,
    pub bits: Range<u32>,
    /// Whether anything reads the keys once they are sorted.
    pub wants_keys: bool,
}

impl Job {
    /// How many digits the keys have in `word`. No digit straddles two.
    fn passes_in(&self, word: u32) -> u32 {
        let Range { start, end } = self.bits;
        end.min(32 * word + 32).saturating_sub(start.max(32 * word)).div_ceil(8)
    }

    fn passes(&self) -> u32 {
        self.passes_in(0) + self.passes_in(1)
    }

    fn digits(&self) -> Digits {
        let (encoding, Range { start: first_bit, end: end_bit }) =
            (self.order.encoding(), &self.bits);
        let (low_passes, passes) = (self.passes_in(0), self.passes());
        args!(Digits { encoding, first_bit, end_bit, low_passes, passes })
    }
}

/// The bits that tell indices below `len` apart.
pub fn index_bits(len: &Formula) -> Range<u32> {
    0..u32::BITS - len.bound().saturating_sub(1).leading_zeros()
}

#[derive(Clone, Debug)]
enum Method {
    /// One workgroup sorts all keys in its memory.
    OneTile(Tile),
    /// Samples divide the keys into buckets, and a workgroup sorts each.
    Samples(sample::Shape),
    /// Each digit takes a pass over all keys.
    Passes,
}

impl Method {
    fn choose(planner: &Planner, job: &Job) -> Self {
        let len = &job.keys.from.len;
        let tile = planner.tile(Kind::SortOneTile, job.order.words(), len);
        if job.passes() > 0 && len.bound() <= tile.size() {
            Self::OneTile(tile)
        } else {
            sample::Shape::of(planner, job).map_or(Self::Passes, Self::Samples)
        }
    }
}

/// Sorts a whole input.
pub fn append(planner: &mut Planner, job: &Job) {
    match Method::choose(planner, job) {
        Method::OneTile(tile) => tile::append(planner, job, tile),
        Method::Samples(shape) => sample::append(planner, job, shape),
        Method::Passes => passes(planner, job, None),
    }
}
