//! Finds all pairs of boxes that overlap, as a physics engine does at the start of each step.
//!
//! One plan builds a bounding volume hierarchy and walks it. It needs no readback, so an engine can
//! record it in every frame after it has moved its boxes.

mod frame;

use frame::Aabb;
use upsweep::Gpu;

/// Grains of all sizes in a heap that is densest in the middle.
fn heap(count: u32) -> Vec<Aabb> {
    let mut random = fastrand::Rng::with_seed(1);
    let grain = |_| {
        let low = [(); 3].map(|()| 50.0 * (random.f32() + random.f32()));
        let size = 0.2 + 2.0 * random.f32().powi(6);
        Aabb { low, high: low.map(|it| it + size) }
    };
    (0..count).map(grain).collect()
}

fn main() -> upsweep::Result<()> {
    let gpu = Gpu::new_blocking()?;
    let (boxes, found) = (gpu.upload(&heap(50_000))?, gpu.scalar(0)?);
    let pairs = gpu.zeroed(4 * boxes.capacity())?.with_len(&found);
    let plan = frame::plan(&gpu, &boxes, &pairs, &found)?;
    gpu.run(&plan)?;

    // If the pairs outgrow their room, the count still tells how much they need.
    let (count, steps) = (gpu.read_scalar_blocking(&found)?, plan.steps().count());
    println!("{count} pairs of {} boxes overlap, found in {steps} dispatches", boxes.capacity());
    Ok(())
}
