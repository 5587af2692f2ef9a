//! `ScatterReduce`.

use upsweep::*;

use crate::support::{Exercise, Op, Path, Rng, spread};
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
            (t.directions("indices", &places, input.capacity()), t.used_output("output", &totals));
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

/// Nearly every item beats all before it, and they change their sign.
#[test]
#[ignore = "slow"]
fn no_extreme_is_lost_when_all_items_meet_in_one_place() -> Result<()> {
    let rig = spread(0);
    let (items, indices) = (rig.upload(&Vec::from_iter(-100_000..100_000))?, rig.zeroed(200_000)?);
    let greatest = ScatterReduce::new(rig.context(), Monoid::<i32>::max())?;
    for places in [1, 5000, 50_000] {
        let output = rig.upload(&vec![i32::MIN; places])?;
        rig.run(&greatest.bind(&items, &indices, &output).plan()?)?;
        assert_eq!(rig.read_blocking(&output)?[0], 99_999);
    }
    let floats = rig.upload(&Vec::from_iter((-100_000..100_000).map(|x| x as f32)))?;
    let extremes = [(Monoid::min(), 7.0, -100_000.0), (Monoid::max(), -f32::INFINITY, 99_999.0)];
    for (monoid, start, expected) in extremes {
        let reduce = ScatterReduce::new(rig.context(), monoid)?;
        for places in [1, 5000, 50_000] {
            let output = rig.upload(&vec![start; places])?;
            rig.run(&reduce.bind(&floats, &indices, &output).plan()?)?;
            assert_eq!(rig.read_blocking(&output)?[0], expected);
        }
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn other_monoids_go_in_the_order_of_the_input() {
    let rig = spread(1);
    rig.fuzz(20, &exercise(rig.context(), monoids::affine(), 70_000));
    rig.fuzz(20, &exercise(rig.context(), Op::<f32>::sum(), 70_000));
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
        for places in [1, 1025, 500_000] {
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

fn sorts(plan: &Plan) -> bool {
    plan.steps().any(|step| step.label.contains("sort"))
}

#[test]
#[ignore = "slow"]
fn a_zip_of_twelve_is_combined_with_a_sort_or_without() -> Result<()> {
    let (rig, sum) = (spread(1), Monoid::<u32>::sum);
    let column = |x: u32| rig.upload(&[x; 5000]).unwrap();
    let three = |x| Input::zip(Input::zip(&column(x), &column(x + 1)), &column(x + 2));
    let six = |x| Input::zip(three(x), three(x + 3));
    let sums = |x: u32| ((5000 * x, 5000 * (x + 1)), 5000 * (x + 2));
    // Only a sort takes a monoid of one's own into many places.
    for (last, is_sorted) in [(sum(), false), (Monoid::wgsl(0, "return a + b;"), true)] {
        let triple = |last| sum().zip(sum()).zip(last);
        let half = |last| triple(sum()).zip(triple(last));
        let (add, totals) =
            (ScatterReduce::new(rig.context(), half(sum()).zip(half(last)))?, rig.zeroed(100)?);
        let plan = add.bind(Input::zip(six(1), six(7)), &column(99), &totals).plan()?;
        rig.run(&plan)?;
        assert_eq!(rig.read_blocking(&totals)?[99], ((sums(1), sums(4)), (sums(7), sums(10))));
        assert_eq!(sorts(&plan), is_sorted);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_wide_column_can_follow_seven_others() -> Result<()> {
    let (rig, sum) = (spread(1), Monoid::<u32>::sum);
    let column = || rig.upload(&[1u32; 500]).unwrap();
    let (three, sums) = (
        || Input::zip(Input::zip(&column(), &column()), &column()),
        || sum().zip(sum()).zip(sum()),
    );
    let add =
        ScatterReduce::new(rig.context(), sums().zip(sums()).zip(sum()).zip(Monoid::<u64>::sum()))?;
    let items = Input::zip(
        Input::zip(Input::zip(three(), three()), &column()),
        &rig.upload(&[1 << 40; 500])?,
    );
    let totals = rig.zeroed(100)?;
    rig.run(&add.bind(items, &column(), &totals).plan()?)?;
    let each = ((500, 500), 500);
    assert_eq!(rig.read_blocking(&totals)?[1], (((each, each), 500), 500 << 40));
    Ok(())
}

#[test]
#[ignore = "slow"]
fn the_parts_of_a_zip_see_its_constants() -> Result<()> {
    let (rig, capped) = (spread(0), Monoid::wgsl(0u32, "return min(a + b, CAP);"));
    let add =
        ScatterReduce::new(rig.context(), capped.zip(Monoid::<u32>::sum()).constant("CAP", 9u32))?;
    let (ones, totals) = (rig.upload(&[1; 50])?, rig.zeroed(2)?);
    rig.run(&add.bind(Input::zip(&ones, &ones), &ones, &totals).plan()?)?;
    assert_eq!(rig.read_blocking(&totals)?, [(0, 0), (9, 50)]);
    Ok(())
}

/// The last place gets no item, and keeps bits that each identity would change.
#[test]
#[ignore = "slow"]
fn zipped_totals_of_any_types_take_no_sort_into_few_places() -> Result<()> {
    let (rig, mut rng) = (spread(0), Rng(11));
    let terms = Map::<i32, _>::wgsl(
        "let wide = f64_from_f32(f32(x));
        return pair(pair_u32_f32_2(1u, vec2(f32(x), 1.0)), pair_f64_pair_f64_i32(wide, pair_f64_i32(wide, x)));",
    );
    let extremes = Monoid::min_f64().zip(Monoid::<i32>::max());
    let monoid =
        Monoid::<u32>::sum().zip(Monoid::<[f32; 2]>::sum()).zip(Monoid::sum_f64().zip(extremes));
    let totals = ScatterReduce::builder(monoid).map(terms).build(rig.context())?;
    for places in [2, 37, 64] {
        let (items, indices): (Vec<i32>, Vec<u32>) =
            (0..9000).map(|_| (rng.below(2001) as i32 - 1000, rng.below(places - 1))).unzip();
        let mut expected = vec![((0, [-0.0; 2]), (-0.0, (f64::NAN, i32::MIN))); places as usize];
        let output = rig.upload(&expected)?;
        for (&x, &at) in items.iter().zip(&indices) {
            let ((count, [sum, ones]), (wide, (least, most))) = &mut expected[at as usize];
            (*count, *sum, *ones) = (*count + 1, *sum + x as f32, *ones + 1.0);
            (*wide, *least, *most) = (*wide + f64::from(x), least.min(x.into()), x.max(*most));
        }
        let plan = totals.bind(&rig.upload(&items)?, &rig.upload(&indices)?, &output).plan()?;
        rig.run(&plan)?;
        assert_eq!(format!("{:?}", rig.read_blocking(&output)?), format!("{expected:?}"));
        assert!(!sorts(&plan));
    }
    Ok(())
}

pub fn vector_sums() -> Op<[f32; 3]> {
    Op::new(Monoid::sum(), [0.0; 3], |a: [f32; 3], b| [0, 1, 2].map(|k| a[k] + b[k]))
        .tamed(|rng, items| items.fill_with(|| [(); 3].map(|()| rng.below(17) as f32 - 8.0)))
}

#[test]
#[ignore = "slow"]
fn thousands_of_places_are_summed_a_slice_at_a_time() -> Result<()> {
    let rig = spread(2);
    for most in [2, 9000] {
        rig.fuzz(10, &exercise(rig.context(), vector_sums(), most));
    }
    let (items, indices, totals) = (rig.zeroed(50_000)?, rig.zeroed(50_000)?, rig.zeroed(4000)?);
    let add = ScatterReduce::new(rig.context(), vector_sums().monoid)?;
    assert!(!sorts(&add.bind(&items, &indices, &totals).plan()?));
    Ok(())
}

/// On a GPU this small, all but the fewest places are worth grouping by.
fn grouped_sums() -> Path {
    Path::SUBGROUPS_SINGLE_PASS
        .small_tiles()
        .tune("resident_groups", "4")
        .tune("ScatterReduce", "256x2x1")
}

#[test]
#[ignore = "slow"]
fn many_places_are_summed_once_their_items_are_grouped() -> Result<()> {
    let (rig, mut rng) = (grouped_sums().rig(), Rng(13));
    let add = ScatterReduce::new(rig.context(), Monoid::<[f32; 2]>::sum())?;
    for (places, len, skew) in [(4096, 20_000, 1), (6001, 18_500, 14), (3073, 3, 1), (5000, 0, 1)] {
        let (items, indices): (Vec<[f32; 2]>, Vec<u32>) = (0..20_000)
            .map(|_| ([1.0, rng.below(99) as f32], rng.below(places + 9) >> rng.below(skew)))
            .unzip();
        let mut expected = vec![[-0.0, 0.5]; places as usize];
        let (input, output) =
            (rig.upload(&items)?.with_len(&rig.scalar(len)?), rig.upload(&expected)?);
        let plan = add.bind(&input, &rig.upload(&indices)?, &output).plan()?;
        assert!(plan.steps().any(|step| step.label.ends_with("sorted search")));
        rig.run(&plan)?;
        for (item, &at) in items.iter().zip(&indices).take(len as usize).filter(|it| *it.1 < places)
        {
            expected[at as usize] = [0, 1].map(|k| expected[at as usize][k] + item[k]);
        }
        assert!(
            format!("{:?}", rig.read_blocking(&output)?) == format!("{expected:?}"),
            "{places} places"
        );
    }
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
