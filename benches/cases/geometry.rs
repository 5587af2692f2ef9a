//! The frames of the examples `broad_phase` and `isosurface`.

#[path = "../../examples/broad_phase/frame.rs"]
mod boxes;
#[path = "../../examples/isosurface/cases.rs"]
mod cases;
#[path = "../../tests/reference/geometry.rs"]
mod reference;
#[path = "../../examples/isosurface/frame.rs"]
mod surface;

use super::Result;
use super::data::{Case, Data};

/// Cubes in random places, each of which meets about two others.
pub fn broad_phase(data: &Data) -> Result<Case> {
    let low = "units(x) * pow(4.0 * f32(n), 1.0 / 3.0)";
    let boxes = data.filled::<boxes::Aabb>(&format!("Aabb({low}, {low} + 1.0)"))?;
    let (gpu, found) = (data.gpu, data.gpu.scalar(0)?);
    let pairs = gpu.zeroed(2 * data.n)?.with_len(&found);
    data.case(boxes::plan(gpu, &boxes, &pairs, &found)?, async move |gpu| {
        let (boxes, mut pairs) = (gpu.read(&boxes).await?, gpu.read(&pairs).await?);
        pairs.sort();
        Ok(pairs == reference::overlapping_pairs(bytemuck::cast_slice(&boxes)))
    })
}

/// A gyroid with a period of 32 points, in the largest cube of at most so many points.
pub fn isosurface(data: &Data) -> Result<Case> {
    let (gpu, side) = (data.gpu, (f64::from(data.n) + 0.5).cbrt() as u32);
    let at = format!("(vec3f(x / vec3(1u, {side}u, {side}u * {side}u) % {side}u) * 0.196)");
    let field = data.filled::<f32>(&format!("dot(sin({at}), cos({at}.yzx))"))?.take(side.pow(3));
    let (vertex_count, index_count, drawn) = (gpu.scalar(0)?, gpu.scalar(0)?, gpu.scalar(0)?);
    let vertices = gpu.zeroed(data.n / 4)?.with_len(&vertex_count);
    let indices = gpu.zeroed(data.n / 2 * 3)?.with_len(&drawn);
    let mesh = surface::Mesh { vertices, indices, vertex_count, index_count, drawn };
    data.case(surface::plan(gpu, &field, side, &gpu.scalar(0.1)?, &mesh)?, async move |gpu| {
        let (vertices, indices) = (gpu.read(&mesh.vertices).await?, gpu.read(&mesh.indices).await?);
        let corners = indices.iter().map_while(|&it| Some(vertices.get(it as usize)?.position));
        let field = gpu.read(&field).await?;
        Ok(reference::is_isosurface(corners, &field, side as usize, 0.1, &cases::table()))
    })
}
