//! Sorts, and what works on sorted keys.

use upsweep::{Merge, RadixSort, SortedSearch, TopK};

use crate::reference::{gather, sort_order};
use crate::{Result, Trial};

pub async fn sort_keys(t: &Trial<'_>) -> Result {
    let mut keys = t.items(|r| r.u32(..));
    let slice = t.input(&keys)?;
    t.run(RadixSort::new(t.cx)?.bind(&slice).plan())?;
    keys.sort();
    t.expect(&slice, &keys).await
}

pub async fn sort_pairs(t: &Trial<'_>) -> Result {
    let keys = t.items(|r| f32::from_bits(r.u32(..) & 0xff81_8181));
    let values = t.items(|r| [r.u32(..), r.u32(..), r.u32(..)]);
    let (key_slice, value_slice) = (t.input(&keys)?, t.companion(&values)?);
    let sort = RadixSort::builder().descending().build(t.cx)?;
    t.run(sort.bind(&key_slice).values(&value_slice).plan())?;

    let order = sort_order(&keys, true, None);
    t.expect(&key_slice, &gather(&keys, &order)).await?;
    t.expect(&value_slice, &gather(&values, &order)).await
}

pub async fn sort_wide_keys(t: &Trial<'_>) -> Result {
    let (keys, output, indices) = (t.items(|r| r.u64(..)), t.output()?, t.output()?);
    let sort = RadixSort::new(t.cx)?;
    t.run(sort.bind(&t.input(&keys)?).bits(26..39).output(&output).indices(&indices).plan())?;

    let order = sort_order(&keys, false, Some(26..39));
    t.expect(&output, &gather(&keys, &order)).await?;
    t.expect(&indices, &order).await
}

pub async fn argsort(t: &Trial<'_>) -> Result {
    let (keys, order) = (t.items(|r| r.i32(-999..999)), t.output()?);
    let slice = t.input(&keys)?;
    t.run(RadixSort::new(t.cx)?.argsort(&slice, &order).plan())?;
    t.expect(&slice, &keys).await?;
    t.expect(&order, &sort_order(&keys, false, None)).await
}

pub async fn top_k(t: &Trial<'_>) -> Result {
    let (keys, output, indices) =
        (t.items(|r| r.i32(-999..999)), t.filled(&[], 300)?, t.filled(&[], 300)?);
    t.run(TopK::largest(t.cx)?.bind(&t.input(&keys)?, &output).indices(&indices).plan())?;

    let mut order = sort_order(&keys, true, None);
    order.truncate(300);
    t.expect(&output, &gather(&keys, &order)).await?;
    t.expect(&indices, &order).await
}

fn sorted_keys(t: &Trial<'_>) -> Vec<u32> {
    let mut keys = t.items(|r| r.u32(..=t.n));
    keys.sort();
    keys
}

pub async fn merge(t: &Trial<'_>) -> Result {
    let (a, b) = (sorted_keys(t), sorted_keys(t));
    let (left, right) = (t.input(&a)?, t.input(&b)?);
    let numbers = |from| t.companion(&Vec::from_iter(from..from + t.n));
    let room = || t.filled(&[], left.capacity() + right.capacity());
    let (output, origins) = (room()?, room()?);
    t.run(
        Merge::new(t.cx)?
            .bind(&left, &right, &output)
            .values(&numbers(0)?, &numbers(t.n)?, &origins)
            .plan(),
    )?;

    let keys = [a, b].concat();
    let order = sort_order(&keys, false, None);
    t.expect(&output, &gather(&keys, &order)).await?;
    t.expect(&origins, &order).await
}

pub async fn sorted_search(t: &Trial<'_>) -> Result {
    let (haystack, needles, output) = (sorted_keys(t), t.items(|r| r.u32(..=t.n)), t.output()?);
    let search = SortedSearch::lower_bound(t.cx)?;
    t.run(search.bind(&t.input(&haystack)?, &t.input(&needles)?, &output).plan())?;
    let bound = |needle| haystack.partition_point(|key| key < needle) as u32;
    t.expect(&output, &Vec::from_iter(needles.iter().map(bound))).await
}
