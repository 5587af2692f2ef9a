//! Primitives that map, fold or move single items.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use upsweep::*;

use crate::Race;
use crate::cpu::{CHUNK, filled, mix, prefix_sums, sum};

pub fn transform(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let transform = Transform::new(race.gpu.context(), Map::wgsl("return x * 3u;"))?;
    let triple = |x: &u32| x.wrapping_mul(3);
    race.run(
        transform.bind(&input, &race.output()?).plan()?,
        || Vec::from_iter(items.iter().map(triple)),
        || items.par_iter().map(triple).collect(),
    )
}

pub fn reduce(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let reduce = Reduce::new(race.gpu.context(), Monoid::sum())?;
    race.run(
        reduce.bind(&input, &race.gpu.scalar(0)?).plan()?,
        || sum(&items),
        || items.par_chunks(CHUNK).map(sum).reduce(|| 0, u32::wrapping_add),
    )
}

pub fn scan(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let scan = Scan::exclusive(race.gpu.context(), Monoid::sum())?;
    let scanned = |items: &[u32]| filled(items.len(), |sums| prefix_sums(items, sums, 0));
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

pub fn select(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let select = Select::new(race.gpu.context(), Predicate::wgsl("return x % 2u == 1u;"))?;
    let odd = |x: &u32| x % 2 == 1;
    race.run(
        select.bind(&input, &race.output()?, &race.gpu.scalar(0)?).plan()?,
        || Vec::from_iter(items.iter().copied().filter(odd)),
        || items.par_iter().copied().filter(odd).collect(),
    )
}

pub fn arg_min(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    race.run(
        ArgReduce::min(race.gpu.context())?.bind(&input, &race.gpu.scalar(0)?).plan()?,
        || items.iter().enumerate().min_by_key(|&(at, x)| (x, at)),
        || items.par_iter().enumerate().min_by_key(|&(at, x)| (x, at)),
    )
}

pub fn scatter(race: &mut Race) -> Result<()> {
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
