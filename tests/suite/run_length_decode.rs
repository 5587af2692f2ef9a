//! `RunLengthDecode`.

use upsweep::{Context, Element, RunLengthDecode};

use crate::reference;
use crate::support::{Exercise, spread};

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
        let output = t.short_output("output", runs.len());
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
