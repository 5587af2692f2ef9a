//! Options that whole families of primitives share: maps, initial values and parameters of monoids.

use upsweep::*;

use crate::support::types::{Particle, particles};
use crate::support::{Exercise, Op, PATHS, Path, assert_refused, spread};
use crate::{monoids, reference, segmented};

fn mass() -> Map<Particle, f32> {
    Map::wgsl("return x.mass * sign;").param::<f32>("sign")
}

#[test]
#[ignore = "slow"]
fn top_k_chooses_items_by_a_computed_key() {
    let rig = spread(1);
    let top = TopK::builder().smallest().map(mass()).build(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let items = particles(&mut t.rng, t.case.len);
        let keys = Vec::from_iter(items.iter().map(|item| -item.mass));
        let k = t.rng.pick(&[1, 20, 700]);
        let mut order = reference::sort_order(&keys, false, None);
        order.truncate(k as usize);
        let (output, indices) = (t.sized_output("output", k), t.sized_output("indices", k));
        t.expect(&output, &reference::gather(&items, &order));
        t.expect(&indices, &order);
        top.bind(&t.given("keys", &items), &output).indices(&indices).arg("sign", -1f32).plan()
    });
    rig.fuzz(20, &exercise);
}

#[test]
#[ignore = "slow"]
fn arg_reduce_searches_what_a_map_gives() {
    let rig = spread(0);
    let search = ArgReduce::builder().max().map(mass()).build(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let items = particles(&mut t.rng, t.case.len);
        let keys = Vec::from_iter(items.iter().map(|item| 2.0 * item.mass));
        let best = reference::arg_extreme(&keys, true);
        let (input, index) =
            (t.given("input", &items), t.result("index", best.unwrap_or(u32::MAX)));
        let value = t.result("value", best.map_or(f32::NEG_INFINITY, |best| keys[best as usize]));
        search.bind(&input, &index).value(&value).arg("sign", 2f32).plan()
    });
    rig.fuzz(10, &exercise);
}

#[test]
#[ignore = "slow"]
fn scatter_and_decode_read_through_a_map() -> Result<()> {
    let rig = spread(3);
    let items = rig.upload(&[[2, 70], [0, 80], [3, 90u32]])?;
    let (places, output, count) = (rig.upload(&[3, 9, 0])?, rig.zeroed(5)?, rig.scalar(0)?);
    let second = Map::<[u32; 2], u32>::wgsl("return x.y + i;");
    rig.run(
        &Scatter::builder()
            .map(second)
            .build(rig.context())?
            .bind(&items, &places, &output)
            .plan()?,
    )?;
    assert_eq!(rig.read_blocking(&output)?, [92, 0, 0, 70, 0]);

    let decode = RunLengthDecode::builder().map(Map::wgsl("return x.x;")).build(rig.context())?;
    rig.run(&decode.bind(&items, &count).run_indices(&output).plan()?)?;
    assert_eq!(rig.read_blocking(&output.with_len(&count))?, [0, 0, 2, 2, 2]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn searches_a_descending_haystack() -> Result<()> {
    let rig = spread(0);
    let (haystack, needles) =
        (rig.upload(&[8.0, 4.0, 4.0, -2f32])?, rig.upload(&[9.0, 4.0, -3.0])?);
    let (places, falling) = (rig.zeroed(3)?, || SortedSearch::builder().descending());
    for (search, expected) in [(falling(), [0, 1, 4]), (falling().upper_bound(), [0, 3, 4])] {
        rig.run(&search.build(rig.context())?.bind(&haystack, &needles, &places).plan()?)?;
        assert_eq!(rig.read_blocking(&places)?, expected);
    }
    Ok(())
}

/// Reduces and scans runs and segments by `op`, from an initial value.
fn from_an_initial_value<T: Element>(turn: usize, op: Op<T>, exclusive: bool) {
    let (rig, monoid) = (spread(turn), || op.monoid.clone());
    let cx = rig.context();
    let (by_key, by_segment) = match exclusive {
        true => (ScanByKey::exclusive(cx, monoid()), SegmentedScan::exclusive(cx, monoid())),
        false => (ScanByKey::inclusive(cx, monoid()), SegmentedScan::inclusive(cx, monoid())),
    };
    let scans = (by_key.unwrap(), by_segment.unwrap());
    let reductions =
        (ReduceByKey::new(cx, monoid()).unwrap(), SegmentedReduce::new(cx, monoid()).unwrap());
    let exercise: Exercise = Box::new(move |t| {
        let (keys, live) = t.input::<u32>("keys");
        let (items, first) = (op.items(t, live.len() as u32), op.initial(t));
        let (values, initial) =
            (t.companion("values", &items, keys.capacity()), t.scalar("initial", first));
        let (input, runs) = (t.given("input", &items), reference::runs(&live).offsets);
        let cuts = segmented::by_offsets(t, items.len() as u32, input.capacity());
        let [(run_totals, run_scans), (totals, scanned)] =
            [reference::segments(&runs, items.len()), cuts.ranges].map(|ranges| {
                let totals = t.output("output", keys.capacity().max(cuts.most));
                t.expect(&totals, &reference::reduce_each(&items, &ranges, first, op.combine));
                let scanned = t.output("output", keys.capacity().max(input.capacity()));
                let start = ranges.first().map_or(0, |range| range.start as u32);
                let expected = reference::scan_each(&items, &ranges, first, op.combine, exclusive);
                t.expect(&scanned.range(start..), &expected);
                (totals, scanned)
            });
        let count = t.result("count", runs.len() as u32 - 1);
        let plans = [
            reductions.0.bind(&keys, &values, &run_totals, &count).initial(&initial).plan(),
            reductions.1.bind(&input, &cuts.segments, &totals).initial(&initial).plan(),
            scans.0.bind(&keys, &values, &run_scans).initial(&initial).plan(),
            scans.1.bind(&input, &cuts.segments, &scanned).initial(&initial).plan(),
        ];
        plans.into_iter().collect()
    });
    rig.fuzz(10, &exercise);
}

#[test]
#[ignore = "slow"]
fn runs_and_segments_start_from_an_initial_value() {
    from_an_initial_value(0, monoids::affine(), true);
    from_an_initial_value(1, Op::<u32>::sum(), false);
}

#[test]
#[ignore = "slow"]
fn a_monoid_takes_parameters_at_every_level() -> Result<()> {
    let modular = || Monoid::wgsl(0u32, "return (a + b) % modulus;").param::<u32>("modulus");
    for path in [&PATHS[0], &PATHS[1]] {
        let (rig, len) = (path.clone().small_tiles().rig(), 70_000);
        let (cx, modulus) = (rig.context(), rig.scalar(1009u32)?);
        let (total, scanned, rows) = (rig.scalar(0)?, rig.zeroed(len)?, rig.zeroed(2)?);
        let (items, halves) = (Indices::new(len), Segments::fixed(len / 2));
        let plans = [
            Reduce::new(cx, modular())?.bind(&items, &total).arg("modulus", 1009u32).plan()?,
            Scan::inclusive(cx, modular())?
                .bind(&items, &scanned)
                .arg("modulus", &modulus)
                .plan()?,
            SegmentedReduce::new(cx, modular())?
                .bind(&items, &halves, &rows)
                .arg("modulus", &modulus)
                .plan()?,
        ];
        rig.run(&plans.iter().collect())?;
        let below = |end: u32| (u64::from(end) * u64::from(end - 1) / 2 % 1009) as u32;
        assert_eq!(rig.read_scalar_blocking(&total)?, below(len));
        assert_eq!(rig.read_blocking(&scanned)?, Vec::from_iter((1..=len).map(below)));
        assert_eq!(
            rig.read_blocking(&rows)?,
            [below(len / 2), (below(len) + 1009 - below(len / 2)) % 1009]
        );
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_monoids_parameter_is_checked_as_a_maps_is() {
    let rig = Path::PLAIN.rig();
    let (cx, sum) = (rig.context(), |name| Monoid::wgsl(0u32, "return a + b;").param::<u32>(name));
    assert_refused!(Reduce::new(cx, sum("b")), Argument, "`b`", "operand");
    let map = Map::<u32, u32>::wgsl("return x;").param::<f32>("k");
    assert_refused!(Reduce::builder(sum("k")).map(map).build(cx), Argument, "`k`", "both");
    let (reduce, result) = (Reduce::new(cx, sum("x")).unwrap(), rig.scalar(0).unwrap());
    assert_refused!(reduce.bind(Indices::new(9), &result).plan(), Argument, "`x`", "not bound");
}

#[test]
#[ignore = "slow"]
fn a_misspelt_tuning_override_is_refused() {
    let builder = || Context::builder(Path::PLAIN.rig().device());
    assert_refused!(builder().tune("scan_rows", "1"), Argument, "`scan_rows`");
}
