//! Checks that shaders would compile on the back ends that the tests do not run on.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;

use upsweep::__private::naga::back::{hlsl, msl, pipeline_constants, spv};
use upsweep::__private::naga::front::wgsl;
use upsweep::__private::naga::valid::{Capabilities, ValidationFlags, Validator};

use super::arrays::check_arrays;

/// Translates `source` to SPIR-V, MSL and HLSL, unless that has been done.
pub fn translate(source: String) {
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !SEEN.lock().unwrap().insert(source.clone()) {
        return;
    }
    if !is_only_for_vulkan(&source) {
        save("suite", "shader", &source);
    }
    if let Err(error) = to_every_language(&source) {
        panic!("{source}\nThe shader above does not translate: {error:?}");
    }
}

/// No other back end has `f64`, so none gets a shader that uses it.
fn is_only_for_vulkan(source: &str) -> bool {
    source.contains("bitcast<f64>")
}

/// Leaves `source` in a `folder` of `UPSWEEP_SHADER_DIR`, if that is set, for other compilers.
pub fn save(folder: &str, label: &str, source: &str) {
    let Some(root) = std::env::var_os("UPSWEEP_SHADER_DIR") else { return };
    let folder = std::path::Path::new(&root).join(folder);
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(source);
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = format!("{}.{:08x}.wgsl", Vec::from_iter(words).join("_"), hash as u32);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name), source).unwrap();
}

fn to_every_language(source: &str) -> Result<(), Box<dyn std::error::Error>> {
    let module = wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;

    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    spv::write_vec(&module, &info, &options, None)?;

    if is_only_for_vulkan(source) {
        return Ok(());
    }

    check_arrays(&module, &info)?;
    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let (mut text, pipeline) = (String::new(), Default::default());
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    // naga defines a helper twice if a type and its alias both need one, as for `T()` and `Alias()`.
    let is_helper = |line: &&str| {
        line.starts_with("typedef") || (!line.starts_with(' ') && line.ends_with(") {"))
    };
    let mut seen = BTreeSet::new();
    match text.lines().filter(is_helper).find(|line| !seen.insert(*line)) {
        Some(line) => Err(format!("the HLSL repeats `{line}`").into()),
        None => Ok(()),
    }
}
