//! Runs the examples as a user would, and checks what they print against a CPU.

mod auto_exposure;
mod broad_phase;
#[path = "../../examples/common/camera.rs"]
mod camera;
#[path = "../reference/geometry.rs"]
mod geometry;
mod group_by;
mod isosurface;
mod neighbours;
mod ngrams;
#[path = "../../examples/common/ply.rs"]
mod ply;
mod point_cloud;
#[path = "../../examples/common/points.rs"]
mod points;
mod sampling;
mod sparse_matvec;
mod splats;
mod writer;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

/// A command that runs the example `name`, built with this test's profile and version of wgpu.
fn example(name: &str) -> Command {
    let this_test = std::env::current_exe().unwrap();
    let artifacts = this_test.ancestors().nth(2).unwrap();
    static BUILD: Once = Once::new();
    BUILD.call_once(|| build_examples(artifacts));

    let mut command = Command::new(artifacts.join("examples").join(name));
    // Without it, Mesa complains on standard error.
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        command.env("XDG_RUNTIME_DIR", std::env::temp_dir());
    }
    command
}

/// `cargo test` builds the examples, but `cargo test --test examples` would leave stale ones.
fn build_examples(artifacts: &Path) {
    let Some(cargo) = std::env::var_os("CARGO") else { return };
    let profile = artifacts.file_name().unwrap();
    let mut build = Command::new(cargo);
    build.args(["build", "--quiet", "--examples", "--profile"]);
    build.arg(if profile == "debug" { "dev".as_ref() } else { profile });
    build.arg("--target-dir").arg(artifacts.parent().unwrap());
    if cfg!(feature = "wgpu-30") {
        build.args(["--features", "wgpu-30,backends"]);
    }
    if !cfg!(feature = "default") {
        build.args(["--no-default-features", "--features", "backends"]);
    }
    if cfg!(feature = "wgpu-31") {
        build.args(["--features", "wgpu-31"]);
    }
    assert!(build.status().unwrap().success(), "the examples do not build");
}

/// The standard output of `command`, which must succeed.
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The one line on standard error of `command`, which must fail without a panic or any output.
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(output.stdout.is_empty());
    message
}

/// It plans as any GPU would, whatever the adapter.
fn as_on_a_gpu() -> upsweep::Gpu {
    let host = upsweep::Gpu::new_blocking().unwrap();
    let cx = upsweep::Context::builder(host.device()).tuned_for(0, "").single_pass(true).build();
    upsweep::Gpu::from_context(&cx, host.queue())
}

fn file_in(directory: &tempfile::TempDir, name: &str, bytes: &[u8]) -> PathBuf {
    let path = directory.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// The red, green and blue of each pixel of a PNG file.
fn picture(path: &Path) -> Vec<[f32; 3]> {
    let pixels = lodepng::decode24_file(path).unwrap().buffer;
    pixels.iter().map(|pixel| [pixel.r, pixel.g, pixel.b].map(f32::from)).collect()
}

#[test]
fn each_example_that_takes_arguments_explains_them() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["group_by", "ngrams", "point_cloud", "splats"] {
        let run = |arguments: &[&str]| {
            let mut command = example(name);
            command.args(arguments).current_dir(&directory);
            command
        };
        for flag in ["-h", "--help"] {
            let help = printed(&mut run(&[flag]));
            assert!(help.contains(&format!("Usage: {name}")) && help.contains("[FILE]"), "{help}");
        }
        for arguments in [&["--fast"][..], &["one", "two"]] {
            let output = run(arguments).output().unwrap();
            let message = String::from_utf8(output.stderr).unwrap();
            let cause = format!("unexpected argument '{}'", arguments[arguments.len() - 1]);
            assert!(!output.status.success() && message.contains(&cause), "{message}");
        }
    }
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn the_demo_script_explains_itself() {
    for flag in ["-h", "--help"] {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/run"));
        assert!(printed(script.arg(flag)).starts_with("Usage: scripts/run [FILE]"));
    }
}

#[test]
fn hello_prints_values_and_counts() {
    assert_eq!(printed(&mut example("hello")), "[2, 5, 7, 9]\n[2, 1, 4, 1]\n");
}
