//! Reductions and scans.

use upsweep::{ArgReduce, Map, Monoid, Reduce, Scan};

use crate::reference::{self, running_totals};
use crate::{Result, Trial};

/// Composes maps `t -> a[0] * t + a[1]`, which do not commute.
fn affine() -> Monoid<[u32; 2]> {
    Monoid::wgsl([1, 0], "return vec2(b.x * a.x, b.x * a.y + b.y);")
}

fn compose(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
    [b[0].wrapping_mul(a[0]), b[0].wrapping_mul(a[1]).wrapping_add(b[1])]
}

/// Odd factors, so that no product forgets its beginning.
fn affine_maps(t: &Trial<'_>) -> Vec<[u32; 2]> {
    t.items(|r| [r.u32(..) | 1, r.u32(..)])
}

pub async fn reduce(t: &Trial<'_>) -> Result {
    let (items, result) = (t.items(|r| r.i32(..)), t.scalar()?);
    let sum = Reduce::builder(Monoid::<i64>::sum()).map(Map::<i32, i64>::widen()).build(t.cx)?;
    t.run(sum.bind(&t.input(&items)?, &result).plan())?;
    t.expect_scalar(&result, items.into_iter().map(i64::from).sum()).await
}

pub async fn reduce_floats(t: &Trial<'_>) -> Result {
    let items = t.items(|r| if r.bool() { f32::NAN } else { r.f32() + 1.0 });
    let (least, result) = (Reduce::new(t.cx, Monoid::min())?, t.scalar()?);
    t.run(least.bind(&t.input(&items)?, &result).plan())?;
    t.expect_scalar(&result, items.into_iter().fold(f32::INFINITY, f32::min)).await
}

pub async fn scan(t: &Trial<'_>) -> Result {
    let (items, output, total) = (t.items(|r| r.u32(..)), t.output()?, t.gpu.scalar(7)?);
    let scan = Scan::exclusive(t.cx, Monoid::sum())?;
    t.run(scan.bind(&t.input(&items)?, &output).initial(&total).total(&total).plan())?;

    let sums = running_totals(&items, 7, u32::wrapping_add);
    t.expect(&output, &sums[..items.len()]).await?;
    t.expect_scalar(&total, sums[items.len()]).await
}

pub async fn scan_in_order(t: &Trial<'_>) -> Result {
    let items = affine_maps(t);
    let slice = t.input(&items)?;
    t.run(Scan::inclusive(t.cx, affine())?.bind(&slice, &slice).plan())?;
    t.expect(&slice, &running_totals(&items, [1, 0], compose)[1..]).await
}

pub async fn arg_reduce(t: &Trial<'_>) -> Result {
    let (items, index) = (t.items(|r| r.i32(-99..99) as f32), t.scalar()?);
    t.run(ArgReduce::max(t.cx)?.bind(&t.input(&items)?, &index).plan())?;
    t.expect_scalar(&index, reference::arg_extreme(&items, true).unwrap_or(u32::MAX)).await
}
