//! Reads the vertices of a PLY file, ASCII or binary.

use std::io::{ErrorKind, Read};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_ply::{DeserializeError, ElementDef, PlyFormat, PlyReader};

/// A face, or a row of any other element.
#[derive(Deserialize)]
struct Unused {}

/// A file whose header declares vertices with a position.
pub struct Ply {
    pub vertex: ElementDef,
    file: Vec<u8>,
}

impl Ply {
    pub fn new(file: Vec<u8>) -> Result<Self, String> {
        let file = tidied(file)?;
        let reader = PlyReader::from_reader(&file[..]).map_err(bad_header)?;
        let vertex = reader.header().elem_defs.iter().find(|element| element.name == "vertex");
        let vertex = vertex.ok_or("its header declares no `vertex` element")?.clone();
        check_position(&vertex)?;
        Ok(Self { vertex, file })
    }

    /// Reads to the end of the file, so that rows which do not match its header show.
    pub fn vertices<V: DeserializeOwned>(&self) -> Result<Vec<V>, String> {
        let file = &self.file[..];
        let (mut rest, mut found) = (file, Vec::new());
        let mut reader = PlyReader::from_reader(&mut rest).map_err(bad_header)?;
        let is_ascii = reader.header().format == PlyFormat::Ascii;
        while let Some(element) = reader.current_element().cloned() {
            if element.properties.is_empty() && element.count > 0 {
                return Err(format!("its header gives `{}` rows but no properties", element.name));
            }
            let outcome = if element.name == "vertex" {
                reader.next_element().map(|vertices| found = vertices)
            } else {
                reader.next_element::<Vec<Unused>>().map(drop)
            };
            let Err(DeserializeError(error)) = outcome else { continue };
            let (name, count) = (element.name, element.count);
            return Err(match error.kind() {
                ErrorKind::UnexpectedEof => {
                    format!("it ends short of the {count} `{name}` rows that its header declares")
                }
                _ if is_ascii => {
                    let read = file[..file.len() - rest.len()].trim_ascii_end();
                    let line = read.split(|&byte| byte == b'\n').count();
                    let word = read.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
                    format!("bad `{name}` at `{}` on line {line}: {error}", word.escape_ascii())
                }
                _ => format!("bad `{name}`: {error}"),
            });
        }
        // Blanks and control codes are padding, and a `#` starts a writer's note.
        if rest.iter().find(|&&byte| byte > b' ').is_some_and(|&byte| byte != b'#' || !is_ascii) {
            return Err("it holds more rows or columns than its header declares".into());
        }
        Ok(found)
    }
}

fn bad_header(DeserializeError(error): DeserializeError) -> String {
    format!("bad PLY header: {error}")
}

/// `file` as the library needs it: with a header in UTF-8, whatever its comments were in.
fn tidied(mut file: Vec<u8>) -> Result<Vec<u8>, String> {
    if file.starts_with(b"ply\r") && !file.starts_with(b"ply\r\n") {
        return Err("its lines end in a lone carriage return: save it with LF or CRLF".into());
    }
    let end = file.windows(11).position(|bytes| bytes == b"\nend_header").unwrap_or(file.len());
    let mut header = String::from_utf8_lossy(&file[..end]).replace('\u{feff}', "");
    let whole = header.as_bytes().chain(&file[end..]).chain(&b"\n"[..]);
    if PlyReader::from_reader(whole).map_err(bad_header)?.header().format == PlyFormat::Ascii {
        // Text may have more digits than the type that it claims, and lack its last line break.
        header = header.replace(" float32 ", " double ").replace(" float ", " double ");
        file.push(b'\n');
    }
    file.splice(..end, header.into_bytes());
    Ok(file)
}

fn check_position(vertex: &ElementDef) -> Result<(), String> {
    let names = Vec::from_iter(vertex.properties.iter().map(|property| &property.name));
    match ["x", "y", "z"].into_iter().find(|name| !vertex.has_property(name)) {
        Some(missing) => Err(format!("its vertices have no `{missing}`, only {names:?}")),
        None => Ok(()),
    }
}
