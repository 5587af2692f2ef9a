//! The cases whose items come in runs, in segments or from two inputs.

use rayon::prelude::*;
use upsweep::*;

use crate::Result;
use crate::data::{Case, Data, starts_with};

fn sum(items: &[u32]) -> u32 {
    items.iter().copied().fold(0, u32::wrapping_add)
}

fn running_sums(items: &[u32]) -> impl Iterator<Item = u32> {
    items.iter().scan(0, |sum: &mut u32, &x| {
        *sum = sum.wrapping_add(x);
        Some(*sum)
    })
}

/// `values`, cut where `keys` change.
fn runs<'a>(keys: &'a [u32], mut values: &'a [u32]) -> impl Iterator<Item = (u32, &'a [u32])> {
    keys.chunk_by(u32::eq).filter_map(move |run| Some((run[0], values.split_off(..run.len())?)))
}

fn segments<'a>(items: &'a [u32], offsets: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
    let clamped = |offset: u32| items.len().min(offset as usize);
    offsets.windows(2).map(move |ends| &items[clamped(ends[0])..clamped(ends[1])])
}

pub fn reduce_by_key(data: &Data) -> Result<Case> {
    let (keys, values) = (data.input("mix(x / 8u)")?, data.filled("mix(x)")?);
    let (unique, sums, count) = (data.output()?, data.output()?, data.gpu.scalar(0)?);
    let reduce = ReduceByKey::new(data.gpu.context(), Monoid::sum())?;
    data.case(reduce.bind(&keys, &values, &sums, &count).keys(&unique).plan()?, move |gpu| {
        let (keys, values) = (gpu.read_blocking(&keys)?, gpu.read_blocking(&values)?);
        let expected: (Vec<u32>, Vec<u32>) =
            runs(&keys, &values).map(|(key, run)| (key, sum(run))).unzip();
        Ok(expected
            == (
                gpu.read_blocking(&unique.with_len(&count))?,
                gpu.read_blocking(&sums.with_len(&count))?,
            ))
    })
}

pub fn scan_by_key(data: &Data) -> Result<Case> {
    let (keys, values, output) =
        (data.input("mix(x / 8u)")?, data.filled("mix(x)")?, data.output()?);
    let scan = ScanByKey::inclusive(data.gpu.context(), Monoid::sum())?;
    data.case(scan.bind(&keys, &values, &output).plan()?, move |gpu| {
        let (keys, values) = (gpu.read_blocking(&keys)?, gpu.read_blocking(&values)?);
        starts_with(
            gpu,
            &output,
            &Vec::from_iter(runs(&keys, &values).flat_map(|(_, run)| running_sums(run))),
        )
    })
}

/// An input, with its offsets on the host and on the GPU.
fn segmented(data: &Data) -> Result<(Slice<u32>, Vec<u32>, Segments)> {
    let offsets = data.offsets();
    let segments = Segments::offsets(&data.gpu.upload(&offsets)?);
    Ok((data.random()?.take(offsets[offsets.len() - 1]), offsets, segments))
}

pub fn segmented_reduce(data: &Data) -> Result<Case> {
    let ((input, offsets, cuts), output) = (segmented(data)?, data.output()?);
    let reduce = SegmentedReduce::new(data.gpu.context(), Monoid::sum())?;
    data.case(reduce.bind(&input, &cuts, &output).plan()?, move |gpu| {
        starts_with(
            gpu,
            &output,
            &Vec::from_iter(segments(&gpu.read_blocking(&input)?, &offsets).map(sum)),
        )
    })
}

pub fn segmented_scan(data: &Data) -> Result<Case> {
    let ((input, offsets, cuts), output) = (segmented(data)?, data.output()?);
    let scan = SegmentedScan::inclusive(data.gpu.context(), Monoid::sum())?;
    data.case(scan.bind(&input, &cuts, &output).plan()?, move |gpu| {
        starts_with(
            gpu,
            &output,
            &Vec::from_iter(segments(&gpu.read_blocking(&input)?, &offsets).flat_map(running_sums)),
        )
    })
}

pub fn segmented_sort(data: &Data) -> Result<Case> {
    let ((keys, offsets, cuts), output) = (segmented(data)?, data.output()?);
    data.case(
        SegmentedSort::new(data.gpu.context())?.bind(&keys, &cuts).output(&output).plan()?,
        move |gpu| {
            let mut expected = Vec::new();
            for segment in segments(&gpu.read_blocking(&keys)?, &offsets) {
                let start = expected.len();
                expected.extend(segment);
                expected[start..].par_sort_unstable();
            }
            starts_with(gpu, &output, &expected)
        },
    )
}

pub fn run_length_decode(data: &Data) -> Result<Case> {
    let (lengths, values) = (data.input("8u")?.take(data.n / 8), data.filled::<u32>("mix(x)")?);
    let (output, count) = (data.output()?, data.gpu.scalar(0)?);
    data.case(
        RunLengthDecode::new(data.gpu.context())?
            .bind(&lengths, &count)
            .values(&values, &output)
            .plan()?,
        move |gpu| {
            let values =
                gpu.read_blocking(&values.take(gpu.read_blocking(&lengths)?.len() as u32))?;
            Ok(gpu.read_blocking(&output.with_len(&count))?
                == Vec::from_iter(values.into_iter().flat_map(|value| [value; 8])))
        },
    )
}

/// The two halves of the random input, each sorted.
fn sorted_halves(data: &Data) -> Result<[Slice<u32>; 2]> {
    let (keys, sort) = (data.random()?, RadixSort::new(data.gpu.context())?);
    let halves = [keys.range(..data.n / 2), keys.range(data.n / 2..)];
    halves.iter().try_for_each(|half| data.gpu.run(&sort.bind(half).plan()?))?;
    Ok(halves)
}

pub fn merge(data: &Data) -> Result<Case> {
    let ([a, b], output) = (sorted_halves(data)?, data.output()?);
    data.case(Merge::new(data.gpu.context())?.bind(&a, &b, &output).plan()?, move |gpu| {
        let mut expected = [gpu.read_blocking(&a)?, gpu.read_blocking(&b)?].concat();
        expected.par_sort();
        starts_with(gpu, &output, &expected)
    })
}

pub fn sorted_search(data: &Data) -> Result<Case> {
    let ([haystack, needles], output) = (sorted_halves(data)?, data.output()?);
    data.case(
        SortedSearch::lower_bound(data.gpu.context())?.bind(&haystack, &needles, &output).plan()?,
        move |gpu| {
            let haystack = gpu.read_blocking(&haystack)?;
            let bound = |needle: u32| haystack.partition_point(|&key| key < needle) as u32;
            starts_with(
                gpu,
                &output,
                &gpu.read_blocking(&needles)?.into_par_iter().map(bound).collect::<Vec<_>>(),
            )
        },
    )
}
