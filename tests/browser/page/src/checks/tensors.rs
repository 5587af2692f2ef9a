//! Small and wide numbers, axes, and the other calls of tensor and table libraries.

use upsweep::*;

use crate::reference::{gather, order_by, sort_order};
use crate::{Result, Trial};

pub async fn small_keys(t: &Trial<'_>) -> Result {
    let mut keys = t.items(|r| r.i8(..));
    let slice = t.input(&keys)?;
    t.run(RadixSort::new(t.cx)?.bind(&slice).plan())?;
    keys.sort();
    t.expect(&slice, &keys).await
}

pub async fn doubles(t: &Trial<'_>) -> Result {
    let (items, sum) = (t.items(|r| f64::from(r.i32(..)) / 8.0), t.scalar()?);
    t.run(Reduce::new(t.cx, Monoid::sum_f64())?.bind(&t.input(&items)?, &sum).plan())?;
    t.expect_scalar(&sum, items.iter().fold(0.0, |sum, x| sum + x)).await
}

pub async fn axis(t: &Trial<'_>) -> Result {
    let mut items = t.items(|r| r.u32(..99));
    items.truncate(items.len() / 3 * 3);
    let (slice, scan) = (t.gpu.upload(&items)?, SegmentedScan::inclusive(t.cx, Monoid::sum())?);
    t.run(scan.bind(&slice, &Segments::axis(&[t.n / 3, 3], 0), &slice).plan())?;
    (3..items.len()).for_each(|i| items[i] += items[i - 3]);
    t.expect(&slice, &items).await
}

pub async fn top_of_rows(t: &Trial<'_>) -> Result {
    let (keys, top) = (t.items(|r| r.i32(-999..999)), t.filled(&[], t.n + 1000)?);
    t.run(
        SegmentedTopK::largest(t.cx)?
            .bind(&t.input(&keys)?, &Segments::fixed(5000), 3, &top)
            .plan(),
    )?;
    let first = |row: &[i32]| gather(row, &sort_order(row, true, None)).into_iter().take(3);
    t.expect(&top, &Vec::from_iter(keys.chunks(5000).flat_map(first))).await
}

pub async fn group_sums(t: &Trial<'_>) -> Result {
    let (items, groups) = (t.items(|r| f32::from(r.i8(..))), t.items(|r| r.u32(..100)));
    let (mut expected, add) = ([0.5; 100], ScatterReduce::new(t.cx, Monoid::sum())?);
    let sums = t.gpu.upload(&expected)?;
    t.run(add.bind(&t.input(&items)?, &t.companion(&groups)?, &sums).plan())?;
    items.iter().zip(groups).for_each(|(x, at)| expected[at as usize] += x);
    t.expect(&sums, &expected).await
}

pub async fn merge_sort(t: &Trial<'_>) -> Result {
    let keys = t.items(|r| r.u32(..));
    let (slice, sort) =
        (t.input(&keys)?, MergeSort::new(t.cx, Less::wgsl("return a % 999u < b % 999u;"))?);
    t.run(sort.bind(&slice).plan())?;
    t.expect(&slice, &gather(&keys, &order_by(&keys, |a, b| (a % 999).cmp(&(b % 999))))).await
}
