//! `SegmentedReduce`, `SegmentedScan` and `SegmentedSort`.

use std::ops::Range;

use upsweep::{
    Context, Element, Indices, Key, Map, SegmentedReduce, SegmentedScan, SegmentedSort, Segments,
};

use crate::reference::{self, Ordered};
use crate::support::{Case, Exercise, Op, Path, Shape, Trial, spread};
use crate::{monoids, scan, sort};

/// Segments, the items in each, and how many entries an output for them needs.
pub struct Cuts {
    pub segments: Segments,
    pub ranges: Vec<Range<usize>>,
    pub most: u32,
}

/// Segments of a fixed width.
pub fn fixed(t: &mut Trial<'_>, len: u32, capacity: u32) -> Cuts {
    let width = 1 + t.rng.magnitude(len + 10);
    rows(t, width, len, capacity)
}

/// Rows for a sorting network.
pub fn short_rows(t: &mut Trial<'_>, len: u32, capacity: u32) -> Cuts {
    let width = 1 + t.rng.magnitude(127);
    rows(t, width, len, capacity)
}

/// Rows from which a top-k selects.
pub fn long_rows(t: &mut Trial<'_>, len: u32, capacity: u32) -> Cuts {
    let width = 1500 + t.rng.magnitude(len);
    rows(t, width, len, capacity)
}

fn rows(t: &mut Trial<'_>, width: u32, len: u32, capacity: u32) -> Cuts {
    let (mut segments, mut count) = (Segments::fixed(width), len.div_ceil(width));
    let most = capacity.div_ceil(width);
    if t.rng.one_in(3) {
        let asked = t.rng.pick(&[count / 2, count, u32::MAX]);
        (segments, count) =
            (segments.with_count(&t.at_most("segment count", asked, most)), asked.min(most));
    }
    let offsets = Vec::from_iter((0..=count).map(|k| k * width));
    Cuts { segments, ranges: reference::segments(&offsets, len as usize), most }
}

/// Even or uneven segments, some empty, which may leave items out or reach past the last.
pub fn by_offsets(t: &mut Trial<'_>, len: u32, _capacity: u32) -> Cuts {
    let (count, even) = (t.rng.magnitude(len + 10), t.rng.one_in(2));
    let cut = |_| if even { t.rng.below(len + 3) } else { t.rng.magnitude(len) };
    let mut offsets = Vec::from_iter((0..=count).map(cut));
    offsets.sort();
    if t.rng.one_in(2) {
        (offsets[count as usize], offsets[0]) = (offsets[count as usize].max(len), 0);
    }
    let ranges = reference::segments(&offsets, len as usize);
    if t.rng.one_in(2) {
        return Cuts {
            segments: Segments::offsets(&t.exactly("segments", &offsets)),
            ranges,
            most: count,
        };
    }
    // Whatever follows the counted offsets must not matter.
    let most = count + t.rng.pick(&[0, 1, 300]);
    offsets.extend(t.rng.items::<u32>(Shape::Uniform, most - count));
    let asked = if most == count { t.rng.pick(&[count, u32::MAX]) } else { count };
    let segments = Segments::offsets(&t.exactly("segments", &offsets));
    Cuts { segments: segments.with_count(&t.at_most("segment count", asked, most)), ranges, most }
}

fn cut_at(t: &mut Trial<'_>, offsets: &[u32], len: u32) -> Cuts {
    let (ranges, most) = (reference::segments(offsets, len as usize), offsets.len() as u32 - 1);
    Cuts { segments: Segments::offsets(&t.exactly("segments", offsets)), ranges, most }
}

/// Segments whose sizes lie around those at which a sort changes its ways.
fn around_tiles(t: &mut Trial<'_>, len: u32, _capacity: u32) -> Cuts {
    let mut offsets = vec![t.rng.pick(&[0, 0, 5])];
    while let Some(&last) = offsets.last().filter(|&&last| last < len) {
        let tile = t.rng.pick(&[1, 1, 8, 256, 512, 1024, 2048, 3072, 3584, 4096, 5120, 20_000]);
        let (size, repeats) = (tile + t.rng.below(3) - 1, if tile <= 8 { 300 } else { 2 });
        offsets.extend((1..=1 + t.rng.below(repeats)).map(|k| last + k * size));
    }
    cut_at(t, &offsets, len)
}

/// Segments that a sort ranks by counting, and now and then one that is just too long for that.
fn tiny(t: &mut Trial<'_>, len: u32, _capacity: u32) -> Cuts {
    let mut offsets = vec![t.rng.pick(&[0, 5])];
    while let Some(&last) = offsets.last().filter(|&&last| last < len) {
        let most = if t.rng.one_in(50) { 66 } else { 33 };
        offsets.push(last + t.rng.below(most));
    }
    cut_at(t, &offsets, len)
}

/// Short segments with any number of empty ones between them, as the cells of a sparse grid are.
fn sparse(t: &mut Trial<'_>, len: u32, _capacity: u32) -> Cuts {
    let (mut offsets, most_empty) = (vec![t.rng.pick(&[0, 5])], t.rng.pick(&[9, 40, 300]));
    while let Some(&last) = offsets.last().filter(|&&last| last < len) {
        let (next, empty) = (last + 1 + t.rng.magnitude(40), t.rng.magnitude(most_empty));
        offsets.extend((0..=empty).map(|_| next));
    }
    cut_at(t, &offsets, len)
}

/// Such as [`fixed`] or [`by_offsets`].
pub type Cutter = fn(&mut Trial<'_>, u32, u32) -> Cuts;

pub fn reduce_exercise<T: Element>(cx: &Context, op: Op<T>, cut: Cutter) -> Exercise {
    let reduce = SegmentedReduce::new(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, items) = op.input(t, "input");
        let cuts = cut(t, items.len() as u32, input.capacity());
        let output = t.output("output", cuts.most);
        t.expect(&output, &reference::reduce_each(&items, &cuts.ranges, op.identity, op.combine));
        reduce.bind(&input, &cuts.segments, &output).plan()
    })
}

pub fn scan_exercise<T: Element>(
    cx: &Context,
    op: Op<T>,
    options: scan::Options,
    cut: Cutter,
) -> Exercise {
    let build = if options.exclusive { SegmentedScan::exclusive } else { SegmentedScan::inclusive };
    let scan = build(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, items) = op.input(t, "input");
        let Cuts { segments, ranges, .. } = cut(t, items.len() as u32, input.capacity());
        let output =
            if options.in_place { input.clone() } else { t.output("output", input.capacity()) };
        let first = ranges.first().map_or(0, |range| range.start as u32).min(output.capacity());
        let scanned =
            reference::scan_each(&items, &ranges, op.identity, op.combine, options.exclusive);
        t.expect(&output.range(first..), &scanned);
        scan.bind(&input, &segments, &output).plan()
    })
}

pub fn sort_exercise<K: Key + Ordered, V: Element>(
    cx: &Context,
    options: sort::Options,
    cut: Cutter,
) -> Exercise {
    let builder = SegmentedSort::<K>::builder();
    let sort = if options.descending { builder.descending() } else { builder }.build(cx).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let cuts = cut(t, keys.len() as u32, input.capacity());
        let bits = options.some_bits::<K>(t);
        let order =
            reference::segmented_sort_order(&keys, &cuts.ranges, options.descending, bits.clone());
        sort::with_options!(sort.bind(&input, &cuts.segments), V; t, options, bits, input, keys, order)
    })
}

#[test]
#[ignore = "slow"]
fn reduces_each_segment_in_order() {
    let rig = spread(0);
    rig.fuzz(25, &reduce_exercise(rig.context(), monoids::affine(), by_offsets));
    let rig = spread(1);
    rig.fuzz(25, &reduce_exercise(rig.context(), Op::<u32>::sum(), fixed));
}

#[test]
#[ignore = "slow"]
fn scans_each_segment_in_place() {
    let rig = spread(0);
    rig.fuzz(25, &scan_exercise(rig.context(), Op::<u32>::sum(), scan::IN_PLACE, by_offsets));
}

#[test]
#[ignore = "slow"]
fn sorts_keys_alone() {
    let rig = spread(1);
    rig.fuzz(15, &sort_exercise::<u32, u32>(rig.context(), sort::KEYS, fixed));
}

#[test]
#[ignore = "slow"]
fn sorts_short_and_long_segments_together() {
    let rig = Path::NVIDIA.rig();
    let keys = sort_exercise::<u32, u32>(rig.context(), sort::KEYS.out_of_place(), around_tiles);
    rig.fuzz_with(12, Case::strategy(60_000), &keys);
    rig.check(Case::of(150_000), &keys);

    let rig = Path::PLAIN.small_tiles().rig();
    let wide =
        sort_exercise::<i64, [f32; 3]>(rig.context(), sort::PAIRS.descending(), around_tiles);
    rig.fuzz_with(12, Case::strategy(30_000), &wide);
    rig.check(Case::of(50_000), &wide);
}

#[test]
#[ignore = "slow"]
fn malformed_offsets_write_only_inside_the_output() {
    let rig = spread(1);
    let sum = || Op::<u32>::sum().monoid;
    let reduce = SegmentedReduce::new(rig.context(), sum()).unwrap();
    let scan = SegmentedScan::inclusive(rig.context(), sum()).unwrap();
    let sort = SegmentedSort::<u32>::new(rig.context()).unwrap();
    let all: Exercise = Box::new(move |t| {
        let ((input, items), count) = (t.input::<u32>("input"), t.rng.magnitude(2000));
        let modulus = t.rng.pick(&[t.case.len + 1, u32::MAX]);
        let offsets = Vec::from_iter(t.items::<u32>(count + 1).iter().map(|at| at % modulus));
        let segments = Segments::offsets(&t.exactly("segments", &offsets));
        let (totals, scanned) = (t.output("output", count), t.output("output", input.capacity()));
        t.unspecified(&totals.take(count));
        t.unspecified(&scanned.take(items.len() as u32));
        t.unspecified(&input.take(items.len() as u32));
        let plan = reduce.bind(&input, &segments, &totals).plan()?;
        let plan = plan.then(scan.bind(&input, &segments, &scanned).plan()?);
        Ok(plan.then(sort.bind(&input, &segments).plan()?))
    });
    rig.fuzz(25, &all);
}

#[test]
#[ignore = "slow, of shaders"]
fn reduces_and_scans_full_tiles_with_a_look_back() {
    for (path, options) in
        [(Path::NVIDIA, scan::INCLUSIVE), (Path::PLAIN_SINGLE_PASS, scan::EXCLUSIVE)]
    {
        let rig = path.rig();
        rig.fuzz(20, &reduce_exercise(rig.context(), Op::<u32>::sum(), by_offsets));
        rig.fuzz(15, &scan_exercise(rig.context(), Op::<u32>::sum(), options, by_offsets));
    }
}

#[test]
#[ignore = "slow"]
fn sorts_values_and_indices_stably() {
    let (rig, options) = (spread(1), sort::Options { indices: true, ..sort::PAIRS.descending() });
    rig.fuzz_with(
        15,
        Case::strategy(6000),
        &sort_exercise::<f32, u32>(rig.context(), options, by_offsets),
    );
}

#[test]
#[ignore = "slow"]
fn sorts_by_computed_keys_into_an_output() {
    let rig = spread(1);
    let sort = SegmentedSort::<u32>::builder().map(Map::<i32, u32>::wgsl("return u32(abs(x));"));
    let (items, output) = (rig.upload(&[9, -3, 2, 3, -7, 1, 0]).unwrap(), rig.zeroed(7).unwrap());
    let segments = Segments::offsets(&rig.upload(&[1, 4, 4, 6]).unwrap());
    let sort = sort.build(rig.context()).unwrap();
    rig.run(&sort.bind(&items, &segments).output(&output).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), [9, 2, -3, 3, 1, -7, 0]);
}

#[test]
#[ignore = "slow"]
fn refuses_segments_that_cannot_work() {
    let rig = spread(1);
    let reduce = SegmentedReduce::new(rig.context(), Op::<u32>::sum().monoid).unwrap();
    let (offsets, output) = (rig.upload(&[0u32, 1, 2]).unwrap(), rig.zeroed(1).unwrap());
    let refusals = [
        (Segments::fixed(0), 9, "width 0"),
        (Segments::offsets(&offsets.with_len(&offsets.first())), 9, "with_count"),
        (Segments::offsets(&offsets.take(0)), 9, "`segments` holds 0"),
        (Segments::offsets(&offsets), 9, "`output` holds 1"),
        (Segments::offsets(&offsets.take(2)), u32::MAX, "more than a u32 counts"),
    ];
    for (segments, items, cause) in refusals {
        let error = reduce.bind(Indices::new(items), &segments, &output).plan().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
#[ignore = "slow"]
fn tiny_segments_are_sorted_by_counting() {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    let options = sort::Options { bits: true, ..sort::PAIRS };
    rig.fuzz(20, &sort_exercise::<i64, u32>(rig.context(), options, tiny));
}

#[test]
#[ignore = "slow"]
fn a_sort_finds_its_segments_among_empty_ones() {
    // With so few workgroups, the heads of more than 8,192 items are cleared in a dispatch of their own.
    let rig = Path::PLAIN.small_tiles().tune("resident_groups", "1").rig();
    let keys = sort_exercise::<u32, u32>(rig.context(), sort::KEYS, sparse);
    rig.fuzz_with(20, Case::strategy(4000), &keys);
    rig.check(Case::of(10_000), &keys);
}

/// Widths around each step of the network, and around the tiles that pass through workgroup memory in rounds.
#[test]
#[ignore = "slow"]
fn sorts_rows_of_every_kind_of_width() {
    let of_the_seed: Cutter = |t, len, capacity| rows(t, t.case.seed as u32, len, capacity);
    let rig = Path::OTHER_GPUS.by_capacity().tune("SortRows", "256x2x8").rig();
    let sort = sort_exercise::<u32, u32>(
        rig.context(),
        sort::Options { bits: false, ..sort::PAIRS },
        of_the_seed,
    );
    let widths = [1, 2, 7, 8, 9, 17, 63, 64, 65, 100, 129, 257, 512, 513, 2049, 4095, 4096];
    for (seed, shape) in widths.into_iter().zip(Shape::ALL.into_iter().cycle()) {
        rig.check(Case { seed, shape, ..Case::of(9001) }, &sort);
    }
}
