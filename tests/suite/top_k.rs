//! `TopK`.

use upsweep::{Context, Key, TopK};

use crate::reference::{self, Ordered, gather};
use crate::support::{Case, Exercise, Path, Rng, Shape, spread};

/// With values and indices, and k on the host or the GPU.
pub fn exercise<K: Key + Ordered>(cx: &Context, largest: bool) -> Exercise {
    exercise_up_to::<K>(cx, largest, u32::MAX)
}

fn exercise_up_to<K: Key + Ordered>(cx: &Context, largest: bool, most: u32) -> Exercise {
    let top = if largest { TopK::<K>::largest(cx) } else { TopK::smallest(cx) }.unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let items: Vec<u32> = t.rng.items(Shape::Uniform, keys.len() as u32);
        let values = t.companion("values", &items, input.capacity());
        let capacity = t.rng.magnitude(most.min(2 * keys.len() as u32 + 2));
        let output = t.sized_output("output", capacity);
        let [chosen, indices] = ["output_values", "indices"].map(|name| t.output(name, capacity));
        let mut call = top.bind(&input, &output).values(&values, &chosen).indices(&indices);

        let mut k = output.capacity().min(chosen.capacity()).min(indices.capacity());
        if t.rng.one_in(2) {
            let asked = t.rng.pick(&[0, 1, k / 2, k, u32::MAX]);
            call = call.k(&t.at_most("k", asked, k.min(input.capacity())));
            k = k.min(asked);
        }
        let mut order = reference::sort_order(&keys, largest, None);
        order.truncate(k as usize);
        t.expect(&indices, &order);
        t.expect(&chosen, &gather(&items, &order));
        t.expect(&output, &gather(&keys, &order));
        call.written(&t.count("written", order.len())).plan()
    })
}

#[test]
#[ignore = "slow"]
fn finds_the_smallest_keys() {
    let rig = spread(0);
    rig.fuzz(30, &exercise::<u32>(rig.context(), false));
}

#[test]
#[ignore = "slow"]
fn finds_the_largest_floats_and_wide_keys() {
    let rig = spread(1);
    rig.fuzz(15, &exercise::<f32>(rig.context(), true));
    rig.fuzz(15, &exercise::<i64>(rig.context(), true));
}

#[test]
#[ignore = "slow"]
fn a_tournament_of_several_rounds_finds_a_few() {
    let (rig, mut rng) = (spread(2), Rng(4));
    let (floats, wide) = (exercise_up_to::<f32>, exercise_up_to::<u64>);
    for exercise in [floats(rig.context(), true, 64), wide(rig.context(), false, 64)] {
        for (shape, len) in Shape::ALL.into_iter().zip([513, 16_385, 40_000].into_iter().cycle()) {
            rig.check(Case { shape, ..Case::random(len, &mut rng) }, &exercise);
        }
    }
}

#[test]
#[ignore = "slow"]
fn ties_go_to_the_lowest_indices_however_many_there_are() {
    let rig = Path::SUBGROUPS.rig();
    let top = TopK::<u32>::smallest(rig.context()).unwrap();
    // The greatest key is also what the candidates are padded with.
    let mut keys = vec![u32::MAX; 1 << 17];
    keys[100_000] = 7;
    let (input, output, indices) =
        (rig.upload(&keys).unwrap(), rig.zeroed(1500).unwrap(), rig.zeroed(1500).unwrap());
    rig.run(&top.bind(&input, &output).indices(&indices).plan().unwrap()).unwrap();
    let expected = Vec::from_iter([100_000].into_iter().chain(0..1499));
    assert_eq!(rig.read_blocking(&indices).unwrap(), expected);

    rig.write(&indices, &[0; 100]).unwrap();
    rig.run(&top.bind(&input, &output.take(100)).indices(&indices).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&indices).unwrap(), expected);

    rig.write(&output, &[0; 1500]).unwrap();
    rig.run(&top.bind(&input, &output).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), gather(&keys, &expected));
}

#[test]
#[ignore = "slow"]
fn many_winners_are_selected_and_then_sorted() {
    let (rig, mut rng) = (spread(0), Rng(6));
    let (floats, wide) = (exercise_up_to::<f32>, exercise_up_to::<u64>);
    for exercise in [floats(rig.context(), true, 3000), wide(rig.context(), false, 3000)] {
        for shape in Shape::ALL.into_iter().chain(Shape::ALL) {
            rig.check(Case { shape, ..Case::random(20_000, &mut rng) }, &exercise);
        }
    }
}
