//! Bounds on scratch memory. Plans are made and never run.

use upsweep::*;

use crate::support::{Path, REAL, Rig};

const BYTES: u32 = 120 << 20;

/// The path with the smallest tiles and the most tables, and the one without look-back.
fn rigs() -> impl Iterator<Item = Rig> {
    [Path::PLAIN_SINGLE_PASS, Path::SUBGROUPS].into_iter().map(|p| p.private_rig(&REAL, |_| ()))
}

fn large<T: Element>(rig: &Rig) -> Slice<T> {
    rig.zeroed(BYTES / size_of::<T>() as u32).unwrap()
}

/// Asserts that the one plan since the last call takes at most `bytes`, above a fixed 1 MiB.
#[track_caller]
fn assert_scratch(rig: &Rig, plan: Result<Plan>, bytes: f64) {
    drop(plan.unwrap());
    let taken = rig.context().scratch_bytes();
    assert!(taken as f64 <= bytes + f64::from(1 << 20), "{taken} bytes on {:?}", rig.path);
    rig.context().trim();
}

#[test]
#[ignore = "slow"]
fn scans_reductions_and_encoding_take_under_2_percent() {
    for rig in rigs() {
        let (cx, allowed) = (rig.context(), 0.02 * f64::from(BYTES));
        let count = rig.scalar(0u32).unwrap();
        let [input, a, b] = [(); 3].map(|()| large::<u32>(&rig));
        let input = input.with_len(&count);

        let reduce = Reduce::new(cx, Monoid::sum()).unwrap();
        assert_scratch(&rig, reduce.bind(&input, &count).plan(), allowed);
        let scan = Scan::exclusive(cx, Monoid::sum()).unwrap();
        assert_scratch(&rig, scan.bind(&input, &a).plan(), allowed);
        assert_scratch(&rig, scan.bind(&input, &input).plan(), allowed);
        let wide = Scan::inclusive(cx, Monoid::wgsl([0u32; 32], "return b;")).unwrap();
        let items = Slice::new(a.buffer());
        assert_scratch(&rig, wide.bind(&items, &items).plan(), allowed);
        let encode = RunLengthEncode::new(cx).unwrap();
        assert_scratch(&rig, encode.bind(&input, &count).values(&a).lengths(&b).plan(), allowed);
    }
}

#[test]
#[ignore = "slow"]
fn keyed_and_segmented_work_takes_under_5_percent() {
    for rig in rigs() {
        let (cx, sum) = (rig.context(), Monoid::<u32>::sum);
        let check = |plan| assert_scratch(&rig, plan, 0.05 * f64::from(BYTES));
        let [input, a, b] = [(); 3].map(|()| large::<u32>(&rig));
        let (count, cuts) = (rig.scalar(0).unwrap(), Segments::offsets(&a));
        let half = input.capacity() / 2;

        check(ReduceByKey::new(cx, sum()).unwrap().bind(&input, &a, &b, &count).plan());
        check(ScanByKey::inclusive(cx, sum()).unwrap().bind(&input, &a, &b).plan());
        check(SegmentedReduce::new(cx, sum()).unwrap().bind(&input, &cuts, &b).plan());
        check(SegmentedScan::inclusive(cx, sum()).unwrap().bind(&input, &cuts, &b).plan());
        let decode = RunLengthDecode::new(cx).unwrap();
        assert_scratch(&rig, decode.bind(&input, &count).ranks(&b).plan(), 1.05 * f64::from(BYTES));
        check(Histogram::new(cx).unwrap().bind(&input, &b.take(1 << 20), Bins::even(0..9)).plan());
        let top = TopK::largest(cx).unwrap();
        check(top.bind(&input, &b.take(1000)).plan());
        assert_scratch(&rig, top.bind(&input, &b.take(256)).plan(), 0.15 * f64::from(BYTES));
        let rows = Segments::fixed(128_000);
        // A large GPU cuts these few rows into parts, each with room for k keys.
        let top_of_rows = SegmentedTopK::largest(cx).unwrap();
        assert_scratch(
            &rig,
            top_of_rows.bind(&input, &rows, 1024, &b).plan(),
            0.1 * f64::from(BYTES),
        );
        check(Merge::new(cx).unwrap().bind(&input.take(half), &a.take(half), &b).plan());
        check(SortedSearch::lower_bound(cx).unwrap().bind(&input, &a, &b).plan());
    }
}

#[test]
#[ignore = "slow"]
fn sorts_take_little_more_than_they_move() {
    for rig in rigs() {
        let allowed = |columns: f64| 1.25 * columns * f64::from(BYTES);
        let (keys, values) = (large::<u32>(&rig), large::<u32>(&rig));
        let sort = RadixSort::new(rig.context()).unwrap();
        assert_scratch(&rig, sort.bind(&keys).plan(), allowed(1.0));
        assert_scratch(&rig, sort.bind(&keys).bits(0..24).plan(), allowed(1.0));
        assert_scratch(&rig, sort.bind(&keys).values(&values).plan(), allowed(2.0));
        assert_scratch(&rig, sort.bind(&keys).indices(&values).plan(), allowed(2.0));

        let (segmented, cuts) =
            (SegmentedSort::new(rig.context()).unwrap(), Segments::offsets(&values));
        assert_scratch(&rig, segmented.bind(&keys, &cuts).plan(), 2.0 * f64::from(BYTES));

        let matrices = Slice::<[[f32; 4]; 4]>::new(values.buffer());
        let call = sort.bind(&keys.take(matrices.capacity())).values(&matrices);
        assert_scratch(&rig, call.plan(), allowed(17.0 / 16.0));
        let sort = RadixSort::<u64>::new(rig.context()).unwrap();
        assert_scratch(&rig, sort.bind(&Slice::new(keys.buffer())).plan(), allowed(1.0));
    }
}

#[test]
#[ignore = "slow"]
fn plans_share_their_scratch() {
    let rig = Path::SUBGROUPS.private_rig(&REAL, |_| ());
    let sort = RadixSort::<u32>::new(rig.context()).unwrap();
    let plan = |len| sort.bind(&rig.zeroed(len).unwrap()).plan().unwrap();
    let (_first, taken) = (plan(1 << 20), rig.context().scratch_bytes());
    let _others = [plan(1 << 20), plan(1 << 18)];
    assert_eq!(rig.context().scratch_bytes(), taken);
}
