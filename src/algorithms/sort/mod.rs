//! Stable sorts of numbers, in whole inputs and in segments: a network, a sample sort, and a radix sort.

mod buckets;
mod columns;
mod gaps;
mod network;
mod passes;
mod sample;
mod segmented;
mod splitters;
mod survey;
mod tile;
mod transpose;

use std::ops::Range;

pub use buckets::{Bucket, Buckets};
pub use columns::Columns;
pub use gaps::in_order;
use passes::passes;
pub use splitters::{ItemKeys, Sampled};

use crate::algorithms::blocks::*;
use crate::algorithms::moves::{Column, gather};
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// The values of a digit.
const RADIX: u32 = 256;

/// How many keys of each thread are looked at, to tell if digits are too skewed for a guess.
const SKEW_SAMPLES: u32 = 4;

/// Beside fewer passes than this, the dispatches of an idle sample sort would cost too much.
const PASSES_WORTH_SPARING: u32 = 4;

/// A gather of up to so many items finds many of them in a large cache.
const CACHED_ITEMS: u32 = 1 << 22;

wgsl! {
    /// The bits that keys are ordered by, and how many `passes` those take: `low_passes` in the low word.
    struct Digits: Part("sort/digits.wgsl") {
        encoding: Encoding,
        first_bit: Param,
        end_bit: Param,
        low_passes: Param,
        passes: Param,
    }

    /// The `mask` of the key's bits that count, which start at `first_bit`.
    pub struct Masked: Part("sort/masked.wgsl") { encoding: Encoding, mask: Param, first_bit: Param }

    struct Rank: Part("sort/rank.wgsl") {
        /// Whether its threads share only the items that a tile has. That takes registers, and spares the padding.
        is_partial: bool,
        /// A 0 that the compiler cannot see through.
        zero: Param,
    }

    struct Radix: Block("sort/radix.wgsl") {}
    struct Tags: Block("sort/tags.wgsl") {}
    struct Lanes: Block("sort/lanes.wgsl") {}
}

impl Rank {
    fn new(is_partial: bool) -> Self {
        args!(Self { is_partial, zero: 0u32 })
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

    /// Whether one gather of the values takes less time than carrying them through each pass.
    fn is_better_gathered(&self) -> bool {
        self.values.as_ref().is_some_and(|values| match values.to.item_words {
            ..=2 => false,
            // Items of four words move faster, as whole vectors.
            3 if self.keys.from.len.bound() <= CACHED_ITEMS => self.passes() >= 2,
            3 | 4 => self.passes() >= 3,
            _ => self.passes() >= 1,
        })
    }

    /// The same for only the first `len` items.
    fn of_first(&self, len: &Formula) -> Self {
        let cut = |view: &View| View { len: len.clone(), ..view.clone() };
        let column = |Column { from, to }: &Column| Column { from: cut(from), to: cut(to) };
        Self { keys: column(&self.keys), values: self.values.as_ref().map(column), ..self.clone() }
    }

    fn masked(&self) -> Masked {
        let mask = (u64::MAX >> (64 - self.bits.len())) << self.bits.start;
        let mask = &[mask as u32, (mask >> 32) as u32][..self.order.words() as usize];
        args!(Masked { encoding: self.order.encoding(), mask, first_bit: self.bits.start })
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
    /// One workgroup sorts all keys by a network.
    Network(Tile),
    /// One workgroup sorts all keys by digits.
    OneTile(Tile),
    /// Samples divide the keys into buckets, and a workgroup sorts each.
    Samples(Buckets),
    /// Each digit takes a pass over all keys.
    Passes,
    /// The length is on the GPU. If it turns out short, it is `few` and the passes have no keys. If it does
    /// not, `few` is 0.
    SamplesOrPasses { few: Formula, buckets: Buckets },
}

impl Method {
    fn choose(planner: &Planner, job: &Job) -> Self {
        let (words, len) = (job.order.words(), &job.keys.from.len);
        let (tile, most) =
            (planner.tile(Kind::SortOneTile, words, len), sample::most_items(planner, job));
        if let Some(tile) = network::tile(planner, job, len.bound(), 1) {
            Self::Network(tile)
        } else if job.passes() > 0 && len.bound() <= tile.size() {
            Self::OneTile(tile)
        } else if len.bound() <= most {
            // Dealing by two digits takes as long as the passes that it would spare, unless those are many.
            let pays = |it: &Buckets| it.are_few() || job.passes() > 5 || len.is_on_gpu();
            sample::buckets(planner, job, len).filter(pays).map_or(Self::Passes, Self::Samples)
        } else if len.is_on_gpu() && job.passes() >= PASSES_WORTH_SPARING {
            // Such a length seldom fills its capacity, and even then idle passes would cost about what they save.
            if len.bound() <= most.saturating_mul(2)
                && let Some(buckets) = sample::buckets(planner, job, len)
            {
                return Self::Samples(buckets);
            }
            let few = len.min(most).times(Formula::from(1).minus(len.minus(most)));
            let buckets = sample::buckets(planner, job, &few);
            buckets.map_or(Self::Passes, |buckets| Self::SamplesOrPasses { few, buckets })
        } else {
            Self::Passes
        }
    }
}

/// Sorts a whole input.
pub fn append(planner: &mut Planner, job: &Job) {
    let len = &job.keys.from.len;
    match Method::choose(planner, job) {
        Method::Passes | Method::SamplesOrPasses { .. } if job.is_better_gathered() => {
            let order = planner.scratch(1, len);
            let values = Some(Column { from: View::indices(len), to: order.clone() });
            append(planner, &Job { values, ..job.clone() });
            gather(planner, job.values.as_slice(), Some(&order));
        }
        Method::Network(tile) => network::append(planner, job, tile, (len, 1), &1.into()),
        Method::OneTile(tile) => tile::append(planner, job, tile),
        Method::Samples(buckets) => sample::append(planner, job, &buckets),
        Method::Passes => passes(planner, job, None),
        Method::SamplesOrPasses { few, buckets } => {
            sample::append(planner, &job.of_first(&few), &buckets);
            passes(planner, &job.of_first(&len.minus(few)), None);
        }
    }
}
