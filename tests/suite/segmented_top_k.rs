//! `SegmentedTopK` and `SegmentedArgReduce`.

use std::ops::Range;

use upsweep::*;

use crate::axes::{Array, Sizes, any_lines};
use crate::reference::{self, Ordered, gather};
use crate::segmented::{Cutter, by_offsets, fixed, long_rows};
use crate::support::{Case, Exercise, Path, Rng, Shape, assert_refused, spread};

/// With values and both kinds of index, for one of the `ks`. The GPU may ask for fewer.
pub fn exercise<K: Key + Ordered>(
    cx: &Context,
    largest: bool,
    (cut, ks): (Cutter, Range<u32>),
) -> Exercise {
    let top = if largest { SegmentedTopK::<K>::largest(cx) } else { SegmentedTopK::smallest(cx) }
        .unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input::<K>("keys");
        let cuts = cut(t, keys.len() as u32, input.capacity());
        let k = (ks.start + t.rng.below(ks.len() as u32)).min(1 + 100_000 / cuts.most.max(1));
        let [has_own, has_common] = [(); 2].map(|()| t.rng.one_in(4));
        let mut lower = |is_given: bool| if is_given { t.rng.below(k + 2) } else { k };
        let (common, own) =
            (lower(has_common), Vec::from_iter((0..cuts.most).map(|_| lower(has_own))));
        let (items, room) = (t.rng.items::<u32>(Shape::Uniform, keys.len() as u32), cuts.most * k);
        let (mut best, mut carried) = (t.items::<K>(room), t.items::<u32>(room));
        let (output, chosen) =
            (t.used_output("output", &best), t.used_output("output_values", &carried));
        let [mut all, mut local] = [(); 2].map(|()| vec![u32::MAX; cuts.ranges.len() * k as usize]);
        for (segment, range) in cuts.ranges.iter().enumerate() {
            let order = reference::sort_order(&keys[range.clone()], largest, None);
            for (place, at) in
                (segment * k as usize..).zip(order).take(k.min(common).min(own[segment]) as usize)
            {
                let index = range.start + at as usize;
                (best[place], carried[place], all[place], local[place]) =
                    (keys[index], items[index], index as u32, at);
            }
        }
        let values = t.companion("values", &items, input.capacity());
        let (indices, at) = (t.output("indices", room), t.output("local_indices", room));
        [(&indices, all), (&at, local), (&chosen, carried)]
            .iter()
            .for_each(|it| t.expect(it.0, &it.1));
        t.expect(&output, &best);
        let mut call = top.bind(&input, &cuts.segments, k, &output);
        if has_own {
            call = call.k_per_segment(&t.companion("k_per_segment", &own, cuts.most));
        }
        if has_common {
            call = call.k(&t.at_most("k", common, cuts.most.min(input.capacity())));
        }
        call.values(&values, &chosen).indices(&indices).local_indices(&at).plan()
    })
}

pub fn arg_exercise<K: Key + Ordered>(cx: &Context, greatest: bool, cut: Cutter) -> Exercise {
    let search =
        if greatest { SegmentedArgReduce::<K>::max(cx) } else { SegmentedArgReduce::min(cx) }
            .unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<K>("input");
        let cuts = cut(t, items.len() as u32, input.capacity());
        let found = Vec::from_iter(cuts.ranges.iter().map(|range| {
            Some(range.start + reference::arg_extreme(&items[range.clone()], greatest)? as usize)
        }));
        let (indices, values) = (t.output("indices", cuts.most), t.output("values", cuts.most));
        let none = K::ENDS[usize::from(!greatest)];
        t.expect(&values, &Vec::from_iter(found.iter().map(|at| at.map_or(none, |at| items[at]))));
        t.expect(
            &indices,
            &Vec::from_iter(found.iter().map(|at| at.map_or(u32::MAX, |at| at as u32))),
        );
        search.bind(&input, &cuts.segments, &indices).values(&values).plan()
    })
}

#[test]
#[ignore = "slow"]
fn keys_are_picked_from_rows_or_else_sorted() {
    let rig = spread(1);
    rig.fuzz(20, &exercise::<i64>(rig.context(), false, (fixed, 1..61)));
    rig.fuzz_with(
        16,
        Case::strategy(4000),
        &exercise::<u32>(rig.context(), true, (by_offsets, 1..6)),
    );
    let rig = Path::OTHER_GPUS.rig();
    rig.fuzz_with(
        10,
        Case::strategy(50_000),
        &exercise::<u32>(rig.context(), true, (fixed, 1..17)),
    );
}

#[test]
#[ignore = "slow"]
fn many_keys_are_selected_from_long_rows() {
    let rig = spread(0);
    let exercises = [
        exercise::<f32>(rig.context(), true, (long_rows, 65..700)),
        exercise::<i64>(rig.context(), false, (long_rows, 65..300)),
    ];
    let mut rng = Rng(3);
    for exercise in exercises {
        for (shape, len) in Shape::ALL.into_iter().zip([1600, 30_000, 9000].into_iter().cycle()) {
            rig.check(Case { shape, ..Case::random(len, &mut rng) }, &exercise);
        }
    }
}

/// The first keys all lie with a few threads, so nearly all of theirs reach the first bar.
#[test]
#[ignore = "slow"]
fn rows_whose_first_keys_share_their_columns_overflow_the_list() -> Result<()> {
    for (rig, width, k) in [(Path::OTHER_GPUS.rig(), 256, 8), (Path::NVIDIA.rig(), 9000, 64)] {
        let key = |i: u32| i % (2 * k) * 100_000 + i.wrapping_mul(7919) % 9973;
        let keys = Vec::from_iter((0..3 * width).map(key));
        let (input, output) = (rig.upload(&keys)?, rig.zeroed(3 * k)?);
        let top = SegmentedTopK::largest(rig.context())?;
        rig.run(&top.bind(&input, &Segments::fixed(width), k, &output).plan()?)?;
        let first =
            |row: &[u32]| gather(row, &reference::sort_order(row, true, None)[..k as usize]);
        assert_eq!(
            rig.read_blocking(&output)?,
            Vec::from_iter(keys.chunks(width as usize).flat_map(first))
        );
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn the_greatest_of_each_row_is_found() {
    let rig = spread(2);
    rig.fuzz(20, &arg_exercise::<f64>(rig.context(), true, fixed));
}

/// Both primitives along an axis, for one of the `ks`.
pub fn axis_exercise(cx: &Context, sizes: Sizes, ks: &'static [u32]) -> Exercise {
    let top = SegmentedTopK::<u32>::largest(cx).unwrap();
    let search = SegmentedArgReduce::<u32>::max(cx).unwrap();
    Box::new(move |t| {
        let array = Array::new(t, "keys", sizes, |t, len| t.items::<u32>(len));
        let (k, lines) = (t.rng.pick(ks).min(array.shape[1]), array.shape[0] * array.shape[2]);
        let first =
            |keys: &[u32], k: u32| reference::sort_order(keys, true, None)[..k as usize].to_vec();
        let [best, at, arg] = [("output", k), ("local_indices", k), ("indices", 1)]
            .map(|it| t.output(it.0, lines * it.1));
        t.expect(&best, &array.interleaved(|_, keys| gather(&keys, &first(&keys, k))));
        t.expect(&at, &array.interleaved(|_, keys| first(&keys, k)));
        t.expect(&arg, &array.interleaved(|_, keys| first(&keys, 1)));
        let plan = top.bind(&array.slice, &array.segments, k, &best).local_indices(&at).plan()?;
        Ok(plan.then(search.bind(&array.slice, &array.segments, &arg).local_indices(&arg).plan()?))
    })
}

#[test]
#[ignore = "slow"]
fn both_go_along_an_axis() {
    let rig = spread(1);
    rig.fuzz_with(
        30,
        Case::strategy(9000),
        &axis_exercise(rig.context(), any_lines, &[3, 20, 100]),
    );
}

#[test]
#[ignore = "slow"]
fn wide_items_are_chosen_by_a_map() -> Result<()> {
    let rig = spread(1);
    let top =
        SegmentedTopK::builder().smallest().map(Map::<[i32; 20], i32>::wgsl("return abs(x[19]);"));
    let (top, rows) = (top.build(rig.context())?, Segments::fixed(3));
    let (items, output) = (rig.upload(&[5, -2, 2, 7].map(|x| [x; 20]))?, rig.zeroed(4)?);
    rig.run(
        &top.bind(&items, &rows, 2, &output)
            .plan()?
            .then(top.bind(&items, &rows, 0, &output).plan()?),
    )?;
    assert_eq!(rig.read_blocking(&output)?, [-2, 2, 7, 0].map(|x| [x; 20]));
    assert_refused!(top.bind(&items, &rows, 3, &output).plan(), TooSmall, "room for 6");
    Ok(())
}
