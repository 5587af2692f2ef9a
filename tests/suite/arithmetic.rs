//! What sums, minima and maxima promise beyond small exact cases.

use upsweep::{Element, Map, Monoid, Reduce, Scan, SegmentedReduce, SegmentedScan, Segments};

use crate::support::{Path, Rig, Rng, spread};

fn total<T: Element, In: Element>(rig: &Rig, reduce: &Reduce<T, In>, items: &[In]) -> T {
    let result = rig.scalar(T::zeroed()).unwrap();
    rig.run(&reduce.bind(&rig.upload(items).unwrap(), &result).plan().unwrap()).unwrap();
    rig.read_scalar_blocking(&result).unwrap()
}

#[test]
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
fn float_error_grows_as_in_pairwise_summation() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.rig();
    let (items, sums) =
        (rig.upload(&[0.1f32].repeat(1 << 24)).unwrap(), rig.zeroed(1 << 24).unwrap());
    let result = rig.scalar(0.0).unwrap();
    let reduce = Reduce::new(rig.context(), Monoid::sum()).unwrap().bind(&items, &result).plan();
    let scan = Scan::inclusive(rig.context(), Monoid::sum()).unwrap().bind(&items, &sums).plan();
    rig.run(&reduce.unwrap().then(scan.unwrap())).unwrap();

    let prefixes = [1 << 24, (1 << 24) - 1, 12_345_678, 100_000];
    let prefixes = prefixes.map(|n: u32| (sums.range(n - 1..).first(), n));
    for (sum, n) in prefixes.into_iter().chain([(result, 1 << 24)]) {
        let exact = f64::from(0.1f32) * f64::from(n);
        let error = (f64::from(rig.read_scalar_blocking(&sum).unwrap()) - exact).abs() / exact;
        assert!(error <= 1e-6, "the sum of {n} is off by {error:e}");
    }
}

/// Floats of many magnitudes, whose sum depends on how they are grouped.
fn rough(rng: &mut Rng, len: u32) -> Vec<f32> {
    (0..len).map(|_| rng.word() as i32 as f32 / (1 + rng.magnitude(1 << 20)) as f32).collect()
}

#[test]
fn float_sums_give_the_same_bits_on_every_run_however_tiles_stall() {
    const LEN: u32 = 30_000;
    let items = rough(&mut Rng(5), LEN);
    let bits = |withhold_every| {
        let path = Path::SUBGROUPS_SINGLE_PASS.small_tiles().tune("block_tiles", "8");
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
