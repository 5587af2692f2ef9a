//! Packs captures as SuperSplat does, and compares what the example reads with what went in.

use std::array::from_fn;
use std::f64::consts::SQRT_2;

use super::cpu::Row;
use super::{capture, file, rows};
use crate::writer::{Element, FORMATS, LITTLE, element, saved, vertex};

const WORDS: &str = "uint packed_position packed_rotation packed_scale packed_color";
const RANGES: &str = "float min_x min_y min_z max_x max_y max_z \
                      min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z";
const COLOURS: &str = "min_r min_g min_b max_r max_g max_b";

/// Appends to `word` each fraction, in so many bits.
fn pack(word: u32, fields: impl IntoIterator<Item = (f64, u32)>) -> f64 {
    let append = |word: u32, (fraction, bits): (f64, u32)| {
        word << bits | (fraction * f64::from((1 << bits) - 1)).round() as u32
    };
    fields.into_iter().fold(word, append).into()
}

fn pack_rotation(parts: &[f64]) -> f64 {
    let largest = (0..4).max_by(|&a, &b| parts[a].abs().total_cmp(&parts[b].abs())).unwrap();
    let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt().copysign(parts[largest]);
    let others = (0..4).filter(|&k| k != largest);
    pack(largest as u32, others.map(|k| (parts[k] / length / SQRT_2 + 0.5, 10)))
}

/// The elements `chunk` and `vertex`, and `sh` if the `rows` have higher terms.
fn packed(rows: &[Row], colour_ranges: bool) -> Vec<Element> {
    let triples = |row: &Row| -> [[f64; 3]; 3] {
        let colour = from_fn(|k| 0.5 + 0.282_094_8 * row[11 + k]);
        [from_fn(|k| row[k]), from_fn(|k| row[4 + k]), colour]
    };
    let (mut chunks, mut vertices) = (Vec::new(), Vec::new());
    for rows in rows.chunks(256) {
        let end = |t: usize, pick: fn(f64, f64) -> f64| -> [f64; 3] {
            from_fn(|k| rows.iter().map(|row| triples(row)[t][k]).reduce(pick).unwrap())
        };
        let mut ranges = [0, 1, 2].map(|t| [end(t, f64::min), end(t, f64::max)]);
        if !colour_ranges {
            ranges[2] = [[0.0; 3], [1.0; 3]];
        }
        chunks.push(ranges.as_flattened().as_flattened().to_vec());
        for row in rows {
            let [position, scale, colour] = [0, 1, 2].map(|t| {
                let [low, high] = ranges[t];
                [0, 1, 2].map(|k| (triples(row)[t][k] - low[k]) / (high[k] - low[k]))
            });
            let xyz = |fractions: [f64; 3]| pack(0, fractions.into_iter().zip([11, 10, 11]));
            let rgba = colour.into_iter().chain([1.0 / (1.0 + (-row[3]).exp())]);
            let rgba = pack(0, rgba.zip([8; 4]));
            vertices.push([xyz(position), pack_rotation(&row[7..11]), xyz(scale), rgba]);
        }
    }
    let ranges = if colour_ranges { format!("{RANGES} {COLOURS}") } else { RANGES.into() };
    let mut elements = vec![element("chunk", &ranges, &chunks), vertex(WORDS, &vertices)];
    if rows[0].len() > 14 {
        let names =
            (14..rows[0].len()).fold("uchar".into(), |s, k| format!("{s} f_rest_{}", k - 14));
        let steps =
            |row: &Row| Vec::from_iter(row[14..].iter().map(|x| (32.0 * (x + 4.0)).floor()));
        elements.push(element("sh", &names, &Vec::from_iter(rows.iter().map(steps))));
    }
    elements
}

fn assert_within(step: f32, actual: &[f32], expected: &[f32]) {
    assert_eq!(actual.len(), expected.len());
    let close = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 0.51 * step);
    assert!(close, "{actual:?} is not within half of {step} of {expected:?}");
}

#[test]
#[ignore = "slow"]
fn reads_what_was_packed_to_half_a_step() {
    let cases = [(0, false, 256), (9, true, 600), (24, false, 300), (45, true, 300)];
    for ((rest, colour_ranges, count), format) in cases.into_iter().zip(FORMATS.iter().cycle()) {
        let mut rows = rows(count, rest);
        for (k, row) in rows.iter_mut().enumerate() {
            // Each chunk lies elsewhere, and only a range can hold colours beyond 0 to 1.
            row[0] += (k / 256 * 10) as f64;
            row[11..14].iter_mut().for_each(|x| *x *= if colour_ranges { 1.5 } else { 0.8 });
        }
        let (expected, _) = file::read(capture(&rows)).unwrap();
        let (actual, _) = file::read(saved(format, &packed(&rows, colour_ranges))).unwrap();
        assert_eq!(actual.gaussians.len(), count);
        for (actual, expected) in actual.gaussians.iter().zip(&expected.gaussians) {
            assert_within(3.6 / 1023.0, &actual.position, &expected.position);
            assert_within(3.8 / 1023.0, &actual.scale.map(f32::ln), &expected.scale.map(f32::ln));
            assert_within(1.0 / 255.0, &[actual.opacity], &[expected.opacity]);
            // A quaternion and its negative are one rotation.
            let cosine = (0..4).map(|k| actual.rotation[k] * expected.rotation[k]).sum::<f32>();
            assert_within(1e-5, &[cosine.abs()], &[1.0]);
        }
        let step = if colour_ranges { 1.0 / 32.0 } else { 1.0 / 255.0 / 0.282 };
        assert_eq!(actual.harmonics.len(), expected.harmonics.len());
        for (k, (actual, expected)) in actual.harmonics.iter().zip(&expected.harmonics).enumerate()
        {
            assert_within(
                if k % (1 + rest / 3) == 0 { step } else { 1.0 / 32.0 },
                actual,
                expected,
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn names_what_a_compressed_file_lacks() {
    let whole = packed(&rows(3, 9), true);
    let text = String::from_utf8(saved("ascii", &whole)).unwrap();
    let changed = |from, to| text.replace(from, to).into_bytes();
    let mut short = saved(LITTLE, &whole);
    short.pop();
    for (bytes, cause) in [
        (saved(LITTLE, &whole[1..]), "no `chunk` element"),
        (changed("packed_scale", "size"), "`vertex` has no `packed_scale`"),
        (changed("max_scale_y", "other"), "`chunk` has no `max_scale_y`"),
        (changed("min_r", "other"), "`chunk` has no `min_r`"),
        (changed("f_rest_4", "other"), "`sh` has no `f_rest_4`"),
        (changed("vertex 3", "vertex 257"), "1 `chunk` rows, but 257 splats need 2"),
        (changed("sh 3", "sh 2"), "2 `sh` rows, but 3 splats need 3"),
        (changed("uchar", "float"), "bad `sh`"),
        (short, "short of the 3 `sh` rows"),
    ] {
        let message = file::read(bytes).err().expect(cause);
        assert!(message.contains(cause), "{message}");
    }
}
