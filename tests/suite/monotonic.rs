//! Float scans that rise with their items.

use upsweep::*;

use crate::support::{Rng, assert_refused, spread};

/// Weights of every size, with many zeros and a few negative ones.
fn weights(len: u32) -> Vec<f32> {
    let mut rng = Rng(6);
    let mut weight = || match rng.below(1000) {
        0 => -300.0,
        1..400 => 0.0,
        _ => rng.word() as f32 * 2f32.powi(-32 - rng.below(30) as i32),
    };
    (0..len).map(|_| weight()).collect()
}

/// Whether `sums`, which have one entry more, follow `items` as promised.
fn follows(items: &[f32], sums: &[f32]) -> bool {
    let mut exact = f64::from(sums[0]);
    items.iter().zip(sums.windows(2)).all(|(&item, pair)| {
        exact += f64::from(item);
        let rises = item < 0.0 || pair[1] == pair[0] || (item > 0.0 && pair[1] > pair[0]);
        rises && (f64::from(pair[1]) - exact).abs() < 0.01
    })
}

#[test]
fn no_item_above_zero_lowers_a_sum_and_no_zero_changes_it() -> Result<()> {
    let (rig, items) = (spread(1), weights(9000));
    let scanned = |scan: Builder<Scan<f32>>| {
        let (all, total) = (rig.upload(&items)?, rig.scalar(0.1)?);
        let scan = scan.exclusive().build(rig.context())?;
        rig.run(&scan.bind(&all, &all).initial(&total).total(&total).plan()?)?;
        Ok([rig.read_blocking(&all)?, vec![rig.read_scalar_blocking(&total)?]].concat())
    };
    let sum = || Scan::builder(Monoid::sum());
    let (plain, sums) = (scanned(sum())?, scanned(sum().monotonic())?);
    assert!(sums[0] == 0.1 && follows(&items, &sums) && !follows(&items, &plain));
    assert_refused!(scanned(Scan::builder(Monoid::max()).monotonic()), Argument, "`Monoid::sum()`");
    Ok(())
}

#[test]
fn so_it_is_in_each_segment_and_run() -> Result<()> {
    let (rig, items) = (spread(1), weights(6000));
    let (cx, input) = (rig.context(), rig.upload(&items)?);
    let by_segment = SegmentedScan::builder(Monoid::sum()).monotonic().build(cx)?;
    let by_key = ScanByKey::builder(Monoid::sum()).monotonic().build(cx)?;
    let (keys, output) =
        (rig.upload(&Vec::from_iter((0..6000u32).map(|i| i / 2000)))?, rig.zeroed(6000)?);
    for plan in [
        by_segment.bind(&input, &Segments::fixed(2000), &output).plan()?,
        by_segment
            .bind(&input, &Segments::offsets(&rig.upload(&[0, 2000, 4000, 6000])?), &output)
            .plan()?,
        by_key.bind(&keys, &input, &output).plan()?,
    ] {
        rig.write(&output, &[0.0; 6000])?;
        rig.run(&plan)?;
        for (items, sums) in items.chunks(2000).zip(rig.read_blocking(&output)?.chunks(2000)) {
            assert!(follows(items, &[&[0.0], sums].concat()));
        }
    }
    Ok(())
}
