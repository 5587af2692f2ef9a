//! `ScatterReduce`.

use upsweep::*;

use crate::support::{Exercise, Op, Path, Rng, assert_refused, spread};
use crate::{monoids, reference};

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
#[ignore = "slow"]
fn every_monoid_of_signed_integers() {
    let rig = spread(0);
    for op in Op::<i32>::built_in() {
        rig.fuzz(10, &exercise(rig.context(), op, 20_000));
    }
}

#[test]
#[ignore = "slow"]
fn extremes_of_floats_and_vectors_take_one_dispatch() -> Result<()> {
    let rig = spread(0);
    let corner = |a: [f32; 3], b: [f32; 3]| [0, 1, 2].map(|k| reference::max_f32(a[k], b[k]));
    let add = |a: [i32; 2], b: [i32; 2]| [0, 1].map(|k| a[k].wrapping_add(b[k]));
    let least = Op::new(Monoid::min(), f32::INFINITY, reference::min_f32);
    let corner = Op::new(Monoid::max(), [f32::NEG_INFINITY; 3], corner);
    for most in [3, 20_000] {
        rig.fuzz(6, &exercise(rig.context(), least.clone(), most));
        rig.fuzz(6, &exercise(rig.context(), corner.clone(), most));
        rig.fuzz(6, &exercise(rig.context(), Op::new(Monoid::sum(), [0; 2], add), most));
    }
    let reduce = ScatterReduce::new(rig.context(), corner.monoid)?;
    let plan = reduce.bind(&rig.zeroed(9000)?, &rig.zeroed(9000)?, &rig.zeroed(5000)?).plan()?;
    assert_eq!(plan.dispatches(), (1, 0));
    Ok(())
}

/// The last place gets no item, so it keeps even the bits of its NaN.
#[test]
#[ignore = "slow"]
fn extremes_place_nan_and_zeros_as_a_reduction_does() -> Result<()> {
    let (rig, nan, up) = (spread(0), f32::from_bits(u32::MAX), f32::INFINITY);
    let items = rig.upload(&[nan, 1.0, nan, 0.0, -0.0, up, 2.0])?;
    let indices = rig.upload(&[0, 0, 1, 2, 2, 3, 4])?;
    let cases = [
        (Monoid::min(), "[1.0, 5.0, -0.0, inf, 2.0]"),
        (Monoid::max(), "[5.0, 5.0, 5.0, inf, 2.0]"),
        (Monoid::min().nan_first(), "[NaN, NaN, -0.0, NaN, NaN]"),
        (Monoid::max().nan_last(), "[NaN, NaN, 5.0, NaN, NaN]"),
        (Monoid::min().nan_last(), "[1.0, 5.0, -0.0, inf, 2.0]"),
    ];
    for (monoid, expected) in cases {
        let reduce = ScatterReduce::new(rig.context(), monoid)?;
        for places in [6, 5000] {
            let output = rig.upload(&[vec![5.0; 3], vec![nan; places - 3]].concat())?;
            rig.run(&reduce.bind(&items, &indices, &output).plan()?)?;
            let found = rig.read_blocking(&output)?;
            assert_eq!(format!("{:?}", &found[..5]), expected, "in {places} places");
            assert_eq!(found[places - 1].to_bits(), u32::MAX);
        }
    }
    Ok(())
}

/// Nearly every item beats all before it, so threads keep displacing each other's.
#[test]
#[ignore = "slow"]
fn no_extreme_is_lost_when_all_items_meet_in_one_place() -> Result<()> {
    let rig = spread(0);
    let (items, indices) = (rig.upload(&Vec::from_iter(-100_000..100_000))?, rig.zeroed(200_000)?);
    let greatest = ScatterReduce::new(rig.context(), Monoid::<i32>::max())?;
    for places in [1, 5000] {
        let output = rig.upload(&vec![i32::MIN; places])?;
        rig.run(&greatest.bind(&items, &indices, &output).plan()?)?;
        assert_eq!(rig.read_blocking(&output)?[0], 99_999);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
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
#[ignore = "slow"]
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
#[ignore = "slow"]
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
#[ignore = "slow"]
fn what_a_sum_leaves_after_cancelling_keeps_its_bits() {
    let least = f32::MIN_POSITIVE.next_up();
    let cases: [(&[f32], f32); 8] = [
        (&[1e9, -1e9, 0.01], 0.01),
        (&[1e12, -1e12, 1.99], 1.99),
        (&[-1e12, 1e12, -1.99], -1.99),
        (&[least], least),
        (&[f32::MAX, f32::MIN, least], least),
        (&[1e30, -1e30, 1e15, -1e15, 0.1], 0.1),
        (&[1e-27, 1e-27], 2e-27),
        (&[f32::MAX, f32::MAX], f32::INFINITY),
    ];
    for (items, sum) in cases {
        for places in [1, 1024, 1025] {
            let found = sums(
                &Path::SUBGROUPS.small_tiles(),
                items,
                &vec![0; items.len()],
                &vec![0.0; places],
            );
            assert_eq!(found[0], sum, "{items:?} into {places} places");
        }
    }
}

/// Each group has pairs that cancel, of any size, and a few items that do not. All fit any tile.
#[test]
#[ignore = "slow"]
fn a_tile_of_float_sums_is_right_to_the_last_bit_or_so() {
    let mut rng = Rng(10);
    let (mut items, mut expected) = (Vec::new(), [0.0f64; 28]);
    for (group, sum) in (0u32..).zip(&mut expected) {
        let mut float = |exponents: std::ops::Range<u32>| {
            let exponent = exponents.start + rng.below(exponents.len() as u32);
            f32::from_bits(rng.word() & 0x807f_ffff | exponent << 23)
        };
        let large = Vec::from_iter((0..group).map(|_| float(1..255)));
        let small = [(); 3].map(|()| float(30 + 7 * group..40 + 7 * group));
        *sum = small.iter().copied().map(f64::from).sum();
        items.extend(
            large.iter().flat_map(|&x| [x, -x]).chain(small).map(|x| (rng.word(), group, x)),
        );
    }
    items.sort_by_key(|it| it.0);
    let (indices, items): (Vec<u32>, Vec<f32>) = items.iter().map(|it| (it.1, it.2)).unzip();
    let found = sums(&Path::SUBGROUPS.small_tiles(), &items, &indices, &[0.0; 28]);
    for (found, expected) in found.into_iter().zip(expected) {
        assert!((f64::from(found) / expected - 1.0).abs() < 1.5e-7, "{found:e} for {expected:e}");
    }
}

#[test]
#[ignore = "slow"]
fn a_zip_of_five_is_summed_and_one_of_eight_is_refused_by_name() -> Result<()> {
    let rig = spread(1);
    let (sum, column) = (Monoid::<u32>::sum, || rig.upload(&[1u32; 5000]).unwrap());
    let (pair, two) = (|| sum().zip(sum()), || Input::zip(&column(), &column()));
    let (quad, four) = (|| pair().zip(pair()), || Input::zip(two(), two()));
    let (add, totals) = (ScatterReduce::new(rig.context(), quad().zip(sum()))?, rig.zeroed(2)?);
    rig.run(&add.bind(Input::zip(four(), &column()), &column(), &totals).plan()?)?;
    assert_eq!(rig.read_blocking(&totals)?[1], (((5000, 5000), (5000, 5000)), 5000));

    let add = ScatterReduce::new(rig.context(), quad().zip(quad()))?;
    let call = add.bind(Input::zip(four(), four()), &column(), &rig.zeroed(2)?);
    assert_refused!(
        call.plan(),
        Limit,
        "scatter reduce, which binds the 8 slices of `input`",
        "zipping fewer"
    );
    Ok(())
}

#[test]
#[ignore = "slow"]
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
