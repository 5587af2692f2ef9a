//! Sorts, and what works on sorted keys.

use upsweep::RadixSort;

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
