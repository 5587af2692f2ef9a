//! Compiles WGSL for the CPU, by way of the MSL that wgpu would hand to Metal.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, OnceLock};

use libloading::Library;
use upsweep::__private::naga::back::{msl, pipeline_constants};
use upsweep::__private::naga::front::wgsl;
use upsweep::__private::naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use upsweep::__private::naga::valid::{Capabilities, ValidationFlags, Validator};
use upsweep::__private::naga::{Module, ResourceBinding};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/support/metal");

/// wgpu leaves Metal's fast math on. MSL has no `double`, and its integers wrap.
const AS_METAL: &str = "-ffast-math -Xclang -cl-single-precision-constant -fwrapv \
    -Xclang -fconvergent-functions -fno-vectorize -fno-slp-vectorize -fno-strict-aliasing \
    -fno-exceptions -fvisibility=hidden -nostdlib -w -Wno-c++11-narrowing";

/// The library of `threads.cpp`, which every kernel links to.
static THREADS: LazyLock<PathBuf> =
    LazyLock::new(|| clang(&read("threads.cpp"), &["-U_FORTIFY_SOURCE"]));

pub struct Kernel {
    /// Has `run_thread`, and `run_workgroup` by its link to `threads.cpp`.
    pub library: Library,
    /// The kernel's buffers are its module's globals, in order, and then the table of their sizes.
    pub module: Module,
}

impl Kernel {
    /// With `zeroed`, the kernel starts by clearing its workgroup memory.
    pub fn of(source: &str, zeroed: bool) -> &'static Self {
        type Cache = HashMap<(String, bool), &'static OnceLock<Kernel>>;
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        let new = || &*Box::leak(Box::default());
        let kernel = *CACHE.lock().unwrap().entry((source.into(), zeroed)).or_insert_with(new);
        kernel.get_or_init(|| {
            let module = wgsl::parse_str(source).unwrap();
            let flags = AS_METAL.split_whitespace().chain(THREADS.to_str());
            let path = clang(&to_cpp(&to_msl(&module, zeroed)), &Vec::from_iter(flags));
            // SAFETY: Loading the library runs no code.
            Self { library: unsafe { Library::new(path) }.unwrap(), module }
        })
    }
}

/// Translates with the options of wgpu's Metal back end.
fn to_msl(module: &Module, zeroed: bool) -> String {
    let [entry] = &module.entry_points[..] else { panic!("a shader needs one entry point") };
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
    let info = info.unwrap();
    let (module, info) =
        pipeline_constants::process_overrides(module, &info, None, &Default::default()).unwrap();

    let target = |(slot, at): (u8, Option<ResourceBinding>)| {
        Some((at?, msl::BindTarget { buffer: Some(slot), mutable: true, ..Default::default() }))
    };
    let bindings = module.global_variables.iter().map(|(_, global)| global.binding);
    let resources = msl::EntryPointResources {
        resources: (0..).zip(bindings).filter_map(target).collect(),
        sizes_buffer: Some(module.global_variables.len().try_into().unwrap()),
        ..Default::default()
    };
    let options = msl::Options {
        lang_version: (3, 1),
        per_entry_point_map: [(entry.name.clone(), resources)].into(),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: zeroed,
        ..Default::default()
    };
    msl::write_string(&module, &info, &options, &Default::default()).unwrap().0
}

/// Inlines every function into the kernel, and adds `run_thread` to call that.
///
/// Each `threadgroup` parameter becomes `noalias`, as Apple's compiler makes it in wgpu issue 4500.
/// That lets the optimiser move a plain load or store across a barrier.
fn to_cpp(msl: &str) -> String {
    let (_, code) = msl.split_once("using metal::uint;").unwrap();
    let (helpers, kernel) = code.split_once("[[max_total_threads_per_threadgroup").unwrap();
    let (_, kernel) = kernel.split_once("(\n").unwrap();
    let (parameters, body) = kernel.split_once(") {\n").unwrap();

    // The alias of a vector constructs one, as the vector's own name does in `library.h`.
    let with_constructor = |line: &str| match line.strip_prefix("typedef metal::") {
        Some(rest) if !rest.contains('[') => {
            let alias = rest.split([' ', ';']).nth(1).unwrap();
            format!("{line}\n#define {alias}(...) construct<{alias}>(__VA_ARGS__)\n")
        }
        _ => format!("{line}\n"),
    };
    // Two overloads of this helper differ only in an address space, which C++ lacks.
    let helpers = helpers.replace("device A *atomic_ptr", "volatile A *atomic_ptr");
    let helpers = String::from_iter(helpers.lines().map(with_constructor));

    let declare = |line: &str| match line.split_once(" [[") {
        _ if line[2..].starts_with("threadgroup ") => {
            (line.replacen("& ", "& __restrict ", 1), "given.threadgroup_memory()".into())
        }
        Some((declaration, attribute)) => {
            (declaration.into(), format!("given.{}", attribute.trim_end_matches(']')))
        }
        None => panic!("nothing fills the parameter `{line}`"),
    };
    let (parameters, arguments): (Vec<_>, Vec<_>) = parameters.lines().map(declare).unzip();
    let (parameters, arguments) = (parameters.join("\n"), arguments.join(", "));
    format!(
        r#"#include "library.h"
#pragma clang attribute push(__attribute__((always_inline, internal_linkage)), apply_to = function)
{helpers}
#pragma clang attribute pop
[[gnu::noinline]] void the_kernel({parameters}) {{
{body}
extern "C" [[gnu::visibility("default")]] void run_thread(Arguments given) {{ the_kernel({arguments}); }}
"#
    )
}

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(HERE).join(name)).unwrap()
}

/// Builds a shared library, unless an earlier run has. Its source stays beside it.
fn clang(source: &str, flags: &[&str]) -> PathBuf {
    let headers = ["library.h", "threads.h"].map(read);
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((source, flags, headers));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("metal");
    let [cpp, library] = ["cpp", "so"].map(|ending| folder.join(format!("{hash:016x}.{ending}")));
    if !library.exists() {
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(&cpp, source).unwrap();
        let unfinished = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
        let mut clang = Command::new("clang++");
        clang.args(["-std=c++20", "-O2", "-shared", "-fPIC", "-I", HERE]).arg(&cpp).args(flags);
        let output = clang.arg("-o").arg(&unfinished).output();
        let output = output.expect("the model of Metal needs clang 19: use `.ci/run metal`");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        unfinished.persist(&library).unwrap();
    }
    library
}
