//! `Merge`.

use upsweep::{Context, Element, Key, Map, Merge};

use crate::reference::{self, Ordered, gather};
use crate::support::{Exercise, Path, Shape, spread};

/// The case's items, split anywhere, with values.
pub fn exercise<K: Key + Ordered, V: Element>(cx: &Context, descending: bool) -> Exercise {
    let builder = Merge::<K>::builder();
    let merge = if descending { builder.descending() } else { builder }.build(cx).unwrap();
    Box::new(move |t| {
        let (len, anywhere) = (t.case.len, t.rng.below(t.case.len + 1));
        let split = t.rng.pick(&[0, len, len / 2, anywhere, anywhere]) as usize;
        let (mut keys, values) = (t.items::<K>(len), t.rng.items::<V>(Shape::Uniform, len));
        for part in <[_; 2]>::from(keys.split_at_mut(split)) {
            part.copy_from_slice(&gather(part, &reference::sort_order(part, descending, None)));
        }
        let order = reference::sort_order(&keys, descending, None);

        let (a, b) = (t.given("a", &keys[..split]), t.given("b", &keys[split..]));
        let a_values = t.companion("a_values", &values[..split], a.capacity());
        let b_values = t.companion("b_values", &values[split..], b.capacity());
        let room = a.capacity() + b.capacity();
        let (output, merged) = (t.output("output", room), t.output("output_values", room));
        t.expect(&merged, &gather(&values, &order));
        t.expect(&output, &gather(&keys, &order));
        let call = merge.bind(&a, &b, &output).values(&a_values, &b_values, &merged);
        call.written(&t.count("written", keys.len())).plan()
    })
}

#[test]
fn merges_falling_keys_stably() {
    let rig = spread(0);
    rig.fuzz(25, &exercise::<f64, [u32; 3]>(rig.context(), true));
}

#[test]
fn merges_rising_keys_across_tiles() {
    let rig = Path::SUBGROUPS.rig();
    let exercise = exercise::<u32, u32>(rig.context(), false);
    rig.boundaries(&exercise);
    rig.fuzz(15, &exercise);
}

#[test]
fn merges_items_and_values_by_computed_keys() {
    let rig = spread(1);
    let size = Map::<[i32; 2], i32>::wgsl("return abs(x.x);");
    let merge = Merge::builder().map(size).build(rig.context()).unwrap();
    let (a, b) = (rig.upload(&[[-1, 0], [4, 1]]).unwrap(), rig.upload(&[[1, 2], [-2, 3]]).unwrap());
    let (names, output, merged) =
        (rig.upload(&[10, 11, 12, 13]).unwrap(), rig.zeroed(4).unwrap(), rig.zeroed(4).unwrap());
    let call = merge.bind(&a, &b, &output).values(&names.take(2), &names.range(2..), &merged);
    rig.run(&call.plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), [[-1, 0], [1, 2], [-2, 3], [4, 1]]);
    assert_eq!(rig.read_blocking(&merged).unwrap(), [10, 12, 13, 11]);
}

#[test]
fn unsorted_inputs_write_only_inside_the_output() {
    let rig = spread(1);
    let merge = Merge::<u32>::new(rig.context()).unwrap();
    let unsorted: Exercise = Box::new(move |t| {
        let ((a, first), (b, second)) = (t.input("a"), t.input("b"));
        let output = t.output("output", a.capacity() + b.capacity());
        t.unspecified(&output.take((first.len() + second.len()) as u32));
        merge.bind(&a, &b, &output).plan()
    });
    rig.fuzz(15, &unsorted);
}
