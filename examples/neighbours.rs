//! Counts each particle's neighbours within a radius, by way of a uniform grid.
//!
//! Sorting by cell makes each cell a run of particles, and three cells in a row one stretch of them.
//! A search of the occupied cells tells where each stretch lies.

use upsweep::{Gpu, Indices, Input, Map, RadixSort, RunLengthEncode, SortedSearch, Transform};

/// Cells along each side of the unit cube. One is as wide as the radius.
const CELLS: u32 = 32;
pub const RADIUS: f32 = 1.0 / CELLS as f32;
/// With an empty cell at either end, so that every particle has cells all around.
const SIDE: u32 = CELLS + 2;

const CELL_OF: &str = "
    let cell = vec3<u32>(x / radius) + 1u;
    return (cell.z * side + cell.y) * side + cell.x;";

/// For any cell, `runs_before` has how many occupied ones come before it, and `run_starts` where each of those starts.
const COUNT_NEIGHBOURS: &str = "
    let corner = x.second - (side * side + side + 1u);
    var count = 0u;
    for (var row = 0u; row < 9u; row++) {
        let first = corner + (row / 3u * side + row % 3u) * side;
        let end = run_starts(runs_before(first + 3u));
        for (var other = run_starts(runs_before(first)); other < end; other++) {
            let apart = positions(other) - x.first;
            count += u32(other != i && dot(apart, apart) <= radius * radius);
        }
    }
    return count;";

/// A cloud in the unit cube that is densest in the middle.
pub fn particles() -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut coordinate = || f32::from(random.u16(..512) + random.u16(..512)) / 1024.0;
    (0..10_000).map(|_| [coordinate(), coordinate(), coordinate()]).collect()
}

/// The particles in the grid's order, and how many neighbours each has.
pub fn count(gpu: &Gpu, particles: &[[f32; 3]]) -> upsweep::Result<(Vec<[f32; 3]>, Vec<u32>)> {
    let cx = gpu.context();
    let cell_of =
        Map::<[f32; 3], u32>::wgsl(CELL_OF).constant("radius", RADIUS).constant("side", SIDE);
    let locate = Transform::new(cx, cell_of)?;
    let sort = RadixSort::new(cx)?;
    let encode = RunLengthEncode::new(cx)?;
    let search = SortedSearch::lower_bound(cx)?;
    let count = Map::wgsl(COUNT_NEIGHBOURS).constant("radius", RADIUS).constant("side", SIDE);
    let count = count.table::<[f32; 3]>("positions").table::<u32>("runs_before");
    let count = Transform::new(cx, count.table::<u32>("run_starts"))?;

    let positions = gpu.upload(particles)?;
    let (n, grid) = (positions.capacity(), SIDE.pow(3));
    let (cells, neighbours) = (gpu.zeroed::<u32>(n)?, gpu.zeroed::<u32>(n)?);
    let (runs, run_starts, runs_before) =
        (gpu.scalar(0)?, gpu.zeroed(n + 1)?, gpu.zeroed(grid + 1)?);
    let occupied = gpu.zeroed(n)?.with_len(&runs);
    let count_neighbours = (count.bind(Input::zip(&positions, &cells), &neighbours))
        .arg("positions", &positions)
        .arg("runs_before", &runs_before)
        .arg("run_starts", &run_starts);

    let plan = (locate.bind(&positions, &cells).plan()?)
        .then(sort.bind(&cells).values(&positions).bits(0..grid.ilog2() + 1).plan()?)
        .then(encode.bind(&cells, &runs).values(&occupied).offsets(&run_starts).plan()?)
        .then(search.bind(&occupied, Indices::new(grid + 1), &runs_before).plan()?)
        .then(count_neighbours.plan()?);
    gpu.run(&plan)?;
    Ok((gpu.read_blocking(&positions)?, gpu.read_blocking(&neighbours)?))
}

fn main() -> upsweep::Result<()> {
    let (particles, neighbours) = count(&Gpu::new_blocking()?, &particles())?;
    let pairs = neighbours.iter().sum::<u32>() / 2;
    println!("{} particles, {pairs} pairs within {RADIUS}", particles.len());
    Ok(())
}
