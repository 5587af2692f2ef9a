//! `Merge`.

use upsweep::{Context, Element, Key, Merge};

use crate::reference::{self, Ordered, gather};
use crate::support::{Exercise, Shape, spread};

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
