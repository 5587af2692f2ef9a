//! Each primitive's plan, and the same job as a Rust programmer would write it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use upsweep::*;

use crate::Race;

type Case = fn(&mut Race) -> Result<()>;

pub const ALL: &[(&str, Case)] = &[
    ("transform", transform),
    ("reduce", reduce),
    ("scan", scan),
    ("sort_keys", sort_keys),
    ("sort_pairs", sort_pairs),
    ("run_length_encode", run_length_encode),
    ("select", select),
    ("arg_min", arg_min),
    ("scatter", scatter),
];

/// The items that rayon hands to a thread at a time, where it has no algorithm of its own.
const CHUNK: usize = 1 << 14;

fn mix(seed: u32) -> u32 {
    fastrand::Rng::with_seed(seed.into()).u32(..)
}

fn sum(items: &[u32]) -> u32 {
    items.iter().copied().fold(0, u32::wrapping_add)
}

fn prefix_sums(items: &[u32], sums: &mut [u32], mut total: u32) {
    for (item, sum) in items.iter().zip(sums) {
        (*sum, total) = (total, total.wrapping_add(*item));
    }
}

fn scanned(items: &[u32]) -> Vec<u32> {
    let mut sums = vec![0; items.len()];
    prefix_sums(items, &mut sums, 0);
    sums
}

fn changed<T: Clone>(items: &[T], change: impl Fn(&mut [T])) -> Vec<T> {
    let mut items = items.to_vec();
    change(&mut items);
    items
}

fn transform(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let transform = Transform::new(race.gpu.context(), Map::wgsl("return x * 3u;"))?;
    let triple = |x: &u32| x.wrapping_mul(3);
    race.run(
        transform.bind(&input, &race.output()?).plan()?,
        || Vec::from_iter(items.iter().map(triple)),
        || items.par_iter().map(triple).collect(),
    )
}

fn reduce(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let reduce = Reduce::new(race.gpu.context(), Monoid::sum())?;
    race.run(
        reduce.bind(&input, &race.gpu.scalar(0)?).plan()?,
        || sum(&items),
        || items.par_chunks(CHUNK).map(sum).reduce(|| 0, u32::wrapping_add),
    )
}

fn scan(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let scan = Scan::exclusive(race.gpu.context(), Monoid::sum())?;
    race.run(
        scan.bind(&input, &race.output()?).plan()?,
        || scanned(&items),
        || {
            let starts = scanned(&Vec::from_par_iter(items.par_chunks(CHUNK).map(sum)));
            let mut sums = vec![0; items.len()];
            (items.par_chunks(CHUNK), sums.par_chunks_mut(CHUNK), starts)
                .into_par_iter()
                .for_each(|(items, sums, start)| prefix_sums(items, sums, start));
            sums
        },
    )
}

fn sort_keys(race: &mut Race) -> Result<()> {
    let (keys, input) = race.input(mix)?;
    race.run(
        RadixSort::new(race.gpu.context())?.bind(&input).output(&race.output()?).plan()?,
        || changed(&keys, <[_]>::sort_unstable),
        || changed(&keys, <[_]>::par_sort_unstable),
    )
}

fn sort_pairs(race: &mut Race) -> Result<()> {
    let ((keys, input), (values, carried)) = (race.input(mix)?, race.input(|i| i)?);
    let pairs = Vec::from_iter(keys.into_iter().zip(values));
    let sort = RadixSort::new(race.gpu.context())?;
    let call = sort.bind(&input).values(&carried);
    race.run(
        call.output(&race.output()?).output_values(&race.output()?).plan()?,
        || changed(&pairs, |pairs| pairs.sort_by_key(|pair| pair.0)),
        || changed(&pairs, |pairs| pairs.par_sort_by_key(|pair| pair.0)),
    )
}

fn run_length_encode(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(|i| mix(i / 8))?;
    let encode = RunLengthEncode::new(race.gpu.context())?;
    let call = encode.bind(&input, &race.gpu.scalar(0)?);
    let encoded = |run: &[u32]| (run[0], run.len() as u32);
    race.run(
        call.values(&race.output()?).lengths(&race.output()?).plan()?,
        || Vec::from_iter(items.chunk_by(u32::eq).map(encoded)),
        || items.par_chunk_by(u32::eq).map(encoded).collect(),
    )
}

fn select(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let select = Select::new(race.gpu.context(), Predicate::wgsl("return x % 2u == 1u;"))?;
    let odd = |x: &u32| x % 2 == 1;
    race.run(
        select.bind(&input, &race.output()?, &race.gpu.scalar(0)?).plan()?,
        || Vec::from_iter(items.iter().copied().filter(odd)),
        || items.par_iter().copied().filter(odd).collect(),
    )
}

fn arg_min(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    race.run(
        ArgReduce::min(race.gpu.context())?.bind(&input, &race.gpu.scalar(0)?).plan()?,
        || items.iter().zip(0..items.len()).min(),
        || items.par_iter().zip(0..items.len()).min(),
    )
}

fn scatter(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    // An odd factor permutes the numbers below a power of two.
    let (places, indices) = race.input(|i| i.wrapping_mul(0x9e37_79b9) % race.n)?;
    let cells = || Vec::from_iter(items.iter().map(|_| AtomicU32::new(0)));
    let finish =
        |cells: Vec<AtomicU32>| Vec::from_iter(cells.into_iter().map(AtomicU32::into_inner));
    race.run(
        Scatter::new(race.gpu.context())?.bind(&input, &indices, &race.output()?).plan()?,
        || {
            let cells = cells();
            places.iter().zip(&items).for_each(|(&at, &x)| cells[at as usize].store(x, Relaxed));
            finish(cells)
        },
        || {
            let cells = cells();
            places
                .par_iter()
                .zip(&items)
                .for_each(|(&at, &x)| cells[at as usize].store(x, Relaxed));
            finish(cells)
        },
    )
}
