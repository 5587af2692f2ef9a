//! What only the model of Metal can show. `catalogue` runs every primitive on it.

use upsweep::{Context, Monoid, ScatterReduce, SegmentedSort, Segments};

use crate::support::{Case, Cost, Exercise, Op, Order, Path, Rig};
use crate::{keyed, merge_sort, reduce, reference, run_length_encode, scan, select, sort};

/// The pattern of wgpu issue 4500. Every thread should count itself, in each of 10 workgroups.
fn threads_that_see_a_store(word: &str, store: fn(&str) -> String) -> u32 {
    let (first, second) = (store("~0u"), store("zero[0]"));
    let shader = format!(
        "@group(0) @binding(0) var<storage, read_write> zero: array<u32>;
        @group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
        var<workgroup> word: {word};
        @compute @workgroup_size(96) fn main(@builtin(local_invocation_index) i: u32) {{
            if i == 0u {{ {first}; }}
            workgroupBarrier();
            if i == 0u {{ {second}; }}
            if workgroupUniformLoad(&word) == 0u {{ atomicAdd(&count, 1u); }}
        }}"
    );
    let rig = Path::METAL.rig();
    rig.metal().set_order(Order::Backward);
    let (zero, count) = (rig.scalar(0u32).unwrap(), rig.scalar(0u32).unwrap());
    rig.run_wgsl(&shader, &[zero.buffer(), count.buffer()], 10);
    rig.read_scalar_blocking(&count).unwrap()
}

/// If this fails, the other tests on the model show nothing about that issue.
#[test]
#[ignore = "needs clang"]
fn the_model_moves_a_plain_load_across_a_barrier() {
    assert_eq!(
        threads_that_see_a_store("atomic<u32>", |x| format!("atomicStore(&word, {x})")),
        960
    );
    // Only the subgroup of thread 0 sees a plain store, which is also what an M1 was reported to do.
    assert_eq!(threads_that_see_a_store("u32", |x| format!("word = {x}")), 320);
}

#[test]
#[ignore = "needs clang"]
fn the_model_regroups_products_and_flushes_subnormals() {
    let shader = "@group(0) @binding(0) var<storage, read_write> x: array<f32, 4>;
        @compute @workgroup_size(1) fn main() { x[0] = x[0] * x[1] * x[1]; x[2] *= x[3]; }";
    let rig = Path::METAL.rig();
    let floats = rig.upload(&[1e30f32, 1e-25, 1e-30, 1e-10]).unwrap();
    rig.run_wgsl(shader, &[floats.buffer()], 1);
    assert_eq!(rig.read_blocking(&floats).unwrap(), [0.0, 1e-25, 0.0, 1e-10]);
}

/// Each group has the same number twice: 1e-27, and one with every exponent that can be doubled.
#[test]
#[ignore = "needs clang"]
fn float_sums_by_group_are_exact_at_every_scale() -> upsweep::Result<()> {
    let numbers = (1..254).map(|exponent| f32::from_bits(exponent << 23 | 0x12_3456));
    let numbers = Vec::from_iter(numbers.chain([1e-27]));
    let groups = Vec::from_iter(0..numbers.len() as u32);
    let rig = Path::METAL.small_tiles().rig();
    let (items, indices) = (rig.upload(&numbers.repeat(2))?, rig.upload(&groups.repeat(2))?);
    let sums = rig.zeroed::<f32>(groups.len() as u32)?;
    let add = ScatterReduce::new(rig.context(), Monoid::sum())?;
    rig.run(&add.bind(&items, &indices, &sums).plan()?)?;
    for (number, sum) in numbers.iter().zip(rig.read_blocking(&sums)?).rev() {
        assert!(sum == 2.0 * number, "{number:e} + {number:e} gave {sum:e}");
    }
    Ok(())
}

/// Past four words, a kernel holds an item's bits in an array.
#[test]
#[ignore = "needs clang"]
fn items_wider_than_a_vector() {
    type Six = [u32; 6];
    let body = "var sum = a; for (var k = 0; k < 6; k++) { sum[k] += b[k]; } return sum;";
    let add = |a: Six, b: Six| std::array::from_fn(|k| a[k].wrapping_add(b[k]));
    let sum = || Op::new(Monoid::wgsl([0; 6], body), [0; 6], add);
    let rig = Path::METAL.small_tiles().rig();
    let cx = rig.context();
    for exercise in [
        reduce::exercise(cx, sum()),
        scan::exercise(cx, sum(), scan::EXCLUSIVE),
        keyed::reduce_exercise::<Six, Six>(cx, sum()),
        run_length_encode::exercise::<Six>(cx, run_length_encode::USUAL),
        merge_sort::exercise::<6>(cx, false),
    ] {
        rig.check(Case::of(3000), &exercise);
    }
}

/// The barriers and the atomic loads of a trial, as multiples of those when workgroups run in order.
fn slowdowns(rig: &Rig, exercise: &Exercise, len: u32) -> [(Order, [f64; 2]); 2] {
    let cost = |order| {
        rig.metal().set_order(order);
        rig.check(Case { seed: 1, ..Case::of(len) }, exercise);
        let costs = rig.metal().take_costs();
        let total = |of: fn(&Cost) -> u64| costs.iter().map(|(_, cost)| of(cost) as f64).sum();
        [total(|cost| cost.barriers), total(|cost| cost.atomic_loads)]
    };
    let in_order: [f64; 2] = cost(Order::Forward);
    [Order::Backward, Order::Shuffled].map(|order| {
        let cost = cost(order);
        (order, [0, 1].map(|k| cost[k] / in_order[k]))
    })
}

/// A workgroup that runs before its predecessors does their work. That may slow a call by some
/// factor, but the factor must not grow with the input: if work were quadratic, it would grow fourfold.
fn check_linear(len: u32, build: fn(&Context) -> Exercise) {
    let rig = Path::METAL.small_tiles().rig();
    let exercise = build(rig.context());
    let [short, long] = [len, 4 * len].map(|len| slowdowns(&rig, &exercise, len));
    println!("slowdowns in barriers and atomic loads: {short:.1?}, and then {long:.1?}");
    for ((order, short), (_, long)) in short.into_iter().zip(long) {
        assert!(short[0] > 1.0, "nothing fell back in the order {order:?}");
        assert!(long[0] < 1.5 * short[0], "barriers outgrow the input in the order {order:?}");
        assert!(long[1] < 1.5 * short[1], "atomic loads outgrow the input in the order {order:?}");
    }
}

/// Two segments that take many tiles each.
fn sort_halves(cx: &Context) -> Exercise {
    let sort = SegmentedSort::<u32>::new(cx).unwrap();
    Box::new(move |t| {
        let (keys, items) = t.input::<u32>("keys");
        let offsets = [0, t.case.len / 2, t.case.len];
        let mut sorted = items.clone();
        for segment in reference::segments(&offsets, items.len()) {
            sorted[segment].sort();
        }
        t.expect(&keys, &sorted);
        sort.bind(&keys, &Segments::offsets(&t.exactly("segments", &offsets))).plan()
    })
}

macro_rules! stays_linear {
    (|$cx:ident| $($name:ident: $len:expr, $exercise:expr;)*) => {mod stays_linear_in_any_order {
        use super::*;

        $(#[test]
        #[ignore = "needs clang"]
        fn $name() {
            check_linear($len, |$cx| $exercise);
        })*
    }};
}

stays_linear! { |cx|
    reduction: 60 * 256, reduce::exercise(cx, Op::<u32>::sum());
    scan: 80 * 256, scan::exercise(cx, Op::<u32>::sum(), scan::EXCLUSIVE);
    selection: 80 * 1024, select::exercise(cx, select::ALL);
    encoding_of_runs: 80 * 1024, run_length_encode::exercise::<u32>(cx, run_length_encode::USUAL);
    reduction_by_key: 80 * 512, keyed::reduce_exercise::<u32, u32>(cx, Op::<u32>::sum());
    sort: 16 * 1024, sort::exercise::<u32, u32>(cx, sort::Options { bits: false, ..sort::PAIRS });
    segmented_sort: 32 * 1024, sort_halves(cx);
}
