//! A Vulkan driver's own account of the pipelines that it builds.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use upsweep::__private::naga::AddressSpace;
use upsweep::__private::naga::back::spv;
use upsweep::__private::naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

use crate::{Result, Shader};

/// Drivers name their statistics as they like. These are Mesa's for AMD, Intel, Apple, Adreno and
/// Mali, and NVIDIA's own.
const REGISTERS: [&str; 5] =
    ["Register Count", "VGPRs", "Max live registers", "GPRs", "Registers used"];
const LANES: &str = "Lanes";
const LOOPS: [&str; 2] = ["Loop count", "Loops"];
const SPILLS: [&str; 9] = [
    "Stack Size",
    "Spilled SGPRs",
    "Spilled VGPRs",
    "Scratch size",
    "Spill count",
    "Scratch Memory Size",
    "Spills",
    "Scratch",
    "STP Count",
];

/// Prints a line for each shader, and returns those that spill.
pub fn compile(shaders: &[Shader], command: &[&str]) -> Result<Vec<String>> {
    let files = shaders.iter().map(write).collect::<Result<Vec<_>>>()?;
    let share = files.len().div_ceil(std::thread::available_parallelism()?.get());
    let reports = std::thread::scope(|scope| {
        let spawn = |files| scope.spawn(move || report(command, files).map_err(|e| e.to_string()));
        let running = Vec::from_iter(files.chunks(share).map(spawn));
        let finished = running.into_iter().map(|thread| thread.join().expect("it does not panic"));
        finished.collect::<std::result::Result<Vec<_>, _>>()
    })?;
    println!("{}", reports[0].lines().next().ok_or("the driver reported nothing")?);

    let mut faults = Vec::new();
    let lines = reports.iter().flat_map(|report| report.lines().skip(1));
    for (shader, line) in shaders.iter().zip(lines) {
        let among = |names: &[&str]| {
            let is_among = |name: &str| names.iter().any(|other| other.eq_ignore_ascii_case(name));
            let statistics = line.split(',').filter_map(|statistic| statistic.split_once('='));
            Vec::from_iter(statistics.filter(|(name, _)| is_among(name)))
        };
        if among(&REGISTERS).is_empty() || among(&SPILLS).is_empty() {
            return Err(format!("no registers or spills are among {line}").into());
        }
        let shown = [among(&REGISTERS), among(&[LANES]), among(&LOOPS), among(&SPILLS)].concat();
        let shown = Vec::from_iter(shown.iter().map(|(name, value)| format!("{name} {value}")));
        let line = format!("{:34} {}", shader.name(), shown.join(", "));
        println!("{line}");
        if among(&SPILLS).iter().any(|(_, value)| *value != "0") {
            faults.push(line);
        }
    }
    Ok(faults)
}

/// What `vulkan.c` prints for `files`.
fn report(command: &[&str], files: &[PathBuf]) -> Result<String> {
    let (program, arguments) = command.split_first().ok_or("no command runs the driver")?;
    let output =
        Command::new(program).args(arguments).args(files).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("the driver did not compile every shader ({})", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Writes a shader's bindings and its SPIR-V beside it, as `vulkan.c` reads them.
fn write(Shader { path, module, info }: &Shader) -> Result<PathBuf> {
    const UNIFORM_BUFFER: u32 = 6;
    const STORAGE_BUFFER: u32 = 7;
    let options = spv::Options {
        lang_version: (1, 6),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    let bindings = Vec::from_iter(module.global_variables.iter().filter_map(|(_, global)| {
        let is_uniform = global.space == AddressSpace::Uniform;
        let kind = if is_uniform { UNIFORM_BUFFER } else { STORAGE_BUFFER };
        global.binding.map(|place| [place.group, place.binding, kind])
    }));
    let code = spv::write_vec(module, info, &options, None)?;
    let words = [&[bindings.len() as u32], bindings.as_flattened(), &code].concat();
    let path = path.with_extension("pipeline");
    std::fs::write(&path, bytemuck::cast_slice(&words))?;
    Ok(path)
}
