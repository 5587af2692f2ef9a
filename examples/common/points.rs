//! Coloured points, and how PLY files spell them.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use serde::Deserialize;
use serde_ply::{ElementDef, PropertyType, ScalarType};

use super::ply::Ply;

/// Scanners mark a miss with NaN, an infinity or the greatest float. No real point is this far out.
pub const FAR: f64 = 1e30;

/// Each channel of a point that lacks it: light grey, and a little translucent.
const PLAIN: u8 = 200;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    pub position: [f32; 3],
    /// RGBA, a byte each.
    pub colour: u32,
}
upsweep::element!(Point { position, colour });

/// A vertex as files spell it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    x: f64,
    y: f64,
    z: f64,
    red: Option<f32>,
    green: Option<f32>,
    blue: Option<f32>,
    alpha: Option<f32>,
    diffuse_red: Option<f32>,
    diffuse_green: Option<f32>,
    diffuse_blue: Option<f32>,
    r: Option<f32>,
    g: Option<f32>,
    b: Option<f32>,
}

#[derive(Deserialize)]
#[serde(from = "Row")]
struct Vertex {
    position: [f64; 3],
    rgb: Option<[f32; 3]>,
    alpha: Option<f32>,
}

impl From<Row> for Vertex {
    fn from(row: Row) -> Self {
        let all = |r, g, b| Some([r?, g?, b?]);
        let rgb = all(row.red, row.green, row.blue)
            .or(all(row.diffuse_red, row.diffuse_green, row.diffuse_blue))
            .or(all(row.r, row.g, row.b));
        Self { position: [row.x, row.y, row.z], rgb, alpha: row.alpha }
    }
}

/// The points of `file`, and how many others it has that are NaN or [`FAR`].
///
/// Positions count from the first point, since an `f32` cannot hold a survey's coordinates.
pub fn read(file: &Ply) -> Result<(Vec<Point>, usize), String> {
    if file.is_compressed() {
        return Err("it holds compressed Gaussian splats: the example `splats` draws those".into());
    }
    let element = file.element("vertex")?;
    check_position(element)?;
    let mut vertices = file.vertices::<Vertex>()?;
    let all = vertices.len();
    vertices.retain(|vertex| vertex.position.iter().all(|at| at.abs() < FAR));

    let origin = vertices.first().map_or([0.0; 3], |vertex| vertex.position);
    let brightest = greatest(vertices.iter().filter_map(|vertex| vertex.rgb).flatten());
    let densest = greatest(vertices.iter().filter_map(|vertex| vertex.alpha));
    let white = full_scale(element, &["blue", "diffuse_blue", "b"], brightest);
    let opaque = full_scale(element, &["alpha"], densest);
    let byte = |level: f32, full: f32| (level / full * 255.0).round() as u8;
    let point = |vertex: &Vertex| {
        let [r, g, b] = vertex.rgb.map_or([PLAIN; 3], |rgb| rgb.map(|level| byte(level, white)));
        // Some writers leave alpha at 0 throughout.
        let a = vertex.alpha.filter(|_| densest > 0.0).map_or(PLAIN, |level| byte(level, opaque));
        let position = from_fn(|k| (vertex.position[k] - origin[k]) as f32);
        Point { position, colour: u32::from_le_bytes([r, g, b, a]) }
    };
    Ok((vertices.iter().map(point).collect(), all - vertices.len()))
}

fn check_position(vertex: &ElementDef) -> Result<(), String> {
    let names = Vec::from_iter(vertex.properties.iter().map(|property| &property.name));
    match ["x", "y", "z"].into_iter().find(|name| !vertex.has_property(name)) {
        Some(missing) => Err(format!("its vertices have no `{missing}`, only {names:?}")),
        None => Ok(()),
    }
}

fn greatest(levels: impl Iterator<Item = f32>) -> f32 {
    levels.filter(|level| level.is_finite()).fold(0.0, f32::max)
}

/// The level that means full in a channel of one of these `names`. PLY leaves that open, and
/// writers put 0 to 255 in any type, so the `greatest` level in the file decides.
fn full_scale(element: &ElementDef, names: &[&str], greatest: f32) -> f32 {
    let channel = names.iter().find_map(|name| element.get_property(name));
    match channel.map(|channel| &channel.property_type) {
        // Fractions may overshoot, and out of 255 these would be all but black.
        Some(PropertyType::Scalar(ScalarType::F32 | ScalarType::F64)) if greatest < 16.0 => 1.0,
        _ if greatest < 256.0 => 255.0,
        _ if greatest < 65536.0 => 65535.0,
        _ => u32::MAX as f32,
    }
}
