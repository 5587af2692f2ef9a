//! The work of each frame: from a field of numbers to a welded mesh, whose size stays on the GPU.

use bytemuck::{Pod, Zeroable};
use upsweep::{
    Action, ForEach, Gpu, Indices, Input, Map, Monoid, Plan, Result, RunLengthDecode, Scalar, Scan,
    Slice, Transform,
};

use super::cases;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// It points towards greater values.
    pub normal: [f32; 3],
}
upsweep::element!(Vertex { position, normal });

/// What the GPU knows of a point of the grid, and of the cell that starts there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Point {
    /// A bit for each of the cell's corners that is inside.
    corners: u32,
    /// A bit for each axis whose edge from here the surface cuts.
    cuts: u32,
}
upsweep::element!(Point { corners, cuts });

/// Where a mesh goes. If it outgrows the slices, the counts still tell how much room it needs.
pub struct Mesh {
    pub vertices: Slice<Vertex>,
    pub indices: Slice<u32>,
    pub vertex_count: Scalar<u32>,
    pub index_count: Scalar<u32>,
    /// How many of the indices there is room for, which is safe to draw.
    pub drawn: Scalar<u32>,
}

const GRID: &str = include_str!("grid.wgsl");

/// Meshes the surface where a `field` of `side` cubed numbers passes `level`. The field fills the cube from
/// -1 to 1, and lesser values are inside.
pub fn plan(
    gpu: &Gpu,
    field: &Slice<f32>,
    side: u32,
    level: &Scalar<f32>,
    mesh: &Mesh,
) -> Result<Plan> {
    let cx = gpu.context();
    let classify = Map::<u32, Point>::wgsl("return classify(x);")
        .helpers(GRID)
        .helpers(include_str!("surface.wgsl"));
    let place =
        Action::<(Point, u32)>::wgsl(PLACE).helpers(GRID).helpers(include_str!("surface.wgsl"));
    let classify = classify.constant("side", side).param::<f32>("level").table::<f32>("field");
    let place = place.constant("side", side).param::<f32>("level").table::<f32>("field");
    let (classify, place) =
        (Transform::new(cx, classify)?, ForEach::new(cx, place.output::<Vertex>("vertices"))?);
    let cuts = Map::<Point, u32>::wgsl("return countOneBits(x.cuts);");
    let number = Scan::builder(Monoid::sum()).exclusive().map(cuts).build(cx)?;
    let corners =
        Map::<Point, u32>::wgsl("return cases(16u * x.corners + 15u);").table::<u32>("cases");
    let corner = Map::wgsl(CORNER).helpers(GRID).constant("side", side).table::<u32>("cases");
    let corner = corner.table::<(Point, u32)>("points");
    let expand = RunLengthDecode::builder().map(corners).emit(corner).build(cx)?;

    let (n, table) = (side.pow(3), gpu.upload(&cases::table())?);
    let (points, firsts) = (gpu.zeroed(n)?, gpu.zeroed(n)?);
    let numbered = Input::zip(&points, &firsts);
    let classify = classify.bind(Indices::new(n), &points).arg("field", field).arg("level", level);
    let place = place.bind(&numbered).arg("field", field).arg("level", level);
    let expand = expand.bind(&points, &mesh.index_count).output(&mesh.indices).written(&mesh.drawn);
    let steps = [
        ("classify", classify.plan()?),
        // Each edge has one owner, so the cells around it all get the same vertex.
        ("weld", number.bind(&points, &firsts).total(&mesh.vertex_count).plan()?),
        ("vertices", place.arg("vertices", &mesh.vertices).plan()?),
        ("triangles", expand.arg("cases", &table).arg("points", &numbered).plan()?),
    ];
    Ok(steps.iter().map(|(label, plan)| plan.labelled(label)).collect())
}

/// Stores the vertices that a point owns, from the number of its first on.
const PLACE: &str = "
    for (var axis = 0u; axis < 3u; axis++) {
        if has_bit(x.first.cuts, axis) {
            set_vertices(x.second + bits_below(x.first.cuts, axis), vertex_on(i, axis));
        }
    }";

/// The vertex of one corner of a cell's triangles.
const CORNER: &str = "
    let edge = cases(16u * x.first.corners + x.second);
    let owner = points(corner_of(i, edge / 3u));
    return owner.second + bits_below(owner.first.cuts, edge % 3u);";
