//! Microsoft's two compilers. What they make of a text is kept, since FXC takes an hour for all shaders.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rayon::prelude::*;
use upsweep::__private::naga::back::hlsl::{self, ShaderModel};

use crate::{Result, Shader, barriers};

pub fn dxc(shaders: &[Shader], command: &[&str]) -> Result<Vec<String>> {
    let files = write_all(shaders, ShaderModel::V6_0, "dxc", |text| text)?;
    compile(command, "dxc", &files)?;
    report("DXC", shaders, &files)?;
    Ok(Vec::new())
}

/// Also finds the barriers that FXC should not have deleted.
pub fn fxc(shaders: &[Shader], command: &[&str]) -> Result<Vec<String>> {
    let plain = write_all(shaders, ShaderModel::V5_1, "fxc", |text| text)?;
    let marked = write_all(shaders, ShaderModel::V5_1, "fxc", barriers::mark)?;
    compile(command, "fxc", &[&plain[..], &marked].concat())?;
    report("FXC", shaders, &plain)?;

    let mut faults = Vec::new();
    for ((shader, plain), marked) in shaders.iter().zip(plain).zip(marked) {
        let listing = |path: PathBuf| fs::read_to_string(path.with_extension("hlsl.asm"));
        let races = barriers::races(&listing(plain)?, &listing(marked)?);
        faults.extend(races.into_iter().map(|race| format!("{}: {race}", shader.name())));
    }
    Ok(faults)
}

/// Writes each shader's HLSL, as wgpu would make it and `edit` leaves it, to a file that is named by its hash.
fn write_all(
    shaders: &[Shader],
    shader_model: ShaderModel,
    compiler: &str,
    edit: fn(String) -> String,
) -> Result<Vec<PathBuf>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(compiler);
    fs::create_dir_all(&folder)?;
    let options = hlsl::Options {
        shader_model,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let write = |shader @ Shader { module, info, .. }: &Shader| {
        let mut text = String::new();
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
        let text = edit(text);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
        let path = folder.join(format!("{hash:016x}.hlsl"));
        fs::write(&path, format!("{text}// {}\n", shader.name()))?;
        Ok(path)
    };
    shaders.iter().map(write).collect()
}

/// The file that holds the seconds of CPU that `file` took, once it has compiled.
fn receipt(file: &Path) -> PathBuf {
    file.with_extension("seconds")
}

/// Compiles the files that have no receipt, on every core.
fn compile(command: &[&str], compiler: &str, files: &[PathBuf]) -> Result {
    let (program, arguments) = command.split_first().ok_or("no command runs the compiler")?;
    let new = BTreeSet::from_iter(files.iter().filter(|file| !receipt(file).exists()));
    let compile_some = |files: &[&PathBuf]| {
        let mut command = Command::new(program);
        command.args(arguments).arg(compiler).args(files).stderr(Stdio::inherit());
        let Output { status, stdout, .. } = command.output()?;
        for (file, seconds) in files.iter().zip(String::from_utf8_lossy(&stdout).lines()) {
            fs::write(receipt(file), seconds.trim())?;
        }
        let failure = format!("{compiler} did not compile every shader ({status})");
        status.success().then_some(()).ok_or(std::io::Error::other(failure))
    };
    Ok(Vec::from_iter(new).par_chunks(20).try_for_each(compile_some)?)
}

fn report(compiler: &str, shaders: &[Shader], files: &[PathBuf]) -> Result {
    let seconds = files.iter().map(|file| Ok(fs::read_to_string(receipt(file))?.parse()?));
    let seconds = seconds.collect::<Result<Vec<f64>>>()?;
    let mut times = Vec::from_iter(seconds.iter().zip(shaders));
    times.sort_by(|a, b| b.0.total_cmp(a.0));
    let total: f64 = seconds.iter().sum();
    println!("{compiler} compiled {} shaders in {total:.0} s of CPU. The slowest:", times.len());
    for (seconds, shader) in times.iter().take(8) {
        println!("{seconds:6.2} s  {}", shader.name());
    }
    Ok(())
}
