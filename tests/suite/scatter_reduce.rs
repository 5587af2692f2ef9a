//! `ScatterReduce`.

use upsweep::*;

use crate::monoids;
use crate::support::{Exercise, Op, Path, Rng, spread};

/// Into at `most` so many groups, with some indices out of range.
pub fn exercise<T: Element>(cx: &Context, op: Op<T>, most: u32) -> Exercise {
    let reduce = ScatterReduce::new(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let ((input, items), groups) = (op.input(t, "input"), 1 + t.rng.magnitude(most - 1));
        let places = t.items::<u32>(items.len() as u32).into_iter();
        let places =
            Vec::from_iter(places.map(|at| if at % 64 == 63 { at } else { at % (groups + 1) }));
        let mut totals = Vec::from_iter((0..groups).map(|_| op.initial(t)));
        let (indices, output) =
            (t.companion("indices", &places, input.capacity()), t.used_output("output", &totals));
        for (&at, &item) in places.iter().zip(&items).filter(|(at, _)| **at < groups) {
            totals[at as usize] = (op.combine)(totals[at as usize], item);
        }
        t.expect(&output, &totals);
        reduce.bind(&input, &indices, &output).plan()
    })
}

#[test]
fn every_monoid_of_signed_integers() {
    let rig = spread(0);
    for op in Op::<i32>::built_in() {
        rig.fuzz(10, &exercise(rig.context(), op, 20_000));
    }
}

#[test]
fn other_monoids_go_in_the_order_of_the_input() {
    let rig = spread(1);
    rig.fuzz(20, &exercise(rig.context(), monoids::affine(), 70_000));
    rig.fuzz(20, &exercise(rig.context(), Op::<f32>::sum(), 3000));
}

fn sums(path: &Path, items: &[f32], indices: &[u32], output: &[f32]) -> Vec<f32> {
    let rig = path.rig();
    let (add, output) =
        (ScatterReduce::new(rig.context(), Monoid::sum()).unwrap(), rig.upload(output).unwrap());
    rig.run(
        &add.bind(&rig.upload(items).unwrap(), &rig.upload(indices).unwrap(), &output)
            .plan()
            .unwrap(),
    )
    .unwrap();
    rig.read_blocking(&output).unwrap()
}

#[test]
fn each_float_sum_is_precise_at_its_own_scale_and_the_same_on_every_run() {
    let (path, mut rng) = (Path::SUBGROUPS.small_tiles(), Rng(9));
    let indices = Vec::from_iter((0..50_000).map(|_| rng.below(60)));
    let item =
        |&group: &u32| (rng.word() as i32 >> rng.below(30)) as f32 * 10f32.powi(group as i32 - 35);
    let items = Vec::from_iter(indices.iter().map(item));
    let found = sums(&path, &items, &indices, &[0.0; 60]);
    for (group, &sum) in (0..).zip(&found) {
        let terms =
            items.iter().zip(&indices).filter(|it| *it.1 == group).map(|it| f64::from(*it.0));
        let error = (f64::from(sum) - terms.clone().sum::<f64>()).abs();
        assert!(error < 1e-7 * terms.map(f64::abs).sum::<f64>(), "group {group}");
    }
    assert_eq!(sums(&path, &items, &indices, &[0.0; 60]), found);
}

#[test]
fn float_sums_keep_infinities_and_nan() {
    let (up, down) = (f32::INFINITY, f32::NEG_INFINITY);
    let items = [up, 1.0, down, down, up, down, f32::NAN, 2.0, 1e30, 3.0, -1e30, -1e-30];
    let found = sums(
        &Path::SUBGROUPS.small_tiles(),
        &items,
        &[0, 0, 1, 1, 2, 2, 3, 3, 4, 9, 4, 5],
        &[-0.0; 7],
    );
    assert_eq!(format!("{found:?}"), "[inf, -inf, NaN, NaN, -0.0, -1e-30, -0.0]");
}

#[test]
fn a_weighted_histogram_computes_its_bins() -> Result<()> {
    let rig = spread(0);
    let bin = Map::<f32, u32>::wgsl("return u32(x * 3.0);");
    let weigh = ScatterReduce::builder(Monoid::<u64>::sum()).map(Map::<u32, u64>::widen());
    let weigh = weigh.map_indices(bin).build(rig.context())?;
    let (weights, samples, bins) =
        (rig.upload(&[!0, 2, 3, 4])?, rig.upload(&[0.9, 0.1, 0.7, 1.5])?, rig.zeroed(3)?);
    rig.run(&weigh.bind(&weights, &samples, &bins).plan()?)?;
    assert_eq!(rig.read_blocking(&bins)?, [2, 0, (1 << 32) + 2]);
    Ok(())
}
