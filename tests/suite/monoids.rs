//! Users' monoids, and built-in ones on arrays.

use std::array::from_fn;

use upsweep::{Element, Monoid};

use crate::support::{Case, Op, Path, Rig, spread};
use crate::{reduce, reference, scan};

/// Compositions of the maps `t -> scale * t + offset`, which do not commute.
pub fn affine() -> Op<[u32; 2]> {
    let monoid = Monoid::wgsl([1, 0], "return vec2(b.x * a.x, b.x * a.y + b.y);");
    Op::<[u32; 2]>::new(monoid, [1, 0], |a, b| {
        [b[0].wrapping_mul(a[0]), b[0].wrapping_mul(a[1]).wrapping_add(b[1])]
    })
    .tamed(|_, maps| maps.iter_mut().for_each(|map| map[0] |= 1))
}

/// Products of 2 by 2 matrices. Odd determinants keep them from sinking to zero.
fn matrices() -> Op<[u32; 4]> {
    let monoid = Monoid::wgsl([1, 0, 0, 1], "return vec4(row(a.xy, b), row(a.zw, b));")
        .helpers("fn row(r: vec2u, m: vec4u) -> vec2u { return r.x * m.xy + r.y * m.zw; }");
    Op::<[u32; 4]>::new(monoid, [1, 0, 0, 1], |a, b| {
        from_fn(|k| a[k & 2].wrapping_mul(b[k & 1]).wrapping_add(a[k | 1].wrapping_mul(b[k | 2])))
    })
    .tamed(|_, all| all.iter_mut().for_each(|m| *m = [m[0] | 1, m[1] & !1, m[2], m[3] | 1]))
}

fn check<T: Element>(rig: &Rig, op: Op<T>, options: scan::Options) {
    rig.fuzz(10, &reduce::exercise(rig.context(), op.clone()));
    rig.fuzz(10, &scan::exercise(rig.context(), op, options));
}

#[test]
#[ignore = "slow"]
fn affine_maps_keep_their_order() {
    for path in [Path::SUBGROUPS_SINGLE_PASS, Path::PLAIN.small_tiles()] {
        let rig = path.rig();
        rig.boundaries(&reduce::exercise(rig.context(), affine()));
        rig.boundaries(&scan::exercise(rig.context(), affine(), scan::EXCLUSIVE));
    }
}

#[test]
#[ignore = "slow"]
fn order_is_kept_through_a_deep_tree() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    let cx = rig.context();
    for exercise in [reduce::exercise(cx, affine()), scan::exercise(cx, affine(), scan::IN_PLACE)] {
        Case::around_a_tile_of_tiles(256).skip(4).for_each(|case| rig.check(case, &exercise));
    }
}

#[test]
#[ignore = "slow"]
fn matrix_products_keep_their_order() {
    check(&Path::NVIDIA.rig(), matrices(), scan::INCLUSIVE);
}

#[test]
#[ignore = "slow"]
fn an_identity_that_is_not_zero_is_all_that_pads() {
    // Zeros absorb, so a single one from unused memory would show.
    let monoid = Monoid::wgsl(u32::MAX, "return select(b, a, a == 0u || b == ~0u);");
    let latest = Op::new(monoid, u32::MAX, |a, b| if a == 0 || b == u32::MAX { a } else { b })
        .tamed(|_, items| items.iter_mut().for_each(|item| *item |= 1));
    for turn in 0..2 {
        check(&spread(turn), latest.clone(), scan::INCLUSIVE);
    }
}

#[test]
#[ignore = "slow"]
fn a_constant_is_baked_in() -> upsweep::Result<()> {
    let rig = spread(0);
    let modular = Monoid::wgsl(1u32, "return a * b % prime;").constant("prime", 13u32);
    let (items, result) = (rig.upload(&Vec::from_iter(1..13))?, rig.scalar(0)?);
    rig.run(&upsweep::Reduce::new(rig.context(), modular)?.bind(&items, &result).plan()?)?;
    assert_eq!(rig.read_scalar_blocking(&result)?, 12);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn built_in_monoids_work_by_component() {
    let sums =
        Op::<[u32; 2]>::new(Monoid::sum(), [0; 2], |a, b| from_fn(|k| a[k].wrapping_add(b[k])));
    check(&spread(1), sums, scan::EXCLUSIVE);
    let minima = Op::<[f32; 3]>::new(Monoid::min(), [f32::INFINITY; 3], |a, b| {
        from_fn(|k| reference::min_f32(a[k], b[k]))
    });
    check(&Path::SUBGROUPS_SINGLE_PASS.rig(), minima, scan::INCLUSIVE);
    let maxima =
        Op::<[i32; 4]>::new(Monoid::max(), [i32::MIN; 4], |a, b| from_fn(|k| a[k].max(b[k])));
    check(&spread(4), maxima, scan::EXCLUSIVE);
}
