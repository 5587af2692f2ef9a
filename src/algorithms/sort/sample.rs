//! A stable sample sort, which moves each item twice and needs neither subgroups nor a look-back.
//!
//! Random samples give the splitters between buckets. Each tile orders its own items by bucket, and then a
//! workgroup for each bucket collects its piece of every tile and sorts them in its memory.

use super::{Entries, Job, splitters};
use crate::algorithms::blocks::*;
use crate::algorithms::moves::gather;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// Buckets are no smaller than this on average, and fill at most so many percent of a workgroup's room.
const LEAST_MEAN: u32 = 512;
const MOST_PERCENT: u32 = 59;

/// The samples for each of the fullest buckets, of which about one in 5,000 then overflows. Buckets with
/// a quarter of the samples run the same risk if they are half as full.
const MOST_SAMPLES: u32 = 32;

/// Tiles are cut short until there are so many, so that few items still fill a GPU.
const LEAST_TILES: u32 = 128;

/// The most buckets that a tile counts, for each of its threads.
const BUCKETS_PER_THREAD: u32 = 4;

wgsl! {
    /// It has a workgroup for each tile of `keys`, and adds one to `executions`.
    struct Deal: Kernel("sort/deal.wgsl", "sort: deal") {
        launch: Groups,
        /// The sum of `u32`.
        acc: RawMonoid,
        dealing: Dealing,
        /// A power of two, and a multiple of the threads.
        most_buckets: u32,
        keys: Read,
        /// A word for each key.
        values: Option<Read>,
        executions: Write,
        dealt: Write,
        piece_ends: Write,
    }

    /// It has a workgroup for each bucket, and reads only what `Deal` has left. So the outputs may be the
    /// sort's inputs. They must have room for all items.
    struct SortBuckets: Kernel("sort/bucket.wgsl", "sort: buckets") {
        launch: Groups,
        /// The sum of `u32`.
        acc: RawMonoid,
        dealing: Dealing,
        /// So many for each thread make at least the number of tiles.
        pieces: u32,
        /// The most items that it sorts at once.
        room: u32,
        dealt: Read,
        piece_ends: Read,
        /// Whether `sorted_values` gets the values that were dealt, and not the indices.
        carries_values: bool,
        /// Two words for each item, which only a bucket that overflows uses.
        spilled: Write,
        sorted_keys: Option<Write>,
        sorted_values: Option<Write>,
    }

    /// A dealt item is an encoded key. If it `has_indices`, its index follows, and word 3 has any value.
    struct Dealing: Part("sort/dealt.wgsl") {
        entries: Entries,
        has_indices: bool,
        len: Param,
        /// The items of a tile, which is a multiple of `Deal`'s threads. There are at `most_tiles`.
        tile_len: Param,
        most_tiles: Param,
        buckets: Param,
        splitters: Read,
    }

    struct Bins: Block("sort/bins.wgsl") { key_words: u32 }
    struct Spill: Block("sort/spill.wgsl") {}
}

impl Deal {
    /// In WGSL, each word of a thread's item `k`, and which component of a dealt item that is.
    fn words(&self) -> Vec<(&str, &str)> {
        let (mut words, index) = match self.keys.words() {
            1 => (vec![("keys[k]", either(self.dealing.has_indices, ".x", ""))], ".y"),
            _ => (vec![("keys[k].x", ".x"), ("keys[k].y", ".y")], ".z"),
        };
        words.extend(self.dealing.has_indices.then_some(("start + k * THREADS + thread", index)));
        words.extend(self.values.as_ref().map(|_| ("values[k]", ".w")));
        words
    }
}

/// How a sample sort divides its work.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    dealing: Tile,
    sorting: Tile,
    buckets: Formula,
    per_bucket: Formula,
}

/// The most items of a `job` that a sample sort can take, and sorts faster than its radix passes.
pub(super) fn most_items(planner: &Planner, job: &Job) -> u32 {
    let usual = planner.hardware().sampled_items();
    let most = match job.passes() {
        // Keys alone would need indices to keep their order, and those would double the memory.
        _ if job.values.is_none() && job.bits != job.order.bits() => 0,
        0 | 1 => 0,
        2 => usual / 8,
        3 => usual / 2,
        4 if job.values.is_none() => usual / 4 * 3,
        4 | 5 => usual,
        _ => usual.saturating_mul(2),
    };
    most.min(bound_items(planner))
}

/// The most that fit a binding once they are dealt.
pub(super) fn bound_items(planner: &Planner) -> u32 {
    (planner.hardware().max_array_bytes() / 16) as u32
}

impl Shape {
    /// For `len` keys of so many `words`, unless those are none or need too many buckets.
    pub fn of(planner: &Planner, words: u32, len: &Formula) -> Option<Self> {
        let hardware = planner.hardware();
        if len.bound() == 0 {
            return None;
        }
        let [dealing, sorting] =
            [Kind::SortDeal, Kind::SortBuckets].map(|kind| planner.tile(kind, words, len));
        // Buckets come in waves that fill the GPU.
        let (fullest, wave) = (room(sorting) * MOST_PERCENT / 100, hardware.tuning.bucket_wave);
        let waves = len.div_ceil(fullest * wave);
        let buckets = len.div_ceil(LEAST_MEAN.min(fullest)).min(waves.times(wave)).max(1);
        let mean =
            len.div_ceil(&buckets).min(len.bound().div_ceil(wave).max(LEAST_MEAN).min(fullest));
        let quarters = mean.times(&mean).div_ceil((fullest * fullest).div_ceil(4)).max(1);
        let per_bucket = quarters.times(MOST_SAMPLES / 4);
        (buckets.bound() <= BUCKETS_PER_THREAD * dealing.threads).then_some(Self {
            dealing,
            sorting,
            buckets,
            per_bucket,
        })
    }
}

/// A little less than the tile, which leaves workgroup memory for the other blocks.
fn room(tile: Tile) -> u32 {
    tile.size() - tile.size() / 32
}

pub(super) fn append(planner: &mut Planner, job: &Job, shape: Shape) {
    let Shape { dealing: tile, sorting, buckets, per_bucket } = shape;
    let (keys, len, words) = (&job.keys.from, &job.keys.from.len, job.order.words());
    let entries = job.entries();
    let executions = planner.state(1);
    let splitters =
        splitters::choose(planner, &entries, keys, [&buckets, &per_bucket], &executions);

    // Values of a word go with their keys. Wider ones follow their indices afterwards.
    let wide = job.values.clone().filter(|column| column.to.item_words > 1);
    let order = wide.as_ref().map(|_| planner.scratch(1, len));
    let values = job.values.as_ref().map(|column| &column.from);
    let (has_indices, values) =
        (values.is_some(), values.filter(|it| wide.is_none() && !it.is_indices()));
    let dealt_words = words + u32::from(has_indices) + u32::from(values.is_some());
    let dealt = planner.scratch(dealt_words.next_power_of_two(), len.bound());

    let rounds = len.div_ceil(LEAST_TILES * tile.threads).max(2).min(tile.items());
    let most_tiles =
        len.bound().div_ceil(tile.threads).min(LEAST_TILES).max(len.bound().div_ceil(tile.size()));
    let (tile_len, piece_ends) =
        (rounds.times(tile.threads), planner.scratch(1, most_tiles * buckets.bound()));
    let dealing =
        args!(Dealing { entries, has_indices, len, tile_len, most_tiles, buckets, splitters });
    let (launch, acc) = (Groups::new(tile, most_tiles), RawMonoid::count());
    let most_buckets =
        tile.threads * if buckets.bound() > tile.threads { BUCKETS_PER_THREAD } else { 1 };
    planner.dispatch(args! { Deal {
        launch, acc, dealing, most_buckets, keys, values, executions, dealt, piece_ends,
    } });

    let spilled = planner.scratch(1, 2 * len.bound());
    planner.dispatch(args!(SortBuckets {
        launch: Groups::new(sorting, buckets.bound()),
        acc,
        dealing,
        pieces: most_tiles.div_ceil(sorting.threads),
        room: room(sorting),
        dealt,
        piece_ends,
        carries_values: values.is_some(),
        spilled,
        sorted_keys: job.wants_keys.then_some(&job.keys.to),
        sorted_values: order.as_ref().or(job.values.as_ref().map(|column| &column.to)),
    }));
    gather(planner, wide.as_slice(), order.as_ref());
}
