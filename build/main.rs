//! Compiles the templates of `wgsl/` into Rust, which `wgsl!` includes in the crate.

mod translate;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=wgsl");
    println!("cargo::rerun-if-env-changed=UPSWEEP_TRACE");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for folder in fs::read_dir("wgsl")?.flatten().filter(|entry| entry.path().is_dir()) {
        fs::create_dir_all(out.join(folder.path()))?;
        for file in fs::read_dir(folder.path())? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "wgsl") {
                compile(&path, &out.join(&path))?;
            }
        }
    }
    Ok(())
}

/// Writes the text of `template` without its comments to `target`, and its Rust beside that.
fn compile(template: &Path, target: &Path) -> io::Result<()> {
    let (source, name) = (fs::read_to_string(template)?, template.display().to_string());
    let trace = env::var_os("UPSWEEP_TRACE").map(|_| name.as_str());
    // Indentation would only lengthen a web page's download.
    let is_for_web = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let unindented = String::from_iter(source.lines().flat_map(|line| [line.trim_start(), "\n"]));
    match translate::to_rust(if is_for_web { &unindented } else { &source }, trace) {
        Ok(rust) => fs::write(target.with_extension("wgsl.rs"), rust)?,
        Err((line, problem)) => println!("cargo::error={name}:{line}: {problem}"),
    }
    fs::write(target, translate::without_comments(&source))
}
