//! The sample sort within `RadixSort`. Other tests meet it at small capacities; these force its rare paths.

use upsweep::{Element, Key, RadixSort};

use crate::reference::{self, Ordered};
use crate::sort::{INDICES, KEYS, Options, PAIRS, exercise};
use crate::support::{Case, Length, Path, Rig, Rng, Shape};

/// A path on which every capacity takes the sample sort.
fn sampling(path: Path) -> Path {
    path.tune("sampled_items", "4000000000")
}

fn check<K: Key + Ordered, V: Element>(rig: &Rig, options: Options, lens: &[u32]) {
    let sort = exercise::<K, V>(rig.context(), options);
    for (&len, shape) in lens.iter().cycle().zip(Shape::ALL) {
        rig.check(Case { shape, ..Case::of(len) }, &sort);
    }
}

#[test]
fn keys_of_every_shape() {
    let rig = sampling(Path::PLAIN.small_tiles()).rig();
    check::<u32, u32>(&rig, PAIRS, &[30_000, 5001]);
    check::<f32, u32>(&rig, KEYS.descending(), &[27_000, 9000]);
}

#[test]
#[ignore = "slow"]
fn wide_keys_of_every_shape() {
    let rig = sampling(Path::SUBGROUPS.small_tiles()).rig();
    check::<i64, u32>(&rig, PAIRS, &[30_000, 5001]);
    check::<f64, u32>(&rig, INDICES.descending(), &[9000]);
    check::<u64, u32>(&rig, KEYS, &[9000]);
}

#[test]
#[ignore = "slow, of shaders"]
fn the_tiles_of_gpus() {
    for path in [Path::NVIDIA, Path::OTHER_GPUS.without_subgroups()] {
        let rig = sampling(path).rig();
        check::<u32, u32>(&rig, Options { bits: false, ..PAIRS }, &[300_001, 20_000, 70_000]);
        check::<u64, u32>(&rig, PAIRS, &[20_000]);
    }
}

/// All items fall into one bucket, whose lists take up to four rounds of merges.
#[test]
fn a_bucket_that_overflows_is_merged() {
    let rig = sampling(Path::SUBGROUPS.small_tiles()).tune("useless_samples", "true").rig();
    check::<u32, u32>(&rig, PAIRS, &[768, 769, 1537, 12_000]);
    check::<u32, u32>(&rig, KEYS, &[5000]);
    check::<u64, u32>(&rig, INDICES, &[5000]);
    assert!(rig.context().shaders().iter().any(|(_, text)| text.contains("(rank, Key(0u))")));
}

/// Each has clusters that crowd into one bin, or ties with a splitter at an end of the range.
#[test]
fn clusters_and_extremes() {
    let (rig, mut rng) = (sampling(Path::PLAIN.small_tiles()).rig(), Rng(26));
    let sort = RadixSort::<u32>::new(rig.context()).unwrap();
    let patterns: [fn(u32, u32) -> u32; 5] = [
        |_, random| random % 2 * u32::MAX,
        |_, random| u32::MAX - random % 3,
        |_, random| (random % 50) << 26 | random >> 29,
        |_, random| random >> (random % 32),
        |i, _| (i / 40).reverse_bits(),
    ];
    for pattern in patterns {
        let keys = Vec::from_iter((0..20_000).map(|i| pattern(i, rng.below(u32::MAX))));
        let (input, order) = (rig.upload(&keys).unwrap(), rig.zeroed(20_000).unwrap());
        let plan = sort.argsort(&input, &order).plan().unwrap();
        // Each execution draws other samples.
        for _ in 0..2 {
            rig.run(&plan).unwrap();
            assert!(
                rig.read_blocking(&order).unwrap() == reference::sort_order(&keys, false, None)
            );
        }
    }
}

/// Each split of a bin tells only a few of these keys from the rest.
#[test]
fn clusters_within_clusters() {
    let (rig, mut rng) = (sampling(Path::SUBGROUPS.small_tiles()).rig(), Rng(27));
    let nested = |i: u32| if i.is_multiple_of(12) { 1 << rng.below(64) } else { u64::from(i % 3) };
    let keys: Vec<u64> = (0..3000).map(nested).collect();
    let (input, order) = (rig.upload(&keys).unwrap(), rig.zeroed(3000).unwrap());
    let sort = RadixSort::new(rig.context()).unwrap();
    rig.run(&sort.argsort(&input, &order).plan().unwrap()).unwrap();
    assert!(rig.read_blocking(&order).unwrap() == reference::sort_order(&keys, false, None));
}

#[test]
#[ignore = "slow"]
fn buckets_that_take_two_digits_to_tell_apart() {
    for path in [Path::SUBGROUPS, Path::PLAIN] {
        let rig = sampling(path.small_tiles()).rig();
        let sort = exercise::<u32, u32>(rig.context(), Options { bits: false, ..PAIRS });
        for (len, shape) in
            [(130_001, Shape::Uniform), (5000, Shape::FewDistinct), (1, Shape::Uniform)]
        {
            rig.check(Case { shape, length: Length::Gpu(130_001 - len), ..Case::of(len) }, &sort);
        }
        assert!(rig.context().shaders().iter().any(|(_, text)| text.contains("fn store_ends")));
    }
}

#[test]
fn no_keys_are_sorted_by_no_bits() {
    let rig = sampling(Path::PLAIN.small_tiles()).rig();
    let (sort, keys) = (RadixSort::<u32>::new(rig.context()).unwrap(), rig.zeroed(0).unwrap());
    let plan = sort.bind(&keys).indices(&rig.zeroed(0).unwrap()).bits(9..9).plan().unwrap();
    assert_eq!(plan.dispatches(), (0, 0));
}

#[test]
fn a_length_on_the_gpu_takes_no_dispatch_of_its_own() {
    let rig = sampling(Path::PLAIN.small_tiles()).tune("inlined_groups", "100000").rig();
    let sort = exercise::<u32, u32>(rig.context(), Options { bits: false, ..PAIRS });
    for len in [0, 1, 7, 8, 207, 208, 1000, 20_000] {
        rig.check(Case { length: Length::Gpu(20_000 - len), ..Case::of(len) }, &sort);
    }
    let sort = RadixSort::<u32>::new(rig.context()).unwrap();
    let keys = rig.zeroed(20_000).unwrap();
    let counted = keys.with_len(&rig.scalar(5).unwrap());
    assert_eq!(
        [keys, counted].map(|keys| sort.bind(&keys).plan().unwrap().dispatches()),
        [(4, 0); 2]
    );
}

#[test]
fn the_switch_and_fxc_leave_only_the_passes() {
    let fxc = Path::OTHER_GPUS.without_subgroups().in_dialect_of(upsweep::wgpu::Backend::Dx12);
    for (path, on, samples) in
        [(Path::OTHER_GPUS, true, true), (Path::OTHER_GPUS, false, false), (fxc, true, false)]
    {
        let (builder, queue) = sampling(path).open(&crate::support::NOOP, |_| ());
        let gpu = upsweep::Gpu::from_context(&builder.sample_sort(on).build(), &queue);
        let sort = RadixSort::<u32>::new(gpu.context()).unwrap();
        let plan = sort.bind(&gpu.zeroed(100_000).unwrap()).plan().unwrap();
        let has = |name: &str| plan.steps().any(|step| step.label.contains(name));
        assert_eq!((has("sort: buckets"), has("sort: scatter")), (samples, !samples));
    }
}

/// The capacity is too great for a sample sort, and the length decides which way does the work.
#[test]
#[ignore = "slow"]
fn a_length_on_the_gpu_picks_the_samples_or_the_passes() {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().tune("inlined_groups", "100000").rig();
    let sort = exercise::<u32, [u32; 2]>(rig.context(), Options { bits: false, ..PAIRS });
    for len in [0, 1, 2999, 3000, 3001, 7000] {
        rig.check(Case { length: Length::Gpu(7000 - len), ..Case::of(len) }, &sort);
    }
    let ran = |name: &str| rig.context().shaders().iter().any(|(label, _)| label.contains(name));
    assert!(ran("sort: buckets") && ran("sort: scatter"));
}
