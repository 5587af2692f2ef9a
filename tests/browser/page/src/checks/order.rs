//! Sorts, and what works on sorted keys.

use std::cmp::Ordering;

use upsweep::RadixSort;

use crate::{Result, Trial};

/// The indices that sort `keys` stably.
fn ranking<K>(keys: &[K], order: impl Fn(&K, &K) -> Ordering) -> Vec<u32> {
    let mut indices = Vec::from_iter(0..keys.len() as u32);
    indices.sort_by(|&a, &b| order(&keys[a as usize], &keys[b as usize]));
    indices
}

fn gather<T: Copy>(items: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| items[index as usize]).collect()
}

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

    let order = ranking(&keys, |a, b| b.total_cmp(a));
    t.expect(&key_slice, &gather(&keys, &order)).await?;
    t.expect(&value_slice, &gather(&values, &order)).await
}

pub async fn sort_wide_keys(t: &Trial<'_>) -> Result {
    let (keys, output, indices) = (t.items(|r| r.u64(..)), t.output()?, t.output()?);
    let sort = RadixSort::new(t.cx)?;
    t.run(sort.bind(&t.input(&keys)?).bits(26..39).output(&output).indices(&indices).plan())?;

    let digits = |key: &u64| key >> 26 & 0x1fff;
    let order = ranking(&keys, |a, b| digits(a).cmp(&digits(b)));
    t.expect(&output, &gather(&keys, &order)).await?;
    t.expect(&indices, &order).await
}
