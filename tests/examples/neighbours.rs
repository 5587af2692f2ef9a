#[path = "../../examples/neighbours.rs"]
#[expect(dead_code, reason = "`main` runs in a process of its own")]
mod program;

use program::RADIUS;
use upsweep::Gpu;

use crate::{example, printed};

/// The coordinates have ten bits, so the distances are exact.
#[test]
#[ignore = "slow"]
fn finds_what_trying_all_pairs_finds() {
    let particles = program::particles();
    let (sorted, actual) = program::count(&Gpu::new_blocking().unwrap(), &particles).unwrap();

    let near = |a: &[f32; 3], b: &[f32; 3]| {
        let (x, y, z) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
        x * x + y * y + z * z <= RADIUS * RADIUS
    };
    let neighbours = |a| particles.iter().filter(|b| near(a, b)).count() as u32 - 1;
    let expected = Vec::from_iter(sorted.iter().map(neighbours));
    assert_eq!(actual, expected);

    let (n, pairs) = (particles.len(), expected.iter().sum::<u32>() / 2);
    let report = format!("{n} particles, {pairs} pairs within {RADIUS}\n");
    assert_eq!(printed(&mut example("neighbours")), report);
}
