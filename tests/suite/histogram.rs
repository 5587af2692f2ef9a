//! `Histogram`.

use std::iter::repeat_n;
use std::ops::Range;

use upsweep::wgpu::BufferUsages;
use upsweep::{Arithmetic, Bins, Context, Gpu, Histogram, Key, Map, Slice};

use crate::reference;
use crate::support::{Exercise, NOOP, Path, Rng, Shape, Trial, assert_refused, buffer, spread};

/// So few that they fit in workgroup memory, in slices of it, or too many for that.
fn some_bins(t: &mut Trial<'_>) -> u32 {
    t.rng.pick(&[1, 7, 256, 256, 2048, 2049, 5000, 16_385])
}

/// Even bins over a range whose ends are often items.
pub fn even_exercise<K: Key + Arithmetic + Ord + Into<i128>>(cx: &Context) -> Exercise {
    let histogram = Histogram::<K>::new(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<K>("input");
        let mut ends = [t.value(), t.value()];
        if !items.is_empty() && t.rng.one_in(2) {
            let picked = [t.rng.pick(&items), t.rng.pick(&items)];
            ends = if picked[0] == picked[1] { [picked[0], ends[1]] } else { picked };
        }
        ends.sort();
        let bins = some_bins(t);
        let counts = t.sized_output("counts", bins);
        if counts.capacity() > 0 {
            t.expect(
                &counts,
                &reference::even_histogram(&items, ends[0]..ends[1], counts.capacity()),
            );
        }
        histogram.bind(&input, &counts, Bins::even(ends[0]..ends[1])).plan()
    })
}

pub fn edges_exercise<K: Key + PartialOrd>(cx: &Context) -> Exercise {
    let histogram = Histogram::<K>::new(cx).unwrap();
    Box::new(move |t| {
        let ((input, items), bins) = (t.input::<K>("input"), some_bins(t));
        let mut edges = [t.items::<K>(bins / 2), t.rng.items(Shape::Uniform, bins + 9)].concat();
        edges.retain(|edge| edge.partial_cmp(edge).is_some());
        edges.truncate(bins as usize + 1);
        edges.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let counts = t.sized_output("counts", bins);
        t.expect(&counts, &reference::histogram(&items, &edges[..=counts.capacity() as usize]));
        histogram.bind(&input, &counts, Bins::edges(&t.exactly("edges", &edges))).plan()
    })
}

#[test]
#[ignore = "slow"]
fn counts_in_even_bins() {
    let rig = spread(0);
    rig.fuzz(30, &even_exercise::<i64>(rig.context()));
}

#[test]
#[ignore = "slow"]
fn counts_between_edges() {
    let rig = spread(1);
    rig.fuzz(30, &edges_exercise::<f32>(rig.context()));
}

#[test]
#[ignore = "slow"]
fn bins_32_bit_integers_exactly() {
    let rig = spread(1);
    rig.fuzz(40, &even_exercise::<u32>(rig.context()));
    rig.fuzz(20, &even_exercise::<i32>(rig.context()));
    assert_eq!(counted(&[2u32, 6, 7, 2, 3, 0, 2, 2, 6, 999], 0..12, 7), [1, 5, 0, 2, 1, 0, 0]);
}

fn counted<K: Key + Arithmetic>(items: &[K], range: Range<K>, bins: u32) -> Vec<u32> {
    let rig = spread(1);
    let (items, counts) =
        (rig.upload(items).unwrap(), rig.upload(&vec![9; bins as usize]).unwrap());
    let histogram = Histogram::new(rig.context()).unwrap();
    rig.run(&histogram.bind(&items, &counts, Bins::even(range)).plan().unwrap()).unwrap();
    rig.read_blocking(&counts).unwrap()
}

#[test]
#[ignore = "slow"]
fn float_bins_are_half_open_and_leave_nan_out() {
    let odd = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1e-30, 98.0];
    assert_eq!(counted(&odd, 0.0..98.0, 2), [0, 0]);
    assert_eq!(counted(&[-0.0, 0.0, 48.9, 49.0, 98f32.next_down()], 0.0..98.0, 2), [3, 2]);
    assert_eq!(counted(&[f32::MIN, -1e38, 1e38, f32::MAX], f32::MIN..f32::MAX, 4), [1, 1, 1, 0]);
    assert_eq!(counted(&[1.1e-37f32, 1.9e-37], 1e-37..2e-37, 2), [1, 1]);
}

/// Whether `x` is at or above the float nearest to the real number where `bin` starts. That number is
/// then below the middle between `x` and the next float, or on it if `x` is even. This compares them in
/// 320-bit fixed point.
fn reaches(x: f32, range: &Range<f32>, bin: u32, bins: u32) -> bool {
    let mut limbs = [0i128; 5];
    for (times, x) in
        [(bins, x), (bins, x.next_up()), (2 * (bins - bin), -range.start), (2 * bin, -range.end)]
    {
        let place = (x.abs().to_bits() >> 23).max(1);
        let significand = (f64::from(x) * f64::from_bits(u64::from(1173 - place) << 52)) as i128;
        limbs[place as usize / 64] += (i128::from(times) * significand) << (place % 64);
    }
    limbs[0] -= i128::from(x.to_bits() & 1);
    limbs.iter().fold(0, |carry, limb| (carry + limb) >> 64) >= 0
}

/// Counts the floats at and beside the edges, a few times each so that errors do not cancel.
fn check_float_edges(gpu: &Gpu, histogram: &Histogram<f32>, range: Range<f32>, bins: u32) {
    let (mut rng, all) = (Rng(bins.into()), Vec::from_iter(1..bins));
    let (low, high) = (f64::from(range.start), f64::from(range.end));
    let mut items = vec![0.0, -0.0, 1e-45, -1e-45, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    for nth in 0..=bins.min(5000) {
        let edge = if bins <= 5000 { nth } else { rng.below(bins + 1) };
        let at = |edge: f64| ((f64::from(bins) - edge) * low + edge * high) / f64::from(bins);
        let [on, between] = [0.0, 0.4].map(|part| at(f64::from(edge) + part) as f32);
        let (below, above) = (on.next_down(), on.next_up());
        for item in [below.next_down(), below, on, above, above.next_up(), between] {
            items.extend(repeat_n(item, 1 + rng.below(3) as usize));
        }
    }
    let mut expected = vec![0; bins as usize];
    for &item in items.iter().filter(|item| range.contains(item)) {
        expected[all.partition_point(|&bin| reaches(item, &range, bin, bins))] += 1;
    }

    let (items, counts) = (gpu.upload(&items).unwrap(), gpu.zeroed(bins).unwrap());
    gpu.run(&histogram.bind(&items, &counts, Bins::even(range.clone())).plan().unwrap()).unwrap();
    let counts = gpu.read_blocking(&counts).unwrap();
    let wrong = counts.iter().zip(&expected).position(|(a, b)| a != b);
    assert_eq!(wrong, None, "the first wrong count of {bins} in {range:?}");
}

const FLOAT_RANGES: [Range<f32>; 14] = [
    0.0..1.0,
    -0.5..10.0,
    -12.0..12.0,
    -0.9..-0.0,
    1e6..1.0001e6,
    1.0..1.0000005,
    f32::MIN..f32::MAX,
    -1e-45..f32::MAX,
    -3e30..1e-30,
    1e-45..256.0,
    0.0..1e-45,
    -1e-40..3e-39,
    -1e-35..1e-35,
    1e-37..2e-37,
];

#[test]
#[ignore = "slow"]
fn each_tenth_has_a_bin_of_its_own() {
    use half::{bf16, f16};
    let tenths = [0.0f32, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
    assert_eq!(counted(&tenths, 0.0..1.0, 10), [1; 10]);
    assert_eq!(counted(&tenths.map(f16::from_f32), f16::ZERO..f16::ONE, 10), [1; 10]);
    assert_eq!(counted(&tenths.map(bf16::from_f32), bf16::ZERO..bf16::ONE, 10), [1; 10]);
    // Rounded to `bf16`, these edges would run together.
    assert_eq!(counted(&[bf16::from_f32(0.5)], bf16::ZERO..bf16::ONE, 1000)[500], 1);
}

#[test]
#[ignore = "slow"]
fn float_edges_are_the_nearest_floats() {
    let rig = spread(1);
    let histogram = Histogram::new(rig.context()).unwrap();
    for range in FLOAT_RANGES {
        for bins in [1, 2, 10, 256, 2049] {
            check_float_edges(&rig, &histogram, range.clone(), bins);
        }
    }
    // The most bins that take no search, and more.
    check_float_edges(&rig, &histogram, 0.0..0.7, (1 << 18) - 1);
    check_float_edges(&rig, &histogram, -0.1..0.7, 1_000_003);
}

#[test]
#[ignore = "slow"]
fn bins_floats_exactly_in_random_ranges() {
    let (rig, mut rng) = (spread(1), Rng(4));
    let histogram = Histogram::new(rig.context()).unwrap();
    for _ in 0..300 {
        // The ends are from one float to many powers of two apart, and of either sign.
        let first = rng.below(f32::MAX.to_bits());
        let gap = 1 + rng.magnitude(f32::MAX.to_bits() - first - 1);
        let [a, b] = [first, first + gap].map(|bits| f32::from_bits(bits) * rng.pick(&[1.0, -1.0]));
        check_float_edges(&rig, &histogram, a.min(b)..a.max(b), 1 + rng.magnitude(600));
    }
}

/// Stands in for devices that read subnormals as 0 and are an ulp out in each product.
#[test]
#[ignore = "slow"]
fn float_bins_do_not_depend_on_how_the_device_rounds() {
    const PRODUCT: &str = "bitcast<f32>(bits) * factors.x";
    let rig = spread(1);
    for error in ["+ 1u", "- 1u"] {
        let sloppy = format!(
            "fn sloppy(bits: u32, slope: f32) -> f32 {{
                let x = bitcast<f32>(select(bits, 0u, (bits & 0x7f800000u) == 0u));
                let product = bitcast<u32>(x * slope);
                return bitcast<f32>(select(product {error}, 0u, (product << 1u) == 0u));
            }}"
        );
        let rewrite =
            move |text: String| text.replace(PRODUCT, "sloppy(bits, factors.x)") + &sloppy;
        let cx = Context::builder(rig.device()).rewrite(rewrite).build();
        let (gpu, histogram) = (Gpu::from_context(&cx, rig.queue()), Histogram::new(&cx).unwrap());
        assert!(cx.shaders().iter().any(|(_, text)| text.contains(PRODUCT)));
        for range in FLOAT_RANGES {
            check_float_edges(&gpu, &histogram, range, 250);
        }
    }
}

/// With six, the input and the counts, a default device has no binding left.
#[test]
#[ignore = "slow"]
fn float_bins_leave_room_for_tables() {
    let rig = spread(1);
    for tables in [&["a", "b", "c", "d", "e"][..], &["a", "b", "c", "d", "e", "f"]] {
        let terms = Vec::from_iter(tables.iter().map(|name| format!("{name}(x)")));
        let map = Map::<u32, f32>::wgsl(format!("return {};", terms.join(" + ")));
        let map = tables.iter().fold(map, |map, name| map.table::<f32>(name));
        let histogram = Histogram::builder().map(map).build(rig.context()).unwrap();
        let items = rig.upload(&Vec::from_iter((0..30_000).map(|i| u32::from(i % 3 == 0))));
        let items = items.unwrap().with_len(&rig.scalar(9000).unwrap());
        let counts = rig.zeroed(2).unwrap();
        let call = histogram.bind(&items, &counts, Bins::even(0.0..10.0));
        let table = || rig.upload(&[0.5f32, 1.0]).unwrap();
        let call = tables.iter().fold(call, |call, name| call.arg(name, &table()));
        rig.run(&call.plan().unwrap()).unwrap();
        assert_eq!(rig.read_blocking(&counts).unwrap(), [6000, 3000]);
    }
}

#[test]
#[ignore = "slow"]
fn refuses_too_many_float_bins_before_finding_their_edges() {
    let rig =
        Path::PLAIN.private_rig(&NOOP, |limits| limits.max_storage_buffer_binding_size = 1 << 20);
    let counts = buffer(rig.device(), 1 << 21, BufferUsages::STORAGE);
    let (histogram, items) = (Histogram::new(rig.context()).unwrap(), rig.zeroed(1).unwrap());
    let call = histogram.bind(&items, &Slice::new(&counts), Bins::even(0.0..1.0f32));
    assert_refused!(call.plan(), Limit, "`counts`", "max_storage_buffer_binding_size");
}

#[test]
#[ignore = "slow"]
fn counts_in_a_million_bins_even_if_one_takes_most() {
    let items = Vec::from_iter((0..60_000u32).map(|i| if i % 3 == 0 { i * 71 } else { 123_456 }));
    let expected = reference::even_histogram(&items, 0..1 << 22, 1 << 20);
    assert!(counted(&items, 0..1 << 22, 1 << 20) == expected);
}

#[test]
#[ignore = "slow"]
fn refuses_bins_that_cannot_work() {
    fn refusal<K: Key + Arithmetic>(range: Range<K>, bins: u32) -> String {
        let rig = spread(1);
        let (items, counts) = (rig.zeroed::<K>(1).unwrap(), rig.zeroed(bins).unwrap());
        let histogram = Histogram::new(rig.context()).unwrap();
        histogram.bind(&items, &counts, Bins::even(range)).plan().unwrap_err().to_string()
    }
    assert!(refusal(3..3, 4).contains("empty or infinite range"));
    assert!(refusal(0.0..f32::INFINITY, 4).contains("empty or infinite range"));
    assert!(refusal(f32::NAN..1.0, 4).contains("empty or infinite range"));
    assert!(refusal(0..9, 0).contains("`counts` holds 0"));
}

#[test]
#[ignore = "slow"]
fn each_channel_has_its_own_counts_and_the_last_bin_may_be_inclusive() -> upsweep::Result<()> {
    let rig = spread(0);
    let (bytes, counts) =
        (Vec::from_iter((0..9000u32).map(|k| (k * k / 7) as u8)), rig.zeroed(3 * 256)?);
    let (histogram, pixels) = (Histogram::new(rig.context())?, rig.upload(&bytes)?);
    let call = |channels| {
        histogram.bind(&pixels, &counts, Bins::even_inclusive(0..=255)).channels(channels).plan()
    };
    rig.run(&call(3)?)?;
    let mut expected = [0; 3 * 256];
    bytes.iter().enumerate().for_each(|(i, &byte)| expected[i % 3 * 256 + usize::from(byte)] += 1);
    assert_eq!(rig.read_blocking(&counts)?, expected);
    for channels in [0, 5] {
        assert_refused!(call(channels), Argument, "`channels`", "768 counts");
    }

    let points = rig.upload(&[[0.0, 1.0], [0.5, 1f32.next_up()], [1.0, f32::NAN]])?;
    let (histogram, bins) = (Histogram::new(rig.context())?, Bins::even_inclusive(0.0..=1.0));
    rig.run(
        &histogram
            .bind(upsweep::Input::flatten(&points), &counts.take(4), bins)
            .channels(2)
            .plan()?,
    )?;
    assert_eq!(rig.read_blocking(&counts.take(4))?, [1, 2, 0, 1]);

    let (items, edges) = (rig.upload(&[0.0, 0.1, 1.0, 1.0, 1.5])?, rig.upload(&[0.0, 0.1, 1.0])?);
    for (bins, last) in [(Bins::edges(&edges), 1), (Bins::edges_inclusive(&edges), 3)] {
        rig.run(&histogram.bind(&items, &counts.take(2), bins).plan()?)?;
        assert_eq!(rig.read_blocking(&counts.take(2))?, [1, last]);
    }
    Ok(())
}
