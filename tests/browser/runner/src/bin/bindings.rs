//! Usage: `bindings MODULE.wasm FOLDER NAME`
//!
//! Writes a module that JavaScript can load to `NAME_bg.wasm`, and its bindings to `NAME.js`.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [wasm, folder, name] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: bindings MODULE.wasm FOLDER NAME".into());
    };
    Ok(Bindgen::new().input_path(wasm).out_name(name).web(true)?.generate(folder)?)
}
