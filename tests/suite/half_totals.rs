//! Sums and products of `f16` and `bf16`, which accumulate in `f32` and are rounded once.

use half::{bf16, f16};
use upsweep::*;

use crate::support::{Rng, spread};

const CANCELLING: [f32; 4] = [60_000.0, 60_000.0, -60_000.0, -60_000.0];

#[test]
#[ignore = "slow"]
fn every_reduction_and_scan_passes_the_range_of_f16() -> Result<()> {
    let rig = spread(0);
    let (cx, sum) = (rig.context(), Monoid::<f16>::sum);
    let (items, keys) = (rig.upload(&CANCELLING.map(f16::from_f32))?, rig.zeroed::<u32>(4)?);
    let (initial, count) = (rig.scalar(f16::from_f32(32.0))?, rig.scalar(0)?);
    let (totals, scans) = (rig.upload(&[f16::from_f32(32.0); 7])?, rig.zeroed(16)?);
    let (total, scanned) = (|k| totals.range(k..k + 1), |k: u32| scans.range(4 * k..4 * k + 4));
    let (offsets, row) = (Segments::offsets(&rig.upload(&[0, 4])?), Segments::fixed(4));
    let (reduce, scan) = (SegmentedReduce::new(cx, sum())?, SegmentedScan::inclusive(cx, sum())?);
    let (scatter, many) = (ScatterReduce::new(cx, sum())?, rig.zeroed::<f16>(1025)?);
    rig.run(&Plan::from_iter([
        Reduce::new(cx, sum())?.bind(&items, &total(0).first()).initial(&initial).plan()?,
        ReduceByKey::new(cx, sum())?
            .bind(&keys, &items, &total(1), &count)
            .initial(&initial)
            .plan()?,
        reduce.bind(&items, &offsets, &total(2)).initial(&initial).plan()?,
        reduce.bind(&items, &row, &total(3)).plan()?,
        scatter.bind(&items, &keys, &total(4)).plan()?,
        scatter.bind(&items, &keys, &many).plan()?,
        Scan::inclusive(cx, sum())?.bind(&items, &scanned(0)).total(&total(5).first()).plan()?,
        ScanByKey::inclusive(cx, sum())?.bind(&keys, &items, &scanned(1)).plan()?,
        scan.bind(&items, &offsets, &scanned(2)).plan()?,
        scan.bind(&items, &row, &scanned(3)).plan()?,
    ]))?;
    let expected = [32.0, 32.0, 32.0, 0.0, 32.0, 0.0, 32.0].map(f16::from_f32);
    assert_eq!(
        (rig.read_blocking(&totals)?, rig.read_blocking(&many)?),
        (expected.into(), vec![f16::ZERO; 1025])
    );
    let expected = [60_000.0, f32::INFINITY, 60_000.0, 0.0].map(f16::from_f32);
    assert_eq!(rig.read_blocking(&scans)?, expected.repeat(4));
    Ok(())
}

#[test]
#[ignore = "slow"]
fn each_result_of_a_long_scan_is_rounded_once() -> Result<()> {
    let (rig, mut rng) = (spread(2), Rng(1));
    // Their sums are exact in `f32`.
    let items = Vec::from_iter((0..50_000).map(|_| bf16::from_f32(rng.below(256) as f32 / 64.0)));
    let (slice, total) = (rig.upload(&items)?, rig.scalar(bf16::ONE)?);
    let scan = Scan::inclusive(rig.context(), Monoid::sum())?;
    rig.run(&scan.bind(&slice, &slice).initial(&total).total(&total).plan()?)?;
    let wide = crate::reference::running_totals(
        &Vec::from_iter(items.iter().map(|x| x.to_f32())),
        1.0,
        |a, b| a + b,
    );
    let expected = Vec::from_iter(wide[1..].iter().copied().map(bf16::from_f32));
    assert!(rig.read_blocking(&slice)? == expected);
    assert_eq!(rig.read_scalar_blocking(&total)?, expected[49_999]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn zipped_monoids_accumulate_wider_too() -> Result<()> {
    let rig = spread(0);
    let op = Monoid::<u8>::max().zip(Monoid::<f16>::product().zip(Monoid::<bf16>::sum()));
    let reduce = Reduce::new(rig.context(), op)?;
    let item = |n, x, y| (n, (f16::from_f32(x), bf16::from_f32(y)));
    let items = [item(1, 1024.0, 256.0), item(9, 1024.0, 1.0), item(2, 1.0 / 4096.0, 1.0)];
    let (items, result) = (rig.upload(&items)?, rig.scalar(item(7, 7.0, 7.0))?);
    for (len, expected) in [(3, item(9, 256.0, 258.0)), (0, item(0, 1.0, 0.0))] {
        rig.run(&reduce.bind(&items.take(len), &result).plan()?)?;
        assert_eq!(rig.read_scalar_blocking(&result)?, expected);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_block_rounds_once() -> Result<()> {
    let rig = spread(0);
    let shader = "@group(0) @binding(0) var<storage, read_write> items: array<f32>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            items[i] = sum_scan(items[i], i).inclusive;
        }";
    let shader = Block::scan("sum", 4, Monoid::<f16>::sum()).add_to(rig.context(), shader)?;
    let items = rig.upload(&[2048.0f32, 1.0, 1.0, 1.0])?;
    rig.run_wgsl(&shader, &[items.buffer()], 1);
    assert_eq!(rig.read_blocking(&items)?, [2048.0, 2048.0, 2050.0, 2052.0]);
    Ok(())
}
