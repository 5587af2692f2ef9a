//! Arg-reductions and `ScatterReduce` with an `emit`.

use half::f16;
use upsweep::wgpu::BufferUsages;
use upsweep::*;

use crate::finishes::check_empty_and_random;
use crate::segmented::{Cutter, by_offsets, fixed};
use crate::support::{Exercise, NOOP, Op, Path, assert_refused, buffer, spread};
use crate::{monoids, ranges, reference};

/// Its results are wider than its items, and show its `i`.
fn beside_index() -> Map<u32, [u32; 2]> {
    Map::wgsl("return vec2(~x, i);")
}

pub fn least_exercise(cx: &Context) -> Exercise {
    let least = ArgReduce::builder().emit(beside_index()).build(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let index = reference::arg_extreme(&items, false);
        let value = [!index.map_or(u32::MAX, |index| items[index as usize]), 0];
        let call = least.bind(&input, &t.result("index", index.unwrap_or(u32::MAX)));
        call.value(&t.result("value", value)).plan()
    })
}

pub fn greatest_of_segments_exercise(cx: &Context, cut: Cutter) -> Exercise {
    let greatest = SegmentedArgReduce::builder().max().emit(beside_index()).build(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let cuts = cut(t, items.len() as u32, input.capacity());
        let winners = Vec::from_iter(cuts.ranges.iter().map(|range| {
            let index = reference::arg_extreme(&items[range.clone()], true);
            index.map_or(u32::MAX, |index| range.start as u32 + index)
        }));
        let finish = |(&index, i): (&u32, u32)| [!items.get(index as usize).unwrap_or(&0), i];
        let (indices, values) = (t.output("indices", cuts.most), t.output("values", cuts.most));
        t.expect(&indices, &winners);
        t.expect(&values, &Vec::from_iter(winners.iter().zip(0..).map(finish)));
        greatest.bind(&input, &cuts.segments, &indices).values(&values).plan()
    })
}

/// Into at `most` so many places, which start as junk. Each gets the bits of its total, marked by its index.
pub fn groups_exercise<T: Element>(cx: &Context, op: Op<T>, most: u32) -> Exercise {
    let bits = if size_of::<T>() == 4 { "bitcast<u32>(x)" } else { "x.x + x.y" };
    let finish = Map::<T, u32>::wgsl(format!("return ({bits}) ^ i;"));
    let reduce = ScatterReduce::builder(op.monoid.clone()).emit(finish).build(cx).unwrap();
    Box::new(move |t| {
        let ((input, items), groups) = (op.input(t, "input"), 1 + t.rng.magnitude(most - 1));
        let places = t.items::<u32>(items.len() as u32);
        let places = Vec::from_iter(places.iter().map(|at| at % (groups + 1)));
        let mut totals = vec![op.identity; groups as usize];
        for (&at, &item) in places.iter().zip(&items).filter(|(at, _)| **at < groups) {
            totals[at as usize] = (op.combine)(totals[at as usize], item);
        }
        let finish =
            |(total, i): (&[u32], u32)| total.iter().copied().fold(0, u32::wrapping_add) ^ i;
        let totals = bytemuck::cast_slice(&totals).chunks(size_of::<T>() / 4);
        let indices = t.directions("indices", &places, input.capacity());
        let output = t.used_output("output", &vec![0xdead_beef; groups as usize]);
        t.expect(&output, &Vec::from_iter(totals.zip(0..).map(finish)));
        reduce.bind(&input, &indices, &output).plan()
    })
}

#[test]
#[ignore = "slow"]
fn the_best_items_are_finished() {
    let rig = &Path::SUBGROUPS.small_tiles().rig();
    check_empty_and_random(rig, &least_exercise(rig.context()));
    for cut in [fixed, by_offsets, ranges::overlapping] {
        check_empty_and_random(rig, &greatest_of_segments_exercise(rig.context(), cut));
    }
}

#[test]
#[ignore = "slow"]
fn every_place_is_finished_however_its_total_is_found() {
    let rig = &Path::SUBGROUPS.small_tiles().rig();
    for most in [60, 40_000] {
        let least = Op::new(Monoid::min(), u32::MAX, Ord::min);
        check_empty_and_random(rig, &groups_exercise(rig.context(), least, most));
        check_empty_and_random(rig, &groups_exercise(rig.context(), Op::<f32>::sum(), most));
        check_empty_and_random(rig, &groups_exercise(rig.context(), monoids::affine(), most));
    }
}

#[test]
#[ignore = "slow"]
fn halves_are_summed_into_places_before_they_are_rounded() -> Result<()> {
    let rig = spread(1);
    let quarter = Map::<f16, f16>::wgsl("return x / divisor;").param::<f32>("divisor");
    let reduce = ScatterReduce::builder(Monoid::sum()).emit(quarter).build(rig.context())?;
    let (items, indices) = (rig.upload(&[f16::from_f32(6e4); 5])?, rig.upload(&[2, 2, 0, 2, 2])?);
    let output = rig.upload(&[f16::ONE; 4])?;
    rig.run(&reduce.bind(&items, &indices, &output.take(3)).arg("divisor", 4f32).plan()?)?;
    assert_eq!(rig.read_blocking(&output)?, [1.5e4, 0.0, 6e4, 1.0].map(f16::from_f32));
    Ok(())
}

#[test]
fn what_an_emit_cannot_serve_is_refused() -> Result<()> {
    let rig = Path::OTHER_GPUS.private_rig(&NOOP, |_| ());
    let (cx, items, index) = (rig.context(), rig.zeroed(9)?, rig.scalar(0)?);
    let least = ArgReduce::builder().emit(beside_index()).build(cx)?;
    assert_refused!(least.bind(&items, &index).plan(), Argument, "`value` is missing", "emit");
    let resumed = least.bind(&items, &index).value(&rig.scalar([0; 2])?).resume(&rig.scalar(0)?);
    assert_refused!(resumed.plan(), Argument, "`resume`", "emit");

    let each = SegmentedArgReduce::builder().emit(beside_index()).build(cx)?;
    let plan = each.bind(&items, &Segments::fixed(3), &rig.zeroed(3)?).plan();
    assert_refused!(plan, Argument, "`values` is missing", "emit");

    let narrowed = Map::<u32, u16>::wgsl("return x;");
    let sums = ScatterReduce::builder(Monoid::sum()).emit(narrowed).build(cx)?;
    let output = buffer(rig.device(), 128 << 20, BufferUsages::STORAGE);
    let into = |places| sums.bind(&items, &items, &Slice::at(&output, 0, places)).plan();
    assert_eq!(into(cx.max_capacity::<u32>()).err(), None);
    assert_refused!(into(cx.max_capacity::<u32>() + 1), Limit, "a total for each place");
    Ok(())
}
