//! Checks that shaders would compile on the back ends that the tests do not run on.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use upsweep::__private::naga::back::{hlsl, msl, pipeline_constants, spv};
use upsweep::__private::naga::front::wgsl;
use upsweep::__private::naga::valid::{Capabilities, ValidationFlags, Validator};

/// Translates `source` to SPIR-V, MSL and HLSL, unless that has been done.
///
/// If `UPSWEEP_SHADER_DIR` is set, it is also saved there, for a browser to compile.
pub fn translate(source: String) {
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !SEEN.lock().unwrap().insert(source.clone()) {
        return;
    }
    if let Some(directory) = std::env::var_os("UPSWEEP_SHADER_DIR") {
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        let file = std::path::Path::new(&directory).join(format!("{:016x}.wgsl", hasher.finish()));
        std::fs::create_dir_all(&directory).unwrap();
        std::fs::write(file, &source).unwrap();
    }
    if let Err(error) = to_every_language(&source) {
        panic!("{source}\nThe shader above does not translate: {error:?}");
    }
}

fn to_every_language(source: &str) -> Result<(), Box<dyn std::error::Error>> {
    let module = wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;

    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    spv::write_vec(&module, &info, &options, None)?;

    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let (mut text, pipeline) = (String::new(), Default::default());
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(())
}
