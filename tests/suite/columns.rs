//! Several `.values(..)` in one call, on devices with WebGPU's default limits.

use upsweep::{
    Element, Map, Merge, RadixSort, RunLengthDecode, RunLengthEncode, SegmentedSort, Slice, TopK,
};

use crate::reference::{self, gather};
use crate::segmented::by_offsets;
use crate::support::{Exercise, Shape, Trial, assert_refused, spread};

/// Runs `$body` for more columns than a shader has bindings, of several widths. `$names` are the
/// column's `$argument`s as errors spell them.
macro_rules! for_each_column {
    (|$V:ident, $names:pat_param = [$($argument:literal),+]| $body:block) => {
        for_each_column!(@ $V, $names, [$($argument),+], $body;
            0 u32, 1 [f32; 3], 2 u64, 3 f32, 4 [u32; 3], 5 i32, 6 f64, 7 u32, 8 u32)
    };
    (@ $V:ident, $names:pat_param, $arguments:tt, $body:block; $($index:literal $type:ty),+) => {$({
        type $V = $type;
        let $names = for_each_column!(@names $index $arguments);
        $body
    })+};
    (@names $index:literal [$($argument:literal),+]) => {
        [$(concat!($argument, "[", $index, "]")),+]
    };
}

/// A column that goes with `len` items of `keys`.
fn column<V: Element>(
    t: &mut Trial<'_>,
    name: &'static str,
    keys: &Slice<u32>,
    len: usize,
) -> (Slice<V>, Vec<V>) {
    let items = t.rng.items(Shape::Uniform, len as u32);
    (t.companion(name, &items, keys.capacity()), items)
}

/// Adds the columns to a sort's `$call`: all in place, or most of them with outputs.
macro_rules! sorted_columns {
    ($t:ident, $call:expr, $keys:ident, $order:ident) => {{
        let (mut call, in_place) = ($call, $t.rng.one_in(2));
        for_each_column!(|V, [from, to] = ["values", "output_values"]| {
            let (values, items) = column::<V>($t, from, &$keys, $order.len());
            let stays = in_place || $t.rng.one_in(4);
            let output = if stays { values.clone() } else { $t.output(to, $keys.capacity()) };
            $t.expect(&output, &gather(&items, &$order));
            call = call.values(&values);
            if !in_place {
                call = call.output_values(&output);
            }
        });
        if $t.rng.one_in(2) {
            let indices = $t.output("indices", $keys.capacity());
            $t.expect(&indices, &$order);
            call = call.indices(&indices);
        }
        call.plan()
    }};
}

#[test]
#[ignore = "slow"]
fn a_sort_carries_every_column() {
    let rig = spread(1);
    let sort = RadixSort::<u32>::new(rig.context()).unwrap();
    let [keys, tens, hundreds] = [[2, 1], [20, 10], [200, 100]].map(|x| rig.upload(&x).unwrap());
    rig.run(&sort.bind(&keys).values(&tens).values(&hundreds).plan().unwrap()).unwrap();
    let sorted = [keys, tens, hundreds].map(|x| rig.read_blocking(&x).unwrap());
    assert_eq!(sorted, [[1, 2], [10, 20], [100, 200]]);

    let exercise: Exercise = Box::new(move |t| {
        let (input, keys) = t.input::<u32>("keys");
        let order = reference::sort_order(&keys, false, None);
        t.expect(&input, &gather(&keys, &order));
        sorted_columns!(t, sort.bind(&input), input, order)
    });
    rig.fuzz(12, &exercise);
}

#[test]
#[ignore = "slow"]
fn a_segmented_sort_by_computed_keys_carries_every_column() {
    let rig = spread(1);
    let sort = SegmentedSort::<u32>::builder().map(Map::<u32, u32>::wgsl("return ~x;"));
    let sort = sort.build(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (input, keys) = t.input::<u32>("keys");
        let cuts = by_offsets(t, keys.len() as u32, input.capacity());
        let order = reference::segmented_sort_order(&keys, &cuts.ranges, true, None);
        t.expect(&input, &gather(&keys, &order));
        sorted_columns!(t, sort.bind(&input, &cuts.segments), input, order)
    });
    rig.fuzz(12, &exercise);
}

#[test]
#[ignore = "slow"]
fn top_k_carries_every_column_as_far_as_the_shortest_has_room() {
    let rig = spread(1);
    let top = TopK::<u32>::smallest(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (input, keys) = t.input::<u32>("keys");
        let k = t.rng.magnitude(keys.len() as u32 + 2);
        let mut order = reference::sort_order(&keys, false, None);
        order.truncate(k as usize);
        let (output, shortest) = (t.output("output", k + 1), t.rng.pick(&["[0]", "[4]", "[8]"]));
        t.expect(&output, &gather(&keys, &order));
        let mut call = top.bind(&input, &output);
        for_each_column!(|V, [from, to] = ["values", "output_values"]| {
            let (values, items) = column::<V>(t, from, &input, keys.len());
            let output = t.sized_output(to, k + u32::from(!to.ends_with(shortest)));
            t.expect(&output, &gather(&items, &order));
            call = call.values(&values, &output);
        });
        call.written(&t.count("written", order.len())).plan()
    });
    rig.fuzz(12, &exercise);
}

#[test]
#[ignore = "slow"]
fn a_merge_carries_every_column() {
    let rig = spread(1);
    let computed = Merge::<u32>::builder().map(Map::<u32, u32>::wgsl("return x;"));
    for merge in [Merge::new(rig.context()), computed.build(rig.context())].map(Result::unwrap) {
        let exercise: Exercise = Box::new(move |t| {
            let (mut keys, split) = (t.items::<u32>(t.case.len), t.rng.below(t.case.len + 1));
            let (first, second) = keys.split_at_mut(split as usize);
            first.sort();
            second.sort();
            let (a, b, lens) =
                (t.given("a", first), t.given("b", second), [first.len(), second.len()]);
            let order = reference::sort_order(&keys, false, None);
            let output = t.output("output", a.capacity() + b.capacity());
            t.expect(&output, &gather(&keys, &order));
            let mut call = merge.bind(&a, &b, &output);
            for_each_column!(|V, [from_a, from_b, to] = ["a_values", "b_values", "output_values"]| {
                let (a_values, first) = column::<V>(t, from_a, &a, lens[0]);
                let (b_values, second) = column::<V>(t, from_b, &b, lens[1]);
                let output = t.output(to, a.capacity() + b.capacity());
                t.expect(&output, &gather(&[first, second].concat(), &order));
                call = call.values(&a_values, &b_values, &output);
            });
            call.plan()
        });
        rig.fuzz(4, &exercise);
    }
}

#[test]
#[ignore = "slow"]
fn decoding_expands_every_column_as_far_as_the_shortest_has_room() {
    let rig = spread(1);
    let decode = RunLengthDecode::new(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let lengths = Vec::from_iter((0..t.case.len).map(|_| t.rng.below(4)));
        let (input, (runs, places)) = (t.given("lengths", &lengths), reference::expand(&lengths));
        let room = t.rng.pick(&[runs.len() / 2, runs.len() + 3]);
        let (written, shortest) = (room.min(runs.len()), t.rng.pick(&["[0]", "[4]", "[8]"]));
        let ranks = t.output("ranks", room as u32 + 1);
        t.expect(&ranks, &places[..written]);
        let mut call = decode.bind(&input, &t.count("count", runs.len())).ranks(&ranks);
        for_each_column!(|V, [from, to] = ["values", "output_values"]| {
            let (values, items) = column::<V>(t, from, &input, lengths.len());
            let output = t.sized_output(to, room as u32 + u32::from(!to.ends_with(shortest)));
            t.expect(&output, &gather(&items, &runs[..written]));
            call = call.values(&values, &output);
        });
        call.written(&t.count("written", written)).plan()
    });
    rig.fuzz(6, &exercise);
}

#[test]
#[ignore = "slow"]
fn encoding_fills_every_slice_of_values() {
    let rig = spread(1);
    let encode = RunLengthEncode::<u32>::new(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let runs = reference::runs(&items).values;
        let outputs =
            ["values[0]", "values[1]", "values[2]"].map(|name| t.short_output(name, runs.len()));
        let written = outputs.iter().map(Slice::capacity).fold(runs.len() as u32, u32::min);
        let mut call = encode.bind(&input, &t.count("run_count", runs.len()));
        for output in &outputs {
            t.expect(output, &runs[..written as usize]);
            call = call.values(output);
        }
        call.written(&t.count("written", written as usize)).plan()
    });
    rig.fuzz(20, &exercise);
}

#[test]
#[ignore = "slow"]
fn hundreds_of_columns_in_one_buffer_follow_a_gpu_length() {
    const COLUMNS: u32 = 300;
    let rig = spread(1);
    let sort = RadixSort::<u32>::new(rig.context()).unwrap();
    let keys = rig.upload(&[3, 1, 2, 0]).unwrap().with_len(&rig.scalar(3).unwrap());
    let table = rig.upload(&Vec::from_iter(0..4 * COLUMNS)).unwrap();
    let columns = (0..COLUMNS).map(|k| table.range(4 * k..4 * k + 4));
    let call = columns.fold(sort.bind(&keys), |call, column| call.values(&column));
    rig.run(&call.plan().unwrap()).unwrap();
    let expected = Vec::from_iter((0..COLUMNS).flat_map(|k| [1, 2, 0, 3].map(|row| 4 * k + row)));
    assert_eq!(rig.read_blocking(&table).unwrap(), expected);
}

#[test]
#[ignore = "slow"]
fn a_column_that_is_given_twice_moves_once() {
    let rig = spread(1);
    let sort = RadixSort::<u32>::new(rig.context()).unwrap();
    let [keys, tens] = [[2, 3, 1], [20, 30, 10]].map(|x| rig.upload(&x).unwrap());
    rig.run(&sort.bind(&keys).values(&tens).values(&tens).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&tens).unwrap(), [10, 20, 30]);
}

#[test]
#[ignore = "slow"]
fn errors_name_the_column() {
    let rig = spread(1);
    let cx = rig.context();
    let [keys, a, b, c, d, e] = &[(); 6].map(|()| rig.zeroed::<u32>(100).unwrap());
    let (short, floats, count) =
        (&b.take(9), &Slice::<f32>::new(d.buffer()), &rig.scalar(0).unwrap());
    let destroyed = &rig.zeroed::<u32>(100).unwrap();
    destroyed.buffer().destroy();

    let sort = RadixSort::new(cx).unwrap();
    let one = || sort.bind(keys).values(a);
    assert_refused!(one().values(short).plan(), TooSmall, "`values[1]`");
    assert_refused!(one().values(b).values(destroyed).plan(), Argument, "`values[2]`", "destroyed");
    let wide = &Slice::<u64>::new(a.buffer());
    let halves = sort.bind(&keys.take(50)).values(a).values(wide);
    assert_refused!(halves.plan(), Overlap, "`values[0]` and `values[1]`");

    let moved = || one().output_values(c);
    assert_refused!(moved().values(b).plan(), Argument, "`output_values[1]` is missing");
    assert_refused!(moved().output_values(d).plan(), Argument, "`output_values[1]` has no source");
    let second = moved().values(b).output_values(floats);
    assert_refused!(second.plan(), Argument, "`output_values[1]` holds f32");
    let swapped = one().values(b).output_values(b).output_values(a);
    assert_refused!(swapped.plan(), Overlap, "`values[0]` and `output_values[1]`");

    let top = TopK::largest(cx).unwrap();
    let call = top.bind(keys, e).values(a, c).values(b, c);
    assert_refused!(call.plan(), Overlap, "`output_values[0]` and `output_values[1]`");

    let (merge, half) = (Merge::new(cx).unwrap(), &keys.take(50));
    let call = merge.bind(half, half, e).values(a, a, c).values(a, short, d);
    assert_refused!(call.plan(), TooSmall, "`b_values[1]`");

    let decode = RunLengthDecode::new(cx).unwrap();
    let call = decode.bind(keys, count).values(a, c).values(short, d);
    assert_refused!(call.plan(), TooSmall, "`values[1]`");

    let encode = RunLengthEncode::new(cx).unwrap();
    let call = encode.bind(keys, count).values(a).values(keys);
    assert_refused!(call.plan(), Overlap, "`input` and `values[1]`");
}
