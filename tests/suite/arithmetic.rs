//! What sums, minima and maxima promise beyond small exact cases.

use upsweep::{
    Element, Map, Monoid, Plan, Reduce, ReduceByKey, Result, Scan, ScanByKey, SegmentedReduce,
    SegmentedScan, Segments,
};

use crate::support::{Path, Rig, Rng, spread};

fn total<T: Element, In: Element>(rig: &Rig, reduce: &Reduce<T, In>, items: &[In]) -> T {
    let result = rig.scalar(T::zeroed()).unwrap();
    rig.run(&reduce.bind(&rig.upload(items).unwrap(), &result).plan().unwrap()).unwrap();
    rig.read_scalar_blocking(&result).unwrap()
}

#[test]
#[ignore = "slow, of shaders"]
fn integer_sums_wrap_unless_widened() {
    let rig = Path::SUBGROUPS.rig();
    let cx = rig.context();
    assert_eq!(total(&rig, &Reduce::new(cx, Monoid::sum()).unwrap(), &[u32::MAX, 2]), 1);

    let unsigned = Reduce::builder(Monoid::sum()).map(Map::<u32, u64>::widen()).build(cx).unwrap();
    assert_eq!(total(&rig, &unsigned, &[u32::MAX; 20_000]), 20_000 * u64::from(u32::MAX));
    let signed = Reduce::builder(Monoid::sum()).map(Map::<i32, i64>::widen()).build(cx).unwrap();
    let items = [i32::MIN, -1, 7].repeat(7000);
    assert_eq!(total(&rig, &signed, &items), 7000 * (i64::from(i32::MIN) + 6));
}

#[test]
#[ignore = "slow, of shaders"]
fn float_error_grows_as_in_pairwise_summation() {
    const LEN: u32 = 1 << 24;
    let rig = Path::SUBGROUPS_SINGLE_PASS.rig();
    let (cx, sum) = (rig.context(), Monoid::<f32>::sum);
    let items = rig.upload(&[0.1f32].repeat(LEN as usize)).unwrap();
    let (sums, keys) = (rig.zeroed(LEN).unwrap(), rig.zeroed::<u32>(LEN).unwrap());
    // Sum number i has `terms(i)` terms.
    let check = |what: &str, plan: Result<Plan>, count: u32, terms: &dyn Fn(u32) -> u32| {
        rig.run(&plan.unwrap()).unwrap();
        for (sum, i) in rig.read_blocking(&sums.range(..count)).unwrap().into_iter().zip(0..) {
            let exact = f64::from(0.1f32) * f64::from(terms(i));
            let error = (f64::from(sum) - exact).abs() / exact;
            assert!(error <= 1e-6, "{what}: sum {i} is off by {error:e}");
        }
    };
    let (all, rising) = (&|_| LEN, &|i| i + 1);

    let (reduce, scan) = (Reduce::new(cx, sum()).unwrap(), Scan::inclusive(cx, sum()).unwrap());
    check("reduce", reduce.bind(&items, &sums.first()).plan(), 1, all);
    check("scan", scan.bind(&items, &sums).plan(), LEN, rising);

    let (reduce, runs) = (ReduceByKey::new(cx, sum()).unwrap(), rig.scalar(0).unwrap());
    let scan = ScanByKey::inclusive(cx, sum()).unwrap();
    check("reduce by key", reduce.bind(&keys, &items, &sums, &runs).plan(), 1, all);
    check("scan by key", scan.bind(&keys, &items, &sums).plan(), LEN, rising);

    let reduce = SegmentedReduce::new(cx, sum()).unwrap();
    let scan = SegmentedScan::inclusive(cx, sum()).unwrap();
    for (what, segments, columns) in [
        ("offsets", Segments::offsets(&rig.upload(&[0, LEN]).unwrap()), 1),
        ("a row", Segments::fixed(LEN), 1),
        ("few columns", Segments::axis(&[LEN / 16, 16], 0), 16),
        ("many columns", Segments::axis(&[LEN / 1024, 1024], 0), 1024),
    ] {
        check(what, reduce.bind(&items, &segments, &sums).plan(), columns, &|_| LEN / columns);
        check(what, scan.bind(&items, &segments, &sums).plan(), LEN, &|i| i / columns + 1);
    }
}

/// Floats of many magnitudes, whose sum depends on how they are grouped.
fn rough(rng: &mut Rng, len: u32) -> Vec<f32> {
    (0..len).map(|_| rng.word() as i32 as f32 / (1 + rng.magnitude(1 << 20)) as f32).collect()
}

#[test]
#[ignore = "slow, of shaders"]
fn float_sums_give_the_same_bits_on_every_run_however_tiles_stall() {
    const LEN: u32 = 30_000;
    let items = rough(&mut Rng(5), LEN);
    let bits = |withhold_every| {
        let path = Path::SUBGROUPS_SINGLE_PASS.small_tiles().tune("supertile", "8");
        let rig = path.tune("withhold_every", withhold_every).rig();
        let (cx, sums) = (rig.context(), rig.zeroed(LEN + 1).unwrap());
        let (items, total) = (rig.upload(&items).unwrap(), sums.range(LEN..).first());
        let scan = Scan::inclusive(cx, Monoid::sum()).unwrap().bind(&items, &sums).plan().unwrap();
        let reduce = Reduce::new(cx, Monoid::sum()).unwrap().bind(&items, &total).plan().unwrap();
        assert_eq!([scan.dispatches(), reduce.dispatches()], [(1, 0); 2]);
        let both = scan.then(reduce);
        [(); 5].map(|()| {
            rig.run(&both).unwrap();
            bytemuck::cast_vec::<f32, u32>(rig.read_blocking(&sums).unwrap())
        })
    };
    let runs = ["0", "1", "3"].map(bits).concat();
    assert!(runs.iter().all(|run| *run == runs[0]));
}

#[test]
#[ignore = "slow, of shaders"]
fn equal_rows_give_equal_bits_wherever_they_lie() {
    for rig in [spread(0), spread(1), Path::NVIDIA.rig()] {
        let reduce = SegmentedReduce::new(rig.context(), Monoid::sum()).unwrap();
        let scan = SegmentedScan::inclusive(rig.context(), Monoid::sum()).unwrap();
        let fractions = Vec::from_iter((1..=5u8).map(|k| 1.0 / f32::from(k)));
        for row in [fractions, rough(&mut Rng(1), 77), rough(&mut Rng(2), 5003)] {
            let (items, rows) = (rig.upload(&row.repeat(8)).unwrap(), row.len() as u32);
            let (totals, rows) = (rig.zeroed(8).unwrap(), Segments::fixed(rows));
            let totalled = reduce.bind(&items, &rows, &totals).plan().unwrap();
            rig.run(&totalled.then(scan.bind(&items, &rows, &items).plan().unwrap())).unwrap();
            for (slice, width) in [(&totals, 1), (&items, row.len())] {
                let bits = bytemuck::cast_vec::<f32, u32>(rig.read_blocking(slice).unwrap());
                assert!(bits == bits[..width].repeat(8), "rows of {}", row.len());
            }
        }
    }
}

#[test]
#[ignore = "slow, of shaders"]
fn float_minima_and_maxima_skip_nan_and_order_zeros() {
    let (rig, nan, infinity) = (Path::PLAIN.rig(), f32::NAN, f32::INFINITY);
    let [min, max] =
        [Monoid::min(), Monoid::max()].map(|op| Reduce::new(rig.context(), op).unwrap());
    for (items, expected) in [
        (&[][..], [infinity, -infinity]),
        (&[nan, -nan], [infinity, -infinity]),
        (&[nan, 2.0, -nan, -3.0, nan], [-3.0, 2.0]),
        (&[0.0, -0.0], [-0.0, 0.0]),
        (&[-0.0, 0.0], [-0.0, 0.0]),
        (&[1.0, infinity, -infinity], [-infinity, infinity]),
    ] {
        let found = [&min, &max].map(|reduce| total(&rig, reduce, items));
        assert_eq!(found.map(f32::to_bits), expected.map(f32::to_bits), "{items:?}");
    }
}
