//! The first steps of a sample sort, which divide any keys into buckets that a workgroup can sort.
//!
//! Random samples give the splitters between buckets. Each tile orders its own items by bucket, and a workgroup
//! for each bucket can then collect its piece of every tile.

use super::splitters::{self, Sampled};
use super::{RADIX, Rank, Tags};
use crate::algorithms::blocks::*;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// Buckets are no smaller than this on average.
const LEAST_MEAN: u32 = 512;

const MOST_BUCKETS: u32 = 1024;

/// Tiles are cut short until there are so many, so that few items still fill a GPU.
const LEAST_TILES: u32 = 128;

wgsl! {
    /// It has a workgroup for each tile of `keys`, and adds one to `executions`.
    struct Deal: Kernel("sort/deal.wgsl", "sort: deal") {
        launch: Groups,
        /// The sum of `u32`.
        acc: RawMonoid,
        dealing: Dealing,
        rank: Rank,
        /// A power of two.
        most_buckets: u32,
        keys: Read,
        /// A word for each key.
        values: Option<Read>,
        splitter_keys: Read,
        splitter_indices: Read,
        executions: Write,
        dealt: Write,
        piece_ends: Write,
    }

    /// For a kernel with a workgroup for each bucket. It reads only what `Deal` has left, so its outputs may be
    /// the sort's inputs.
    pub struct Bucket: Part("sort/bucket.wgsl") {
        /// The sum of `u32`.
        acc: RawMonoid,
        dealing: Dealing,
        /// So many for each thread make at least the number of tiles.
        pieces: u32,
        dealt: Write,
        piece_ends: Read,
        /// Two words for each item, which only a bucket that overflows uses.
        spilled: Write,
    }

    /// A dealt item is an encoded key, and then any value.
    pub struct Dealing: Part("sort/dealt.wgsl") {
        sampled: Sampled,
        len: Param,
        /// The items of a tile, which is a multiple of `Deal`'s threads.
        tile_len: Param,
        /// A bound on the number of tiles, whatever the length.
        most_tiles: Param,
        buckets: Param,
    }

    struct SplitterTree: Block("sort/splitter_tree.wgsl") { key_words: u32, share: u32 }
    struct Spill: Block("sort/spill.wgsl") {}
}

/// How a sample sort divides its work.
#[derive(Clone, Debug)]
pub struct Buckets {
    sorting: Tile,
    count: Formula,
    samples_each: Formula,
}

/// The samples for each of the fullest buckets, and the mean size of those, if a workgroup has this `room`.
/// About one in 2,000 then overflows.
fn fullest(room: u32) -> (u32, u32) {
    let (samples, percent) = if room < 5000 { (32, 59) } else { (96, 73) };
    (samples, room * percent / 100)
}

impl Buckets {
    /// For `len` keys, unless those are none, or need too many buckets or more than a binding. A workgroup that is
    /// `sorting` a bucket takes so many `words` of its memory for each key, and `besides` so many for each thread.
    pub fn of(
        planner: &Planner,
        len: &Formula,
        sorting: Tile,
        [words, besides]: [u32; 2],
    ) -> Option<Self> {
        let (hardware, threads) = (planner.hardware(), sorting.threads);
        // A scan and a broadcast may each take a word for every thread.
        let scan =
            either(hardware.subgroups.is_none() || hardware.may_be_metal(), threads, threads / 4);
        let others = sorting.size() / 32
            + scan
            + (besides + u32::from(hardware.is_browser())) * threads
            + 32;
        let fitting =
            (hardware.limits.max_compute_workgroup_storage_size / 4).saturating_sub(others) / words;
        let room = sorting.size().min(fitting - fitting % threads);
        if room == 0 || len.bound() == 0 || 16 * u64::from(len.bound()) > hardware.max_array_bytes()
        {
            return None;
        }

        // Buckets come in waves that fill the GPU.
        let ((samples, fullest), wave) = (fullest(room), hardware.tuning.bucket_wave);
        let waves = len.div_ceil(fullest * wave);
        let count = len.div_ceil(LEAST_MEAN.min(fullest)).min(waves.times(wave)).max(1);
        let mean =
            len.div_ceil(&count).min(len.bound().div_ceil(wave).max(LEAST_MEAN).min(fullest));
        // For the same risk, the samples can fall with the cube of the mean.
        let sixteenths = mean.times(16).div_ceil(fullest);
        let cube = sixteenths.times(&sixteenths).times(&sixteenths);
        let samples_each = cube.times(samples / 8).div_ceil(16 * 16 * 16).max(1).times(8);
        let sorting = Tile { rounds: 1, chunk: room / threads, ..sorting };
        (count.bound() <= MOST_BUCKETS).then_some(Self { sorting, count, samples_each })
    }

    /// Whether one digit tells the buckets apart, which makes dealing much faster.
    pub fn are_few(&self) -> bool {
        self.count.bound() <= RADIX
    }

    /// Deals the `keys`, with any `values` of one word. Returns what the kernel that sorts the buckets needs, and
    /// the keys of the splitters.
    pub fn deal(
        &self,
        planner: &mut Planner,
        sampled: Sampled,
        keys: &View,
        values: Option<View>,
    ) -> (Groups, Bucket, View) {
        let (len, buckets, executions) = (&keys.len, &self.count, planner.state(1));
        let [splitter_keys, splitter_indices] =
            splitters::choose(planner, &sampled, keys, [buckets, &self.samples_each], &executions);

        let tile = planner.tile(Kind::SortDeal, keys.item_words, len);
        let tile_len =
            len.div_ceil(LEAST_TILES * tile.threads).max(2).min(tile.items()).times(tile.threads);
        let most_tiles = len
            .bound()
            .div_ceil(tile.threads)
            .min(LEAST_TILES)
            .max(len.bound().div_ceil(tile.size()));
        let dealing = args!(Dealing { sampled, len, tile_len, most_tiles, buckets });
        let words = keys.item_words + u32::from(values.is_some());
        let dealt = planner.scratch(words.next_power_of_two(), len.bound());
        let (piece_ends, acc) =
            (planner.scratch(1, most_tiles * buckets.bound()), RawMonoid::count());
        planner.dispatch(args!(Deal {
            launch: Groups::new(tile, most_tiles),
            acc,
            dealing,
            rank: Rank::new(true),
            most_buckets: either(self.are_few(), RADIX, MOST_BUCKETS),
            keys,
            values,
            splitter_keys,
            splitter_indices,
            executions,
            dealt,
            piece_ends,
        }));

        let (pieces, spilled) =
            (most_tiles.div_ceil(self.sorting.threads), planner.scratch(1, 2 * len.bound()));
        let bucket = args!(Bucket { acc, dealing, pieces, dealt, piece_ends, spilled });
        (Groups::new(self.sorting, buckets.bound()), bucket, splitter_keys)
    }
}
