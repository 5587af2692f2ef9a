//! `Reduce`.

use upsweep::{Context, Element, Indices, Monoid, Reduce};

use crate::reference;
use crate::support::{Case, Exercise, Op, Path, for_each_built_in, rigs, spread};

pub fn exercise<T: Element>(cx: &Context, op: Op<T>) -> Exercise {
    let reduce = Reduce::new(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, items) = op.input(t, "input");
        let initial = t.rng.one_in(2).then(|| op.initial(t));
        let total = reference::reduce(&items, initial.unwrap_or(op.identity), op.combine);
        let call = reduce.bind(&input, &t.result("result", total));
        match initial {
            Some(initial) => call.initial(&t.scalar("initial", initial)).plan(),
            None => call.plan(),
        }
    })
}

#[test]
fn sums_on_every_path() {
    for rig in rigs() {
        let sum = exercise(rig.context(), Op::<u32>::sum());
        rig.boundaries(&sum);
        rig.fuzz(20, &sum);
    }
}

fn check_monoid<T: Element>(turn: usize, op: Op<T>) {
    let rig = spread(turn);
    rig.fuzz(12, &exercise(rig.context(), op));
}

for_each_built_in!(check_monoid);

#[test]
fn a_tile_of_tiles_and_one_more() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    let sum = exercise(rig.context(), Op::<u32>::sum());
    Case::around_a_tile_of_tiles(256).for_each(|case| rig.check(case, &sum));
}

#[test]
fn each_thread_gathers_several_posts_in_order_though_some_are_late() {
    let path = Path::PLAIN_SINGLE_PASS.small_tiles().tune("Reduce", "64x1x1");
    let rig = path.tune("withhold_every", "29").rig();
    let compose = exercise(rig.context(), crate::monoids::affine());
    for tiles in [64, 65, 203, 512, 513] {
        rig.check(Case::of(64 * tiles - 5), &compose);
    }
}

#[test]
fn indices_need_no_memory() {
    let rig = Path::PLAIN.rig();
    let sum = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    let (result, len) = (rig.scalar(0u32).unwrap(), rig.scalar(20_000).unwrap());
    for (indices, n) in [
        (Indices::new(0), 0u32),
        (Indices::new(30_001), 30_001),
        (Indices::new(30_001).with_len(&len), 20_000),
        (Indices::new(7).with_len(&len), 7),
        (Indices::new(u32::MAX).with_len(&len), 20_000),
    ] {
        rig.run(&sum.bind(indices, &result).plan().unwrap()).unwrap();
        assert_eq!(rig.read_scalar_blocking(&result), Ok((0..n).sum()));
    }
}

#[test]
fn the_result_may_be_the_initial_value() {
    let rig = Path::SUBGROUPS.rig();
    let sum = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    let (items, total) = (rig.upload(&[1u32; 9000]).unwrap(), rig.scalar(5).unwrap());
    let plan = sum.bind(&items, &total).initial(&total).plan().unwrap();
    rig.run(&plan.then(&plan)).unwrap();
    assert_eq!(rig.read_scalar_blocking(&total), Ok(18_005));
}
