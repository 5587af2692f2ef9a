//! Every number that is chosen for speed. A kernel asserts what it needs of its tile, so a choice
//! that compiles gives correct results.

mod table;

use table::{APPLE, ARM, DEFAULT, H100, INTEL, NVIDIA};
pub(crate) use table::{BROWSER, FXC, SOFTWARE};

/// What a workgroup handles: `rows` rows, in each of which a thread has `run` neighbouring items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub threads: u32,
    pub rows: u32,
    pub run: u32,
}

impl Tile {
    /// For a kernel that only moves a scalar.
    pub const ONE: Self = Self { threads: 1, rows: 1, run: 1 };

    /// Each thread's items.
    pub fn items(self) -> u32 {
        self.rows * self.run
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
    /// Also what makes indices local.
    Gather,
    Scatter,
    Reduce,
    /// Needs `rows` to be a multiple of `run`.
    Scan,
    /// Folds items that are too wide for workgroup memory.
    SerialFold,
    /// A thread has at most 32 items: fewer than it lists at a time, or a multiple of that.
    Compact,
    KeyedReduce,
    /// Needs `run` to divide 32.
    SegmentedReduce,
    /// A row's width stands for the capacity here, down to `RowTopK`, and `threads` is a power of two.
    RowReduce,
    RowScan,
    /// Folds along an axis that is not the last.
    Axis,
    RowTopK,
    /// A thread has one item.
    Winners,
    /// A thread has one item.
    SumLengths,
    Expand,
    Histogram,
    /// Its items are words of four bytes.
    ByteHistogram,
    /// Its size is at most 4,096.
    ScatterReduce,
    /// Its size must be a power of two.
    Search,
    /// An odd `run` starts the threads in different banks.
    Merge,
    /// As `Merge`. `threads` is a power of two from 64, of which passes after the first have half.
    MergeSort,
    TopK,
    /// Its size must be a power of two, and `run` at most `smallest_heat`.
    TopKHeats,
    /// Its size is the most candidates that are ranked by comparing all pairs.
    TopKRank,
    SortOneTile,
    SortHistogram,
    SortScanCounts,
    /// A pass of a sort, whose keys go through workgroup memory a row at a time.
    SortKeys,
    /// The same without look-back.
    SortCountedKeys,
    /// The same with values, or with keys that take registers to encode.
    SortPairs,
    /// A row's width stands for the capacity.
    SortRows,
    /// The same along an axis that is not the last, which takes more workgroup memory.
    SortAxis,
    SortShortSegments,
    SortSurvey,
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
    /// Whether it takes more workgroup memory than every device has, up to 32 KiB.
    is_large: bool,
}

/// What a device allows a workgroup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub threads: u32,
    pub for_large_tiles: bool,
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
            /// The numbers by name, for templates.
            pub fn numbers(&self) -> Vec<(&'static str, u32)> {
                vec![$($(#[cfg($gate)])? (stringify!($name), self.$name.into())),*]
            }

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
    /// A plan of one dispatch of up to so many workgroups computes its GPU lengths itself, in a
    /// variant of its shader.
    inlined_groups: u32,
    /// It does not if scalars of one buffer, which would share a binding, span more bytes than this.
    inlined_bytes: u32,
    /// A scratch buffer's size is rounded up to one of so many steps between two powers of two, which
    /// spares a slowly growing job from allocating every frame.
    scratch_steps: u32,
    /// Up to so many tiles each search for where they begin, which spares a dispatch.
    searching_tiles: u32,
    /// Without look-back, up to so many tiles each add up the totals before them.
    summed_tiles: u32,
    /// The tiles that a workgroup takes of one row, before rows are shared among several.
    row_steps: u32,
    /// The same along an axis with rows enough to fill the GPU. Rounding errors grow with it.
    axis_steps: u32,
    /// The most threads that share a segment along an axis that is not the last. A power of two.
    axis_strips: u32,
    /// The same for too few items to fill the GPU, where steps cost more than scattered loads.
    few_axis_strips: u32,

    /// The widest total that is posted, and the most tiles that look back.
    look_back_words: u32,
    look_back_tiles: u32,
    /// The tiles that are posted once more as a block.
    block_tiles: u32,
    /// Each thread of the workgroup that ends a reduction watches at most so many posts, and so many
    /// words of them.
    watched_posts: u32,
    watched_words: u32,
    /// Posts start at multiples of so many words.
    post_words: u32,
    /// Up to so many words of posts belong to their plan. More go in scratch memory, cleared on each run.
    state_words: u32,
    /// How many tiles a sort's look-back watches at once for each digit.
    sort_window: u32,
    /// How often a look-back polls a tile before it recomputes it.
    spins: u32,

    /// The words that each thread of a compaction loads at once, in straight code.
    words_in_flight: u32,
    /// The items for each thread that a selection emits at a time, and the heads that an encoder of runs
    /// does. Either lists a tile's marks if they are no more.
    listed_items: u32,
    listed_heads: u32,
    /// Wider items, or longer chains of operators, make a compaction loop where it would unroll.
    unrolled_words: u32,
    unrolled_operators: u32,
    /// Wider items are scattered a word to a thread, so that their loads coalesce.
    scattered_words: u32,
    /// From this width, a sort gathers its values once instead of carrying them through each pass.
    gathered_words: u32,

    /// Whether a sort tries ranks from bare atomics first. Without subgroups it always does.
    guess_ranks: bool,
    /// How many keys of each thread it looks at to tell if digits are too skewed for that.
    skew_samples: u32,
    /// The most turns of the loop that matches digits with subgroups. More compile faster.
    rank_parts: u32,
    /// The most threads in a pass over long segments, each of which ends in a part-empty tile.
    segment_pass_threads: u32,
    /// The workgroups that sort short segments, unless each would then have more tiles than
    /// `segment_tiles`.
    segment_groups: u32,
    segment_tiles: u32,
    /// The most of those workgroups for each tile of items.
    segment_groups_per_tile: u32,
    /// Narrower segments are sorted faster by comparing all pairs than by digits.
    counted_width: u32,
    /// A whole workgroup lists the tiles of a segment that has more than this.
    listed_tiles: u32,
    /// The bits that a step of top-k settles.
    top_k_bits: u32,
    /// It has room for k / `top_k_slack` spare candidates, which lets it stop early.
    top_k_slack: u32,
    /// The candidates that each workgroup of top-k ranks.
    ranked_by_group: u32,
    /// Top-k holds a tournament if its heats can have at least so many keys, and gives them at most
    /// so many.
    smallest_heat: u32,
    largest_heat: u32,
    /// The most threads that pick from a part of a row, unless k needs more. A power of two.
    picking_team: u32,
    /// Above this k, a top-k of rows that a workgroup could sort does sort them.
    picked_from_short_rows: u32,
    /// Each tile of a merge sort's pass makes every cut of its two runs, which spares a dispatch, if that
    /// takes at most so many searches in all.
    merge_searches: u32,
    /// The probes of a search that interpolate, before it falls back on halving.
    search_guesses: u32,
    /// A histogram's counters in workgroup memory.
    histogram_slots: u32,
    /// Up to so many times as many bins are counted there a slice at a time.
    histogram_slices: u32,
    /// The most groups whose float sums a workgroup keeps, in three words each.
    summed_groups: u32,
    /// Run-length decoding keeps one offset for so many runs.
    offset_stride: u32,

    /// Tiles are chosen as for at least so many items.
    #[cfg(feature = "_testing")]
    least_capacity: u32,
    /// Every nth tile posts nothing, which forces the fallback. 0 withholds none.
    #[cfg(feature = "_testing")]
    withhold_every: u32,
    /// Every guess of ranks counts as wrong.
    #[cfg(feature = "_testing")]
    disprove: bool,
}

impl Tuning {
    /// The row of a GPU, by its vendor's PCI number and its name. A browser names only the architecture.
    pub fn of(vendor: u32, name: &str) -> Self {
        match vendor {
            0x10de if ["H100", "H200", "hopper"].iter().any(|it| name.contains(it)) => H100,
            0x10de => NVIDIA,
            0x8086 => INTEL,
            0x13b5 => ARM,
            _ if vendor == 0x106b || name.starts_with("Apple") => APPLE,
            _ => DEFAULT,
        }
    }

    /// Its first tile that applies and fits the `room`, unless one of the `caps` is smaller.
    pub fn tile(&self, caps: &[Rule], kind: Kind, words: u32, len: u32, room: Room) -> Tile {
        #[cfg(feature = "_testing")]
        let len = len.max(self.least_capacity);
        let applies = |rule: &&Rule| {
            (rule.kind == kind && words <= rule.words && len <= rule.capacity)
                && (rule.tile.threads <= room.threads && (room.for_large_tiles || !rule.is_large))
        };
        let own = self.tiles.iter().copied().flatten().find(applies);
        let own = own.expect("the default row covers every case").tile;
        caps.iter()
            .find(applies)
            .map(|cap| cap.tile)
            .filter(|cap| cap.size() < own.size())
            .unwrap_or(own)
    }

    /// Replaces a number, or gives a kernel the tile `THREADSxROWSxRUN`: in every case, or up to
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
        let [threads @ 1..=u32::MAX, rows @ 1..=u32::MAX, run @ 1..=u32::MAX] = sizes[..] else {
            return Err(format!("is `{value}`, and must be a tile such as `256x2x4`"));
        };
        let tile = Tile { threads, rows, run };
        let own = vec![Rule { kind, words, capacity, tile, is_large: false }].leak();
        self.tiles = [&[&*own], self.tiles].concat().leak();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEAST: Room = Room { threads: 256, for_large_tiles: false };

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
        let size = |kind, (threads, for_large_tiles)| {
            H100.tile(&[], kind, 2, u32::MAX, Room { threads, for_large_tiles }).size()
        };
        let rooms = [(1024, true), (1024, false), (256, true)];
        assert_eq!(rooms.map(|room| size(Kind::SortKeys, room)), [6144, 3072, 3072]);
        assert_eq!(rooms.map(|room| size(Kind::SortRows, room)), [4096, 3584, 4096]);
    }

    #[test]
    fn overrides_are_checked() {
        let mut row = DEFAULT;
        assert_eq!((row.set("Scan", "64x2x1"), row.set("spins", "3")), (Ok(()), Ok(())));
        assert_eq!(row.tile(&[], Kind::Scan, 9, 9, LEAST), Tile { threads: 64, rows: 2, run: 1 });
        assert_eq!((row.spins, row.set("Scan:2:100", "128x1x1")), (3, Ok(())));
        let threads = |(words, len)| row.tile(&[], Kind::Scan, words, len, LEAST).threads;
        assert_eq!([(2, 100), (3, 100), (2, 101)].map(threads), [128, 64, 64]);
        let misspelt = [("Scna", "1x1x1"), ("Scan:x", "1x1x1")];
        let bad_values = [("Scan", "64"), ("Scan", "0x1x1"), ("spins", "x")];
        for (name, value) in misspelt.into_iter().chain(bad_values) {
            assert!(row.set(name, value).is_err(), "{name}={value}");
        }
    }
}
