//! Microsoft's two compilers.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use upsweep::__private::naga::back::hlsl::{self, ShaderModel};

use crate::{Result, Shader, barriers};

pub fn dxc(shaders: &[Shader], command: &[&str]) -> Result<Vec<String>> {
    let files = write_all(shaders, ShaderModel::V6_0, "hlsl", |text| text)?;
    report("DXC", shaders, &compile(command, "dxc", &files)?);
    Ok(Vec::new())
}

/// Also finds the barriers that FXC should not have deleted.
pub fn fxc(shaders: &[Shader], command: &[&str]) -> Result<Vec<String>> {
    let plain = write_all(shaders, ShaderModel::V5_1, "hlsl", |text| text)?;
    let marked = write_all(shaders, ShaderModel::V5_1, "marked", barriers::mark)?;
    let (seconds, marking) = std::thread::scope(|scope| {
        let marking = scope.spawn(|| compile(command, "fxc", &marked).map_err(|e| e.to_string()));
        (compile(command, "fxc", &plain), marking.join().expect("it does not panic"))
    });
    report("FXC", shaders, &seconds?);
    marking?;

    let mut faults = Vec::new();
    for ((shader, plain), marked) in shaders.iter().zip(plain).zip(marked) {
        let listing = |path: PathBuf| fs::read_to_string(format!("{}.asm", path.display()));
        let races = barriers::races(&listing(plain)?, &listing(marked)?);
        faults.extend(races.into_iter().map(|race| format!("{}: {race}", shader.name())));
    }
    Ok(faults)
}

/// Writes each shader's HLSL beside it, as wgpu would make it and `edit` leaves it.
fn write_all(
    shaders: &[Shader],
    shader_model: ShaderModel,
    extension: &str,
    edit: fn(String) -> String,
) -> Result<Vec<PathBuf>> {
    let options = hlsl::Options {
        shader_model,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let write = |Shader { path, module, info }: &Shader| {
        let mut text = String::new();
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
        let path = path.with_extension(extension);
        fs::write(&path, edit(text))?;
        Ok(path)
    };
    shaders.iter().map(write).collect()
}

/// Returns each file's seconds of CPU.
fn compile(command: &[&str], compiler: &str, files: &[PathBuf]) -> Result<Vec<f64>> {
    let (program, arguments) = command.split_first().ok_or("no command runs the compiler")?;
    let mut seconds = String::new();
    // A command line on Windows holds 32,767 characters.
    for files in files.chunks(100) {
        let mut command = Command::new(program);
        command.args(arguments).arg(compiler).args(files).stderr(Stdio::inherit());
        let Output { status, stdout, .. } = command.output()?;
        if !status.success() {
            return Err(format!("{compiler} did not compile every shader ({status})").into());
        }
        seconds += str::from_utf8(&stdout)?;
    }
    Ok(seconds.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?)
}

fn report(compiler: &str, shaders: &[Shader], seconds: &[f64]) {
    let mut times = Vec::from_iter(seconds.iter().zip(shaders));
    times.sort_by(|a, b| b.0.total_cmp(a.0));
    let total: f64 = seconds.iter().sum();
    println!("{compiler} compiled {} shaders in {total:.0} s of CPU. The slowest:", times.len());
    for (seconds, shader) in times.iter().take(8) {
        println!("{seconds:6.2} s  {}", shader.name());
    }
}
