//! Unpacks the compressed PLY that SuperSplat saves.
//!
//! Each `vertex` is four words of bit fields. Most are fractions of a range, which a `chunk` gives
//! for 256 vertices in a row. An optional `sh` has a byte for each higher term of the harmonics.
//! The format is PlayCanvas's, and this follows what their splat-transform 2.7 writes.

use std::array::from_fn;
use std::f32::consts::SQRT_2;

use serde_ply::ElementDef;

use super::columns::{Row, higher_terms, named};
use super::ply::{Ply, skip};
use super::scene::{Gaussian, Scene, matte, unit};

const CHUNK: usize = 256;
/// The bits of x, y and z in a position or a scale.
const XYZ: [u32; 3] = [11, 10, 11];

pub fn capture(file: &Ply) -> Result<Scene, String> {
    let (chunk, vertex) = (file.element("chunk")?, file.element("vertex")?);
    let words =
        named(vertex, ["packed_position", "packed_rotation", "packed_scale", "packed_color"])?;
    let positions = Range::of(chunk, ["x", "y", "z"])?;
    let scales = Range::of(chunk, ["scale_x", "scale_y", "scale_z"])?;
    // Older files have no range of colours, and mean 0 to 1.
    let has_colours = ["min_r", "max_r"].iter().any(|name| chunk.has_property(name));
    let colours = has_colours.then(|| Range::of(chunk, ["r", "g", "b"])).transpose()?;
    check_count(chunk, vertex.count.div_ceil(CHUNK), vertex)?;
    let terms = match file.element("sh") {
        Ok(sh) => check_count(sh, vertex.count, vertex).and_then(|()| higher_terms(sh))?,
        Err(_) => Vec::new(),
    };

    let (mut chunks, mut vertices, mut sh) = (Vec::new(), Vec::new(), Vec::new());
    file.read(|element, reader| match element {
        "chunk" => reader.next_element().map(|rows: Vec<Row<f32>>| chunks = rows),
        "vertex" => reader.next_element().map(|rows: Vec<Row<u32>>| vertices = rows),
        "sh" => reader.next_element().map(|rows: Vec<Row<u8>>| sh = rows),
        _ => skip(reader),
    })?;

    let mut scene = Scene::default();
    for (k, vertex) in vertices.iter().enumerate() {
        let (chunk, [position, rotation, scale, colour]) = (&chunks[k / CHUNK], vertex.at(words));
        let [rgb @ .., opacity] = fractions(colour, [8; 4]);
        scene.gaussians.push(Gaussian {
            position: positions.at(chunk, fractions(position, XYZ)),
            opacity,
            scale: scales.at(chunk, fractions(scale, XYZ)).map(f32::exp),
            rotation: quaternion(rotation),
        });
        scene.harmonics.push(matte(colours.as_ref().map_or(rgb, |range| range.at(chunk, rgb))));
        scene.harmonics.extend(terms.iter().map(|&term| sh[k].at(term).map(coefficient)));
    }
    Ok(scene)
}

fn check_count(element: &ElementDef, wanted: usize, vertex: &ElementDef) -> Result<(), String> {
    let (name, found, splats) = (&element.name, element.count, vertex.count);
    if found != wanted {
        return Err(format!("it has {found} `{name}` rows, but {splats} splats need {wanted}"));
    }
    Ok(())
}

/// Where a chunk has the least and the greatest of three numbers.
struct Range([usize; 3], [usize; 3]);

impl Range {
    fn of(chunk: &ElementDef, names: [&str; 3]) -> Result<Self, String> {
        let end = |end: &str| {
            named(chunk, names.map(|name| format!("{end}_{name}")).each_ref().map(String::as_str))
        };
        Ok(Self(end("min")?, end("max")?))
    }

    fn at(&self, chunk: &Row<f32>, fractions: [f32; 3]) -> [f32; 3] {
        let (low, high) = (chunk.at(self.0), chunk.at(self.1));
        from_fn(|k| low[k] + (high[k] - low[k]) * fractions[k])
    }
}

/// The fields of these `widths` that end `word`, highest first, each from 0 to 1.
fn fractions<const N: usize>(word: u32, widths: [u32; N]) -> [f32; N] {
    let mut shift = widths.iter().sum::<u32>();
    widths.map(|width| {
        shift -= width;
        let full = (1 << width) - 1;
        (word >> shift & full) as f32 / full as f32
    })
}

/// The top two bits say which part is the largest. It is positive, and follows from the other three,
/// which lie within 1/√2 of zero.
fn quaternion(word: u32) -> [f32; 4] {
    let [a, b, c] = fractions(word, [10; 3]).map(|fraction| (fraction - 0.5) * SQRT_2);
    let mut parts = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
    parts[..=word as usize >> 30].rotate_left(1);
    unit(parts)
}

/// The middle of one of 256 steps from -4 to 4.
fn coefficient(step: u8) -> f32 {
    (f32::from(step) + 0.5) / 32.0 - 4.0
}
