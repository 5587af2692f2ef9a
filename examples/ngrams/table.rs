//! Keeps the count of every sequence so far, on the GPU.
//!
//! Sequences that the table has are counted in place, and only the others are merged in. Merging all
//! and reducing by key would copy the table for every piece, and need room for the duplicates.

use upsweep::{
    Gpu, Indices, Kernel, Map, Merge, Monoid, Predicate, Reduce, Select, Slice, SortedSearch, TopK,
};

use super::Result;
use super::runs::Runs;

/// Moves the count of each run that the table has into it, and leaves 0. Runs are distinct, so no two
/// write to one row.
const ADD_KNOWN: &str = "
    @group(0) @binding(0) var<storage> runs: array<u32>;
    @group(0) @binding(1) var<storage> places: array<u32>;
    @group(0) @binding(2) var<storage, read_write> counts: array<u32>;
    @group(0) @binding(3) var<uniform> rows: u32;
    @group(0) @binding(4) var<storage> sequences: array<u32>;
    @group(0) @binding(5) var<storage, read_write> low: array<u32>;
    @group(0) @binding(6) var<storage, read_write> high: array<u32>;

    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = upsweep_item(id);
        if i >= upsweep_len() { return; }
        let row = places[i];
        if row >= rows || sequences[row] != runs[i] { return; }
        low[row] += counts[i];
        high[row] += u32(low[row] < counts[i]);
        counts[i] = 0u;
    }";

#[derive(Debug, PartialEq)]
pub struct Tally {
    pub total: u64,
    pub distinct: u32,
    /// Up to ten counts and their sequences, by falling count and then by rising bytes.
    pub most_frequent: Vec<(u64, u32)>,
}

/// Sequences in rising order, with the two words of their counts. As one column of `u64`, the counts
/// would fill a binding at half as many rows.
struct Rows {
    sequences: Slice<u32>,
    low: Slice<u32>,
    high: Slice<u32>,
}

impl Rows {
    fn zeroed(gpu: &Gpu, n: u32) -> Result<Self> {
        Ok(Self { sequences: gpu.zeroed(n)?, low: gpu.zeroed(n)?, high: gpu.zeroed(n)? })
    }

    fn len(&self) -> u32 {
        self.sequences.capacity()
    }
}

pub struct Table<'a> {
    gpu: &'a Gpu,
    limit: u32,
    rows: Rows,
    search: SortedSearch<u32>,
    add_known: Kernel,
    keep_new: Select<u32>,
    merge: Merge<u32>,
}

impl<'a> Table<'a> {
    /// An empty table, which grows to at most `limit` sequences.
    pub fn new(gpu: &'a Gpu, limit: u32) -> Result<Self> {
        let cx = gpu.context();
        let is_new = Predicate::wgsl("return counts(i) != 0u;").table::<u32>("counts");
        Ok(Self {
            gpu,
            limit,
            rows: Rows::zeroed(gpu, 0)?,
            search: SortedSearch::lower_bound(cx)?,
            add_known: Kernel::new(cx, ADD_KNOWN, "main")?,
            keep_new: Select::new(cx, is_new)?,
            merge: Merge::new(cx)?,
        })
    }

    pub fn add(&mut self, runs: Runs) -> Result<()> {
        let new = self.count_known(runs)?;
        let needed = u64::from(self.rows.len()) + u64::from(new.len());
        if needed > self.limit.into() {
            return Err(format!(
                "too many distinct sequences: at least {needed}, and this device holds {}, since \
                 each needs 4 bytes within its `max_storage_buffer_binding_size`",
                self.limit
            )
            .into());
        }
        if new.len() > 0 {
            let (old, all) = (&self.rows, Rows::zeroed(self.gpu, needed as u32)?);
            let merge = (self.merge.bind(&old.sequences, &new.sequences, &all.sequences))
                .values(&old.low, &new.low, &all.low)
                .values(&old.high, &new.high, &all.high);
            self.gpu.run(&merge.plan()?)?;
            self.rows = all;
        }
        Ok(())
    }

    /// Adds the runs that have a row to it, and returns rows for the others.
    fn count_known(&self, Runs { sequences, counts }: Runs) -> Result<Rows> {
        let Self { gpu, rows, search, add_known, keep_new, .. } = self;
        let column = || gpu.zeroed::<u32>(sequences.capacity());
        let (places, new_sequences, new_counts) = (column()?, column()?, column()?);
        let new = gpu.scalar(0)?;

        let add = (add_known.bind().over(&sequences))
            .arg("runs", &sequences)
            .arg("places", &places)
            .arg("counts", &counts)
            .arg("rows", rows.len())
            .arg("sequences", &rows.sequences)
            .arg("low", &rows.low)
            .arg("high", &rows.high);
        let plan = (search.bind(&rows.sequences, &sequences, &places).plan()?)
            .then(add.plan()?)
            .then(keep_new.bind(&sequences, &new_sequences, &new).arg("counts", &counts).plan()?)
            .then(keep_new.bind(&counts, &new_counts, &new).arg("counts", &counts).plan()?);
        gpu.run(&plan)?;

        // Waiting here also keeps pieces from piling up in the queue.
        let n = gpu.read_scalar_blocking(&new)?;
        Ok(Rows { sequences: new_sequences.take(n), low: new_counts.take(n), high: gpu.zeroed(n)? })
    }

    pub fn tally(&self) -> Result<Tally> {
        let Self { gpu, rows, .. } = self;
        let count_of_row = || {
            Map::<u32, u64>::wgsl("return vec2(low(i), high(i));")
                .table::<u32>("low")
                .table::<u32>("high")
        };
        let sum = Reduce::builder(Monoid::sum()).map(count_of_row()).build(gpu.context())?;
        let rank = TopK::builder().map(count_of_row()).build(gpu.context())?;

        // Ties go to the lowest row, which has the lowest bytes.
        let (total, top) = (gpu.scalar(0)?, Rows::zeroed(gpu, rows.len().min(10))?);
        let rank = (rank.bind(&rows.sequences, &top.sequences))
            .values(&rows.low, &top.low)
            .values(&rows.high, &top.high);
        let sum = sum.bind(Indices::new(rows.len()), &total);
        let plan = (rank.arg("low", &rows.low).arg("high", &rows.high).plan()?)
            .then(sum.arg("low", &rows.low).arg("high", &rows.high).plan()?);
        gpu.run(&plan)?;

        let words = gpu.read_blocking(&top.low)?.into_iter().zip(gpu.read_blocking(&top.high)?);
        let counts = words.map(|(low, high)| u64::from(high) << 32 | u64::from(low));
        Ok(Tally {
            total: gpu.read_scalar_blocking(&total)?,
            distinct: rows.len(),
            most_frequent: counts.zip(gpu.read_blocking(&top.sequences)?).collect(),
        })
    }
}
