//! Primitives that work on groups of items: runs of equal keys, segments and bins.

use upsweep::{
    Bins, Histogram, Monoid, ReduceByKey, ScanByKey, SegmentedReduce, SegmentedScan, SegmentedSort,
    Segments,
};

use crate::reference::{self, running_totals};
use crate::{Result, Trial};

fn groups<'a>(items: &'a [u32], offsets: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
    offsets.windows(2).map(|ends| &items[ends[0] as usize..ends[1] as usize])
}

fn sums(items: &[u32], offsets: &[u32]) -> Vec<u32> {
    groups(items, offsets).map(|group| reference::reduce(group, 0, u32::wrapping_add)).collect()
}

fn running_sums(items: &[u32], offsets: &[u32]) -> Vec<u32> {
    groups(items, offsets)
        .flat_map(|group| running_totals(group, 0, u32::wrapping_add).split_off(1))
        .collect()
}

pub async fn reduce_by_key(t: &Trial<'_>) -> Result {
    let (keys, values) = (t.items(|r| r.u32(..9) / 8), t.items(|r| r.u32(..)));
    let (output, unique, count) = (t.output()?, t.output()?, t.scalar()?);
    let reduce = ReduceByKey::new(t.cx, Monoid::sum())?;
    t.run(
        reduce.bind(&t.input(&keys)?, &t.companion(&values)?, &output, &count).keys(&unique).plan(),
    )?;

    let runs = reference::runs(&keys);
    t.expect_scalar(&count, runs.values.len() as u32).await?;
    t.expect(&unique, &runs.values).await?;
    t.expect(&output, &sums(&values, &runs.offsets)).await
}

pub async fn scan_by_key(t: &Trial<'_>) -> Result {
    let (keys, values, output) = (t.items(|r| r.u32(..9) / 8), t.items(|r| r.u32(..)), t.output()?);
    let scan = ScanByKey::inclusive(t.cx, Monoid::sum())?;
    t.run(scan.bind(&t.input(&keys)?, &t.companion(&values)?, &output).plan())?;
    t.expect(&output, &running_sums(&values, &reference::runs(&keys).offsets)).await
}

pub async fn segmented_reduce(t: &Trial<'_>) -> Result {
    let (items, (offsets, segments)) = (t.items(|r| r.u32(..)), t.segments()?);
    let (reduce, output) =
        (SegmentedReduce::new(t.cx, Monoid::sum())?, t.filled(&[], offsets.len() as u32 + 50)?);
    t.run(reduce.bind(&t.input(&items)?, &segments, &output).plan())?;
    t.expect(&output, &sums(&items, &offsets)).await
}

pub async fn segmented_scan(t: &Trial<'_>) -> Result {
    let (items, (offsets, segments)) = (t.items(|r| r.u32(..)), t.segments()?);
    let (scan, output) = (SegmentedScan::inclusive(t.cx, Monoid::sum())?, t.output()?);
    t.run(scan.bind(&t.input(&items)?, &segments, &output).plan())?;
    t.expect(&output, &running_sums(&items, &offsets)).await
}

pub async fn segmented_sort(t: &Trial<'_>) -> Result {
    let (mut keys, (offsets, segments)) = (t.items(|r| r.u32(..)), t.segments()?);
    let (slice, sort) = (t.input(&keys)?, SegmentedSort::new(t.cx)?);
    t.run(sort.bind(&slice, &segments).plan())?;
    offsets.windows(2).for_each(|ends| keys[ends[0] as usize..ends[1] as usize].sort());
    t.expect(&slice, &keys).await?;

    // Too long for a workgroup.
    t.run(sort.bind(&slice, &Segments::fixed(9000)).plan())?;
    keys.chunks_mut(9000).for_each(<[u32]>::sort);
    t.expect(&slice, &keys).await
}

/// With bins that fit in workgroup memory, and with more.
pub async fn histogram(t: &Trial<'_>) -> Result {
    let (items, histogram) = (t.items(|r| r.u32(..70_000)), Histogram::new(t.cx)?);
    for bins in [256, 1 << 16] {
        let counts = t.filled(&[], bins)?;
        t.run(histogram.bind(&t.input(&items)?, &counts, Bins::even(0..1 << 16)).plan())?;
        let mut expected = vec![0; bins as usize];
        for item in items.iter().filter(|&&item| item < 1 << 16) {
            expected[((item * bins) >> 16) as usize] += 1;
        }
        t.expect(&counts, &expected).await?;
    }
    Ok(())
}
