//! PLY files as their writers save them, and what the example reads from each.

use crate::ply::Ply;
use crate::points::{self, Point};
use crate::writer::{FORMATS, LITTLE, element, faces, saved, vertex};

fn read(file: Vec<u8>) -> Result<(Vec<Point>, usize), String> {
    points::read(&Ply::new(file)?)
}

fn points(file: Vec<u8>) -> Vec<([f32; 3], [u8; 4])> {
    let (points, _) = read(file).unwrap();
    points.iter().map(|point| (point.position, point.colour.to_le_bytes())).collect()
}

const PAIR: [[f64; 3]; 2] = [[1.0, 2.0, 3.0], [-4.0, 5.0, 60.0]];
const GREY: [u8; 4] = [200; 4];

/// What [`PAIR`] reads as.
fn pair(colour: [u8; 4]) -> [([f32; 3], [u8; 4]); 2] {
    [([0.0; 3], colour), ([-5.0, 3.0, 57.0], colour)]
}

#[test]
#[ignore = "slow"]
fn reads_any_properties_and_colours_of_any_type() {
    let orange = [255, 102, 0, 200];
    let cases: [(&str, &[f64], [u8; 4]); 19] = [
        ("", &[], GREY),
        ("float nx ny nz", &[0.0, 1.0, 0.0], GREY),
        ("float r", &[0.5], GREY),
        ("uchar red green blue", &[255.0, 102.0, 0.0], orange),
        ("uchar red green blue", &[1.0, 0.0, 1.0], [1, 0, 1, 200]),
        ("uchar alpha blue green red", &[9.0, 0.0, 102.0, 255.0], [255, 102, 0, 9]),
        ("uchar red green blue alpha", &[255.0, 102.0, 0.0, 0.0], orange),
        ("float nx r, uchar red green blue, double time", &[1., 2., 255., 102., 0., 7.], orange),
        ("uchar diffuse_red diffuse_green diffuse_blue", &[255.0, 102.0, 0.0], orange),
        ("uchar r g b", &[255.0, 102.0, 0.0], orange),
        ("float red green blue alpha", &[1.0, 0.4, 0.0, 0.2], [255, 102, 0, 51]),
        ("float red green blue, uchar alpha", &[1.3, 0.4, -0.1, 51.0], [255, 102, 0, 51]),
        ("float red green blue", &[f64::INFINITY, 0.4, 0.0], orange),
        ("double red green blue", &[1.0, 0.4, 0.0], orange),
        ("float red green blue", &[255.0, 102.0, 0.0], orange),
        ("ushort red green blue alpha", &[65535.0, 26214.0, 0.0, 13107.0], [255, 102, 0, 51]),
        ("ushort red green blue", &[255.0, 102.0, 0.0], orange),
        ("int red green blue", &[255.0, 102.0, 0.0], orange),
        ("uint red green blue", &[4294967295.0, 1717986918.0, 0.0], orange),
    ];
    for (format, position) in
        FORMATS.iter().flat_map(|f| ["float", "double", "int"].map(|p| (f, p)))
    {
        for (others, levels, colour) in cases {
            let properties = format!("{position} x y z, {others}");
            let rows = PAIR.map(|position| [&position, levels].concat());
            let file = saved(format, &[vertex(&properties, &rows)]);
            assert_eq!(points(file), pair(colour), "{format}: {properties}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn skips_other_elements_before_and_after() {
    let camera = element("camera", "float x y z, int width", &[[7.0; 4]]);
    let (vertices, empty) = (vertex("float x y z", &PAIR), element("edge", "", &[[]; 0]));
    for format in FORMATS {
        let file = saved(format, &[vertices.clone(), faces(), empty.clone(), camera.clone()]);
        assert_eq!(points(file), pair(GREY), "{format}");
        let file = saved(format, &[camera.clone(), faces(), vertices.clone()]);
        assert_eq!(points(file), pair(GREY), "{format}");
    }
}

#[test]
#[ignore = "slow"]
fn reads_text_however_it_was_saved() {
    for format in FORMATS {
        let file = saved(format, &[vertex("float x y z", &PAIR)]);
        let comment = [b"ply\ncomment Universit\xe9, up to end_header\n", &file[4..]].concat();
        let marked = ["\u{feff}".as_bytes(), &file].concat();
        for file in [comment, marked, [&file[..], b"\r\n\x1a"].concat()] {
            assert_eq!(points(file), pair(GREY), "{format}");
        }
    }
    let text = String::from_utf8(saved("ascii", &[vertex("float x y z", &PAIR)])).unwrap();
    let noted = text.clone() + "# exported\n";
    for text in
        [noted, text.trim_end().into(), text.replace('\n', " \r\n"), text.replace(' ', "\t")]
    {
        assert_eq!(points(text.into_bytes()), pair(GREY));
    }
}

#[test]
#[ignore = "slow"]
fn keeps_the_millimetres_of_a_survey() {
    let rows = [[450_000.5, 5_400_000.25, 300.0], [450_000.501, 5_400_000.252, 300.003]];
    let doubles = FORMATS.map(|format| (format, "double x y z"));
    for (format, properties) in doubles.into_iter().chain([("ascii", "float x y z")]) {
        let (position, _) = points(saved(format, &[vertex(properties, &rows)]))[1];
        assert_eq!(position.map(|metres| (metres * 1e6).round()), [1000.0, 2000.0, 3000.0]);
    }
}

#[test]
#[ignore = "slow"]
fn leaves_out_and_counts_points_that_are_nowhere() {
    let misses = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f32::MAX.into(), f64::MIN];
    let rows = [&misses.map(|miss| [0.0, miss, 0.0])[..], &PAIR].concat();
    for format in FORMATS {
        let file = saved(format, &[vertex("double x y z", &rows)]);
        assert_eq!(read(file.clone()).unwrap().1, misses.len());
        assert_eq!(points(file), pair(GREY));
        assert_eq!(points(saved(format, &[vertex("float x y z", &rows[..2])])), []);
    }
}

#[test]
#[ignore = "slow"]
fn refusals_name_their_cause() {
    let text = String::from_utf8(saved("ascii", &[vertex("float x y z", &PAIR)])).unwrap();
    let changed = |from, to| text.replace(from, to).into_bytes();
    let mut mesh = saved(LITTLE, &[vertex("float x y z", &PAIR), faces()]);
    mesh.pop();
    for (file, cause) in [
        (Vec::new(), "must start with 'ply'"),
        (b"\x89PNG\r\n".into(), "must start with 'ply'"),
        (changed("\n", "\r"), "lone carriage return"),
        (changed("float y", "half y"), "header: Unknown scalar type: half"),
        (changed("vertex", "point"), "no `vertex` element"),
        (changed("float z", "float depth"), r#"no `z`, only ["x", "y", "depth"]"#),
        (changed("float x", "uint packed_position"), "the example `splats` draws those"),
        (changed("end_header", "element vertex 0\nend_header"), "declares `vertex` twice"),
        (changed("-4", "-4,5"), "`-4,5` on line 9"),
        (changed("vertex 2", "vertex 4000000000"), "short of the 4000000000 `vertex` rows"),
        (changed("vertex 2", "vertex 1"), "more rows or columns"),
        (changed("2 3", "2 3 255"), "more rows or columns"),
        (changed("end_header", "element pad 9\nend_header"), "`pad` rows but no properties"),
        (mesh, "short of the 2 `face` rows"),
    ] {
        let message = read(file).err().expect(cause);
        assert!(message.contains(cause), "{message}");
    }
}
