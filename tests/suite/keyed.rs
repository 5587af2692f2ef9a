//! `ReduceByKey` and `ScanByKey`.

use upsweep::{Context, Element, Indices, Map, Monoid, ReduceByKey, ScanByKey};

use crate::support::{Exercise, Op, Path, spread};
use crate::{monoids, reference, scan};

pub fn reduce_exercise<K: Element + reference::Equal, T: Element>(
    cx: &Context,
    op: Op<T>,
) -> Exercise {
    let reduce = ReduceByKey::<K, T>::new(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let (runs, values) = (reference::runs(&keys), op.items(t, keys.len() as u32));
        let segments = reference::segments(&runs.offsets, keys.len());
        let totals = reference::reduce_each(&values, &segments, op.identity, op.combine);

        let values = t.companion("values", &values, input.capacity());
        let (output, unique) =
            (t.short_output("output", totals.len()), t.short_output("unique", totals.len()));
        let written = totals.len().min(output.capacity().min(unique.capacity()) as usize);
        t.expect(&unique, &runs.values[..written]);
        t.expect(&output, &totals[..written]);
        let call = reduce.bind(&input, &values, &output, &t.count("count", totals.len()));
        call.keys(&unique).written(&t.count("written", written)).plan()
    })
}

pub fn scan_exercise<K: Element + reference::Equal, T: Element>(
    cx: &Context,
    op: Op<T>,
    options: scan::Options,
) -> Exercise {
    let build = if options.exclusive { ScanByKey::<K, T>::exclusive } else { ScanByKey::inclusive };
    let scan = build(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let segments = reference::segments(&reference::runs(&keys).offsets, keys.len());
        let items = op.items(t, keys.len() as u32);
        let values = t.companion("values", &items, input.capacity());
        let output =
            if options.in_place { values.clone() } else { t.output("output", input.capacity()) };
        t.expect(
            &output,
            &reference::scan_each(&items, &segments, op.identity, op.combine, options.exclusive),
        );
        scan.bind(&input, &values, &output).plan()
    })
}

#[test]
fn reduces_each_run_in_order() {
    let rig = spread(0);
    rig.fuzz(20, &reduce_exercise::<u64, _>(rig.context(), monoids::affine()));
}

#[test]
fn scans_each_run_in_place() {
    let rig = spread(1);
    rig.fuzz(20, &scan_exercise::<u32, _>(rig.context(), monoids::affine(), scan::IN_PLACE));
}

#[test]
#[ignore = "slow, of shaders"]
fn reduces_full_tiles_with_a_look_back() {
    for path in [Path::NVIDIA, Path::PLAIN_SINGLE_PASS] {
        let rig = path.rig();
        let exercise = reduce_exercise::<u32, u32>(rig.context(), Op::<u32>::sum());
        rig.boundaries(&exercise);
        rig.fuzz(15, &exercise);
    }
}

/// FXC has deleted the barriers that keep so many totals apart.
#[test]
fn every_key_is_a_run_of_its_own() {
    let rig = Path::OTHER_GPUS.rig();
    let keys = rig.upload(&Vec::from_iter(0..20_000u32)).unwrap();
    let values = Vec::from_iter(1000..21_000u32);
    let (sums, count) = (rig.zeroed(20_000).unwrap(), rig.scalar(0).unwrap());
    let reduce = ReduceByKey::new(rig.context(), Monoid::sum()).unwrap();
    let plan = reduce.bind(&keys, &rig.upload(&values).unwrap(), &sums, &count).plan();
    rig.run(&plan.unwrap()).unwrap();
    let sums = rig.read_blocking(&sums.with_len(&count)).unwrap();
    assert_eq!(sums.len(), 20_000);
    assert_eq!(sums.iter().zip(&values).filter(|(sum, value)| sum != value).count(), 0);
}

#[test]
#[ignore = "slow, of shaders"]
fn scans_out_of_place_with_a_look_back() {
    for (path, options) in
        [(Path::NVIDIA, scan::INCLUSIVE), (Path::PLAIN_SINGLE_PASS, scan::EXCLUSIVE)]
    {
        let rig = path.rig();
        rig.fuzz(20, &scan_exercise::<[u32; 3], u32>(rig.context(), Op::<u32>::sum(), options));
    }
}

#[test]
fn maps_values_and_skips_nan_at_the_head_of_a_run() {
    let rig = spread(1);
    let keys = rig.upload(&[5u32, 5, 6, 7, 7]).unwrap();
    let table = rig.upload(&[f32::NAN, 2.0, f32::NAN, 4.0, 3.0]).unwrap();
    let look_up = || Map::<u32, f32>::wgsl("return table(x);").table::<f32>("table");
    let reduce = ReduceByKey::builder(Monoid::min()).map(look_up()).build(rig.context()).unwrap();
    let scan = ScanByKey::builder(Monoid::min()).map(look_up()).build(rig.context()).unwrap();
    let (totals, running, count) =
        (rig.zeroed(3).unwrap(), rig.zeroed(5).unwrap(), rig.scalar(0).unwrap());
    let reduced =
        reduce.bind(&keys, Indices::new(5), &totals, &count).arg("table", &table).plan().unwrap();
    let scanned = scan.bind(&keys, Indices::new(5), &running).arg("table", &table).plan().unwrap();
    rig.run(&reduced.then(scanned)).unwrap();
    let infinity = f32::INFINITY;
    assert_eq!(rig.read_blocking(&totals).unwrap(), [2.0, infinity, 3.0]);
    assert_eq!(rig.read_blocking(&running).unwrap(), [infinity, 2.0, infinity, 4.0, 3.0]);
}
