#[path = "../../examples/broad_phase/frame.rs"]
mod frame;

use frame::Aabb;
use upsweep::Gpu;

use crate::geometry::overlapping_pairs;
use crate::{as_on_a_gpu, example, printed};

/// On a coarse lattice, many boxes have one Morton code, and many only touch.
#[test]
#[ignore = "slow"]
fn finds_the_pairs_that_the_cpu_finds() {
    let (gpu, mut random) = (Gpu::new_blocking().unwrap(), fastrand::Rng::with_seed(27));
    for (count, lattice) in [(0, 1), (1, 1), (2, 1), (60, 1), (700, 12), (9000, 90)] {
        let any = |_| {
            let low = [(); 3].map(|()| f32::from(random.u8(..lattice)));
            Aabb { low, high: low.map(|it| it + f32::from(random.u8(..3))) }
        };
        let (boxes, found) = (Vec::from_iter((0..count).map(any)), gpu.scalar(99).unwrap());
        let pairs = gpu.zeroed(20_000).unwrap().with_len(&found);
        let plan = frame::plan(&gpu, &gpu.upload(&boxes).unwrap(), &pairs, &found).unwrap();
        gpu.run(&plan.then(&plan)).unwrap();
        let mut actual = gpu.read_blocking(&pairs).unwrap();
        actual.sort();
        assert!(actual == overlapping_pairs(bytemuck::cast_slice(&boxes)), "{count} boxes");
    }
    assert!(printed(&mut example("broad_phase")).contains("pairs of 50000 boxes overlap"));
}

#[test]
#[ignore = "slow"]
fn takes_at_most_twelve_dispatches_on_a_gpu() {
    let gpu = as_on_a_gpu();
    for count in [10_000, 300_000, 1 << 20] {
        let (boxes, pairs) = (gpu.zeroed(count).unwrap(), gpu.zeroed(count).unwrap());
        let plan = frame::plan(&gpu, &boxes, &pairs, &gpu.scalar(0).unwrap()).unwrap();
        assert!(plan.steps().count() <= 12, "{:#?}", Vec::from_iter(plan.steps()));
    }
}
