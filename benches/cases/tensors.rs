//! The cases of tensor and table libraries.

use upsweep::*;

use super::Result;
use super::data::{Case, Data, UNIT, is_near, running_sums, starts_with};
use super::order::{argsort, gathered};

/// The last size of a tensor whose middle axis is worked along.
pub const INNER: u32 = 64;

/// The `k` greatest floats along the middle axis of `[_, width, inner]`, with their places on it.
pub fn top_along(data: &Data, k: u32, width: u32, inner: u32) -> Result<Case> {
    let (width, k) = (width.min(data.n), k.min(data.n));
    let inner = inner.min(data.n / width);
    let shape = [data.n / (width * inner), width, inner];
    let (keys, lines) = (data.floats()?.take(shape.iter().product()), Segments::axis(&shape, 1));
    let (top, at, search) =
        (data.output()?, data.output()?, SegmentedTopK::largest(data.gpu.context())?);
    data.case(search.bind(&keys, &lines, k, &top).local_indices(&at).plan()?, async move |gpu| {
        let (inner, mut expected) = (inner as usize, Vec::new());
        for block in gpu.read(&keys).await?.chunks(width as usize * inner) {
            let line = |first| Vec::from_iter(block[first..].iter().copied().step_by(inner));
            let orders =
                Vec::from_iter((0..inner).map(|first| argsort(&line(first), |it| !it.to_bits())));
            let nth_of_each = |nth| orders.iter().map(move |it| *it.get(nth).unwrap_or(&u32::MAX));
            expected.extend((0..k as usize).flat_map(nth_of_each));
        }
        starts_with(gpu, &at, &expected).await
    })
}

pub fn arg_max_of_rows(data: &Data, width: u32) -> Result<Case> {
    let (items, at, search) =
        (data.floats()?, data.output()?, SegmentedArgReduce::max(data.gpu.context())?);
    data.case(
        search.bind(&items, &Segments::fixed(width), &at).local_indices(&at).plan()?,
        async move |gpu| {
            let first = |row: &[f32]| argsort(row, |key| !key.to_bits())[0];
            starts_with(
                gpu,
                &at,
                &Vec::from_iter(gpu.read(&items).await?.chunks(width as usize).map(first)),
            )
            .await
        },
    )
}

/// Reduces, scans or argsorts the middle axis of `[_, width, inner]`, as `verb` says.
pub fn axis(data: &Data, verb: &str, width: u32, inner: u32) -> Result<Case> {
    let (cx, block) = (data.gpu.context(), width * inner);
    let (input, lines) = (
        data.floats()?.take(data.n / block * block),
        Segments::axis(&[data.n / block, width, inner], 1),
    );
    let (output, indices) = (data.output()?, data.output()?);
    let plan = match verb {
        "reduce" => SegmentedReduce::new(cx, Monoid::sum())?.bind(&input, &lines, &output).plan(),
        "scan" => SegmentedScan::inclusive(cx, Monoid::sum())?.bind(&input, &lines, &output).plan(),
        "argsort" => {
            SegmentedSort::new(cx)?.bind(&input, &lines).output(&output).indices(&indices).plan()
        }
        _ => return Err(format!("an axis cannot {verb}: try reduce, scan or argsort").into()),
    };
    let verb = verb.to_owned();
    data.case(plan?, async move |gpu| {
        let items = gpu.read(&input).await?;
        let (mut totals, mut expected) = (Vec::new(), vec![0.0; items.len()]);
        for line in 0..items.len() as u32 / block * inner {
            let places =
                Vec::from_iter((0..width).map(|k| line / inner * block + k * inner + line % inner));
            let mut line = gathered(&items, &places);
            totals.extend(running_sums(&line).last());
            let results = match verb.as_str() {
                "argsort" => {
                    line.sort_by(f32::total_cmp);
                    line.into_iter().map(f64::from).collect()
                }
                _ => Vec::from_iter(running_sums(&line)),
            };
            places.iter().zip(results).for_each(|(&at, result)| expected[at as usize] = result);
        }
        is_near(gpu, &output, if verb == "reduce" { &totals } else { &expected }).await
    })
}

pub fn merge_sort(data: &Data) -> Result<Case> {
    let (keys, output) = (data.random()?, data.output()?);
    let sort = MergeSort::new(data.gpu.context(), Less::wgsl("return a < b;"))?;
    data.case(sort.bind(&keys).output(&output).plan()?, async move |gpu| {
        let keys = gpu.read(&keys).await?;
        starts_with(gpu, &output, &gathered(&keys, &argsort(&keys, |key| key))).await
    })
}

pub fn narrow(data: &Data) -> Result<Case> {
    let (items, output) = (data.floats()?, data.output::<half::f16>()?);
    let narrow = Transform::new(data.gpu.context(), Map::wgsl("return x;"))?;
    data.case(narrow.bind(&items, &output).plan()?, async move |gpu| {
        let items = gpu.read(&items).await?.into_iter();
        starts_with(gpu, &output, &Vec::from_iter(items.map(half::f16::from_f32))).await
    })
}

pub fn reduce_doubles(data: &Data) -> Result<Case> {
    let (items, sum) =
        (data.input::<f64>(&format!("f64_from_f32({UNIT})"))?, data.gpu.scalar(0.0)?);
    data.case(
        Reduce::new(data.gpu.context(), Monoid::sum_f64())?.bind(&items, &sum).plan()?,
        async move |gpu| {
            Ok(gpu.read_scalar(&sum).await? == gpu.read(&items).await?.iter().sum::<f64>())
        },
    )
}

pub fn scan_monotonic(data: &Data) -> Result<Case> {
    let (items, sums) = (data.floats()?, data.output()?);
    let scan = Scan::builder(Monoid::sum()).monotonic().build(data.gpu.context())?;
    data.case(scan.bind(&items, &sums).plan()?, async move |gpu| {
        is_near(gpu, &sums, &Vec::from_iter(running_sums(&gpu.read(&items).await?))).await
    })
}

pub fn select_flagged(data: &Data) -> Result<Case> {
    let (items, flags) = (data.random()?, data.filled::<u8>("mix(~x) % 2u")?);
    let (kept, count, select) =
        (data.output()?, data.gpu.scalar(0)?, Select::flagged(data.gpu.context())?);
    data.case(select.bind(&items, &kept, &count).flags(&flags).plan()?, async move |gpu| {
        let pairs = gpu.read(&items).await?.into_iter().zip(gpu.read(&flags).await?);
        Ok(pairs.filter(|it| it.1 != 0).map(|it| it.0).eq(gpu.read(&kept.with_len(&count)).await?))
    })
}

/// Each item is a pixel.
pub fn histogram_rgba8(data: &Data) -> Result<Case> {
    let (pixels, counts) = (data.random()?, data.gpu.zeroed(4 * 256)?);
    let (bytes, histogram) = (
        Slice::<u8>::at(pixels.buffer(), pixels.offset(), 4 * data.n),
        Histogram::new(data.gpu.context())?,
    );
    data.case(
        histogram.bind(&bytes, &counts, Bins::even_inclusive(0..=255)).channels(4).plan()?,
        async move |gpu| {
            let mut expected = [0; 4 * 256];
            gpu.read(&bytes)
                .await?
                .iter()
                .enumerate()
                .for_each(|(i, &x)| expected[i % 4 * 256 + usize::from(x)] += 1);
            starts_with(gpu, &counts, &expected).await
        },
    )
}
