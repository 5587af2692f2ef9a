//! `ArgReduce`.

use upsweep::{ArgReduce, Context, Key};

use crate::reference::{self, Ordered};
use crate::support::{Case, Exercise, Path, rigs, spread};

pub fn exercise<K: Key + Ordered>(cx: &Context, greatest: bool) -> Exercise {
    let search = if greatest { ArgReduce::max(cx) } else { ArgReduce::min(cx) }.unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<K>("input");
        let index = reference::arg_extreme(&items, greatest);
        let call = search.bind(&input, &t.result("index", index.unwrap_or(u32::MAX)));
        if t.rng.one_in(3) {
            return call.plan();
        }
        let value = index.map_or(K::ENDS[usize::from(!greatest)], |index| items[index as usize]);
        call.value(&t.result("value", value)).plan()
    })
}

#[test]
#[ignore = "slow"]
fn finds_floats() {
    for (turn, rig) in rigs().enumerate().take(2) {
        rig.boundaries(&exercise::<f32>(rig.context(), turn == 0));
    }
}

#[test]
#[ignore = "slow"]
fn finds_every_other_key_type() {
    type Build = fn(&Context, bool) -> Exercise;
    let builds: [Build; 5] =
        [exercise::<u32>, exercise::<i32>, exercise::<u64>, exercise::<i64>, exercise::<f64>];
    for (turn, build) in builds.into_iter().enumerate() {
        let rig = spread(turn);
        rig.fuzz(25, &build(rig.context(), turn % 2 == 0));
    }
}

#[test]
#[ignore = "slow"]
fn a_tile_of_tiles_and_one_more() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    let search = exercise::<f32>(rig.context(), false);
    Case::around_a_tile_of_tiles(256).for_each(|case| rig.check(case, &search));
}

#[test]
#[ignore = "slow"]
fn ties_go_to_the_lowest_index_and_nan_never_qualifies() {
    let (rig, nan, infinity) = (Path::PLAIN_SINGLE_PASS.rig(), f32::NAN, f32::INFINITY);
    let search = ArgReduce::min(rig.context()).unwrap();
    for (items, expected) in [
        (&[3.0, 1.0, 1.0][..], 1),
        (&[0.0, -0.0], 1),
        (&[nan, infinity, infinity], 1),
        (&[nan, -nan], u32::MAX),
        (&[], u32::MAX),
    ] {
        let index = rig.scalar(7).unwrap();
        rig.run(&search.bind(&rig.upload(items).unwrap(), &index).plan().unwrap()).unwrap();
        assert_eq!(rig.read_scalar_blocking(&index), Ok(expected), "{items:?}");
    }
}
