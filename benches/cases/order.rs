//! The cases that put items in order, or rely on one.

use rayon::prelude::*;
use upsweep::*;

use super::Result;
use super::data::{Case, Data, starts_with};

/// The indices of `keys` in the order of a stable sort by `rank`.
pub fn argsort<K: Copy + Sync, R: Ord>(keys: &[K], rank: impl Fn(K) -> R + Sync) -> Vec<u32> {
    let mut order = Vec::from_iter(0..keys.len() as u32);
    order.par_sort_by_key(|&i| rank(keys[i as usize]));
    order
}

pub fn gathered<T: Copy>(items: &[T], order: &[u32]) -> Vec<T> {
    order.iter().map(|&i| items[i as usize]).collect()
}

pub fn sort_keys<K: Key>(
    data: &Data,
    keys: Slice<K>,
    order: fn(&K, &K) -> std::cmp::Ordering,
) -> Result<Case> {
    let (descending, builder) = (data.has("descending"), RadixSort::builder());
    let sort = if descending { builder.descending() } else { builder }.build(data.gpu.context())?;
    let output = data.output()?;
    let bits = if data.has("declared") { 16 } else { 8 * size_of::<K>() as u32 };
    data.case(sort.bind(&keys).output(&output).bits(0..bits).plan()?, async move |gpu| {
        let mut expected = gpu.read(&keys).await?;
        expected.par_sort_unstable_by(|a, b| if descending { order(b, a) } else { order(a, b) });
        starts_with(gpu, &output, &expected).await
    })
}

/// With a copy that brings the unsorted keys back each time.
pub fn sort_in_place(data: &Data) -> Result<Case> {
    let (cx, original, keys) = (data.gpu.context(), data.random()?, data.random()?);
    let copy = Transform::new(cx, Map::wgsl("return x;"))?.bind(&original, &keys).plan()?;
    data.case(copy.then(RadixSort::new(cx)?.bind(&keys).plan()?), async move |gpu| {
        let mut expected = gpu.read(&original).await?;
        expected.par_sort_unstable();
        starts_with(gpu, &keys, &expected).await
    })
}

/// By the low `bits` of `keys`, with the WGSL `value` for each.
pub fn sort_pairs<K: Key + Into<u64>, V: Element>(
    data: &Data,
    keys: Slice<K>,
    bits: u32,
    value: &str,
) -> Result<Case> {
    let (values, sorted_keys, sorted_values) =
        (data.filled::<V>(value)?, data.output()?, data.output::<V>()?);
    let sort = RadixSort::new(data.gpu.context())?;
    let call = sort.bind(&keys).bits(0..bits).values(&values);
    data.case(call.output(&sorted_keys).output_values(&sorted_values).plan()?, async move |gpu| {
        let keys = gpu.read(&keys).await?;
        let order = argsort(&keys, |key| key.into() << (64 - bits));
        Ok(starts_with(gpu, &sorted_keys, &gathered(&keys, &order)).await?
            && starts_with(gpu, &sorted_values, &gathered(&gpu.read(&values).await?, &order))
                .await?)
    })
}

/// With the indices as the only output.
pub fn argsort_keys(data: &Data) -> Result<Case> {
    let (keys, order) = (data.random()?, data.output()?);
    data.case(
        RadixSort::new(data.gpu.context())?.argsort(&keys, &order).plan()?,
        async move |gpu| {
            starts_with(gpu, &order, &argsort(&gpu.read(&keys).await?, |key| key)).await
        },
    )
}

pub fn argsort_depths(data: &Data) -> Result<Case> {
    let (depths, sorted, order) = (data.floats()?, data.output()?, data.output()?);
    let sort = RadixSort::builder().descending().build(data.gpu.context())?;
    data.case(sort.bind(&depths).output(&sorted).indices(&order).plan()?, async move |gpu| {
        starts_with(gpu, &order, &argsort(&gpu.read(&depths).await?, |depth| !depth.to_bits()))
            .await
    })
}

pub fn top_k(data: &Data, k: u32) -> Result<Case> {
    let (keys, top, indices) = (data.random()?, data.gpu.zeroed(k)?, data.gpu.zeroed(k)?);
    data.case(
        TopK::largest(data.gpu.context())?.bind(&keys, &top).indices(&indices).plan()?,
        async move |gpu| {
            let keys = gpu.read(&keys).await?;
            let order = &argsort(&keys, |key| !key)[..keys.len().min(k as usize)];
            Ok(starts_with(gpu, &indices, order).await?
                && starts_with(gpu, &top, &gathered(&keys, order)).await?)
        },
    )
}

/// The two halves of the random input, each sorted if asked.
fn halves(data: &Data, sorted: [bool; 2]) -> Result<[Slice<u32>; 2]> {
    let (keys, sort) = (data.random()?, RadixSort::new(data.gpu.context())?);
    let halves = [keys.range(..data.n / 2), keys.range(data.n / 2..)];
    for (half, _) in halves.iter().zip(sorted).filter(|(_, sorted)| *sorted) {
        data.gpu.run(&sort.bind(half).plan()?)?;
    }
    Ok(halves)
}

pub fn merge(data: &Data) -> Result<Case> {
    let ([a, b], values) = (halves(data, [true; 2])?, data.filled::<u32>("x")?);
    let (merge, keys, origins) = (Merge::new(data.gpu.context())?, data.output()?, data.output()?);
    let call = merge.bind(&a, &b, &keys).values(&values, &values.range(a.capacity()..), &origins);
    data.case(call.plan()?, async move |gpu| {
        let both = [gpu.read(&a).await?, gpu.read(&b).await?].concat();
        let order = argsort(&both, |key| key);
        Ok(starts_with(gpu, &keys, &gathered(&both, &order)).await?
            && starts_with(gpu, &origins, &order).await?)
    })
}

pub fn search(data: &Data, sorted: bool) -> Result<Case> {
    let ([haystack, needles], output) = (halves(data, [true, sorted])?, data.output()?);
    let search = SortedSearch::lower_bound(data.gpu.context())?;
    data.case(search.bind(&haystack, &needles, &output).plan()?, async move |gpu| {
        let haystack = gpu.read(&haystack).await?;
        let bound = |needle: u32| haystack.partition_point(|&key| key < needle) as u32;
        starts_with(
            gpu,
            &output,
            &Vec::from_par_iter(gpu.read(&needles).await?.into_par_iter().map(bound)),
        )
        .await
    })
}

/// By a random permutation.
pub fn scatter(data: &Data) -> Result<Case> {
    let (cx, keys, places, output) =
        (data.gpu.context(), data.filled::<u32>("mix(~x)")?, data.output()?, data.output()?);
    data.gpu.run(&RadixSort::new(cx)?.bind(&keys).indices(&places).plan()?)?;
    let input = data.random()?;
    data.case(Scatter::new(cx)?.bind(&input, &places, &output).plan()?, async move |gpu| {
        let (items, places) = (gpu.read(&input).await?, gpu.read(&places).await?);
        Ok(gathered(&gpu.read(&output).await?, &places[..items.len()]) == items)
    })
}
