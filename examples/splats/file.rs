//! Makes a scene of a PLY file: a 3D Gaussian Splatting capture, or a plain cloud.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::cloud;
use super::ply::Ply;
use super::points;
use super::scene::{Gaussian, Scene};

/// The scene, and how many points of a plain cloud were nowhere.
pub fn read(file: Vec<u8>) -> Result<(Scene, usize), String> {
    let file = Ply::new(file)?;
    let names = Vec::from_iter(file.vertex.properties.iter().map(|property| &*property.name));
    let marks = ["f_dc_", "f_rest_", "opacity", "scale_", "rot_"];
    if names.iter().any(|name| marks.iter().any(|mark| name.starts_with(mark))) {
        return Ok((capture(&file, &names)?, 0));
    }
    let (points, misses) = points::read(&file)?;
    Ok((cloud::scene(points), misses))
}

fn capture(file: &Ply, names: &[&str]) -> Result<Scene, String> {
    let column = |name: &str| {
        let found = names.iter().position(|&other| other == name);
        found.ok_or_else(|| format!("its vertices have properties of Gaussians, but no `{name}`"))
    };
    let numbered = |stem: &str, count: usize| -> Result<Vec<usize>, String> {
        (0..count).map(|k| column(&format!("{stem}_{k}"))).collect()
    };
    let position = [column("x")?, column("y")?, column("z")?];
    let (dc, opacity) = (numbered("f_dc", 3)?, column("opacity")?);
    let (scale, rotation) = (numbered("scale", 3)?, numbered("rot", 4)?);
    let count = names.iter().filter(|name| name.starts_with("f_rest_")).count();
    let more = [0, 3, 8, 15].into_iter().find(|more| 3 * more >= count);
    let more = more.ok_or(format!("it has {count} `f_rest` properties, and degree 3 has 45"))?;
    let rest = numbered("f_rest", 3 * more)?;

    let mut scene = Scene::default();
    for Row(row) in file.vertices()? {
        let length = rotation.iter().map(|&column| row[column].powi(2)).sum::<f32>().sqrt();
        scene.gaussians.push(Gaussian {
            position: position.map(|column| row[column]),
            opacity: 1.0 / (1.0 + (-row[opacity]).exp()),
            scale: [0, 1, 2].map(|k| row[scale[k]].exp()),
            rotation: [0, 1, 2, 3].map(|k| row[rotation[k]] / length),
        });
        // `f_rest` has all of red's terms, then green's, then blue's.
        scene.harmonics.push([0, 1, 2].map(|c| row[dc[c]]));
        scene.harmonics.extend((0..more).map(|k| [0, 1, 2].map(|c| row[rest[c * more + k]])));
    }
    Ok(scene)
}

/// A vertex's numbers in the header's order. A struct would have to name some sixty fields.
struct Row(Vec<f32>);

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Row {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a row of numbers")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut row: A) -> Result<Self, A::Error> {
        while let Some((IgnoredAny, number)) = row.next_entry()? {
            self.0.push(number);
        }
        Ok(self)
    }
}
