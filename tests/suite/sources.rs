//! Whatever is only read may be any kind of input, and gives what a slice of its items gives.

use std::rc::Rc;
use std::sync::Arc;

use upsweep::*;

use crate::support::{Path, Rig, Rng, Shape, assert_refused, spread};
use crate::textures::image;

const LEN: u32 = 3000;

/// The words that `calls` write, given `input` and then a slice of its `items`. They must agree.
fn assert_alike<T: Storable>(
    rig: &Rig,
    input: Input<T>,
    items: &[T],
    calls: impl Fn(&Input<T>, &mut dyn FnMut() -> Slice<u32>) -> Result<Vec<Plan>>,
) {
    let [given, plain] = [input, rig.upload(items).unwrap().as_input()].map(|input| {
        let mut outputs = Vec::new();
        let plans = calls(&input, &mut || {
            outputs.push(rig.zeroed(8 * LEN).unwrap());
            outputs[outputs.len() - 1].clone()
        });
        rig.run(&plans.unwrap().iter().collect()).unwrap();
        Vec::from_iter(outputs.iter().map(|output| rig.read_blocking(output).unwrap()))
    });
    for (k, (given, plain)) in given.iter().zip(&plain).enumerate() {
        assert!(given == plain && plain.iter().any(|&word| word != 0), "output {k}");
    }
}

fn cast<T: Storable>(words: Slice<u32>) -> Slice<T> {
    Slice::new(words.buffer())
}

/// `input` in every place that takes numbers. It has `LEN` of them, and they rise.
fn as_numbers(
    cx: &Context,
    input: &Input<u32>,
    out: &mut dyn FnMut() -> Slice<u32>,
) -> Result<Vec<Plan>> {
    let (sum, all) = (Monoid::<u32>::sum, Indices::new(LEN));
    let look_up = Transform::new(cx, Map::<u32, u32>::wgsl("return t(x + 1u);").table::<u32>("t"))?;
    let falling = RadixSort::builder().descending().build(cx)?;
    Ok(vec![
        Merge::new(cx)?.bind(input, input, &out()).plan()?,
        SortedSearch::lower_bound(cx)?.bind(input, &all, &out()).plan()?,
        Scatter::new(cx)?.bind(&all, input, &out()).plan()?,
        RunLengthDecode::new(cx)?.bind(input, &out().first()).ranks(&out()).plan()?,
        TopK::largest(cx)?.bind(input, &out().take(9)).plan()?,
        SegmentedReduce::new(cx, sum())?.bind(&all, &Segments::offsets(input), &out()).plan()?,
        Histogram::new(cx)?.bind(&all, &out().take(99), Bins::edges(input)).plan()?,
        falling.bind(input).output(&out()).plan()?,
        look_up.bind(&all, &out()).arg("t", &all).plan()?,
    ])
}

/// `input` in every place that takes `LEN` items of any type.
fn as_items<T: Storable>(
    cx: &Context,
    input: &Input<T>,
    out: &mut dyn FnMut() -> Slice<u32>,
) -> Result<Vec<Plan>> {
    let (sum, all) = (Monoid::<u32>::sum, Indices::new(LEN));
    let falling = SegmentedSort::builder().descending().build(cx)?;
    let by_index = RadixSort::builder().map(Map::<T, u32>::wgsl("return ~i;")).build(cx)?;
    Ok(vec![
        ReduceByKey::new(cx, sum())?
            .bind(input, &all, &out(), &out().first())
            .keys(&cast(out()))
            .plan()?,
        ScanByKey::inclusive(cx, sum())?.bind(input, &all, &out()).plan()?,
        Merge::new(cx)?.bind(&all, &all, &out()).values(input, input, &cast(out())).plan()?,
        RunLengthDecode::new(cx)?.bind(&all, &out().first()).values(input, &cast(out())).plan()?,
        TopK::largest(cx)?.bind(&all, &out().take(9)).values(input, &cast(out())).plan()?,
        by_index.bind(input).output(&cast(out())).plan()?,
        falling
            .bind(&all, &Segments::fixed(1000))
            .output(&out())
            .values(input)
            .output_values(&cast::<T>(out()))
            .plan()?,
    ])
}

#[test]
#[ignore = "slow"]
fn indices_serve_wherever_numbers_are_read() {
    let (rig, items) = (spread(1), Vec::from_iter(0..LEN));
    let input = || Indices::new(LEN).as_input();
    assert_alike(&rig, input(), &items, |input, out| as_numbers(rig.context(), input, out));
    assert_alike(&rig, input(), &items, |input, out| as_items(rig.context(), input, out));
}

#[test]
#[ignore = "slow"]
fn texels_serve_wherever_items_are_read() -> Result<()> {
    let (rig, items) = (spread(1), Rng(1).items::<[u32; 4]>(Shape::Uniform, LEN));
    let texels =
        Texels::<u32>::new(&image(&rig, [60, 50], wgpu::TextureFormat::Rgba32Uint, &items));
    assert_alike(&rig, texels.as_input(), &items, |input, out| as_items(rig.context(), input, out));

    let look_up = Map::<u32, [u32; 4]>::wgsl("return t(x);").table::<[u32; 4]>("t");
    let (copy, output) = (Transform::new(rig.context(), look_up)?, rig.zeroed(LEN)?);
    rig.run(&copy.bind(Indices::new(LEN), &output).arg("t", &texels).plan()?)?;
    assert_eq!(rig.read_blocking(&output)?, items);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn adaptors_stack_and_need_no_change_to_a_primitive() {
    let rig = spread(1);
    let items = Vec::from_iter((0..LEN).map(|k| k + k / 2));
    let texels = Vec::from_iter(items.chunks(4).map(|four| <[u32; 4]>::try_from(four).unwrap()));
    let texels =
        Texels::<u32>::new(&image(&rig, [30, 25], wgpu::TextureFormat::Rgba32Uint, &texels));
    assert_alike(&rig, Input::flatten(&texels), &items, |input, out| {
        as_numbers(rig.context(), input, out)
    });

    let pairs = Vec::from_iter(items.iter().copied().zip(0..));
    let zipped = Input::zip(Input::flatten(&texels), Indices::new(LEN + 5));
    assert_alike(&rig, zipped, &pairs, |input, out| as_items(rig.context(), input, out));
}

#[test]
#[ignore = "slow"]
fn an_adaptor_is_a_table_too() -> Result<()> {
    let rig = spread(1);
    let pairs = Input::zip(Input::flatten(&rig.upload(&[[5u32, 6], [7, 8]])?), Indices::new(3));
    let read = Map::<u32, (u32, u32)>::wgsl("return t(x);").table::<(u32, u32)>("t");
    let (read, output) = (Transform::new(rig.context(), read)?, rig.zeroed(4)?);
    rig.run(&read.bind(&rig.upload(&[2, 3, 0, 1])?, &output).arg("t", &pairs).plan()?)?;
    assert_eq!(rig.read_blocking(&output)?, [(7, 2), (0, 0), (5, 0), (6, 1)]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn only_a_slice_is_sorted_in_place() {
    let rig = Path::PLAIN.rig();
    let (sort, all) = (RadixSort::new(rig.context()).unwrap(), Indices::new(9));
    assert_refused!(sort.bind(&all).plan(), Argument, "`keys`", "`.output(..)`");
    let keys = rig.zeroed(9).unwrap();
    assert_refused!(
        sort.bind(&keys).values(&all).plan(),
        Argument,
        "`values`",
        "`.output_values(..)`"
    );
}

#[test]
#[ignore = "slow"]
fn every_input_is_taken_by_value_by_reference_or_through_a_pointer() -> Result<()> {
    let rig = Path::PLAIN.rig();
    let (merge, output) = (Merge::new(rig.context())?, rig.zeroed(2)?);
    let (slice, zero) = (rig.upload(&[0])?, Indices::new(1));
    let (shared, boxed) = (Arc::new(slice.clone()), Box::new(Rc::new(slice.clone())));
    let calls = [
        merge.bind(&shared, &boxed, &output),
        merge.bind(Input::from(&slice), Input::from(&zero), &output),
        merge.bind(&zero, Indices::new(1), &output),
    ];
    for call in calls {
        rig.write(&output, &[7, 7])?;
        rig.run(&call.plan()?)?;
        assert_eq!(rig.read_blocking(&output)?, [0, 0]);
    }
    Ok(())
}
