//! Reads the elements of a PLY file, ASCII or binary.

use std::collections::HashSet;
use std::io::{ErrorKind, Read};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_ply::{DeserializeError, ElementDef, PlyFormat, PlyReader};

pub type Reader<'a, 'file> = PlyReader<&'a mut &'file [u8]>;

/// Passes over the faces, or any other element.
pub fn skip(reader: &mut Reader) -> Result<(), DeserializeError> {
    #[derive(Deserialize)]
    struct Unused {}
    reader.next_element::<Vec<Unused>>().map(drop)
}

pub struct Ply {
    elements: Vec<ElementDef>,
    file: Vec<u8>,
}

impl Ply {
    pub fn new(file: Vec<u8>) -> Result<Self, String> {
        let file = tidied(file)?;
        let reader = PlyReader::from_reader(&file[..]).map_err(bad_header)?;
        let elements = reader.header().elem_defs.clone();
        let mut names = HashSet::new();
        match elements.iter().find(|element| !names.insert(element.name.clone())) {
            Some(second) => Err(format!("its header declares `{}` twice", second.name)),
            None => Ok(Self { elements, file }),
        }
    }

    pub fn element(&self, name: &str) -> Result<&ElementDef, String> {
        let found = self.elements.iter().find(|element| element.name == name);
        found.ok_or_else(|| format!("its header declares no `{name}` element"))
    }

    /// Whether it holds Gaussian splats as SuperSplat packs them.
    pub fn is_compressed(&self) -> bool {
        self.element("vertex").is_ok_and(|vertex| vertex.has_property("packed_position"))
    }

    pub fn vertices<V: DeserializeOwned>(&self) -> Result<Vec<V>, String> {
        let mut found = Vec::new();
        self.read(|element, reader| match element {
            "vertex" => reader.next_element().map(|vertices| found = vertices),
            _ => skip(reader),
        })?;
        Ok(found)
    }

    /// Calls `take` with the name of each element, which it must read or [`skip`]. Goes on to the
    /// end of the file, so that rows which do not match its header show.
    pub fn read(
        &self,
        mut take: impl FnMut(&str, &mut Reader) -> Result<(), DeserializeError>,
    ) -> Result<(), String> {
        let file = &self.file[..];
        let mut rest = file;
        let mut reader = PlyReader::from_reader(&mut rest).map_err(bad_header)?;
        let is_ascii = reader.header().format == PlyFormat::Ascii;
        while let Some(element) = reader.current_element().cloned() {
            if element.properties.is_empty() && element.count > 0 {
                return Err(format!("its header gives `{}` rows but no properties", element.name));
            }
            let Err(DeserializeError(error)) = take(&element.name, &mut reader) else { continue };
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
        Ok(())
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
