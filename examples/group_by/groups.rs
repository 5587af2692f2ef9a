//! The GPU's part: one plan that groups the rows, sums them, finds their middles and joins them.

use upsweep::{
    Gpu, Indices, Map, Monoid, RadixSort, RunLengthEncode, SegmentedReduce, SegmentedSort,
    Segments, SortedSearch, Transform,
};

/// The two values in the middle of sorted group `x`. They are the same if its count is odd,
/// and mean nothing if it is 0.
const MIDDLE: &str = "
    let count = max(offsets(x + 1u) - offsets(x), 1u);
    return values(offsets(x) + (count - 1u + upper) / 2u);";

pub struct Summary {
    pub sum: f64,
    pub mean: f64,
    pub median: f64,
}

pub struct Group {
    pub key: u32,
    /// How many of its rows have a value.
    pub count: u32,
    /// It has none if its count is 0.
    pub summary: Option<Summary>,
    /// The rows of the other table that have this key, in their order.
    pub matches: Vec<u32>,
}

/// The groups of `values` by rising key, each with its rows among `other_keys`.
pub fn group(
    gpu: &Gpu,
    keys: &[u32],
    values: &[Option<f64>],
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

    // Every row has a say in which groups there are, but only those with a value go into them.
    let (owners, values): (Vec<u32>, Vec<f64>) =
        keys.iter().zip(values).filter_map(|(&key, &value)| Some((key, value?))).unzip();
    let (keys, owners, values) = (gpu.upload(keys)?, gpu.upload(&owners)?, gpu.upload(&values)?);
    let (n, found) = (keys.capacity(), gpu.scalar(0)?);
    let per_group = || gpu.zeroed::<u32>(n).map(|slice| slice.with_len(&found));
    let (unique, firsts, ends) = (per_group()?, per_group()?, per_group()?);
    let (sums, middles) = (gpu.zeroed(n)?.with_len(&found), gpu.zeroed(n)?.with_len(&found));
    // A search finds where each group starts, and leaves the end of the last one as it is here.
    let offsets = gpu.upload(&vec![values.capacity(); n as usize + 1])?;
    let groups = Segments::offsets(&offsets).with_count(&found);
    let other_keys = gpu.upload(other_keys)?;
    let other_rows = gpu.zeroed(other_keys.capacity())?;

    let pick = pick.bind(Indices::new(n).with_len(&found), &middles);
    let plan = (sort.bind(&keys).plan()?)
        .then(encode.bind(&keys, &found).values(&unique).plan()?)
        .then(sort.bind(&owners).values(&values).plan()?)
        .then(search.bind(&owners, &unique, &offsets).plan()?)
        .then(sort_within.bind(&values, &groups).plan()?)
        .then(sum.bind(&values, &groups, &sums).plan()?)
        .then(pick.arg("offsets", &offsets).arg("values", &values).plan()?)
        .then(sort.bind(&other_keys).indices(&other_rows).plan()?)
        .then(search.bind(&other_keys, &unique, &firsts).upper_bounds(&ends).plan()?);
    gpu.run(&plan)?;

    let read = |slice| gpu.read_blocking::<u32>(slice);
    let (unique, offsets, other_rows) = (read(&unique)?, read(&offsets)?, read(&other_rows)?);
    let (firsts, ends) = (read(&firsts)?, read(&ends)?);
    let (sums, middles) = (gpu.read_blocking(&sums)?, gpu.read_blocking(&middles)?);
    let group = |g: usize| {
        let (count, sum, (lower, upper)) = (offsets[g + 1] - offsets[g], sums[g], middles[g]);
        let summary =
            Summary { sum, mean: sum / f64::from(count), median: f64::midpoint(lower, upper) };
        let matches = other_rows[firsts[g] as usize..ends[g] as usize].to_vec();
        Group { key: unique[g], count, summary: (count > 0).then_some(summary), matches }
    };
    Ok((0..unique.len()).map(group).collect())
}
