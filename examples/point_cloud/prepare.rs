//! The work that is done once for a cloud: fitting it to the view, and thinning it out.

use bytemuck::{Pod, Zeroable};
use upsweep::{
    Gpu, Map, Monoid, Plan, RadixSort, Reduce, ReduceByKey, Result, Scalar, Slice, Transform,
};

use crate::points::Point;

/// Voxels along each side of the cube from -1 to 1.
pub const GRID: u32 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bounds {
    low: [f32; 3],
    high: [f32; 3],
}
upsweep::element!(Bounds { low, high });

/// The sums over some points. `position.w` counts them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sums {
    position: [f32; 4],
    colour: [f32; 4],
}
upsweep::element!(Sums { position, colour });

/// Moves and scales `points` into the cube from -1 to 1.
pub fn fit(gpu: &Gpu, points: &Slice<Point>) -> Result<Plan> {
    let empty = Bounds { low: [f32::MAX; 3], high: [f32::MIN; 3] };
    let union = Monoid::wgsl(empty, "return Bounds(min(a.low, b.low), max(a.high, b.high));");
    let around = Map::<Point, Bounds>::wgsl("return Bounds(x.position, x.position);");
    let bound = Reduce::builder(union).map(around).build(gpu.context())?;
    let centre = Map::<Point, Point>::wgsl(
        "let size = bounds.high - bounds.low;
        let longest = max(max(size.x, size.y), max(size.z, 1e-30));
        return Point((2.0 * x.position - bounds.low - bounds.high) / longest, x.colour);",
    );
    let centre = Transform::new(gpu.context(), centre.param::<Bounds>("bounds"))?;

    let bounds = gpu.scalar(empty)?;
    Ok((bound.bind(points, &bounds).plan()?)
        .then(centre.bind(points, points).arg("bounds", &bounds).plan()?))
}

/// Writes the mean of each occupied voxel's points to `means`, and their number to `count`. It
/// reorders `points`.
pub fn downsample(
    gpu: &Gpu,
    points: &Slice<Point>,
    means: &Slice<Point>,
    count: &Scalar<u32>,
) -> Result<Plan> {
    let cx = gpu.context();
    let voxel = Map::<Point, u32>::wgsl(
        "let cell = min(vec3<u32>((x.position + 1.0) * f32(grid / 2u)), vec3(grid - 1u));
        return (cell.z * grid + cell.y) * grid + cell.x;",
    );
    let locate = Transform::new(cx, voxel.constant("grid", GRID))?;
    let sort = RadixSort::new(cx)?;
    let add =
        Monoid::wgsl(Sums::zeroed(), "return Sums(a.position + b.position, a.colour + b.colour);");
    let alone =
        Map::<Point, Sums>::wgsl("return Sums(vec4(x.position, 1.0), unpack4x8unorm(x.colour));");
    let mean =
        "return Point(x.position.xyz / x.position.w, pack4x8unorm(x.colour / x.position.w));";
    let average = ReduceByKey::builder(add).map(alone).emit(Map::wgsl(mean)).build(cx)?;

    let voxels = gpu.zeroed(points.capacity())?;
    Ok((locate.bind(points, &voxels).plan()?)
        .then(sort.bind(&voxels).values(points).bits(0..3 * GRID.ilog2()).plan()?)
        .then(average.bind(&voxels, points, means, count).plan()?))
}
