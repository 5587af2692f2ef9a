//! A renderer with no tiles. It starts from a file's numbers, and tries every splat at every pixel
//! from back to front.

use std::array::from_fn;
use std::f64::consts::PI;

use crate::camera::Matrix;

type Vector = [f64; 3];

/// x, y, z, `opacity`, three of `scale`, four of `rot`, three of `f_dc`, and any `f_rest`.
pub type Row = Vec<f64>;

fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|k| a[k] * b[k]).sum()
}

/// The associated Legendre polynomial, with the Condon-Shortley phase.
fn legendre(l: i32, m: i32, z: f64) -> f64 {
    let (a, b) = (f64::from(2 * l - 1), f64::from(l + m - 1));
    match l - m {
        ..0 => 0.0,
        0 if l == 0 => 1.0,
        0 => -a * (1.0 - z * z).sqrt() * legendre(l - 1, m - 1, z),
        n => (a * z * legendre(l - 1, m, z) - b * legendre(l - 2, m, z)) / f64::from(n),
    }
}

fn harmonic(term: i32, [x, y, z]: Vector) -> f64 {
    let l = term.isqrt();
    let m = term - l * l - l;
    let factorials: f64 = (l - m.abs() + 1..=l + m.abs()).map(f64::from).product();
    let angle = f64::from(m.abs()) * y.atan2(x);
    let around =
        if m == 0 { 1.0 } else { 2f64.sqrt() * if m < 0 { angle.sin() } else { angle.cos() } };
    (f64::from(2 * l + 1) / (4.0 * PI * factorials)).sqrt() * legendre(l, m.abs(), z) * around
}

fn colour(row: &Row, eye: Vector) -> Vector {
    let ray: Vector = from_fn(|k| row[k] - eye[k]);
    let direction = ray.map(|along| along / dot(ray, ray).sqrt());
    let more = (row.len() - 14) / 3;
    from_fn(|c| {
        let terms = [row[11 + c]].into_iter().chain(row[14 + c * more..][..more].iter().copied());
        let sum: f64 = terms.zip(0..).map(|(term, k)| term * harmonic(k, direction)).sum();
        (0.5 + sum).max(0.0)
    })
}

/// The ellipsoid's three half axes, by Rodrigues' formula.
fn axes(row: &Row) -> [Vector; 3] {
    let axis: Vector = from_fn(|k| row[8 + k]);
    let length = dot(axis, axis).sqrt();
    let n @ [x, y, z] = axis.map(|along| along / length);
    let (sin, cos) = (2.0 * length.atan2(row[7])).sin_cos();
    let crossed = [[0.0, z, -y], [-z, 0.0, x], [y, -x, 0.0]];
    let turned = |j: usize, k: usize| {
        cos * f64::from(j == k) + sin * crossed[j][k] + (1.0 - cos) * n[j] * n[k]
    };
    from_fn(|j| from_fn(|k| row[4 + j].exp() * turned(j, k)))
}

/// Red, green and blue from 0 to 255.
pub fn paint(rows: &[Row], camera: &Matrix, side: usize) -> Vec<Vector> {
    let linear = |v: Vector, k: usize| dot(v, from_fn(|c| camera[c][k].into()));
    let clip = |row: &Row, k: usize| linear(from_fn(|c| row[c]), k) + f64::from(camera[3][k]);
    let eye = from_fn(|c| (-camera[3][3] * camera[c][3]).into());
    let mut rows = Vec::from_iter(rows.iter().filter(|row| clip(row, 2) > 0.0));
    rows.sort_by(|a, b| clip(b, 3).total_cmp(&clip(a, 3)));

    let mut picture = vec![[0.0; 3]; side * side];
    let half = [side as f64 / 2.0, side as f64 / -2.0];
    for row in rows {
        let (w, colour) = (clip(row, 3), colour(row, eye));
        let at = [0, 1].map(|k| clip(row, k) / w);
        let (mut xx, mut xy, mut yy) = (0.3, 0.0, 0.3);
        for axis in axes(row) {
            let moved = |k: usize| linear(axis, k) - at[k].clamp(-1.3, 1.3) * linear(axis, 3);
            let [x, y] = [0, 1].map(|k| half[k] * moved(k) / w);
            (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
        }
        for (k, pixel) in picture.iter_mut().enumerate() {
            let x = (k % side) as f64 + 0.5 - half[0] * (at[0] + 1.0);
            let y = (k / side) as f64 + 0.5 - half[1] * (at[1] - 1.0);
            let squared = (yy * x * x - 2.0 * xy * x * y + xx * y * y) / (xx * yy - xy * xy);
            let alpha = ((-squared / 2.0).exp() / (1.0 + (-row[3]).exp())).min(0.99);
            if alpha >= 1.0 / 255.0 {
                *pixel = from_fn(|c| pixel[c] + alpha * (colour[c] - pixel[c]));
            }
        }
    }
    picture.iter().map(|pixel| pixel.map(|level| 255.0 * level.min(1.0))).collect()
}
