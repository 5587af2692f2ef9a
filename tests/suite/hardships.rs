//! Hostile conditions that every primitive must stand. `catalogue` makes tests of them.
//!
//! Most use small tiles, which compile faster and make many tiles of few items.

use proptest::strategy::Strategy;
use upsweep::wgpu::Backend;
use upsweep::{Context, Indices, Monoid, Reduce};

use crate::support::{Case, Exercise, Layout, Length, NOOP, Op, Order, Path, Rng, Shape, Trial};
use crate::{run_length_encode, scan, sort};

type Build = fn(&Context) -> Exercise;

/// Every tile, or every other, never posts its state, so that each look-back must fall back.
pub fn stalls(build: Build) {
    for path in [
        Path::SUBGROUPS_SINGLE_PASS.small_tiles().tune("withhold_every", "1"),
        Path::PLAIN_SINGLE_PASS.small_tiles().tune("withhold_every", "2").tune("supertile", "4"),
    ] {
        let (rig, mut rng) = (path.rig(), Rng(2));
        let exercise = build(rig.context());
        for len in [257, 2049, 3333, 4096, 7000, 12_000] {
            rig.check(Case::random(len, &mut rng), &exercise);
        }
    }
}

/// The tiles that GPUs get, both full and part empty. Some compilers go wrong only in those.
pub fn gpu_tiles(build: Build) {
    for path in [Path::NVIDIA.tune("withhold_every", "3"), Path::OTHER_GPUS.multi_pass()] {
        let (rig, mut rng) = (path.rig(), Rng(5));
        let exercise = build(rig.context());
        rig.check(Case::of(40_000), &exercise);
        rig.check(Case { shape: Shape::LowByte, ..Case::of(20_000) }, &exercise);
        for len in [1000, 16_384, 24_576, 33_333] {
            rig.check(Case::random(len, &mut rng), &exercise);
        }
    }
}

/// The tiles that GPUs get for few items.
pub fn few_items(build: Build) {
    let (rig, mut rng) = (Path::OTHER_GPUS.by_capacity().tune("withhold_every", "3").rig(), Rng(7));
    let exercise = build(rig.context());
    for len in [4096, 9999] {
        rig.check(Case::random(len, &mut rng), &exercise);
    }
}

/// The model of Metal runs the shaders of a native program.
pub fn native_metal(build: Build) {
    in_every_order(Path::METAL, Path::METAL, build);
}

/// It runs those of a browser: with subgroups as in Chrome, and without as in Firefox and Safari.
pub fn browser_on_metal(build: Build) {
    let chrome = Path::METAL.in_dialect_of(Backend::BrowserWebGpu);
    in_every_order(chrome.clone(), chrome.without_subgroups(), build);
}

/// Takes small tiles on one path, and the row's own on the other. Workgroups that run out of order
/// make each look-back fall back.
fn in_every_order(small: Path, own: Path, build: Build) {
    let small = small.small_tiles().tune("supertile", "4");
    for (path, lens) in [(small, [257, 7000]), (own, [3000, 20_000])] {
        let (rig, mut rng) = (path.rig(), Rng(8));
        let exercise = build(rig.context());
        for order in [Order::Forward, Order::Backward, Order::Shuffled] {
            rig.metal().set_order(order);
            for len in lens {
                rig.check(Case::random(len, &mut rng), &exercise);
            }
        }
    }
}

/// Grids fold at 17 workgroups, as they otherwise do at 65,535.
pub fn folded_grids(build: Build) {
    for path in [Path::SUBGROUPS, Path::PLAIN_SINGLE_PASS] {
        // The smallest tiles, or the workgroups that fill a large GPU, would be more than a grid of this side holds.
        let path = path.small_tiles().tune("Pyramid", "128x4x1").tune("SortNetwork", "64x1x4");
        let path = path.tune("resident_groups", "256");
        let rig = path.folded_at(17).tune("direct_groups", "0").rig();
        let exercise = build(rig.context());
        for len in [0, 17 * 256, 17 * 256 + 1, 17 * 1024 + 1, 19 * 1024 - 1] {
            rig.check(Case::of(len), &exercise);

            let mut trial = Trial::new(&rig, Case { length: Length::Gpu(9000), ..Case::of(len) });
            let (_, indirect) = trial.step(&exercise).unwrap().dispatches();
            assert!(indirect > 0, "a GPU length must give an indirect dispatch here");
            trial.finish();
        }
    }
}

/// Inputs, outputs and counts share one buffer, or lie at any word.
pub fn shared_buffers(build: Build) {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    let (exercise, mut rng) = (build(rig.context()), Rng(3));
    for layout in [Layout::Pooled, Layout::Packed, Layout::Unaligned] {
        for len in [0, 1000, 2500, 4000] {
            rig.check(Case { layout, ..Case::random(len, &mut rng) }, &exercise);
        }
    }
}

/// A lone dispatch reads its lengths and scalars itself.
pub fn one_dispatch(build: Build) {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().tune("inlined_groups", "100000").rig();
    let exercise = build(rig.context());
    for (len, length) in [
        (0, Length::Gpu(99)),
        (31, Length::Gpu(3)),
        (30, Length::Above(u32::MAX)),
        (1500, Length::Gpu(900)),
    ] {
        rig.check(Case { length, seed: 1, ..Case::of(len) }, &exercise);
    }
}

/// Flawed arguments give the right result or an error that names one. A panic fails the test, and
/// so does a validation error, which wgpu turns into one.
pub fn misuse(build: Build) {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    let cases = Case::strategy(3000).prop_map(|case| Case { layout: Layout::Hostile, ..case });
    rig.fuzz_with(150, cases, &build(rig.context()));
}

/// A renamed tuning number would leave the fallbacks and folds untested, with all tests passing.
#[test]
fn the_hooks_reach_the_shaders() {
    let shaders = |path: Path, build: Build| {
        let rig = path.private_rig(&NOOP, |_| ());
        drop(build(rig.context()));
        std::collections::BTreeSet::from_iter(rig.context().shaders())
    };
    let scan: Build = |cx| scan::exercise(cx, Op::<u32>::sum(), scan::EXCLUSIVE);
    let encode: Build = |cx| run_length_encode::exercise::<u32>(cx, run_length_encode::USUAL);
    let sort: Build = |cx| sort::exercise::<u32, u32>(cx, sort::KEYS);
    for build in [scan, encode, sort] {
        let small = Path::PLAIN_SINGLE_PASS.small_tiles();
        let usual = shaders(small.clone(), build);
        assert!(usual != shaders(Path::PLAIN_SINGLE_PASS, build), "the tiles are no smaller");
        assert!(usual != shaders(small.tune("withhold_every", "1"), build), "nothing is withheld");
    }
    let guessing = Path::SUBGROUPS.small_tiles();
    assert!(shaders(guessing.clone().tune("disprove", "true"), sort) != shaders(guessing, sort));
}

#[test]
fn more_than_65535_workgroups() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    let sum = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    let n = 65_537 * 256 + 5;
    let (len, result) = (rig.scalar(n).unwrap(), rig.scalar(0).unwrap());
    rig.run(&sum.bind(Indices::new(n + 1000).with_len(&len), &result).plan().unwrap()).unwrap();
    assert_eq!(rig.read_scalar_blocking(&result), Ok((u64::from(n) * u64::from(n - 1) / 2) as u32));
}
