//! Every number that is chosen for speed. A kernel asserts what it needs of its tile, so a choice
//! that compiles gives correct results.

mod table;

pub(crate) use table::{DEFAULT, FXC, H100, NVIDIA, SOFTWARE};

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
    Transform,
    Gather,
    Scatter,
    Reduce,
    /// Needs `rows` to be a multiple of `run`.
    Scan,
    /// Folds items that are too wide for workgroup memory.
    WideFold,
    /// Needs `run` to divide 4, and at most 32 items a thread.
    Compact,
    KeyedReduce,
    /// Needs `run` to divide 32.
    SegmentedReduce,
    /// For these two and `SortRows`, the width of a row stands for the capacity. `threads` must be
    /// a power of two.
    RowReduce,
    RowScan,
    SumLengths,
    Expand,
    Histogram,
    /// Its size must be a power of two.
    Search,
    /// An odd `run` starts the threads in different banks.
    Merge,
    TopK,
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
    SortRows,
    SortShortSegments,
    SortSurvey,
}

/// A kernel's tile for items of at most so many words, and at most so many of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    kind: Kind,
    words: u32,
    capacity: u32,
    tile: Tile,
}

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// The row of a class of devices.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            /// Its own rules, and then those that it falls back on. The first that applies wins.
            tiles: &'static [&'static [Rule]],
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Tuning {
            /// The numbers by name, for templates.
            pub fn numbers(&self) -> Vec<(&'static str, u32)> {
                vec![$((stringify!($name), self.$name.into())),*]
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
    /// The workgroups of a kernel that loops over its tiles: enough to fill the GPU.
    resident_groups: u32,
    /// A plan of one dispatch of up to so many workgroups computes its GPU lengths itself, in a
    /// variant of its shader.
    inlined_groups: u32,
    /// Up to so many tiles each search for where they begin, which spares a dispatch.
    searching_tiles: u32,
    /// Without look-back, up to so many tiles each add up the totals before them.
    summed_tiles: u32,
    /// The tiles that a workgroup takes of one row, before rows are shared among several.
    row_steps: u32,

    /// The widest total that is posted, and the most tiles that look back.
    look_back_words: u32,
    look_back_tiles: u32,
    /// The tiles that are posted once more as a block.
    block_tiles: u32,
    /// Posts start at multiples of so many words.
    post_words: u32,
    /// A plan keeps up to so many words of posts between runs. It clears more than that each time.
    state_words: u32,
    /// How many tiles a sort's look-back watches at once for each digit.
    sort_window: u32,
    /// How often a look-back polls a tile before it recomputes it.
    spins: u32,

    /// A compaction keeps items of up to so many words in registers.
    held_words: u32,
    /// The words of workgroup memory for each thread through which it packs them.
    listed_words: u32,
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
    /// The most threads in a pass over long segments, each of which ends in a part-empty tile.
    segment_pass_threads: u32,
    /// The workgroups that sort short segments, unless each would then have more tiles than
    /// `segment_tiles`.
    segment_groups: u32,
    segment_tiles: u32,
    /// The most of those workgroups for each tile of items.
    segment_groups_per_tile: u32,
    /// A whole workgroup lists the tiles of a segment that has more than this.
    listed_tiles: u32,
    /// The bits that a step of top-k settles.
    top_k_bits: u32,
    /// It may keep one candidate more for so many that are wanted, and so stop early.
    top_k_slack: u32,
    /// Up to so many candidates are ranked by comparing all pairs, with so many threads for each.
    ranked_keys: u32,
    rank_team: u32,
    /// A histogram's counters in workgroup memory.
    histogram_slots: u32,
    /// Run-length decoding keeps one offset for so many runs.
    offset_stride: u32,

    /// For tests: every nth tile posts nothing, which forces the fallback. 0 withholds none.
    withhold_every: u32,
    /// For tests: every guess of ranks counts as wrong.
    disprove: bool,
}

impl Tuning {
    /// The first tile among `first` and its own that applies, and has at most so many `threads`.
    pub fn tile(&self, first: &[Rule], kind: Kind, words: u32, len: u32, threads: u32) -> Tile {
        let mut rules = first.iter().chain(self.tiles.iter().copied().flatten());
        let applies = |rule: &&Rule| {
            (rule.kind == kind && rule.tile.threads <= threads)
                && (words <= rule.words && len <= rule.capacity)
        };
        rules.find(applies).expect("the default row covers every case").tile
    }

    /// Replaces a number, or gives a kernel the tile `THREADSxROWSxRUN` in every case.
    #[cfg(feature = "_testing")]
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        if let Some(outcome) = self.set_number(name, value) {
            return outcome;
        }
        let mut kinds = DEFAULT.tiles[0].iter().map(|rule| rule.kind);
        let kind = kinds.find(|kind| format!("{kind:?}") == name);
        let kind = kind.ok_or("is no kernel or number of the tuning table")?;
        let sizes = Vec::from_iter(value.split('x').map(|size| size.parse().unwrap_or(0)));
        let [threads @ 1..=u32::MAX, rows @ 1..=u32::MAX, run @ 1..=u32::MAX] = sizes[..] else {
            return Err(format!("is `{value}`, and must be a tile such as `256x2x4`"));
        };
        let tile = Tile { threads, rows, run };
        let own = vec![Rule { kind, words: u32::MAX, capacity: u32::MAX, tile }].leak();
        self.tiles = [&[&*own], self.tiles].concat().leak();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_device_has_a_tile_for_every_case_in_every_row() {
        for row in [DEFAULT, NVIDIA, H100, SOFTWARE] {
            for rule in row.tiles.iter().copied().flatten().chain(FXC) {
                assert!(row.tile(&[], rule.kind, u32::MAX, u32::MAX, 256).size() > 0);
            }
        }
    }

    #[test]
    fn a_row_falls_back_where_its_tile_does_not_fit() {
        let threads = |most| H100.tile(&[], Kind::Scan, 1, u32::MAX, most).threads;
        assert_eq!([threads(1024), threads(256)], [512, 256]);
    }

    #[test]
    fn overrides_are_checked() {
        let mut row = DEFAULT;
        assert_eq!((row.set("Scan", "64x2x1"), row.set("spins", "3")), (Ok(()), Ok(())));
        assert_eq!(row.tile(&[], Kind::Scan, 9, 9, 256), Tile { threads: 64, rows: 2, run: 1 });
        assert_eq!(row.spins, 3);
        for (name, value) in [("Scna", "1x1x1"), ("Scan", "64"), ("Scan", "0x1x1"), ("spins", "x")]
        {
            assert!(row.set(name, value).is_err(), "{name}={value}");
        }
    }
}
