//! Has other platforms' compilers build a folder of shaders. `.ci/run` sets them up.
//!
//! ```text
//! compilers fxc FOLDER COMMAND...       COMMAND runs direct3d.c's program
//! compilers dxc FOLDER COMMAND...
//! compilers vulkan FOLDER COMMAND...    COMMAND runs vulkan.c's program
//! ```

mod barriers;
mod direct3d;
mod vulkan;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use upsweep::__private::naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use upsweep::__private::naga::{self, Module};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Shader {
    path: PathBuf,
    module: Module,
    info: ModuleInfo,
}

impl Shader {
    fn read(path: PathBuf) -> Result<Self> {
        let module = naga::front::wgsl::parse_str(&std::fs::read_to_string(&path)?)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        Ok(Self { path, module, info })
    }

    fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

fn shaders_in(folder: &Path) -> Result<Vec<Shader>> {
    let entries = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wgsl"));
    paths.sort();
    if paths.is_empty() {
        return Err(format!("{folder:?} holds no WGSL file").into());
    }
    paths.into_iter().map(Shader::read).collect()
}

/// Returns what is wrong with the shaders.
fn run(args: &[&str]) -> Result<Vec<String>> {
    match args {
        ["fxc", folder, command @ ..] => direct3d::fxc(&shaders_in(folder.as_ref())?, command),
        ["dxc", folder, command @ ..] => direct3d::dxc(&shaders_in(folder.as_ref())?, command),
        ["vulkan", folder, command @ ..] => vulkan::compile(&shaders_in(folder.as_ref())?, command),
        _ => Err("usage: compilers fxc|dxc|vulkan FOLDER COMMAND...".into()),
    }
}

fn main() -> ExitCode {
    let args = Vec::from_iter(std::env::args().skip(1));
    let faults = run(&Vec::from_iter(args.iter().map(String::as_str)));
    let faults = faults.unwrap_or_else(|error| vec![error.to_string()]);
    faults.iter().for_each(|fault| println!("FAILED {fault}"));
    if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
