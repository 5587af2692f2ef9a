//! The tiles and the other numbers that differ from device to device. A kernel asserts what it needs of
//! its tile, so a choice that compiles gives correct results.

mod table;

use table::{APPLE, ARM, DEFAULT, H100, INTEL, NVIDIA};
pub(crate) use table::{BROWSER, FXC, SOFTWARE};

/// PCI numbers.
pub(crate) mod vendor {
    pub const AMD: u32 = 0x1002;
    pub const APPLE: u32 = 0x106b;
    pub const ARM: u32 = 0x13b5;
    pub const IMAGINATION: u32 = 0x1010;
    pub const INTEL: u32 = 0x8086;
    pub const NVIDIA: u32 = 0x10de;
    pub const QUALCOMM: u32 = 0x5143;
}

/// The items that a workgroup handles at once. In each of its `rounds`, a thread takes a `chunk` of
/// neighbouring items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub threads: u32,
    pub rounds: u32,
    pub chunk: u32,
}

impl Tile {
    /// For a kernel that only moves a scalar.
    pub const ONE: Self = Self { threads: 1, rounds: 1, chunk: 1 };

    /// Each thread's items.
    pub fn items(self) -> u32 {
        self.rounds * self.chunk
    }

    /// The workgroup's items.
    pub fn size(self) -> u32 {
        self.threads * self.items()
    }
}

/// The kinds of kernel, each of which has its own tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Its items are single words.
    Copy,
    /// Its items are words of smaller ones.
    Pack,
    /// Also the last step of a `ScatterReduce` that sorts.
    Transform,
    /// It loops over a thread's items.
    ForEach,
    /// Also what makes indices local.
    Gather,
    /// Also a `ScatterReduce` by atomics into many places.
    Scatter,
    Reduce,
    /// Needs `rounds` to be a multiple of `chunk`.
    Scan,
    /// Folds items that are too wide for workgroup memory.
    SerialFold,
    /// A thread has at most 32 items: fewer than it lists at a time, or a multiple of that.
    Compact,
    KeyedReduce,
    /// Needs `chunk` to divide 32.
    SegmentedReduce,
    /// A row's width stands for the capacity here, down to `RowTopK`, and `threads` is a power of two.
    RowReduce,
    RowScan,
    /// Folds along an axis that is not the last.
    Axis,
    RowTopK,
    /// Selects from a row. `threads` is a power of two.
    RowSelect,
    /// A thread has one item. Also the reduction of ranges, and the survey of a sort's segments.
    Winners,
    /// Its size is a power of 8.
    Pyramid,
    Expand,
    Histogram,
    /// Its items are words of four bytes.
    ByteHistogram,
    /// Its size is at most 4,096.
    ScatterReduce,
    /// Combines into few places by any monoid, or adds up partial totals. `threads` is a power of two from 64.
    ScatterFew,
    /// Its size must be a power of two.
    Search,
    /// An odd `chunk` starts the threads in different banks.
    Merge,
    /// As `Merge`. `threads` is a power of two from 64, of which passes after the first have half.
    MergeSort,
    /// The merges of a sample sort's bucket. `threads` is a power of two, and the tile shrinks to fit workgroup memory.
    MergeBuckets,
    TopK,
    TopKDelegates,
    /// Its size is the most candidates that are ranked by comparing all pairs.
    TopKRank,
    SortOneTile,
    /// The samples stand for the capacity, and its size is a power of two.
    SortDraw,
    SortRankSamples,
    /// `threads` is a power of two from 256.
    SortDeal,
    /// `threads` is a power of two, with at least 2 items each. The tile shrinks to fit workgroup memory.
    SortBuckets,
    SortHistogram,
    SortScanCounts,
    /// A pass of a sort, whose keys go through workgroup memory a round at a time.
    SortKeys,
    /// The same without look-back.
    SortCountedKeys,
    /// The same with values, or with keys that take registers to encode.
    SortPairs,
    /// A row's width stands for the capacity.
    SortRows,
    /// The same for short rows. A thread's items are a power of two.
    SortNetwork,
    SortShortSegments,
    /// Its items are single words, and its size is a power of two.
    Transpose,
}

/// A kernel's tile for items of at most so many words, and at most so many of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    kind: Kind,
    words: u32,
    capacity: u32,
    tile: Tile,
    /// The workgroup memory that it needs, or 0 if every device has enough.
    kib: u32,
}

/// What a device allows a workgroup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub threads: u32,
    pub kib: u32,
}

macro_rules! tuning {
    ($($(#[doc = $doc:literal])* $(#[cfg($gate:meta)])? $name:ident: $type:ty,)*) => {
        /// The row of a class of devices.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            /// Its own rules, and then those that it falls back on. The first that applies wins.
            tiles: &'static [&'static [Rule]],
            $($(#[doc = $doc])* $(#[cfg($gate)])? pub $name: $type,)*
        }

        impl Tuning {
            #[cfg(feature = "_testing")]
            fn set_number(&mut self, name: &str, value: &str) -> Option<Result<(), String>> {
                let bad = |type_| format!("is `{value}`, and must be a {type_}");
                match name {
                    $(stringify!($name) => Some(
                        value.parse().map(|value| self.$name = value).map_err(|_| bad(stringify!($type)))
                    ),)*
                    _ => None,
                }
            }
        }
    };
}

tuning! {
    /// Up to this many workgroups, launching idle ones costs less than an indirect dispatch.
    direct_groups: u32,
    /// The same in a browser. Chrome makes and frees a buffer to validate each indirect dispatch, which
    /// can take the host over 500 µs.
    browser_direct_groups: u32,
    /// The workgroups of a kernel that loops over its tiles: enough to fill the GPU.
    resident_groups: u32,
    /// A plan's first kernel computes the GPU lengths, in a variant of its shader, if it has at most so many
    /// workgroups.
    inlined_groups: u32,
    /// Up to so many tiles each search for where they begin, which spares a dispatch.
    searching_tiles: u32,
    /// Without look-back, up to so many tiles each add up the aggregates before them.
    summed_tiles: u32,
    /// The steps that a team takes through one row, before a few rows are shared among several teams.
    row_steps: u32,
    /// The same with rows enough to fill the GPU. Rounding errors grow with it.
    most_row_steps: u32,
    /// Up to so many items, a few uneven segments get a workgroup each. One may then have to take all items.
    unbalanced_items: u32,

    /// The tiles of a supertile, whose aggregate a look-back publishes too.
    supertile: u32,
    /// The words that each thread of a compaction loads at once, in straight code.
    words_in_flight: u32,
    /// The items for each thread that a selection emits at a time.
    listed_items: u32,
    /// The greatest capacity at which a sample sort keeps up with four radix passes, even on clustered keys.
    /// It beats the passes of a merge sort up to twice as far.
    sampled_items: u32,
    /// The buckets of a sample sort that fill the GPU.
    bucket_wave: u32,
    /// The workgroups that sort short segments, unless each would then have too many tiles.
    segment_groups: u32,
    /// The candidates that each workgroup of top-k ranks.
    ranked_by_group: u32,
    /// Each tile of a merge sort's pass makes every cut of its two lists, which spares a dispatch, if that
    /// takes at most so many searches in all.
    merge_searches: u32,
    /// The most tiles that a workgroup of such a pass merges in turn, each while the next one loads.
    merged_tiles: u32,

    /// For tests: every nth tile publishes nothing, which forces the fallback. 0 withholds none.
    withhold_every: u32,
    /// For tests: every sample is the least key, so that one bucket gets all items.
    useless_samples: bool,
    /// For tests: every guess of ranks counts as wrong.
    disprove: bool,
    /// Tiles are chosen as for at least so many items.
    #[cfg(feature = "_testing")]
    least_capacity: u32,
}

impl Tuning {
    /// The row of a GPU, by its vendor's PCI number and its name. A browser names only the architecture.
    pub fn of(vendor: u32, name: &str) -> Self {
        match vendor {
            vendor::NVIDIA if ["H100", "H200", "hopper"].iter().any(|it| name.contains(it)) => H100,
            vendor::NVIDIA => NVIDIA,
            vendor::INTEL => INTEL,
            vendor::ARM => ARM,
            vendor::APPLE => APPLE,
            _ => DEFAULT,
        }
    }

    /// Its first tile that applies and fits the `room`, unless one of the `caps` is smaller.
    pub fn tile(&self, caps: &[Rule], kind: Kind, words: u32, len: u32, room: Room) -> Tile {
        #[cfg(feature = "_testing")]
        let len = len.max(self.least_capacity);
        let applies = |rule: &&Rule| {
            (rule.kind == kind && words <= rule.words && len <= rule.capacity)
                && (rule.tile.threads <= room.threads && rule.kib <= room.kib)
        };
        let own = self.tiles.iter().copied().flatten().find(applies);
        let own = own.expect("the default row covers every case").tile;
        let cap = caps.iter().find(applies).map(|cap| cap.tile);
        cap.filter(|cap| cap.size() < own.size()).unwrap_or(own)
    }

    /// Replaces a number, or gives a kernel the tile `THREADSxROUNDSxCHUNK`: in every case, or up to
    /// the bounds in `KIND:WORDS:CAPACITY`.
    #[cfg(feature = "_testing")]
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        if let Some(outcome) = self.set_number(name, value) {
            return outcome;
        }
        let mut parts = name.split(':');
        let name = parts.next().unwrap_or_default();
        let mut bound = || parts.next().map_or(Ok(u32::MAX), str::parse);
        let (Ok(words), Ok(capacity)) = (bound(), bound()) else {
            return Err("must be a kernel, which may have bounds as in `Scan:1:65536`".into());
        };
        let mut kinds = DEFAULT.tiles.iter().copied().flatten().map(|rule| rule.kind);
        let kind = kinds.find(|kind| format!("{kind:?}") == name);
        let kind = kind.ok_or("is no kernel or number of the tuning table")?;
        let sizes = Vec::from_iter(value.split('x').map(|size| size.parse().unwrap_or(0)));
        let [threads @ 1..=u32::MAX, rounds @ 1..=u32::MAX, chunk @ 1..=u32::MAX] = sizes[..]
        else {
            return Err(format!("is `{value}`, and must be a tile such as `256x2x4`"));
        };
        let tile = Tile { threads, rounds, chunk };
        let own = vec![Rule { kind, words, capacity, tile, kib: 0 }].leak();
        self.tiles = [&[&*own], self.tiles].concat().leak();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEAST: Room = Room { threads: 256, kib: 16 };

    #[test]
    fn a_default_device_has_a_tile_for_every_case_in_every_row() {
        for row in [DEFAULT, APPLE, ARM, INTEL, NVIDIA, H100, SOFTWARE] {
            for rule in row.tiles.iter().copied().flatten().chain(FXC).chain(BROWSER) {
                assert!(row.tile(&[], rule.kind, u32::MAX, u32::MAX, LEAST).size() > 0);
            }
        }
    }

    #[test]
    fn a_row_falls_back_where_its_tile_does_not_fit() {
        let size =
            |kind, (threads, kib)| H100.tile(&[], kind, 2, u32::MAX, Room { threads, kib }).size();
        let rooms = [(1024, 32), (1024, 16), (256, 32)];
        assert_eq!(rooms.map(|room| size(Kind::SortKeys, room)), [6144, 3072, 3072]);
        assert_eq!(rooms.map(|room| size(Kind::SortRows, room)), [4096; 3]);
    }

    #[test]
    fn overrides_are_checked() {
        let mut row = DEFAULT;
        assert_eq!((row.set("Scan", "64x2x1"), row.set("supertile", "3")), (Ok(()), Ok(())));
        assert_eq!(
            row.tile(&[], Kind::Scan, 9, 9, LEAST),
            Tile { threads: 64, rounds: 2, chunk: 1 }
        );
        assert_eq!((row.supertile, row.set("Scan:2:100", "128x1x1")), (3, Ok(())));
        let threads = |(words, len)| row.tile(&[], Kind::Scan, words, len, LEAST).threads;
        assert_eq!([(2, 100), (3, 100), (2, 101)].map(threads), [128, 64, 64]);
        let misspelt = [("Scna", "1x1x1"), ("Scan:x", "1x1x1")];
        let bad_values = [("Scan", "64"), ("Scan", "0x1x1"), ("supertile", "x")];
        for (name, value) in misspelt.into_iter().chain(bad_values) {
            assert!(row.set(name, value).is_err(), "{name}={value}");
        }
    }
}
