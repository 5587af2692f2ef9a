//! The steps between primitives.

use upsweep::{
    Action, Fill, ForEach, Map, Monoid, Predicate, RadixSort, RunLengthDecode, Scan,
    SegmentedReduce, Segments, Select,
};

use crate::{Result, Trial};

pub async fn for_each(t: &Trial<'_>) -> Result {
    let (items, queue, count) = (t.items(|r| r.u32(..1000)), t.output::<u32>()?, t.scalar()?);
    let action = Action::<u32>::wgsl("max_peak(0u, f32(x)); if x % 3u == 0u { push_queue(x); }");
    let each = ForEach::new(t.cx, action.atomic::<f32>("peak").queue::<u32>("queue"))?;
    let (queue, peak) = (queue.with_len(&count), t.gpu.scalar(0f32)?);
    t.run(Fill::new(t.cx)?.bind(&count.as_slice(), 0).plan())?;
    t.run(each.bind(&t.input(&items)?).arg("peak", &peak).arg("queue", &queue).plan())?;
    t.run(RadixSort::new(t.cx)?.bind(&queue).plan())?;

    let mut pushed = Vec::from_iter(items.iter().copied().filter(|x| x % 3 == 0));
    pushed.sort();
    t.expect(&queue, &pushed).await?;
    t.expect_scalar(&peak, items.into_iter().max().unwrap_or(0) as f32).await
}

pub async fn flat_map(t: &Trial<'_>) -> Result {
    let (items, output) = (t.items(|r| r.u32(..)), t.filled(&[], 2 * t.n)?);
    let item = Map::<(u32, u32), u32>::wgsl("return x.first ^ x.second;");
    let decode =
        RunLengthDecode::builder().map(Map::wgsl("return x % 3u;")).emit(item).build(t.cx)?;
    t.run(decode.bind(&t.input(&items)?, &t.scalar()?).output(&output).plan())?;
    t.expect(&output, &Vec::from_iter(items.iter().flat_map(|x| (0..x % 3).map(move |k| x ^ k))))
        .await
}

pub async fn select_columns(t: &Trial<'_>) -> Result {
    let (items, outputs) = (t.items(|r| r.u32(..)), [t.output()?, t.output()?, t.output()?]);
    let select = Select::new(t.cx, Predicate::<u32>::wgsl("return x % 2u == 0u;"))?;
    let mut call = select.bind(&t.input(&items)?, &t.output()?, &t.scalar()?);
    for output in &outputs {
        call = call.values(&t.companion(&items)?, output);
    }
    t.run(call.plan())?;
    t.expect(&outputs[2], &Vec::from_iter(items.into_iter().filter(|x| x % 2 == 0))).await
}

/// The sum from each item to the last, as a reverse scan and as ranges that overlap.
pub async fn suffix_sums(t: &Trial<'_>) -> Result {
    let (items, outputs) = (t.items(|r| r.u32(..)), [t.output()?, t.output()?]);
    let (input, negate) = (t.input(&items)?, || Map::<u32, u32>::wgsl("return ~x;"));
    let scan = Scan::builder(Monoid::sum()).reverse().emit(negate()).build(t.cx)?;
    t.run(scan.bind(&input, &outputs[0]).plan())?;
    let (begins, ends) = (t.input(&Vec::from_iter(0..t.n))?, t.companion(&t.items(|_| t.n))?);
    let reduce = SegmentedReduce::builder(Monoid::sum()).emit(negate()).build(t.cx)?;
    t.run(reduce.bind(&input, &Segments::ranges(&begins, &ends), &outputs[1]).plan())?;

    let mut sums = items;
    (1..sums.len()).rev().for_each(|k| sums[k - 1] = sums[k - 1].wrapping_add(sums[k]));
    let expected = Vec::from_iter(sums.iter().map(|sum| !sum));
    t.expect(&outputs[0], &expected).await?;
    t.expect(&outputs[1], &expected).await
}
