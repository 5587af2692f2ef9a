//! Reductions and scans with an `emit`, and scans in reverse.

use half::f16;
use upsweep::{
    Context, Map, Monoid, Reduce, ReduceByKey, Scan, ScanByKey, SegmentedReduce, SegmentedScan,
    Segments,
};

use crate::segmented::{Cuts, Cutter, by_offsets, fixed};
use crate::support::{Case, Exercise, Op, Path, Rig, spread};
use crate::{monoids, ranges, reference};

/// Each is given an item's or a result's own index.
fn marked<const N: usize>() -> Map<[u32; N], [u32; N]> {
    Map::wgsl("var y = x; y[1] ^= i; return y;")
}

fn mark<const N: usize>(items: &[[u32; N]]) -> Vec<[u32; N]> {
    let mut items = items.to_vec();
    items.iter_mut().zip(0..).for_each(|(item, i)| item[1] ^= i);
    items
}

fn backwards<T: Copy>(items: &[T], op: &Op<T>, exclusive: bool) -> Vec<T> {
    let items = Vec::from_iter(items.iter().rev().copied());
    let totals = reference::running_totals(&items, op.identity, op.combine);
    totals[usize::from(!exclusive)..][..items.len()].iter().rev().copied().collect()
}

/// With an `emit`, an empty input takes the kernels too.
pub fn check_empty_and_random(rig: &Rig, exercise: &Exercise) {
    (0..3).for_each(|seed| rig.check(Case { seed, ..Case::of(0) }, exercise));
    rig.fuzz_with(8, Case::strategy(3000), exercise);
}

pub fn reverse_exercise(cx: &Context) -> Exercise {
    let op = monoids::affine();
    let scan =
        Scan::builder(op.monoid.clone()).map(marked()).reverse().emit(marked()).build(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = op.input(t, "input");
        let output = t.output("output", input.capacity());
        t.expect(&output, &mark(&backwards(&mark(&items), &op, false)));
        scan.bind(&input, &output).plan()
    })
}

fn reverse_segments(cx: &Context, cut: Cutter) -> Exercise {
    let op = monoids::affine();
    let scan = SegmentedScan::builder(op.monoid.clone()).exclusive().reverse().build(cx).unwrap();
    Box::new(move |t| {
        let (input, mut items) = op.input(t, "input");
        let Cuts { segments, ranges, .. } = cut(t, items.len() as u32, input.capacity());
        for range in ranges {
            let scanned = backwards(&items[range.clone()], &op, true);
            items[range].copy_from_slice(&scanned);
        }
        t.expect(&input, &items);
        scan.bind(&input, &segments, &input).plan()
    })
}

#[test]
#[ignore = "slow"]
fn segments_are_scanned_from_their_ends() {
    let rig = Path::PLAIN.small_tiles().rig();
    for cut in [fixed, by_offsets, ranges::apart] {
        rig.fuzz_with(16, Case::strategy(3000), &reverse_segments(rig.context(), cut));
    }
}

#[test]
fn axes_runs_and_monotonic_sums_go_in_reverse() {
    let rig = spread(0);
    let (cx, sum) = (rig.context(), Monoid::<f32>::sum);
    let (items, output) =
        (rig.upload(&[1.0, 2.0, 4.0, 8.0, 16.0, 32.0]).unwrap(), rig.zeroed(6).unwrap());
    let result = |plan: upsweep::Result<_>| {
        rig.run(&plan.unwrap()).unwrap();
        rig.read_blocking(&output).unwrap()
    };
    let columns = SegmentedScan::builder(sum()).reverse().build(cx).unwrap();
    let plan = columns.bind(&items, &Segments::axis(&[3, 2], 0), &output).plan();
    assert_eq!(result(plan), [21.0, 42.0, 20.0, 40.0, 16.0, 32.0]);
    let runs = ScanByKey::builder(sum()).reverse().emit(Map::wgsl("return -x;")).build(cx).unwrap();
    let plan = runs.bind(&rig.upload(&[5, 5, 5, 1, 5, 5u32]).unwrap(), &items, &output).plan();
    assert_eq!(result(plan), [-7.0, -6.0, -4.0, -8.0, -48.0, -32.0]);
    let (rising, total) =
        (Scan::builder(sum()).monotonic().reverse().exclusive(), rig.scalar(0.5).unwrap());
    let rising = rising.emit(Map::wgsl("return 2.0 * x;")).build(cx).unwrap();
    let plan = rising.bind(&items, &output).initial(&total).total(&total).plan();
    assert_eq!(result(plan), [125.0, 121.0, 113.0, 97.0, 65.0, 1.0]);
    assert_eq!(rig.read_scalar_blocking(&total).unwrap(), 63.5);
}

#[test]
fn a_mean_is_one_call_even_of_nothing() {
    let rig = spread(1);
    let mean = Map::<f32, f16>::wgsl("return select(x / f32(n), -1.0, n == 0u);").input_len("n");
    let mean = Reduce::builder(Monoid::sum()).emit(mean).build(rig.context()).unwrap();
    let (items, result) =
        (rig.upload(&[6e4, 6e4, 0.0, 9.0]).unwrap(), rig.scalar(f16::ZERO).unwrap());
    let counted = |len| items.with_len(&rig.scalar(len).unwrap());
    for (input, expected) in
        [(counted(3), 4e4), (items.take(0), -1.0), (items.take(2), 6e4), (counted(0), -1.0)]
    {
        rig.run(&mean.bind(&input, &result).plan().unwrap()).unwrap();
        assert_eq!(rig.read_scalar_blocking(&result).unwrap(), f16::from_f32(expected));
    }
}

#[test]
fn an_emit_sees_a_sum_of_halves_before_it_overflows() {
    let (rig, sum) = (spread(1), Monoid::<f16>::sum);
    let items = rig.upload(&[f16::from_f32(6e4); 4]).unwrap();
    let mean =
        Reduce::builder(sum()).emit(Map::wgsl("return x / 4.0;")).build(rig.context()).unwrap();
    let both =
        Reduce::builder(sum().zip(sum())).emit(Map::wgsl("return (x.first + x.second) / 8.0;"));
    let (both, results) =
        (both.build(rig.context()).unwrap(), [(); 2].map(|()| rig.scalar(f16::ZERO).unwrap()));
    rig.run(&mean.bind(&items, &results[0]).plan().unwrap()).unwrap();
    rig.run(&both.bind(upsweep::Input::zip(&items, &items), &results[1]).plan().unwrap()).unwrap();
    assert_eq!(results.map(|it| rig.read_scalar_blocking(&it).unwrap().to_f32()), [6e4; 2]);
}

#[test]
#[ignore = "slow"]
fn each_segment_is_finished() {
    let (rig, op) = (Path::SUBGROUPS.small_tiles().rig(), monoids::affine());
    for cut in [fixed, by_offsets, ranges::overlapping] {
        let reduce =
            SegmentedReduce::builder(op.monoid.clone()).emit(marked()).build(rig.context());
        let (reduce, op) = (reduce.unwrap(), op.clone());
        let finished: Exercise = Box::new(move |t| {
            let (input, items) = op.input(t, "input");
            let cuts = cut(t, items.len() as u32, input.capacity());
            let output = t.output("output", cuts.most);
            t.expect(
                &output,
                &mark(&reference::reduce_each(&items, &cuts.ranges, op.identity, op.combine)),
            );
            reduce.bind(&input, &cuts.segments, &output).plan()
        });
        check_empty_and_random(&rig, &finished);
    }
}

#[test]
fn a_variance_of_each_run_from_triples() {
    let rig = spread(0);
    let add = "return triple(a.first + b.first, a.second + b.second, a.third + b.third);";
    let spread =
        "let n = f32(x.first); return pair(x.first, x.third / n - x.second * x.second / (n * n));";
    let variance = ReduceByKey::builder(Monoid::wgsl((0u32, 0f32, 0f32), add))
        .map(Map::<f32, _>::wgsl("return triple(1u, x, x * x);"))
        .emit(Map::<_, (u32, f32)>::wgsl(spread))
        .build(rig.context())
        .unwrap();
    let (keys, values) =
        (rig.upload(&[1, 1, 2u32]).unwrap(), rig.upload(&[1.0, 5.0, 7.0]).unwrap());
    let (output, count) = (rig.zeroed(2).unwrap(), rig.scalar(0).unwrap());
    rig.run(&variance.bind(&keys, &values, &output, &count).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), [(2, 4.0), (1, 0.0)]);
}
