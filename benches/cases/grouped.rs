//! The cases whose items are selected, or come in runs or segments.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use upsweep::*;

use super::Result;
use super::data::{Case, Data, UNIT, is_near, running_sums, starts_with};

pub fn select(data: &Data, limit: u32, keeps_rejected: bool) -> Result<Case> {
    let (input, kept, rejected, count) =
        (data.random()?, data.output()?, data.output()?, data.gpu.scalar(0)?);
    let below = Predicate::wgsl("return x < limit;").param::<u32>("limit");
    let select = Select::new(data.gpu.context(), below)?;
    let call = select.bind(&input, &kept, &count).arg("limit", limit);
    data.case(
        if keeps_rejected { call.rejected(&rejected) } else { call }.plan()?,
        async move |gpu| {
            let (low, high): (Vec<u32>, Vec<u32>) =
                gpu.read(&input).await?.iter().partition(|&&x| x < limit);
            Ok(gpu.read(&kept.with_len(&count)).await? == low
                && (!keeps_rejected || starts_with(gpu, &rejected, &high).await?))
        },
    )
}

/// Nearly all items stay, as in a particle system. So each run finds about the same input.
pub fn select_in_place(data: &Data) -> Result<Case> {
    let (original, items, count) = (data.random()?, data.random()?, data.gpu.scalar(0)?);
    let select = Select::new(data.gpu.context(), Predicate::wgsl("return x < 0xff000000u;"))?;
    data.case(select.bind(&items, &items, &count).plan()?, async move |gpu| {
        let mut kept = gpu.read(&original).await?;
        kept.retain(|&x| x < 0xff00_0000);
        Ok(gpu.read(&items.with_len(&count)).await? == kept)
    })
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Particle {
    head: [u32; 4],
    tail: [u32; 4],
}
element!(Particle { head, tail });

/// As many bytes as the other cases have.
pub fn select_particles(data: &Data) -> Result<Case> {
    let cast =
        |words: Slice<u32>| Slice::<Particle>::at(words.buffer(), words.offset(), data.n / 8);
    let (input, kept, count) = (cast(data.random()?), cast(data.output()?), data.gpu.scalar(0)?);
    let select =
        Select::new(data.gpu.context(), Predicate::wgsl("return x.head.x < 0x80000000u;"))?;
    data.case(select.bind(&input, &kept, &count).plan()?, async move |gpu| {
        let mut alive = gpu.read(&input).await?;
        alive.retain(|particle| particle.head[0] < 1 << 31);
        Ok(gpu.read(&kept.with_len(&count)).await? == alive)
    })
}

pub fn encode(data: &Data, input: Slice<u32>, has_lengths: bool) -> Result<Case> {
    let (count, values, lengths) = (data.gpu.scalar(0)?, data.output()?, data.output()?);
    let encode = RunLengthEncode::new(data.gpu.context())?;
    let call = encode.bind(&input, &count).values(&values);
    data.case(if has_lengths { call.lengths(&lengths) } else { call }.plan()?, async move |gpu| {
        let items = gpu.read(&input).await?;
        let runs: (Vec<u32>, Vec<u32>) =
            items.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32)).unzip();
        Ok(gpu.read(&values.with_len(&count)).await? == runs.0
            && (!has_lengths || starts_with(gpu, &lengths, &runs.1).await?))
    })
}

pub fn run_length_decode(data: &Data) -> Result<Case> {
    let (lengths, values) = (data.input("8u")?.take(data.n / 8), data.filled::<u32>("mix(x)")?);
    let (output, count) = (data.output()?, data.gpu.scalar(0)?);
    data.case(
        RunLengthDecode::new(data.gpu.context())?
            .bind(&lengths, &count)
            .values(&values, &output)
            .plan()?,
        async move |gpu| {
            let values = gpu.read(&values.take(gpu.read(&lengths).await?.len() as u32)).await?;
            Ok(gpu.read(&output.with_len(&count)).await?
                == Vec::from_iter(values.into_iter().flat_map(|value| [value; 8])))
        },
    )
}

/// `values`, cut where `keys` change.
fn runs<'a, T>(keys: &'a [u32], mut values: &'a [T]) -> impl Iterator<Item = (u32, &'a [T])> {
    keys.chunk_by(u32::eq).filter_map(move |run| Some((run[0], values.split_off(..run.len())?)))
}

fn sum(items: &[f32]) -> f64 {
    items.iter().copied().map(f64::from).sum()
}

pub fn reduce_by_key(data: &Data) -> Result<Case> {
    let (keys, values) = (data.input("mix(x / 8u)")?, data.filled(UNIT)?);
    let (unique, sums, count) = (data.output()?, data.output()?, data.gpu.scalar(0)?);
    let reduce = ReduceByKey::new(data.gpu.context(), Monoid::sum())?;
    data.case(reduce.bind(&keys, &values, &sums, &count).keys(&unique).plan()?, async move |gpu| {
        let (keys, values) = (gpu.read(&keys).await?, gpu.read(&values).await?);
        let expected: (Vec<u32>, Vec<f64>) =
            runs(&keys, &values).map(|(key, run)| (key, sum(run))).unzip();
        Ok(gpu.read(&unique.with_len(&count)).await? == expected.0
            && is_near(gpu, &sums, &expected.1).await?)
    })
}

pub fn scan_by_key(data: &Data) -> Result<Case> {
    let (keys, values, output) = (data.input("mix(x / 8u)")?, data.filled("x")?, data.output()?);
    let scan = ScanByKey::inclusive(data.gpu.context(), Monoid::sum())?;
    data.case(scan.bind(&keys, &values, &output).plan()?, async move |gpu| {
        let (keys, values) = (gpu.read(&keys).await?, gpu.read(&values).await?);
        let add = |sum: &mut u32, &x: &u32| {
            *sum = sum.wrapping_add(x);
            Some(*sum)
        };
        let sums = runs(&keys, &values).flat_map(|(_, run)| run.iter().scan(0, add));
        starts_with(gpu, &output, &Vec::from_iter(sums)).await
    })
}

/// Reduces, scans, sorts or argsorts segments of floats, or finds their argmax, as `verb` says.
pub fn rows(data: &Data, verb: &str, (offsets, segments): (Vec<u32>, Segments)) -> Result<Case> {
    let (cx, input, output, indices) =
        (data.gpu.context(), data.floats()?, data.output()?, data.output()?);
    let totals = data.gpu.zeroed(offsets.len() as u32)?;
    let sort = || SegmentedSort::new(cx);
    let plan = match verb {
        "reduce" => {
            SegmentedReduce::new(cx, Monoid::sum())?.bind(&input, &segments, &totals).plan()
        }
        "scan" => {
            SegmentedScan::inclusive(cx, Monoid::sum())?.bind(&input, &segments, &output).plan()
        }
        "argmax" => SegmentedArgReduce::max(cx)?
            .bind(&input, &segments, &indices)
            .local_indices(&indices)
            .plan(),
        "sort" => sort()?.bind(&input, &segments).output(&output).plan(),
        "argsort" => sort()?.bind(&input, &segments).output(&output).indices(&indices).plan(),
        _ => {
            return Err(
                format!("rows cannot {verb}: try reduce, scan, argmax, sort or argsort").into()
            );
        }
    };
    let verb = verb.to_owned();
    data.case(plan?, async move |gpu| {
        let items = gpu.read(&input).await?;
        let clamped = |offset: u32| items.len().min(offset as usize);
        let ranges = offsets.windows(2).map(|ends| clamped(ends[0])..clamped(ends[1]));
        let rows = ranges.clone().map(|range| &items[range]);
        match verb.as_str() {
            "reduce" => return is_near(gpu, &totals, &Vec::from_iter(rows.map(sum))).await,
            "scan" => {
                return is_near(gpu, &output, &Vec::from_iter(rows.flat_map(running_sums))).await;
            }
            "argmax" => {
                let best = |row| super::order::argsort(row, |x: f32| !x.to_bits()).first().copied();
                let expected = Vec::from_iter(rows.map(|row| best(row).unwrap_or(u32::MAX)));
                return starts_with(gpu, &indices, &expected).await;
            }
            _ => {}
        }
        let mut order = Vec::from_iter(0..items.len() as u32);
        ranges.for_each(|range| order[range].par_sort_by_key(|&i| items[i as usize].to_bits()));
        Ok(starts_with(gpu, &output, &super::order::gathered(&items, &order)).await?
            && (verb == "sort" || starts_with(gpu, &indices, &order).await?))
    })
}
