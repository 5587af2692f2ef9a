//! `Scan`.

use upsweep::{Context, Element, Indices, Monoid, Scan};

use crate::reference;
use crate::support::{Case, Exercise, Op, Path, for_each_built_in, rigs, spread};

#[derive(Clone, Copy)]
pub struct Options {
    pub exclusive: bool,
    pub in_place: bool,
}

pub const INCLUSIVE: Options = Options { exclusive: false, in_place: false };
pub const EXCLUSIVE: Options = Options { exclusive: true, in_place: false };
pub const IN_PLACE: Options = Options { exclusive: true, in_place: true };

pub fn exercise<T: Element>(cx: &Context, op: Op<T>, options: Options) -> Exercise {
    let build = if options.exclusive { Scan::exclusive } else { Scan::inclusive };
    let scan = build(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, items) = op.input(t, "input");
        let output =
            if options.in_place { input.clone() } else { t.output("output", input.capacity()) };
        let initial = t.rng.one_in(2).then(|| op.initial(t));
        let totals = reference::running_totals(&items, initial.unwrap_or(op.identity), op.combine);
        t.expect(&output, &totals[usize::from(!options.exclusive)..][..items.len()]);

        let mut call = scan.bind(&input, &output);
        if let Some(initial) = initial {
            call = call.initial(&t.scalar("initial", initial));
        }
        if t.rng.one_in(2) {
            call = call.total(&t.result("total", totals[items.len()]));
        }
        call.plan()
    })
}

#[test]
fn sums_on_every_path() {
    for rig in rigs() {
        rig.boundaries(&exercise(rig.context(), Op::<u32>::sum(), EXCLUSIVE));
        rig.fuzz(20, &exercise(rig.context(), Op::<u32>::sum(), INCLUSIVE));
    }
}

#[test]
fn in_place() {
    for (path, exclusive) in [(Path::SUBGROUPS_SINGLE_PASS, true), (Path::PLAIN, false)] {
        let rig = path.rig();
        rig.fuzz(20, &exercise(rig.context(), Op::<u32>::sum(), Options { exclusive, ..IN_PLACE }));
    }
}

#[test]
#[ignore = "slow, of shaders"]
fn wide_sums_at_tile_boundaries() {
    let rig = Path::NVIDIA.rig();
    rig.boundaries(&exercise(rig.context(), Op::<u64>::sum(), INCLUSIVE));
}

fn check_monoid<T: Element>(turn: usize, op: Op<T>) {
    let (rig, options) = (spread(turn), [INCLUSIVE, EXCLUSIVE][turn % 2]);
    rig.fuzz(10, &exercise(rig.context(), op, options));
}

for_each_built_in!(check_monoid);

#[test]
fn a_tile_of_tiles_and_one_more() {
    for path in [Path::SUBGROUPS, Path::PLAIN_SINGLE_PASS] {
        let rig = path.small_tiles().rig();
        let sum = exercise(rig.context(), Op::<u32>::sum(), EXCLUSIVE);
        Case::around_a_tile_of_tiles(256).for_each(|case| rig.check(case, &sum));
    }
}

#[test]
fn a_total_carries_over_to_the_next_run() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.rig();
    let scan = Scan::exclusive(rig.context(), Monoid::sum()).unwrap();
    let (output, carry) = (rig.zeroed(9000).unwrap(), rig.scalar(5u32).unwrap());
    let plan = scan.bind(Indices::new(9000), &output).initial(&carry).total(&carry).plan().unwrap();
    rig.run(&plan.then(&plan)).unwrap();

    let items = Vec::from_iter((0..9000).chain(0..9000));
    let totals = reference::running_totals(&items, 5, u32::wrapping_add);
    assert_eq!(rig.read_blocking(&output).unwrap(), totals[9000..18_000]);
    assert_eq!(rig.read_scalar_blocking(&carry), Ok(totals[18_000]));
}
