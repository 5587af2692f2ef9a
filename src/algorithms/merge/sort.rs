//! A stable sort by a comparison: a sample sort whose buckets are merge sorted, or a merge sort of all items.

use super::{STAGED_WORDS, TileMerge};
use crate::algorithms::blocks::*;
use crate::algorithms::moves::{Column, gather};
use crate::algorithms::sort::{Bucket, Buckets, Columns, ItemKeys, Sampled};
use crate::data::LONG_WORDS;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// A pass keeps at least so many times the workgroups that fill the GPU.
const WAVES: u32 = 3;

/// The most storage buffers that a step of a sample sort takes, besides the input and the tables.
const SAMPLING_BINDINGS: usize = 5;

wgsl! {
    /// It also clears `faults`, which has a word for each level.
    struct SortTiles: Kernel("merge/sort_tiles.wgsl", "merge sort") { launch: Tiles, item_keys: ItemKeys, keys: Read, pass: Pass, faults: Write }

    /// It sets the level's word of `faults` if any cuts cross. Its workgroups overlap by one tile.
    struct SplitLists: Kernel("merge/split_lists.wgsl", "merge sort: split") {
        launch: Tiles,
        item_keys: ItemKeys,
        keys: Read,
        lists: Lists,
        splits: Write,
        faults: Write,
    }

    /// Without `splits`, a pair of lists must have fewer tiles than a workgroup has threads.
    struct MergeLists: Kernel("merge/merge_lists.wgsl", "merge sort: merge") {
        launch: Tiles,
        item_keys: ItemKeys,
        keys: Read,
        pass: Pass,
        lists: Lists,
        splits: Option<Splits>,
    }

    /// What `SplitLists` has stored. A workgroup then has `tiles_each` tiles.
    struct Splits: Argument { splits: Read, faults: Read, tiles_each: Param }

    /// If the cuts `are_many`, their searches load as little as they can. Otherwise they take few steps.
    struct Lists: Part("merge/lists.wgsl") { level: Param, are_many: bool }

    struct SortBuckets: Kernel("merge/sort_buckets.wgsl", "merge sort: buckets") { launch: Groups, bucket: Bucket, pass: Pass }

    /// The last pass stores the items in `output` and their indices in `order`. Others store keys in `lists`.
    struct Pass: Part("merge/sort_pass.wgsl") { by_index: bool, lists: Option<Write>, output: Option<Write>, order: Option<Write> }

    struct LoadTile: Block("merge/load_tile.wgsl") {}
    struct SortStaged: Block("merge/sort_staged.wgsl") {}
}

/// Sorts the items, with their indices if anything must follow them. Of long ones it sorts only those.
pub fn append(planner: &mut Planner, comparison: &Comparison, columns: Columns) {
    let Columns { input, mut output, values: mut columns, indices } = columns;
    let (len, is_followed) = (&input.len, indices.is_some() || !columns.is_empty());
    let by_index = input.item_words + u32::from(is_followed) > STAGED_WORDS;
    let keys = match (by_index, is_followed) {
        (true, _) => View::indices(len),
        (_, true) => input.zip(&View::indices(len)),
        _ => input.clone(),
    };
    columns.extend(output.take_if(|_| by_index).map(|to| Column { from: input.clone(), to }));
    let order = indices.or_else(|| (!columns.is_empty()).then(|| planner.scratch(1, len)));

    let tile = planner.tile(Kind::MergeSort, input.tiled_as(keys.item_words), len);
    let buckets = buckets(planner, comparison, &input, &keys).filter(|_| len.bound() > tile.size());
    let (comparison, items) = (comparison.comparator(keys.item_words), by_index.then_some(&input));
    let item_keys = args!(ItemKeys { comparison, items, item_words: input.item_words });
    let whole = args!(Pass { by_index, lists: None::<View>, output, order });
    match buckets {
        Some(buckets) => {
            let (launch, bucket, _) =
                buckets.deal(planner, Sampled::Items { item_keys }, &keys, None);
            planner.dispatch(SortBuckets { launch, bucket, pass: whole });
        }
        None => passes(planner, tile, &item_keys, &keys, whole),
    }
    gather(planner, &columns, order.as_ref());
}

/// The buckets of a sample sort of `keys`, if that takes less time than passes and has the bindings for the `input`.
fn buckets(
    planner: &Planner,
    comparison: &Comparison,
    input: &View,
    keys: &View,
) -> Option<Buckets> {
    let View { len, item_words, .. } = keys;
    // Keys that are indices reach their items at random, and gain only while those stay in a cache.
    let usual = planner.hardware().sampled_items();
    let most = if *item_words < input.item_words { usual / 4 } else { usual.saturating_mul(2) };
    let is_suited = len.bound() <= most
        // Long items would make each comparison in its straight code take long to compile.
        && input.item_words <= LONG_WORDS
        && planner.can_bind(input.arrays() + comparison.tables() + SAMPLING_BINDINGS);
    let tile = is_suited.then(|| planner.tile(Kind::MergeBuckets, *item_words, len))?;
    // The merges keep a cut for each thread.
    Buckets::of(planner, len, tile, [item_words.next_power_of_two(), 1])
}

/// Does what one pass would do for the `whole` of `keys`: it sorts each tile, and then merges lists in pairs.
fn passes(planner: &mut Planner, first_tile: Tile, item_keys: &ItemKeys, keys: &View, whole: Pass) {
    // Large tiles spare a pass, but small ones merge faster.
    let tile = Tile { threads: first_tile.threads / 2, ..first_tile };
    let len = &keys.len;
    let (tiles, mut keys) = (len.tiles(tile.size()), keys);
    // A pass leaves lists of 2^level of these tiles.
    let last_level = tiles.bound().next_power_of_two().ilog2().max(1);
    let (splits, faults) =
        (&planner.small_scratch(1, &tiles), &planner.small_scratch(1, last_level + 1));
    let sides = [(); 2].map(|()| planner.scratch(keys.item_words, len));
    for level in 1..=last_level {
        let (side, lists) = (&sides[level as usize % 2], args!(Lists { level, are_many: false }));
        let mut pass = whole.clone();
        if level < last_level {
            (pass.lists, pass.output, pass.order) = (Some(side.to_argument()), None, None);
        }
        if level == 1 {
            let launch = Tiles::each(first_tile, len);
            planner.dispatch(args!(SortTiles { launch, item_keys, keys, pass, faults }));
        } else {
            let (tuning, mut launch) = (planner.tuning(), Tiles::each(tile, len));
            let splits = (1 << level >= tile.threads
                || tiles.bound() > tuning.merge_searches >> level)
                .then(|| {
                    let splitting = Tiles::new(tile, len, tiles.div_ceil(tile.threads - 1));
                    let lists = Lists {
                        are_many: tiles.bound() > planner.tuning().merge_searches,
                        ..lists.clone()
                    };
                    planner.dispatch(args!(SplitLists {
                        launch: splitting,
                        item_keys,
                        keys,
                        lists,
                        splits,
                        faults
                    }));
                    // Several waves of workgroups remain, so that the last one leaves little of the GPU idle.
                    let tiles_each = tiles
                        .div_floor(WAVES * tuning.resident_groups)
                        .min(tuning.merged_tiles)
                        .max(1);
                    launch = Tiles::new(tile, len, tiles.div_ceil(&tiles_each));
                    args!(Splits { splits, faults, tiles_each })
                });
            planner.dispatch(args!(MergeLists { launch, item_keys, keys, pass, lists, splits }));
        }
        keys = side;
    }
}
