//! `RunLengthDecode`.

use upsweep::{Context, Element, Map, RunLengthDecode, RunLengthEncode};

use crate::reference;
use crate::support::{Exercise, assert_refused, spread};

/// Short runs, many of them empty, and a few long ones.
pub fn exercise<V: Element>(cx: &Context) -> Exercise {
    let decode = RunLengthDecode::new(cx).unwrap();
    Box::new(move |t| {
        let (len, usual) = (t.case.len, t.rng.pick(&[1, 2, 4]));
        let mut lengths = Vec::from_iter((0..len).map(|_| t.rng.below(usual)));
        for _ in 0..t.rng.below(len.min(4)) {
            lengths[t.rng.below(len) as usize] = t.rng.magnitude(5000);
        }
        let (items, (runs, ranks)) = (t.items::<V>(len), reference::expand(&lengths));

        let lengths = t.given("lengths", &lengths);
        let values = t.companion("values", &items, lengths.capacity());
        let output = t.short_output("output_values", runs.len());
        let numbers = ["run_indices", "ranks"].map(|name| t.short_output(name, runs.len()));
        let room = output.capacity().min(numbers[0].capacity()).min(numbers[1].capacity());
        let written = runs.len().min(room as usize);
        t.expect(&numbers[0], &runs[..written]);
        t.expect(&numbers[1], &ranks[..written]);
        t.expect(&output, &reference::gather(&items, &runs[..written]));
        let call = decode.bind(&lengths, &t.count("count", runs.len())).values(&values, &output);
        call.run_indices(&numbers[0])
            .ranks(&numbers[1])
            .written(&t.count("written", written))
            .plan()
    })
}

#[test]
fn expands_runs() {
    let rig = spread(0);
    rig.fuzz(30, &exercise::<[f32; 3]>(rig.context()));
}

#[test]
fn inverts_encoding() {
    let rig = spread(1);
    let encode = RunLengthEncode::<u32>::new(rig.context()).unwrap();
    let decode = RunLengthDecode::new(rig.context()).unwrap();
    let round_trip: Exercise = Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let (runs, room) = (reference::runs(&items), input.capacity());
        let (values, lengths, output) =
            (t.output("values", room), t.output("lengths", room), t.output("output", room));
        let (run_count, count) =
            (t.count("run_count", runs.values.len()), t.count("count", items.len()));
        t.expect(&values, &runs.values);
        t.expect(&lengths, &runs.lengths);
        t.expect(&output, &items);
        let encoded = encode.bind(&input, &run_count).values(&values).lengths(&lengths).plan()?;
        let lengths = lengths.take(room).with_len(&run_count);
        Ok(encoded.then(decode.bind(&lengths, &count).values(&values, &output).plan()?))
    });
    rig.fuzz(20, &round_trip);
}

#[test]
fn the_count_saturates_and_the_outputs_stop() {
    let rig = spread(1);
    let decode = RunLengthDecode::new(rig.context()).unwrap();
    let mut lengths = vec![u32::MAX; 100];
    lengths[..2].copy_from_slice(&[2, 0]);
    let (lengths, count, runs) =
        (rig.upload(&lengths).unwrap(), rig.scalar(0).unwrap(), rig.zeroed(5).unwrap());
    rig.run(&decode.bind(&lengths, &count).run_indices(&runs).plan().unwrap()).unwrap();
    assert_eq!(rig.read_scalar_blocking(&count).unwrap(), u32::MAX);
    assert_eq!(rig.read_blocking(&runs).unwrap(), [0, 0, 2, 2, 2]);
}

pub fn flat_map_exercise(cx: &Context) -> Exercise {
    let count = Map::<u32, u32>::wgsl("return select(x % 3u, 700u, i == 5u);");
    let item = Map::wgsl("return vec3(x.first, x.second, i);");
    let flat_map = RunLengthDecode::builder().map(count).emit(item).build(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<u32>("lengths");
        let of = |(&x, i)| (0..if i == 5 { 700 } else { x % 3 }).map(move |rank| [x, rank, i]);
        let all = Vec::from_iter(items.iter().zip(0..).flat_map(of));
        let output = t.short_output("output", all.len());
        t.expect(&output, &all[..all.len().min(output.capacity() as usize)]);
        flat_map.bind(&input, &t.count("count", all.len())).output(&output).plan()
    })
}

#[test]
fn a_flat_map_needs_its_output_and_goes_with_columns() {
    let rig = spread(0);
    let item = Map::<(u32, u32), u8>::wgsl("return 10u * x.first + x.second;");
    let decode = RunLengthDecode::builder().emit(item).build(rig.context()).unwrap();
    let (lengths, count) = (rig.upload(&[2, 0, 3]).unwrap(), rig.scalar(0).unwrap());
    assert_refused!(decode.bind(&lengths, &count).plan(), Argument, "`output`");
    let (output, column) = (rig.zeroed(5).unwrap(), rig.zeroed(5).unwrap());
    let call = decode.bind(&lengths, &count).output(&output).values(&lengths, &column);
    rig.run(&call.plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), [20, 21, 30, 31, 32]);
    assert_eq!(rig.read_blocking(&column).unwrap(), [2, 2, 3, 3, 3]);
}
