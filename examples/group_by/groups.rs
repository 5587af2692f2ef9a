//! The GPU's part: one plan that groups the rows, sums them, finds their middles and joins them.

use upsweep::{
    Gpu, Indices, Map, Monoid, RadixSort, RunLengthEncode, SegmentedReduce, SegmentedSort,
    Segments, SortedSearch, Transform,
};

/// The two values in the middle of sorted group `x`. They are one and the same if its count is odd.
const MIDDLE: &str = "
    let count = offsets(x + 1u) - offsets(x);
    return values(offsets(x) + (count - 1u + upper) / 2u);";

pub struct Group {
    pub key: u32,
    pub count: u32,
    pub sum: f64,
    pub mean: f64,
    pub median: f64,
    /// The rows of the other table that have this key, in their order.
    pub matches: Vec<u32>,
}

/// The groups of `values` by rising key, each with its rows among `other_keys`.
pub fn group(
    gpu: &Gpu,
    keys: &[u32],
    values: &[f64],
    other_keys: &[u32],
) -> upsweep::Result<Vec<Group>> {
    let middle = |upper: u32| {
        let map = Map::<u32, f64>::wgsl(MIDDLE).constant("upper", upper);
        map.table::<u32>("offsets").table::<f64>("values")
    };
    let cx = gpu.context();
    let sort = RadixSort::new(cx)?;
    let encode = RunLengthEncode::new(cx)?;
    let sort_within = SegmentedSort::new(cx)?;
    let sum = SegmentedReduce::new(cx, Monoid::sum_f64())?;
    let pick = Transform::new(cx, middle(0).zip(middle(1)))?;
    let search = SortedSearch::lower_bound(cx)?;

    let (keys, values) = (gpu.upload(keys)?, gpu.upload(values)?);
    let (n, found) = (keys.capacity(), gpu.scalar(0)?);
    let per_group = || gpu.zeroed::<u32>(n).map(|slice| slice.with_len(&found));
    let (unique, counts, firsts, ends) = (per_group()?, per_group()?, per_group()?, per_group()?);
    let (sums, middles) = (gpu.zeroed(n)?.with_len(&found), gpu.zeroed(n)?.with_len(&found));
    let offsets = gpu.zeroed(n + 1)?;
    let groups = Segments::offsets(&offsets).with_count(&found);
    let other_keys = gpu.upload(other_keys)?;
    let other_rows = gpu.zeroed(other_keys.capacity())?;

    let encode = encode.bind(&keys, &found).values(&unique).lengths(&counts).offsets(&offsets);
    let pick = pick.bind(Indices::new(n).with_len(&found), &middles);
    let plan = (sort.bind(&keys).values(&values).plan()?)
        .then(encode.plan()?)
        .then(sort_within.bind(&values, &groups).plan()?)
        .then(sum.bind(&values, &groups, &sums).plan()?)
        .then(pick.arg("offsets", &offsets).arg("values", &values).plan()?)
        .then(sort.bind(&other_keys).indices(&other_rows).plan()?)
        .then(search.bind(&other_keys, &unique, &firsts).upper_bounds(&ends).plan()?);
    gpu.run(&plan)?;

    let read = |slice| gpu.read_blocking::<u32>(slice);
    let (unique, counts, other_rows) = (read(&unique)?, read(&counts)?, read(&other_rows)?);
    let (firsts, ends) = (read(&firsts)?, read(&ends)?);
    let (sums, middles) = (gpu.read_blocking(&sums)?, gpu.read_blocking(&middles)?);
    // Operators can add `f64` but not divide it, so the two divisions of each group are done here.
    let group = |g: usize| Group {
        key: unique[g],
        count: counts[g],
        sum: sums[g],
        mean: sums[g] / f64::from(counts[g]),
        median: f64::midpoint(middles[g].0, middles[g].1),
        matches: other_rows[firsts[g] as usize..ends[g] as usize].to_vec(),
    };
    Ok((0..unique.len()).map(group).collect())
}
