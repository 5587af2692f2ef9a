//! Makes a scene of a PLY file: a 3D Gaussian Splatting capture, or a plain cloud.

use super::columns::{Row, higher_terms, named};
use super::ply::Ply;
use super::scene::{Gaussian, Scene, unit};
use super::{cloud, compressed, points};

/// The scene, and how many points of a plain cloud were nowhere.
pub fn read(file: Vec<u8>) -> Result<(Scene, usize), String> {
    let file = Ply::new(file)?;
    if file.is_compressed() {
        return Ok((compressed::capture(&file)?, 0));
    }
    let mut names = file.element("vertex")?.properties.iter().map(|property| &property.name);
    let marks = ["f_dc_", "f_rest_", "opacity", "scale_", "rot_"];
    if names.any(|name| marks.iter().any(|mark| name.starts_with(mark))) {
        return Ok((capture(&file)?, 0));
    }
    let (points, misses) = points::read(&file)?;
    Ok((cloud::scene(points), misses))
}

fn capture(file: &Ply) -> Result<Scene, String> {
    let vertex = file.element("vertex")?;
    let (position, opacity) = (named(vertex, ["x", "y", "z"])?, named(vertex, ["opacity"])?);
    let scale = named(vertex, ["scale_0", "scale_1", "scale_2"])?;
    let rotation = named(vertex, ["rot_0", "rot_1", "rot_2", "rot_3"])?;
    let mut terms = higher_terms(vertex)?;
    terms.insert(0, named(vertex, ["f_dc_0", "f_dc_1", "f_dc_2"])?);

    let mut scene = Scene::default();
    for row in file.vertices::<Row<f32>>()? {
        let [logit] = row.at(opacity);
        scene.gaussians.push(Gaussian {
            position: row.at(position),
            opacity: 1.0 / (1.0 + (-logit).exp()),
            scale: row.at(scale).map(f32::exp),
            rotation: unit(row.at(rotation)),
        });
        scene.harmonics.extend(terms.iter().map(|&term| row.at(term)));
    }
    Ok(scene)
}
