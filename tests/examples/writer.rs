//! Writes PLY files for the examples to read.

pub const LITTLE: &str = "binary_little_endian";
pub const FORMATS: [&str; 3] = ["ascii", LITTLE, "binary_big_endian"];

/// An element's lines of the header, and its rows of typed numbers.
#[derive(Clone)]
pub struct Element(String, Vec<Vec<(String, f64)>>);

/// `properties` are as in `"float x y z, uchar alpha"`.
pub fn vertex(properties: &str, rows: &[impl AsRef<[f64]>]) -> Element {
    element("vertex", properties, rows)
}

pub fn element(name: &str, properties: &str, rows: &[impl AsRef<[f64]>]) -> Element {
    let (mut header, mut types) = (format!("element {name} {}\n", rows.len()), Vec::new());
    for (kind, names) in properties.split(", ").filter_map(|group| group.split_once(' ')) {
        for name in names.split(' ') {
            header += &format!("property {kind} {name}\n");
            types.push(kind.to_owned());
        }
    }
    let typed = |row: &[f64]| types.iter().cloned().zip(row.iter().copied()).collect();
    Element(header, rows.iter().map(|row| typed(row.as_ref())).collect())
}

pub fn faces() -> Element {
    let Element(_, rows) = element("face", "uchar count, int a b c", &[[3.0, 0.0, 1.0, 0.0]; 2]);
    Element("element face 2\nproperty list uchar int vertex_indices\n".into(), rows)
}

pub fn saved(format: &str, elements: &[Element]) -> Vec<u8> {
    let headers = String::from_iter(elements.iter().map(|element| element.0.as_str()));
    let mut file = format!("ply\nformat {format} 1.0\n{headers}end_header\n").into_bytes();
    for row in elements.iter().flat_map(|element| &element.1) {
        if format == "ascii" {
            let words = Vec::from_iter(row.iter().map(|(_, number)| number.to_string()));
            file.extend((words.join(" ") + "\n").bytes());
            continue;
        }
        for &(ref kind, number) in row {
            let mut bytes = match kind.as_str() {
                "uchar" => vec![number as u8],
                "ushort" => (number as u16).to_le_bytes().into(),
                "int" | "uint" => (number as i64).to_le_bytes()[..4].into(),
                "float" => (number as f32).to_le_bytes().into(),
                _ => number.to_le_bytes().into(),
            };
            if format != LITTLE {
                bytes.reverse();
            }
            file.extend(bytes);
        }
    }
    file
}
