//! What sums, minima and maxima promise beyond small exact cases.

use upsweep::{Element, Map, Monoid, Reduce, Scan};

use crate::support::{Path, Rig, Rng};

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

#[test]
fn float_sums_give_the_same_bits_on_every_run() {
    let (rig, mut rng) = (Path::SUBGROUPS_SINGLE_PASS.rig(), Rng(5));
    let items =
        (0..400_000).map(|_| rng.word() as i32 as f32 / (1 + rng.magnitude(1 << 20)) as f32);
    let (items, sums) = (rig.upload(&Vec::from_iter(items)).unwrap(), rig.zeroed(400_001).unwrap());
    let reduce = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    let scan = Scan::inclusive(rig.context(), Monoid::sum()).unwrap();
    let run = || {
        rig.run(&scan.bind(&items, &sums).plan().unwrap()).unwrap();
        rig.run(&reduce.bind(&items, &sums.range(400_000..).first()).plan().unwrap()).unwrap();
        bytemuck::cast_vec::<f32, u32>(rig.read_blocking(&sums).unwrap())
    };
    let first = run();
    assert!((0..10).all(|_| run() == first));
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
