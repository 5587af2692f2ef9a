//! Chooses the splitters of a sample sort.

use std::hash::{BuildHasher, RandomState};

use super::Entries;
use crate::runtime::*;
use crate::tuning::Kind;

/// The samples that a workgroup ranks within its tile: few if that is the only tile, to spread the work.
const OWN_OF_ONE_TILE: u32 = 16;
const OWN_OF_MANY_TILES: u32 = 64;

/// The samples that a workgroup ranks among all tiles.
const RANKED: u32 = 32;

wgsl! {
    /// If the samples fit one tile it stores the splitters, and else each sorted tile of samples, filled up
    /// with the last key. It does nothing if they outnumber the keys, as one bucket needs no splitter.
    struct Draw: Kernel("sort/draw.wgsl", "sort: draw samples") {
        launch: Groups,
        entries: Entries,
        splitting: Splitting,
        keys: Read,
        /// The sum of these two decides which keys are drawn.
        seed: Param,
        executions: Read,
        own: u32,
        sample_keys: Write,
        sample_indices: Write,
    }

    /// It does nothing if `Draw` had only one tile.
    struct RankSamples: Kernel("sort/rank_samples.wgsl", "sort: rank samples") {
        launch: Groups,
        entries: Entries,
        splitting: Splitting,
        drawn_tile: u32,
        sample_keys: Read,
        sample_indices: Read,
    }

    /// The `samples` are a multiple of 8.
    struct Splitting: Part("sort/splitting.wgsl") { samples: Param, per_bucket: Param, splitters: Write }
}

/// A splitter for each of the `buckets`, from so many samples `per_bucket`. Each new count in `executions`
/// gives others.
pub(super) fn choose(
    planner: &mut Planner,
    entries: &Entries,
    keys: &View,
    [buckets, per_bucket]: [&Formula; 2],
    executions: &View,
) -> View {
    let (words, samples) = (keys.item_words, buckets.times(per_bucket));
    let splitters = planner.small_scratch(words + 1, buckets.bound());
    let splitting = args!(Splitting { samples, per_bucket, splitters });
    let tile = planner.tile(Kind::SortDraw, words, &samples);
    let (drawn_tile, most) = (tile.size(), samples.bound());
    let (own, drawn) = match most > drawn_tile {
        true => (OWN_OF_MANY_TILES, most.next_multiple_of(drawn_tile)),
        false => (OWN_OF_ONE_TILE, most),
    };
    let [sample_keys, sample_indices] = [words, 1].map(|words| planner.small_scratch(words, drawn));
    let (launch, seed) =
        (Groups::new(tile, drawn.div_ceil(own)), RandomState::new().hash_one(()) as u32);
    planner.dispatch(args! { Draw {
        launch, entries, splitting, keys, seed, executions, own, sample_keys, sample_indices,
    } });
    if most > drawn_tile {
        let launch = Groups::new(
            planner.tile(Kind::SortRankSamples, words, &samples),
            most.div_ceil(RANKED),
        );
        planner.dispatch(args! { RankSamples {
            launch, entries, splitting, drawn_tile, sample_keys, sample_indices,
        } });
    }
    splitters
}
