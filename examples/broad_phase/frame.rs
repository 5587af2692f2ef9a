//! The work of each frame: bounds, Morton codes, a sort, the hierarchy, its boxes, and the pairs.

use bytemuck::{Pod, Zeroable};
use upsweep::{
    Action, ForEach, Gpu, Indices, Map, Monoid, Plan, RadixSort, Reduce, Result, Scalar,
    SegmentedReduce, Segments, Slice, Transform,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    pub low: [f32; 3],
    pub high: [f32; 3],
}
upsweep::element!(Aabb { low, high });

const BOXES: &str = include_str!("boxes.wgsl");

/// Leaves in `pairs` the indices of every two `boxes` that overlap or touch, the lesser first, and their
/// number in `found`.
pub fn plan(
    gpu: &Gpu,
    boxes: &Slice<Aabb>,
    pairs: &Slice<[u32; 2]>,
    found: &Scalar<u32>,
) -> Result<Plan> {
    let (cx, n) = (gpu.context(), boxes.capacity());
    let empty = Aabb { low: [f32::MAX; 3], high: [f32::MIN; 3] };
    let union = || Monoid::wgsl(empty, "return around(a, b);").helpers(BOXES);
    let bound = Reduce::new(cx, union())?;
    let encode = Map::wgsl("return morton_code(x, world);").helpers(BOXES).param::<Aabb>("world");
    let (encode, sort) = (Transform::new(cx, encode)?, RadixSort::<u32>::new(cx)?);

    let link = Action::wgsl("link(i); if i == 0u { set_found(0u, 0u); }")
        .helpers(include_str!("link.wgsl"))
        .input_len("leaves")
        .table::<u32>("codes")
        .output::<u32>("begins")
        .output::<u32>("ends")
        .output::<[u32; 2]>("links")
        .output::<u32>("found");
    let link = ForEach::new(cx, link)?;
    let leaf = Map::<u32, Aabb>::wgsl("return boxes(x);").table::<Aabb>("boxes");
    let refit = SegmentedReduce::builder(union()).map(leaf).build(cx)?;
    let walk = Action::wgsl("find_partners(x, i);")
        .helpers(BOXES)
        .helpers(include_str!("walk.wgsl"))
        .input_len("leaves")
        .table::<Aabb>("bounds")
        .table::<[u32; 2]>("links")
        .table::<Aabb>("boxes")
        .table::<u32>("order")
        .queue::<[u32; 2]>("pairs");
    let walk = ForEach::new(cx, walk)?;

    let (world, codes, order) = (gpu.scalar(empty)?, gpu.zeroed(n)?, gpu.zeroed(n)?);
    let inner = n.saturating_sub(1);
    let (begins, ends) = (gpu.zeroed(inner)?, gpu.zeroed(inner)?);
    let (links, bounds) = (gpu.zeroed::<[u32; 2]>(inner)?, gpu.zeroed(inner)?);
    // Its first item also resets the count.
    let link = link.bind(Indices::new(n.max(1))).arg("codes", &codes).arg("found", found);
    let refit = refit.bind(&order, &Segments::ranges(&begins, &ends), &bounds);
    let walk = walk
        .bind(&order)
        .arg("bounds", &bounds)
        .arg("links", &links)
        .arg("boxes", boxes)
        .arg("order", &order);
    let steps = [
        ("bounds", bound.bind(boxes, &world).plan()?),
        ("codes", encode.bind(boxes, &codes).arg("world", &world).plan()?),
        ("sort", sort.bind(&codes).indices(&order).plan()?),
        ("hierarchy", link.arg("begins", &begins).arg("ends", &ends).arg("links", &links).plan()?),
        ("refit", refit.arg("boxes", boxes).plan()?),
        ("pairs", walk.arg("pairs", &pairs.with_len(found)).plan()?),
    ];
    Ok(steps.iter().map(|(label, plan)| plan.labelled(label)).collect())
}
