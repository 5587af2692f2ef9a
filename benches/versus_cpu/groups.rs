//! Primitives that work on groups of items: runs, segments and bins.

use rayon::prelude::*;
use upsweep::*;

use crate::Race;
use crate::cpu::{CHUNK, changed, filled, mix, prefix_sums, sum};

const RUN: u32 = 8;
const SEGMENT: usize = 1024;

pub fn run_length_encode(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(|i| mix(i / RUN))?;
    let encode = RunLengthEncode::new(race.gpu.context())?;
    let call = encode.bind(&input, &race.gpu.scalar(0)?);
    let encoded = |run: &[u32]| (run[0], run.len() as u32);
    race.run(
        call.values(&race.output()?).lengths(&race.output()?).plan()?,
        || Vec::from_iter(items.chunk_by(u32::eq).map(encoded)),
        || items.par_chunk_by(u32::eq).map(encoded).collect(),
    )
}

pub fn run_length_decode(race: &mut Race) -> Result<()> {
    let (lengths, input) = race.input(|i| mix(i) % 3)?;
    let (values, carried) = race.input(mix)?;
    let (decode, output) =
        (RunLengthDecode::new(race.gpu.context())?, race.gpu.zeroed(2 * race.n)?);
    let run = |(&value, &length): (&u32, &u32)| std::iter::repeat_n(value, length as usize);
    race.run(
        decode.bind(&input, &race.gpu.scalar(0)?).values(&carried, &output).plan()?,
        || Vec::from_iter(values.iter().zip(&lengths).flat_map(run)),
        || values.par_iter().zip(&lengths).flat_map_iter(run).collect(),
    )
}

pub fn reduce_by_key(race: &mut Race) -> Result<()> {
    let ((keys, input), (values, carried)) = (race.input(|i| mix(i / RUN))?, race.input(mix)?);
    let pairs = Vec::from_iter(keys.into_iter().zip(values));
    let reduce = ReduceByKey::new(race.gpu.context(), Monoid::sum())?;
    let call = reduce.bind(&input, &carried, &race.output()?, &race.gpu.scalar(0)?);
    let total =
        |run: &[(u32, u32)]| (run[0].0, run.iter().map(|pair| pair.1).fold(0, u32::wrapping_add));
    race.run(
        call.keys(&race.output()?).plan()?,
        || Vec::from_iter(pairs.chunk_by(|a, b| a.0 == b.0).map(total)),
        || pairs.par_chunk_by(|a, b| a.0 == b.0).map(total).collect(),
    )
}

pub fn scan_by_key(race: &mut Race) -> Result<()> {
    let ((keys, input), (values, carried)) = (race.input(|i| mix(i / RUN))?, race.input(mix)?);
    let pairs = Vec::from_iter(keys.into_iter().zip(values));
    let scan = ScanByKey::inclusive(race.gpu.context(), Monoid::sum())?;
    let accumulate = |run: &mut [(u32, u32)]| {
        (1..run.len()).for_each(|k| run[k].1 = run[k].1.wrapping_add(run[k - 1].1))
    };
    race.run(
        scan.bind(&input, &carried, &race.output()?).plan()?,
        || changed(&pairs, |pairs| pairs.chunk_by_mut(|a, b| a.0 == b.0).for_each(accumulate)),
        || changed(&pairs, |pairs| pairs.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(accumulate)),
    )
}

fn segments(race: &Race) -> Result<Segments> {
    Ok(Segments::offsets(&race.gpu.upload(&Vec::from_iter((0..=race.n).step_by(SEGMENT)))?))
}

pub fn segmented_reduce(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let reduce = SegmentedReduce::new(race.gpu.context(), Monoid::sum())?;
    race.run(
        reduce.bind(&input, &segments(race)?, &race.output()?).plan()?,
        || Vec::from_iter(items.chunks(SEGMENT).map(sum)),
        || items.par_chunks(SEGMENT).map(sum).collect(),
    )
}

pub fn segmented_scan(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let scan = SegmentedScan::exclusive(race.gpu.context(), Monoid::sum())?;
    let accumulate = |(sums, items): (&mut [u32], &[u32])| prefix_sums(items, sums, 0);
    race.run(
        scan.bind(&input, &segments(race)?, &race.output()?).plan()?,
        || {
            filled(items.len(), |sums| {
                sums.chunks_mut(SEGMENT).zip(items.chunks(SEGMENT)).for_each(accumulate)
            })
        },
        || {
            filled(items.len(), |sums| {
                sums.par_chunks_mut(SEGMENT).zip(items.par_chunks(SEGMENT)).for_each(accumulate)
            })
        },
    )
}

pub fn segmented_sort(race: &mut Race) -> Result<()> {
    let (keys, input) = race.input(mix)?;
    let sort = SegmentedSort::new(race.gpu.context())?;
    race.run(
        sort.bind(&input, &segments(race)?).output(&race.output()?).plan()?,
        || changed(&keys, |keys| keys.chunks_mut(SEGMENT).for_each(<[_]>::sort_unstable)),
        || changed(&keys, |keys| keys.par_chunks_mut(SEGMENT).for_each(<[_]>::sort_unstable)),
    )
}

pub fn histogram(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(|i| mix(i) % 256)?;
    let histogram = Histogram::new(race.gpu.context())?;
    let count =
        |items: &[u32]| filled(256, |counts| items.iter().for_each(|&x| counts[x as usize] += 1));
    race.run(
        histogram.bind(&input, &race.gpu.zeroed(256)?, Bins::even(0..256)).plan()?,
        || count(&items),
        || items.par_chunks(CHUNK).map(count).reduce(|| vec![0; 256], added),
    )
}

pub fn segmented_arg_max(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(mix)?;
    let search = SegmentedArgReduce::max(race.gpu.context())?;
    let place = |row: &[u32]| (0..row.len()).min_by_key(|&i| !row[i]);
    race.run(
        search.bind(&input, &segments(race)?, &race.output()?).plan()?,
        || Vec::from_iter(items.chunks(SEGMENT).map(place)),
        || items.par_chunks(SEGMENT).map(place).collect(),
    )
}

pub fn scatter_reduce(race: &mut Race) -> Result<()> {
    let ((items, input), (groups, indices)) =
        (race.input(|i| i % 16)?, race.input(|i| mix(i) % 256)?);
    let reduce = ScatterReduce::new(race.gpu.context(), Monoid::sum())?;
    let totals = |(items, groups): (&[u32], &[u32])| {
        filled(256, |sums| items.iter().zip(groups).for_each(|(x, &at)| sums[at as usize] += x))
    };
    race.run(
        reduce.bind(&input, &indices, &race.gpu.zeroed(256)?).plan()?,
        || totals((&items, &groups)),
        || {
            items
                .par_chunks(CHUNK)
                .zip(groups.par_chunks(CHUNK))
                .map(totals)
                .reduce(|| vec![0; 256], added)
        },
    )
}

fn added(a: Vec<u32>, b: Vec<u32>) -> Vec<u32> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
