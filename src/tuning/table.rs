//! The table: a row for each class of device.

use super::{Kind, Rule, Tile, Tuning};

const ANY: u32 = u32::MAX;

/// `Kind, widest item in words, greatest capacity => threads, rounds, chunk;` and then the
/// workgroup memory that it needs, if that is over the 16,352 bytes that every device has.
macro_rules! rules {
    ($($kind:ident, $words:expr, $capacity:expr => $threads:expr, $rounds:expr, $chunk:expr $(, $kib:literal KiB)?;)*) => {
        &[$(Rule {
            kind: Kind::$kind,
            words: $words,
            capacity: $capacity,
            tile: Tile { threads: $threads, rounds: $rounds, chunk: $chunk },
            kib: 0 $(+ $kib)?,
        }),*]
    };
}

/// For any GPU, with WebGPU's default limits. No tile spills registers on AMD's, Intel's, Apple's
/// or Qualcomm's. On AMD's and Qualcomm's, no smaller tile keeps more items in flight.
pub(super) const DEFAULT: Tuning = Tuning {
    tiles: &[FEW_ITEMS, DEFAULT_TILES],
    direct_groups: 1024,
    browser_direct_groups: 1 << 14,
    resident_groups: 256,
    inlined_groups: u32::MAX,
    searching_tiles: 256,
    summed_tiles: 1024,
    row_steps: 8,
    most_row_steps: 32,
    unbalanced_items: 1 << 16,
    supertile: 64,
    words_in_flight: 32,
    listed_items: 4,
    sampled_items: 1 << 19,
    bucket_wave: 256,
    segment_groups: 384,
    ranked_by_group: 16,
    merge_searches: 4096,
    merged_tiles: 8,
    #[cfg(feature = "_testing")]
    least_capacity: 0,
    withhold_every: 0,
    useless_samples: false,
    disprove: false,
};

/// Large tiles would leave most of a GPU idle.
const FEW_ITEMS: &[Rule] = rules! {
    Reduce,              2, 1 << 17 => 256, 2, 4;
    Scan,                1, 1 << 17 => 256, 4, 2;
    Scan,                2, 1 << 17 => 256, 2, 2;
    Compact,             4, 1 << 17 => 256, 2, 4;
    KeyedReduce,         1, 1 << 17 => 256, 2, 4;
    SegmentedReduce,     1, 1 << 17 => 256, 1, 8;
    SortKeys,            1, 1 << 17 => 256, 1, 8;
    SortPairs,           1, 1 << 17 => 256, 1, 8;
    SortShortSegments, ANY, 1 << 17 => 256, 1, 4;
};

const DEFAULT_TILES: &[Rule] = rules! {
    Copy,              ANY, ANY => 256, 8, 1;
    Pack,              ANY, ANY => 256, 2, 1;
    // 16 bytes in flight for each thread fill the memory system.
    Transform,           1, ANY => 256, 4, 1;
    Transform,           3, ANY => 256, 2, 1;
    Transform,         ANY, ANY => 256, 1, 1;
    ForEach,           ANY, 1 << 18 => 256, 1, 1;
    ForEach,           ANY, ANY => 256, 4, 1;
    Gather,            ANY, ANY => 256, 4, 1;
    Scatter,           ANY, ANY => 256, 4, 1;

    // About 32 registers of items and 40 bytes of workgroup memory for each thread.
    Reduce,              1, ANY => 256, 8, 4;
    Reduce,              2, ANY => 256, 4, 4;
    Reduce,              4, ANY => 256, 2, 2;
    Reduce,              8, 1 << 17 => 256, 1, 4;
    Reduce,              6, ANY => 128, 4, 4;
    Reduce,              8, ANY => 256, 1, 8;
    Reduce,            ANY, ANY => 256, 1, 1;
    Scan,                1, ANY => 256, 8, 4;
    Scan,                2, ANY => 256, 4, 4;
    Scan,                4, ANY => 256, 2, 2;
    Scan,              ANY, ANY => 256, 1, 1;
    SerialFold,        ANY, ANY =>  64, 1, 16;
    Compact,             4, ANY => 256, 8, 4;
    Compact,           ANY, 1 << 15 => 256, 1, 1;
    Compact,           ANY, ANY => 256, 4, 1;

    KeyedReduce,         1, ANY => 256, 3, 6;
    KeyedReduce,         3, ANY => 256, 2, 4;
    KeyedReduce,       ANY, ANY => 256, 1, 2;
    SegmentedReduce,     1, ANY => 256, 3, 8;
    SegmentedReduce,     3, ANY => 256, 2, 4;
    SegmentedReduce,   ANY, ANY => 256, 1, 2;
    RowReduce,           2,  64 => 256, 1, 4;
    RowReduce,           2, ANY => 256, 1, 16;
    RowReduce,           4, ANY => 256, 1, 4;
    RowReduce,         ANY, ANY => 256, 1, 2;
    RowScan,             1, ANY => 256, 1, 8;
    RowScan,             2, ANY => 256, 1, 4;
    RowScan,             4, ANY => 256, 1, 2;
    RowScan,           ANY, ANY => 256, 1, 1;
    Axis,                4,   4 => 256, 1, 4;
    Axis,                1, ANY => 256, 1, 16;
    Axis,                2, ANY => 256, 1, 8;
    Axis,                4, ANY => 256, 1, 4;
    Axis,              ANY, ANY => 256, 1, 2;
    RowTopK,           ANY,  64 => 256, 1, 4;
    RowTopK,             2, ANY => 256, 1, 16;
    RowTopK,           ANY, ANY => 256, 1, 8;
    RowSelect,           1, ANY => 256, 1, 8;
    RowSelect,         ANY, ANY => 256, 1, 4;
    Winners,           ANY, ANY => 256, 1, 1;
    Pyramid,           ANY, ANY => 256, 16, 1;
    Expand,            ANY, 1 << 18 => 256, 4, 1;
    Expand,            ANY, ANY => 256, 16, 1;

    Histogram,           1, ANY => 256, 16, 1;
    Histogram,           3, ANY => 256, 8, 1;
    Histogram,           7, ANY => 256, 4, 1;
    Histogram,          15, ANY => 256, 2, 1;
    Histogram,         ANY, ANY => 256, 1, 1;
    ByteHistogram,     ANY, ANY => 256, 4, 1;
    ScatterReduce,     ANY, ANY => 256, 8, 1;
    ScatterFew,        ANY, ANY => 256, 2, 1;
    Search,            ANY, 1 << 17 => 256, 1, 1;
    Search,              1, ANY => 256, 8, 1;
    Search,            ANY, ANY => 256, 4, 1;
    // 11 KiB of workgroup memory.
    Merge,               1, ANY => 256, 1, 11;
    Merge,               2, ANY => 256, 1, 5;
    Merge,             ANY, ANY => 256, 1, 3;
    MergeSort,           1, ANY => 256, 1, 11;
    MergeSort,           2, ANY => 256, 1, 7;
    MergeSort,         ANY, ANY => 256, 1, 3;
    MergeBuckets,        1, ANY => 256, 1, 11;
    MergeBuckets,        2, ANY => 256, 1, 5;
    MergeBuckets,      ANY, ANY => 256, 1, 3;
    TopK,                1, ANY => 256, 16, 1;
    TopK,              ANY, ANY => 256, 8, 1;
    TopKDelegates,     ANY, 1 << 17 => 256, 1, 4;
    TopKDelegates,     ANY, ANY => 256, 4, 4;
    TopKRank,          ANY, ANY => 256, 8, 1;

    SortOneTile,         1, ANY => 256, 1, 8;
    SortOneTile,       ANY, ANY => 256, 1, 4;
    SortDraw,            2, 1024 => 256, 4, 1;
    SortDraw,            1, 2048 => 256, 8, 1;
    SortDraw,          ANY, 8192 => 256, 1, 1;
    SortDraw,          ANY, ANY => 256, 2, 1;
    SortRankSamples,   ANY, ANY => 256, 4, 1;
    SortDeal,          ANY, 1 << 17 => 256, 1, 4;
    SortDeal,            2, ANY => 256, 1, 8;
    SortDeal,          ANY, ANY => 256, 1, 6;
    SortBuckets,         1, 1 << 16 => 256, 1, 8;
    SortBuckets,         1, ANY => 256, 1, 14;
    SortBuckets,       ANY, ANY => 256, 1, 7;
    SortHistogram,       1, ANY => 256, 16, 1;
    SortHistogram,     ANY, ANY => 256, 8, 1;
    SortScanCounts,    ANY, ANY => 256, 1, 8;
    // Longer stretches of one digit store faster, so these are as large as 64 registers allow.
    SortKeys,            1, ANY => 256, 2, 10;
    SortKeys,          ANY, ANY => 256, 3, 4;
    SortCountedKeys,     1, ANY => 256, 2, 9;
    SortCountedKeys,   ANY, ANY => 256, 3, 4;
    SortPairs,           1, 1 << 21 => 256, 2, 8;
    SortPairs,           1, ANY => 256, 2, 10;
    SortPairs,         ANY, ANY => 256, 3, 4;
    SortNetwork,         1, 512 => 128, 1, 8;
    SortNetwork,         1, ANY => 256, 1, 8, 16 KiB;
    SortNetwork,       ANY, ANY => 128, 1, 8;
    SortRows,          ANY, 2048 => 256, 1, 8;
    SortRows,          ANY, ANY => 256, 1, 16, 32 KiB;
    SortRows,          ANY, ANY => 256, 2, 8;
    // Fills 16 KiB of workgroup memory.
    SortShortSegments, ANY, ANY => 256, 1, 14;
    Transpose,         ANY, ANY => 256, 8, 1;
};

/// An M1's core holds two workgroups only if a thread has at most 208 half-registers.
pub(super) const APPLE: Tuning =
    Tuning { tiles: &[FEW_ITEMS, APPLE_TILES, DEFAULT_TILES], ..DEFAULT };

const APPLE_TILES: &[Rule] = rules! {
    SortBuckets,         1, ANY => 256, 1, 8;
    SortRows,          ANY, ANY => 256, 1, 10;
    SortShortSegments, ANY, ANY => 256, 1, 10;
};

/// A Mali's thread has 64 registers. These tiles fit them in kernels that use no subgroups. With
/// subgroups, Mesa's compiler spills even the smallest tiles. It also spills the sample sort.
pub(super) const ARM: Tuning = Tuning {
    tiles: &[FEW_ITEMS, ARM_TILES, DEFAULT_TILES],
    words_in_flight: 16,
    sampled_items: 0,
    ..DEFAULT
};

const ARM_TILES: &[Rule] = rules! {
    Scan,                1, ANY => 256, 4, 2;
    Scan,                2, ANY => 256, 2, 2;
    Axis,                4,   4 => 256, 1, 4;
    Axis,                1, ANY => 256, 1, 8;
    RowTopK,           ANY,  64 => 256, 1, 4;
    RowTopK,           ANY, ANY => 256, 1, 6;
    ScatterReduce,     ANY, ANY => 256, 4, 1;
    MergeSort,           1, ANY => 256, 1, 7;
    TopK,              ANY, ANY => 256, 8, 1;
    SortKeys,            1, ANY => 256, 2, 5;
    SortKeys,          ANY, ANY => 256, 2, 3;
    SortCountedKeys,     1, ANY => 256, 2, 5;
    SortCountedKeys,   ANY, ANY => 256, 2, 3;
    SortPairs,           1, ANY => 256, 2, 4;
    SortPairs,         ANY, ANY => 256, 2, 3;
    SortRows,          ANY, ANY => 256, 1, 4;
    SortShortSegments, ANY, ANY => 256, 1, 4;
};

/// A kernel that needs too many registers for 16 lanes gets 8, and half as many threads in flight.
pub(super) const INTEL: Tuning =
    Tuning { tiles: &[FEW_ITEMS, INTEL_TILES, DEFAULT_TILES], ..DEFAULT };

const INTEL_TILES: &[Rule] = rules! {
    KeyedReduce,         1, ANY => 256, 2, 6;
    ScatterReduce,     ANY, ANY => 256, 6, 1;
};

/// What follows from NVIDIA's architecture, and not from a GPU's size.
pub(super) const NVIDIA: Tuning =
    Tuning { tiles: &[FEW_ITEMS, NVIDIA_TILES, DEFAULT_TILES], ..DEFAULT };

/// Every generation allows 1,024 threads with 64 registers each. Twice the threads halve the tiles.
const NVIDIA_TILES: &[Rule] = rules! {
    Scan,                1, ANY => 512, 8, 4, 32 KiB;
    Scan,                2, ANY => 512, 4, 4, 32 KiB;
    Compact,             4, ANY => 384, 8, 4, 32 KiB;
    KeyedReduce,         1, ANY => 256, 4, 6;
    SegmentedReduce,     1, ANY => 256, 4, 8;
    RowTopK,             2,  64 => 256, 1, 4;
    RowTopK,             2, 2048 => 128, 1, 16;
    RowTopK,             2, ANY => 256, 1, 32;
    RowSelect,           1, ANY => 512, 1, 8;
    ScatterReduce,     ANY, ANY => 512, 8, 1;
    MergeSort,           1, ANY => 256, 1, 11;
    MergeSort,           2, ANY => 256, 1, 7;
    MergeSort,           4, 1 << 16 => 256, 1, 3;
    MergeSort,           4, ANY => 256, 1, 5, 32 KiB;
    SortOneTile,         1, ANY => 512, 1, 4, 32 KiB;
    SortOneTile,       ANY, ANY => 512, 1, 2, 32 KiB;
    SortKeys,            1, ANY => 512, 2, 10, 32 KiB;
    SortKeys,          ANY, ANY => 512, 3, 4, 32 KiB;
    SortCountedKeys,     1, ANY => 512, 2, 9, 32 KiB;
    SortCountedKeys,   ANY, ANY => 512, 3, 4, 32 KiB;
    SortPairs,           1, ANY => 512, 2, 8, 32 KiB;
    SortPairs,         ANY, ANY => 512, 3, 4, 32 KiB;
};

/// It has 132 multiprocessors, as the H200 does. An idle workgroup takes 0.6 ns, and an indirect
/// dispatch 5.7 µs extra.
pub(super) const H100: Tuning = Tuning {
    tiles: &[H100_TILES, NVIDIA_TILES, DEFAULT_TILES],
    direct_groups: 10_000,
    resident_groups: 4 * 132,
    searching_tiles: 1536,
    supertile: 128,
    listed_items: 8,
    segment_groups: 3 * 132,
    ranked_by_group: 8,
    merge_searches: 1 << 14,
    bucket_wave: 128,
    sampled_items: 1 << 20,
    ..NVIDIA
};

/// At each capacity, the smallest tile of which a multiprocessor gets no more than about two.
const H100_TILES: &[Rule] = rules! {
    Reduce,              2, 1 << 17 => 256, 1, 4;
    Reduce,              1, ANY => 256, 8, 4;
    Reduce,              2, 1 << 20 => 256, 4, 4;
    Reduce,              2, ANY => 256, 8, 4, 32 KiB;
    Scan,                2, 1 << 17 => 256, 2, 2;
    Scan,                1, 1 << 18 => 256, 4, 2;
    Scan,                1, 1 << 19 => 256, 4, 4;
    Scan,                1, ANY => 256, 8, 4;
    Scan,                2, 1 << 20 => 256, 4, 4;
    Scan,                2, ANY => 128, 8, 4;
    Compact,             4, 1 << 17 => 256, 1, 4;
    Compact,             4, 1 << 20 => 256, 4, 4;
    Compact,             4, 1 << 22 => 256, 8, 4;
    KeyedReduce,         1, 1 << 17 => 256, 1, 4;
    KeyedReduce,         1, 1 << 20 => 256, 2, 6;
    SegmentedReduce,     1, 1 << 17 => 128, 1, 8;
    SegmentedReduce,     1, 1 << 19 => 256, 1, 8;
    Expand,            ANY, 1 << 19 => 256, 4, 1;
    Expand,            ANY, 5 << 19 => 256, 8, 1;
    Search,              1, 1 << 17 => 256, 1, 1;
    Search,              1, 1 << 23 => 256, 8, 1;
    Search,              1, ANY => 128, 8, 1;
    Merge,               1, 1 << 17 => 256, 1, 3;
    MergeSort,           1, 1 << 18 => 512, 1, 9, 32 KiB;
    MergeSort,           1, ANY => 256, 1, 17, 32 KiB;
    TopK,                1, ANY => 512, 8, 1, 32 KiB;
    TopKRank,          ANY, ANY => 256, 16, 1;
    Histogram,           1, 1 << 17 => 256, 4, 1;
    ByteHistogram,     ANY, 1 << 17 => 256, 8, 1;
    ByteHistogram,     ANY, ANY => 256, 16, 1;
    ScatterReduce,     ANY, 1 << 17 => 256, 4, 1;
    SortShortSegments, ANY, 1 << 17 => 256, 1, 4;
    SortShortSegments, ANY, 1 << 19 => 256, 1, 8;
    SortShortSegments, ANY, 3 << 20 => 256, 1, 12;
    SortDeal,          ANY, 1 << 16 => 256, 1, 2;
    SortDeal,          ANY, 1 << 18 => 512, 1, 4, 32 KiB;
    SortDeal,            1, 1 << 19 => 256, 1, 8;
    SortDeal,            1, ANY => 512, 1, 8, 32 KiB;
    SortBuckets,       ANY, 1 << 16 => 512, 1, 4, 32 KiB;
    SortBuckets,         1, 1 << 18 => 1024, 1, 6, 48 KiB;
    SortBuckets,         1, ANY => 1024, 1, 11, 48 KiB;
    SortBuckets,       ANY, ANY => 512, 1, 11, 48 KiB;
    MergeBuckets,        1, 1 << 16 => 512, 1, 5;
    MergeBuckets,        1, 1 << 18 => 512, 1, 11, 32 KiB;
    MergeBuckets,        1, ANY => 1024, 1, 9, 48 KiB;
    MergeBuckets,        2, 1 << 16 => 256, 1, 7;
    MergeBuckets,        2, ANY => 512, 1, 9, 48 KiB;
    MergeBuckets,      ANY, 1 << 16 => 256, 1, 5, 32 KiB;
    MergeBuckets,      ANY, ANY => 512, 1, 5, 48 KiB;
    SortKeys,            1, 1 << 18 => 256, 1, 8;
    SortKeys,          ANY, 1 << 18 => 256, 1, 8, 32 KiB;
    SortKeys,          ANY, 1 << 20 => 512, 2, 4, 32 KiB;
    SortPairs,           1, 1 << 18 => 256, 1, 8;
    SortPairs,         ANY, 1 << 18 => 256, 1, 8, 32 KiB;
    SortHistogram,     ANY, 1 << 19 => 256, 8, 1;
};

/// A software driver spends longer compiling an unrolled kernel than running it.
pub(crate) const SOFTWARE: Tuning = Tuning {
    tiles: &[SOFTWARE_TILES, DEFAULT_TILES],
    direct_groups: 16,
    browser_direct_groups: 16,
    resident_groups: 64,
    segment_groups: 64,
    inlined_groups: 1,
    summed_tiles: 64,
    searching_tiles: 16,
    words_in_flight: 8,
    ..DEFAULT
};

const SOFTWARE_TILES: &[Rule] = rules! {
    Reduce,              2, ANY => 256, 4, 2;
    Scan,                2, ANY => 256, 4, 2;
    KeyedReduce,         1, ANY => 256, 4, 4;
    SegmentedReduce,     1, ANY => 256, 4, 4;
    SortKeys,            1, ANY => 256, 2, 6;
    SortCountedKeys,     1, ANY => 256, 2, 6;
    SortPairs,           1, ANY => 256, 2, 6;
    SortRows,          ANY, ANY => 256, 1, 8;
    SortShortSegments, ANY, ANY => 256, 1, 8;
};

/// The largest tiles in a browser, where a broadcast takes a word of workgroup memory for each thread.
pub(crate) const BROWSER: &[Rule] = rules! {
    SortShortSegments, ANY, ANY => 256, 1, 16, 32 KiB;
    SortShortSegments, ANY, ANY => 256, 1, 13;
};

/// The largest tiles where FXC may be the compiler, to keep each shader to about 6 s.
pub(crate) const FXC: &[Rule] = rules! {
    Scan,                1, ANY => 256, 4, 4;
    Scan,                2, ANY => 256, 4, 2;
    SegmentedReduce,     1, ANY => 256, 2, 8;
    SortKeys,            1, ANY => 256, 2, 10;
    SortKeys,          ANY, ANY => 256, 3, 4;
    SortCountedKeys,     1, ANY => 256, 2, 9;
    SortCountedKeys,   ANY, ANY => 256, 3, 4;
    SortPairs,           1, ANY => 256, 2, 8;
    SortPairs,         ANY, ANY => 256, 3, 4;
    SortRows,          ANY, ANY => 256, 1, 6;
    SortShortSegments, ANY, ANY => 256, 1, 6;
};
