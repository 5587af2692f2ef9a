//! `RunLengthEncode`.

use upsweep::{Context, Element, RunLengthEncode};

use crate::reference;
use crate::support::{Case, Exercise, Path, Shape, rigs, spread};

pub const ALL: &[&str] = &["values", "lengths", "offsets", "run_indices"];
pub const USUAL: &[&str] = &["values", "lengths"];

pub fn exercise<T: Element + reference::Equal>(
    cx: &Context,
    outputs: &'static [&'static str],
) -> Exercise {
    let encode = RunLengthEncode::<T>::new(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input("input");
        let runs = reference::runs(&items);
        let count = runs.values.len();
        let values = outputs.contains(&"values").then(|| t.short_output("values", count));
        let lengths = outputs.contains(&"lengths").then(|| t.short_output("lengths", count));
        let offsets = outputs.contains(&"offsets").then(|| {
            let capacity = t.rng.pick(&[count + 1, count + 1, count + 9, count.max(1)]);
            t.sized_output("offsets", capacity as u32)
        });
        let rooms = [
            values.as_ref().map(|values| values.capacity()),
            lengths.as_ref().map(|lengths| lengths.capacity()),
            offsets.as_ref().map(|offsets| offsets.capacity().saturating_sub(1)),
        ];
        let written = rooms.into_iter().flatten().fold(count as u32, u32::min) as usize;

        let mut call = encode.bind(&input, &t.count("run_count", count));
        if outputs.contains(&"run_indices") {
            let run_indices = t.output("run_indices", input.capacity());
            t.expect(&run_indices, &reference::expand(&runs.lengths).0);
            call = call.run_indices(&run_indices);
        }
        if let Some(offsets) = offsets {
            t.expect(&offsets, &runs.offsets[..=written]);
            call = call.offsets(&offsets);
        }
        if let Some(values) = values {
            t.expect(&values, &runs.values[..written]);
            call = call.values(&values);
        }
        if let Some(lengths) = lengths {
            t.expect(&lengths, &runs.lengths[..written]);
            call = call.lengths(&lengths);
        }
        if t.rng.one_in(2) {
            call = call.written(&t.count("written", written));
        }
        call.plan()
    })
}

#[test]
fn encodes_on_every_path() {
    for rig in rigs() {
        let encode = exercise::<u32>(rig.context(), USUAL);
        rig.boundaries(&encode);
        rig.fuzz(30, &encode);
    }
}

#[test]
fn each_output_is_optional() {
    let choices = [&[][..], &["values"], &["lengths"], &["offsets"], &["run_indices"]];
    for (turn, outputs) in choices.into_iter().enumerate() {
        let rig = spread(turn);
        rig.fuzz(25, &exercise::<u32>(rig.context(), outputs));
    }
}

#[test]
fn wide_items() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.rig();
    rig.boundaries(&exercise::<f64>(rig.context(), ALL));
    let rig = Path::PLAIN_SINGLE_PASS.rig();
    rig.fuzz(15, &exercise::<[f32; 3]>(rig.context(), USUAL));
}

#[test]
fn items_of_64_bytes() {
    let rig = Path::NVIDIA.rig();
    rig.fuzz_with(10, Case::strategy(3000), &exercise::<[[f32; 4]; 4]>(rig.context(), USUAL));
}

#[test]
fn runs_cross_a_tile_of_tiles() {
    for path in [Path::SUBGROUPS, Path::PLAIN_SINGLE_PASS] {
        let rig = path.small_tiles().rig();
        let encode = exercise::<u32>(rig.context(), USUAL);
        let shapes = [Shape::Equal, Shape::Runs, Shape::FewDistinct].into_iter().cycle();
        for (case, shape) in Case::around_a_tile_of_tiles(1024).step_by(2).zip(shapes) {
            rig.check(Case { shape, ..case }, &encode);
        }
    }
}

#[test]
fn the_count_may_overwrite_the_length() {
    for rig in rigs() {
        let encode = RunLengthEncode::new(rig.context()).unwrap();
        let items = rig.upload(&Vec::from_iter((0..30_000u32).map(|i| i / 3))).unwrap();
        let (values, lengths) = (rig.zeroed(30_000).unwrap(), rig.zeroed(30_000).unwrap());
        let len = rig.scalar(27_001).unwrap();
        let call = encode.bind(&items.with_len(&len), &len).values(&values).lengths(&lengths);
        rig.run(&call.plan().unwrap()).unwrap();
        let expected = [vec![3; 9000], vec![1]].concat();
        assert_eq!(rig.read_blocking(&lengths.with_len(&len)).unwrap(), expected);
    }
}
