//! `RadixSort`.

use std::ops::Range;

use upsweep::{Context, Element, Key, RadixSort};

use crate::reference::{self, Ordered};
use crate::support::{Case, Exercise, Path, Rig, Rng, Shape, Trial, assert_refused};

#[derive(Clone, Copy)]
pub struct Options {
    pub descending: bool,
    pub values: bool,
    pub indices: bool,
    pub in_place: bool,
    /// Whether some trials sort by a range of bits.
    pub bits: bool,
}

pub const KEYS: Options =
    Options { descending: false, values: false, indices: false, in_place: true, bits: true };
pub const PAIRS: Options = Options { values: true, ..KEYS };
pub const INDICES: Options = Options { indices: true, ..KEYS };

impl Options {
    pub const fn descending(self) -> Self {
        Self { descending: true, ..self }
    }

    pub const fn out_of_place(self) -> Self {
        Self { in_place: false, ..self }
    }

    /// Now and then a range of a key's bits, which may be empty.
    pub fn some_bits<K>(self, t: &mut Trial<'_>) -> Option<Range<u32>> {
        let (width, rng) = (8 * size_of::<K>() as u32, &mut t.rng);
        if !(self.bits && rng.one_in(3)) {
            return None;
        }
        let mut end =
            || if rng.one_in(2) { rng.below(width + 1) } else { rng.below(width / 8 + 1) * 8 };
        let (a, b) = (end(), end());
        Some(a.min(b)..a.max(b))
    }
}

/// Plans `call`, of either sort, with `options` and values of type `V`, and expects `order`.
macro_rules! with_options {
    ($call:expr, $V:ty; $t:ident, $options:ident, $bits:ident, $input:ident, $keys:ident, $order:ident) => {{
        let (mut call, capacity) = ($call, $input.capacity());
        if let Some(bits) = $bits {
            call = call.bits(bits);
        }
        if $options.indices {
            let indices = $t.output("indices", capacity);
            $t.expect(&indices, &$order);
            call = call.indices(&indices);
        }
        if $options.values {
            let values: Vec<$V> = $t.rng.items(Shape::Uniform, $keys.len() as u32);
            let mut sorted = $t.companion("values", &values, capacity);
            call = call.values(&sorted);
            if !$options.in_place {
                sorted = $t.output("output_values", capacity);
                call = call.output_values(&sorted);
            }
            $t.expect(&sorted, &reference::gather(&values, &$order));
        }
        let mut sorted = $input;
        if !$options.in_place {
            sorted = $t.output("output", capacity);
            call = call.output(&sorted);
        }
        $t.expect(&sorted, &reference::gather(&$keys, &$order));
        call.plan()
    }};
}
pub(crate) use with_options;

pub fn exercise<K: Key + Ordered, V: Element>(cx: &Context, options: Options) -> Exercise {
    let builder = RadixSort::<K>::builder();
    let sort = if options.descending { builder.descending() } else { builder }.build(cx).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input::<K>("keys");
        let bits = options.some_bits::<K>(t);
        let order = reference::sort_order(&keys, options.descending, bits.clone());
        with_options!(sort.bind(&input), V; t, options, bits, input, keys, order)
    })
}

fn fuzz<K: Key + Ordered, V: Element>(path: Path, options: Options) {
    let rig = path.small_tiles().rig();
    rig.fuzz_with(16, Case::strategy(9000), &exercise::<K, V>(rig.context(), options));
}

#[test]
#[ignore = "slow, of shaders"]
fn keys_at_tile_boundaries() {
    for path in [Path::SUBGROUPS, Path::PLAIN_SINGLE_PASS, Path::NVIDIA] {
        let rig = path.rig();
        rig.boundaries(&exercise::<u32, u32>(rig.context(), KEYS));
    }
}

#[test]
#[ignore = "slow"]
fn pairs_of_any_shape() {
    for path in [Path::SUBGROUPS_SINGLE_PASS, Path::PLAIN, Path::NVIDIA] {
        let rig = path.rig();
        let sort = exercise::<u32, u32>(rig.context(), PAIRS);
        rig.fuzz(20, &sort);

        // Keys that are equal, or share their digits, overflow no counter.
        let sort = exercise::<u32, u32>(rig.context(), Options { bits: false, ..PAIRS });
        rig.check(Case { shape: Shape::Equal, ..Case::of(70_000) }, &sort);
        rig.check(Case { shape: Shape::LowByte, ..Case::of(21_000) }, &sort);
    }
}

#[test]
#[ignore = "slow, of shaders"]
fn wide_keys_at_tile_boundaries() {
    let rig = Path::NVIDIA.rig();
    rig.boundaries(&exercise::<u64, u32>(rig.context(), PAIRS));
}

#[test]
fn i32_keys() {
    fuzz::<i32, u32>(Path::SUBGROUPS, INDICES);
    fuzz::<i32, u32>(Path::PLAIN_SINGLE_PASS, KEYS.descending().out_of_place());
}

#[test]
fn f32_keys() {
    fuzz::<f32, u32>(Path::PLAIN_SINGLE_PASS, KEYS);
    fuzz::<f32, u32>(Path::NVIDIA, INDICES.descending().out_of_place());
}

#[test]
fn i64_keys() {
    fuzz::<i64, u32>(Path::PLAIN, KEYS.descending());
}

#[test]
fn f64_keys() {
    fuzz::<f64, u32>(Path::SUBGROUPS_SINGLE_PASS, KEYS.out_of_place());
}

#[test]
fn values_of_8_and_12_bytes() {
    fuzz::<u32, f64>(Path::NVIDIA, PAIRS.out_of_place());
    fuzz::<u32, [f32; 3]>(Path::PLAIN, PAIRS);
}

#[test]
fn values_of_64_bytes() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    for options in [PAIRS, PAIRS.out_of_place()] {
        let sort = exercise::<u32, [[f32; 4]; 4]>(rig.context(), options);
        rig.fuzz_with(8, Case::strategy(7000), &sort);
    }
}

#[test]
fn values_and_indices_together() {
    fuzz::<u32, [u32; 2]>(Path::SUBGROUPS, Options { indices: true, ..PAIRS });
}

#[test]
fn ranges_of_bits() {
    for (path, len) in [(Path::SUBGROUPS, 700), (Path::SUBGROUPS, 5500), (Path::NVIDIA, 11_000)] {
        let rig = path.rig();
        let sort = RadixSort::<u32>::new(rig.context()).unwrap();
        for bits in [0..0, 9..9, 32..32, 0..1, 31..32, 0..8, 3..12, 8..32, 7..32, 0..31] {
            let sort = sort.clone();
            let by_bits: Exercise = Box::new(move |t| {
                let (input, keys) = t.input("keys");
                let order = reference::sort_order(&keys, false, Some(bits.clone()));
                t.expect(&input, &reference::gather(&keys, &order));
                sort.bind(&input).bits(bits.clone()).plan()
            });
            rig.check(Case::of(len), &by_bits);
        }
    }
}

#[test]
fn ranking_falls_back_when_its_guess_is_disproved() {
    for path in [Path::SUBGROUPS_SINGLE_PASS, Path::PLAIN] {
        let rig = path.small_tiles().tune("disprove", "true").rig();
        rig.fuzz_with(12, Case::strategy(8000), &exercise::<u32, u32>(rig.context(), PAIRS));
    }
}

/// The indices that sorting gives for `keys`, which must themselves move with them.
fn indices_of<K: Key>(rig: &Rig, sort: &RadixSort<K>, keys: &[K], out_of_place: bool) -> Vec<u32> {
    let (input, indices) = (rig.upload(keys).unwrap(), rig.zeroed(keys.len() as u32).unwrap());
    let output = if out_of_place { rig.upload(keys).unwrap() } else { input.clone() };
    rig.run(&sort.bind(&input).output(&output).indices(&indices).plan().unwrap()).unwrap();
    let (sorted, indices) =
        (rig.read_blocking(&output).unwrap(), rig.read_blocking(&indices).unwrap());
    let expected = reference::gather(keys, &indices);
    assert_eq!(bytemuck::cast_slice::<K, u32>(&sorted), bytemuck::cast_slice::<K, u32>(&expected));
    indices
}

#[test]
fn the_greatest_key_is_an_ordinary_key() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    let sort = RadixSort::new(rig.context()).unwrap();
    assert_eq!(indices_of(&rig, &sort, &[1, i32::MAX, 2], false), [0, 2, 1]);
    assert_eq!(indices_of(&rig, &sort, &[i32::MAX; 6000], false), Vec::from_iter(0..6000));
}

#[test]
fn falling_floats_are_stable_and_in_total_order() {
    let rig = Path::NVIDIA.small_tiles().rig();
    let sort = RadixSort::builder().descending().build(rig.context()).unwrap();
    assert_eq!(indices_of(&rig, &sort, &[1.0, 1.0], true), [0, 1]);
    let rising = [-f32::NAN, f32::NEG_INFINITY, -0.0, 0.0, f32::INFINITY, f32::NAN];
    assert_eq!(indices_of(&rig, &sort, &rising, true), [5, 4, 3, 2, 1, 0]);
}

/// By a key that a map computes, if `mapped`. Nothing but the order may change.
pub fn argsort_exercise(cx: &Context, mapped: bool) -> Exercise {
    let (plain, map) = (RadixSort::<u32>::builder(), upsweep::Map::wgsl("return ~x;"));
    let sort = if mapped { plain.map(map) } else { plain }.build(cx).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input::<u32>("keys");
        let order = t.output("order", input.capacity());
        t.expect(&order, &reference::sort_order(&keys, mapped, None));
        sort.argsort(&input, &order).plan()
    })
}

#[test]
fn an_argsort_leaves_its_keys_alone() {
    let rig = crate::support::spread(0);
    rig.fuzz(20, &argsort_exercise(rig.context(), false));

    let (keys, order) = (rig.upload(&[5, 1, 3, 9, 2]).unwrap(), rig.zeroed(5).unwrap());
    let sort = upsweep::SegmentedSort::new(rig.context()).unwrap();
    rig.run(&sort.argsort(&keys, &upsweep::Segments::fixed(3), &order).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&order).unwrap(), [1, 2, 0, 4, 3]);
    assert_eq!(rig.read_blocking(&keys).unwrap(), [5, 1, 3, 9, 2]);

    let (rows, other) = (upsweep::Segments::fixed(3), rig.zeroed(5).unwrap());
    let twice = sort.argsort(&keys, &rows, &order).indices(&other);
    assert_refused!(twice.plan(), Argument, "`indices`", "`order`");
}

/// The passes keep their counts in the plan, and must leave them clear.
#[test]
fn a_plan_of_radix_passes_runs_again_on_other_keys() {
    let (rig, mut rng) = (Path::PLAIN_SINGLE_PASS.small_tiles().rig(), Rng(27));
    let (sort, keys) = (RadixSort::<u32>::new(rig.context()).unwrap(), rig.zeroed(5000).unwrap());
    for bits in [8, 16, 24, 32] {
        let plan = sort.bind(&keys).bits(0..bits).plan().unwrap();
        for _ in 0..3 {
            let mut items = Vec::from_iter((0..5000).map(|_| rng.word() >> (32 - bits)));
            rig.queue().write_buffer(keys.buffer(), 0, bytemuck::cast_slice(&items));
            rig.run(&plan).unwrap();
            items.sort();
            assert!(rig.read_blocking(&keys).unwrap() == items);
        }
    }
}
