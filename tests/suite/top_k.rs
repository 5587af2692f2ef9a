//! `TopK`.

use upsweep::{Context, Key, TopK};

use crate::reference::{self, Ordered, gather};
use crate::support::{Exercise, Shape, spread};

/// With values and indices, and k on the host or the GPU.
pub fn exercise<K: Key + Ordered>(cx: &Context, largest: bool) -> Exercise {
    let top = if largest { TopK::<K>::largest(cx) } else { TopK::smallest(cx) }.unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let items: Vec<u32> = t.rng.items(Shape::Uniform, keys.len() as u32);
        let values = t.companion("values", &items, input.capacity());
        let capacity = t.rng.magnitude(2 * keys.len() as u32 + 2);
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
fn finds_the_smallest_keys() {
    let rig = spread(0);
    rig.fuzz(30, &exercise::<u32>(rig.context(), false));
}
