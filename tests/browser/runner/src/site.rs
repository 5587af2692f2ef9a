//! The files that the browser may fetch, all held in memory.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use tiny_http::{Header, Response, ResponseBox};
use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

/// Media types and contents, by URL.
pub struct Site(HashMap<String, (&'static str, Vec<u8>)>);

impl Site {
    /// The page that runs those checks of `wasm` whose names contain `filter`.
    pub fn new(wasm: &Path, filter: &str) -> Result<Self> {
        let mut module = Bindgen::new().input_path(wasm).web(true)?.generate_output()?;
        let mut site = Self(HashMap::new());
        site.add("/", "text/html", "<!doctype html><script type=module src=main.js></script>");
        site.add("/main.js", "text/javascript", include_str!("../../page/main.js"));
        site.add("/compile.mjs", "text/javascript", include_str!("../../page/compile.mjs"));
        site.add("/disguise.mjs", "text/javascript", include_str!("../../page/disguise.mjs"));
        site.add("/checks.js", "text/javascript", module.js());
        site.add("/checks.wasm", "application/wasm", module.wasm_mut().emit_wasm());
        site.add("/filter", "text/plain", filter);
        site.add("/shaders", "text/plain", "");
        Ok(site)
    }

    /// Offers each WGSL file of `directory` under `/shaders/`, and lists them at `/shaders`.
    pub fn add_shaders(&mut self, directory: &Path) -> Result<()> {
        let mut names = Vec::new();
        for entry in fs::read_dir(directory).map_err(|error| format!("{directory:?}: {error}"))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.ends_with(".wgsl") {
                let url = format!("/shaders/{}", names.len());
                self.add(&url, "text/plain", fs::read(directory.join(&name))?);
                names.push(name);
            }
        }
        if names.is_empty() {
            return Err(format!("{directory:?} holds no WGSL file").into());
        }
        self.add("/shaders", "text/plain", names.join("\n"));
        Ok(())
    }

    pub fn get(&self, url: &str) -> ResponseBox {
        let Some((media_type, content)) = self.0.get(url) else {
            return Response::empty(404).boxed();
        };
        let header = Header::from_bytes("Content-Type", *media_type).expect("it is ASCII");
        Response::from_data(content.clone()).with_header(header).boxed()
    }

    fn add(&mut self, url: &str, media_type: &'static str, content: impl Into<Vec<u8>>) {
        self.0.insert(url.into(), (media_type, content.into()));
    }
}
