//! `Histogram`.

use upsweep::{Bins, Context, Histogram, Key};

use crate::reference;
use crate::support::{Exercise, Shape, Trial, spread};

/// So few that they fit in workgroup memory, or too many for that.
fn some_bins(t: &mut Trial<'_>) -> u32 {
    t.rng.pick(&[1, 7, 256, 256, 2047, 2048, 5000])
}

/// Even bins over a range whose ends are often items.
pub fn even_exercise<K: Key + Ord + Into<i128>>(cx: &Context) -> Exercise {
    let histogram = Histogram::<K>::new(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<K>("input");
        let mut ends = [t.value(), t.value()];
        if !items.is_empty() && t.rng.one_in(2) {
            let picked = [t.rng.pick(&items), t.rng.pick(&items)];
            ends = if picked[0] == picked[1] { [picked[0], ends[1]] } else { picked };
        }
        ends.sort();
        let bins = some_bins(t);
        let counts = t.sized_output("counts", bins);
        if counts.capacity() > 0 {
            t.expect(
                &counts,
                &reference::even_histogram(&items, ends[0]..ends[1], counts.capacity()),
            );
        }
        histogram.bind(&input, &counts, Bins::even(ends[0]..ends[1])).plan()
    })
}

pub fn edges_exercise<K: Key + PartialOrd>(cx: &Context) -> Exercise {
    let histogram = Histogram::<K>::new(cx).unwrap();
    Box::new(move |t| {
        let ((input, items), bins) = (t.input::<K>("input"), some_bins(t));
        let mut edges = [t.items::<K>(bins / 2), t.rng.items(Shape::Uniform, bins + 9)].concat();
        edges.retain(|edge| edge.partial_cmp(edge).is_some());
        edges.truncate(bins as usize + 1);
        edges.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let counts = t.sized_output("counts", bins);
        t.expect(&counts, &reference::histogram(&items, &edges[..=counts.capacity() as usize]));
        histogram.bind(&input, &counts, Bins::edges(&t.exactly("edges", &edges))).plan()
    })
}

#[test]
fn counts_in_even_bins() {
    let rig = spread(0);
    rig.fuzz(30, &even_exercise::<i64>(rig.context()));
}

#[test]
fn counts_between_edges() {
    let rig = spread(1);
    rig.fuzz(30, &edges_exercise::<f32>(rig.context()));
}
