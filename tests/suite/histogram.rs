//! `Histogram`.

use std::ops::Range;

use upsweep::{Arithmetic, Bins, Context, Histogram, Key};

use crate::reference;
use crate::support::{Exercise, Shape, Trial, spread};

/// So few that they fit in workgroup memory, or too many for that.
fn some_bins(t: &mut Trial<'_>) -> u32 {
    t.rng.pick(&[1, 7, 256, 256, 2047, 2048, 5000])
}

/// Even bins over a range whose ends are often items.
pub fn even_exercise<K: Key + Arithmetic + Ord + Into<i128>>(cx: &Context) -> Exercise {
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

#[test]
fn bins_32_bit_integers_exactly() {
    let rig = spread(1);
    rig.fuzz(40, &even_exercise::<u32>(rig.context()));
    rig.fuzz(20, &even_exercise::<i32>(rig.context()));
    assert_eq!(counted(&[2u32, 6, 7, 2, 3, 0, 2, 2, 6, 999], 0..12, 7), [1, 5, 0, 2, 1, 0, 0]);
}

fn counted<K: Key + Arithmetic>(items: &[K], range: Range<K>, bins: u32) -> Vec<u32> {
    let rig = spread(1);
    let (items, counts) =
        (rig.upload(items).unwrap(), rig.upload(&vec![9; bins as usize]).unwrap());
    let histogram = Histogram::new(rig.context()).unwrap();
    rig.run(&histogram.bind(&items, &counts, Bins::even(range)).plan().unwrap()).unwrap();
    rig.read_blocking(&counts).unwrap()
}

#[test]
fn float_bins_are_half_open_and_leave_nan_out() {
    let odd = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1e-30, 98.0];
    assert_eq!(counted(&odd, 0.0..98.0, 2), [0, 0]);
    assert_eq!(counted(&[-0.0, 0.0, 48.9, 49.0, 98f32.next_down()], 0.0..98.0, 2), [3, 2]);
    assert_eq!(counted(&[f32::MIN, -1e38, 1e38, f32::MAX], f32::MIN..f32::MAX, 4), [1, 1, 1, 0]);
    assert_eq!(counted(&[1.1e-37f32, 1.9e-37], 1e-37..2e-37, 2), [1, 1]);
}

#[test]
fn counts_in_a_million_bins_even_if_one_takes_most() {
    let items = Vec::from_iter((0..60_000u32).map(|i| if i % 3 == 0 { i * 71 } else { 123_456 }));
    let expected = reference::even_histogram(&items, 0..1 << 22, 1 << 20);
    assert!(counted(&items, 0..1 << 22, 1 << 20) == expected);
}

#[test]
fn refuses_bins_that_cannot_work() {
    fn refusal<K: Key + Arithmetic>(range: Range<K>, bins: u32) -> String {
        let rig = spread(1);
        let (items, counts) = (rig.zeroed::<K>(1).unwrap(), rig.zeroed(bins).unwrap());
        let histogram = Histogram::new(rig.context()).unwrap();
        histogram.bind(&items, &counts, Bins::even(range)).plan().unwrap_err().to_string()
    }
    assert!(refusal(3..3, 4).contains("empty or infinite range"));
    assert!(refusal(0.0..f32::INFINITY, 4).contains("empty or infinite range"));
    assert!(refusal(f32::NAN..1.0, 4).contains("empty or infinite range"));
    assert!(refusal(0..9, 0).contains("`counts` holds 0"));
}
