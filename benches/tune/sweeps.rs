//! What to try, and on which cases.

/// The tiles to try for a kernel, as `THREADSxROUNDSxCHUNK`.
pub struct Tiles {
    pub kind: &'static str,
    /// The widest item that the result is for.
    pub words: u32,
    pub cases: &'static str,
    pub capacity: Capacity,
    pub tiles: &'static str,
}

/// What the table takes for the capacity of a case.
#[derive(Clone, Copy)]
pub enum Capacity {
    /// The case's size, divided by this.
    Share(u32),
    /// The width of a row, which ends the case's name.
    Width,
}

macro_rules! tiles {
    ($($kind:ident, $words:expr, $capacity:expr, $cases:expr => $tiles:expr;)*) => {
        &[$(Tiles {
            kind: stringify!($kind),
            words: $words,
            cases: $cases,
            capacity: $capacity,
            tiles: $tiles,
        }),*]
    };
}

use Capacity::{Share, Width};

/// Narrower items come first, as they do in a row.
pub const TILES: &[Tiles] = tiles! {
    Transform, 1, Share(1), "copy" => "256x4x1 256x2x1 256x8x1";
    Reduce, 1, Share(1), "reduce_f32" => "256x8x4 256x4x4 256x2x4 256x1x4 512x8x4";
    Scan, 1, Share(1), "scan_f32 scan_in_place" => "256x8x4 256x4x4 256x2x2 128x8x4 512x8x4";
    Scan, 2, Share(1), "scan_u64 scan_by_key" => "256x4x4 256x2x2 128x4x4 256x8x4";
    Compact, 1, Share(1), "select_half rle_run8" => "256x8x4 256x4x4 256x2x4 256x1x4 384x8x4";
    KeyedReduce, 1, Share(1), "reduce_by_key_f32" => "256x3x6 256x2x4 256x1x4 256x4x4 256x4x6";
    SegmentedReduce, 1, Share(1), "reduce_ragged_256" => "256x3x8 256x2x8 256x1x8 256x4x4";
    RowReduce, 1, Width, "reduce_rows_" => "256x1x16 256x1x8 256x1x4";
    RowScan, 1, Width, "scan_rows_" => "256x1x8 256x1x4 512x1x8";
    Histogram, 1, Share(1), "histogram_256" => "256x16x1 256x8x1 256x4x1";
    Search, 1, Share(2), "search_random search_sorted" => "256x8x1 256x4x1 256x1x1";
    Merge, 1, Share(1), "merge_pairs" => "256x1x11 256x1x7 256x1x3";
    MergeSort, 1, Share(1), "merge_sort" => "256x1x11 256x1x7 256x1x3";
    MergeBuckets, 1, Share(1), "merge_sort" => "256x1x11 256x1x7 512x1x11";
    TopKRank, 1, Share(1), "top_100_indices" => "256x8x1 256x16x1";
    SortKeys, 1, Share(1), "sort_keys" => "256x2x10 256x2x6 256x1x8 512x2x4 512x2x10";
    SortKeys, 2, Share(1), "sort_keys_u64" => "256x3x4 256x1x8 512x2x4 512x3x4";
    SortPairs, 1, Share(1), "sort_pairs" => "256x2x10 256x2x8 256x2x6 256x1x8 512x2x4 512x2x8";
    SortPairs, 2, Share(1), "sort_pairs_48_bits" => "256x3x4 256x1x8 512x2x4 512x3x4";
    SortDeal, 1, Share(1), "sort_pairs sort_pairs:morton" => "256x1x8 256x1x4 256x1x12 512x1x4";
    SortBuckets, 1, Share(1), "sort_pairs sort_pairs:morton" => "256x1x14 256x1x8 512x1x7";
    SortRows, 1, Width, "argsort_rows_" => "256x2x8 256x1x8 256x1x16";
    SortShortSegments, 1, Share(1), "argsort_ragged_256" => "256x1x14 256x1x8 256x1x4";
};

/// Those of a tile. A number has none.
pub fn threads(value: &str) -> Option<u32> {
    value.split_once('x')?.0.parse().ok()
}

/// Whether `tile` takes more than 16 KiB of workgroup memory.
pub fn is_large(sweep: &Tiles, tile: &str) -> bool {
    threads(tile) > Some(256)
        || matches!(
            (sweep.kind, sweep.words, tile),
            ("Scan", 2, "256x8x4")
                | ("SortKeys" | "SortPairs", 2, "256x1x8")
                | ("SortRows", _, "256x1x16")
        )
}

/// A number of the table, its values, and the cases that it bears on. The default comes first.
pub const NUMBERS: &[(&str, &str, &str)] = &[
    ("resident_groups", "256 64 128 512 1024", "histogram_256 sort_keys"),
    ("searching_tiles", "256 32 1536", "merge_pairs reduce_ragged_256"),
    ("merge_searches", "4096 0 16384", "merge_sort"),
    ("segment_groups", "384 64 128 256 800", "argsort_ragged_256"),
    ("ranked_by_group", "16 8 32", "top_100_indices"),
    ("direct_groups", "1024 256 10000", "scan:1000_live sort_keys:1000_live"),
];
