//! Chooses the splitters of a sample sort.

use std::hash::{BuildHasher, RandomState};

use super::Masked;
use crate::algorithms::blocks::*;
use crate::data::bits_type;
use crate::runtime::*;
use crate::tuning::Kind;

/// The samples that a workgroup ranks within its tile: few if that is the only tile, to spread the work.
const OWN_OF_ONE_TILE: u32 = 16;
const OWN_OF_MANY_TILES: u32 = 64;

/// The samples that a workgroup ranks among all tiles.
const RANKED: u32 = 32;

wgsl! {
    /// If the samples fit one tile it stores the splitters, and else each sorted tile of samples. It does
    /// nothing if they outnumber the keys, as one bucket needs no splitter.
    struct Draw: Kernel("sort/draw.wgsl", "sort: draw samples") {
        launch: Groups,
        sampled: Sampled,
        splitting: Splitting,
        keys: Read,
        /// The sum of these two decides which keys are drawn.
        seed: Param,
        executions: Read,
        own: u32,
        sample_keys: Option<Write>,
        sample_indices: Write,
    }

    /// It does nothing if `Draw` had only one tile.
    struct RankSamples: Kernel("sort/rank_samples.wgsl", "sort: rank samples") {
        launch: Groups,
        sampled: Sampled,
        splitting: Splitting,
        drawn_tile: u32,
        sample_keys: Read,
        sample_indices: Read,
    }

    /// The `samples` are a multiple of 8, and of a tile if they are more.
    struct Splitting: Part("sort/splitting.wgsl") {
        samples: Param,
        buckets: Param,
        splitter_keys: Option<Write>,
        splitter_indices: Write,
    }

    /// What a sample sort orders.
    pub enum Sampled: Part("sort/sampled.wgsl") {
        Numbers { masked: Masked },
        Items { item_keys: ItemKeys },
    }

    pub struct ItemKeys: Part("sort/item_keys.wgsl") { comparison: Comparator, items: Option<Read>, item_words: u32 }
}

impl Sampled {
    pub fn key_words(&self) -> u32 {
        match self {
            Self::Numbers { masked } => masked.encoding.key_words,
            Self::Items { item_keys } => item_keys.comparison.key_words(),
        }
    }
}

/// Keys in the order of their ranks, with their indices in the input.
///
/// A user's comparison may be no ordering, and then some ranks are taken twice and others never. It must still see only
/// real items. So kernels store only the indices of such keys, and load the keys from the input.
struct ByRank {
    stored_keys: Option<View>,
    keys: View,
    indices: View,
}

impl ByRank {
    fn new(planner: &mut Planner, sampled: &Sampled, input: &View, ranks: u32) -> Self {
        let indices = planner.small_scratch(1, ranks);
        let stored_keys = matches!(sampled, Sampled::Numbers { .. })
            .then(|| planner.small_scratch(input.item_words, ranks));
        let found = || input.gathered(&indices.clamped(input.len.minus(1)));
        Self { keys: stored_keys.clone().unwrap_or_else(found), stored_keys, indices }
    }
}

/// The key and the index of a splitter for each of the `buckets`, from at least so many samples `per_bucket`. Each new
/// count in `executions` gives others.
pub(super) fn choose(
    planner: &mut Planner,
    sampled: &Sampled,
    keys: &View,
    [buckets, per_bucket]: [&Formula; 2],
    executions: &View,
) -> [View; 2] {
    let (words, least) = (keys.item_words, buckets.times(per_bucket));
    let tile = planner.tile(Kind::SortDraw, words, &least);
    let (drawn_tile, first_tile) = (tile.size(), least.min(tile.size()));
    let samples = least.div_ceil(drawn_tile).times(first_tile);
    let most = samples.bound();
    let [splitters, sorted] =
        [buckets.bound(), most].map(|it| ByRank::new(planner, sampled, keys, it));
    let splitting = args!(Splitting {
        samples,
        buckets,
        splitter_keys: splitters.stored_keys,
        splitter_indices: splitters.indices
    });
    let own = if most > drawn_tile { OWN_OF_MANY_TILES } else { OWN_OF_ONE_TILE };
    planner.dispatch(args!(Draw {
        launch: Groups::new(tile, most.div_ceil(own)),
        sampled,
        splitting,
        keys,
        seed: RandomState::new().hash_one(()) as u32,
        executions,
        own,
        sample_keys: sorted.stored_keys,
        sample_indices: sorted.indices,
    }));
    if most > drawn_tile {
        let tile = planner.tile(Kind::SortRankSamples, words, &samples);
        planner.dispatch(args!(RankSamples {
            launch: Groups::new(tile, most.div_ceil(RANKED)),
            sampled,
            splitting,
            drawn_tile,
            sample_keys: sorted.keys,
            sample_indices: sorted.indices,
        }));
    }
    [splitters.keys, splitters.indices]
}
