//! Makes visible what most drivers forgive: an index that is out of range, and a read of workgroup
//! memory that the kernel has not set.
//!
//! It rewrites a shader so that every computed index is compared with its array's length, and so
//! that workgroup memory starts full of junk. The first fault flags itself, and the second spoils
//! a result.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Mutex;

use upsweep::__private::naga::front::wgsl;
use upsweep::__private::naga::valid::{Capabilities, FunctionInfo, ValidationFlags, Validator};
use upsweep::__private::naga::{
    AddressSpace, ArraySize, Expression, Function, Handle, Module, Type, TypeInner,
};
use upsweep::wgpu::{self, BufferUsages, TextureUsages};
use upsweep::{ContextBuilder, Gpu, Slice};

use super::rig::buffer;

/// The text of each indexing that has been rewritten. A flag holds its key.
static SITES: Mutex<BTreeMap<u32, String>> = Mutex::new(BTreeMap::new());

const SUPPORT: &str = "
    @group(2) @binding(0) var audit_flag: texture_storage_2d<r32uint, write>;
    var<private> audit_site: u32;

    fn audited(index: u32, len: u32, site: u32) -> u32 {
        audit_site = select(site, audit_site, index < len);
        return index;
    }";

const REPORT: &str = "if audit_site > 0u { textureStore(audit_flag, vec2u(), vec4(audit_site)); }";

/// Where rewritten shaders report. It is a texture, since kernels may take every storage binding.
#[derive(Clone)]
pub struct Flag(wgpu::Texture);

impl Flag {
    pub fn new(device: &wgpu::Device) -> Self {
        Self(device.create_texture(&wgpu::TextureDescriptor {
            label: Some("audit flag"),
            size: wgpu::Extent3d::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Uint,
            usage: TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC,
            view_formats: &[],
            #[cfg(not(feature = "wgpu-30"))]
            texture_binding_view_dimension: None,
        }))
    }

    pub fn watch(&self, builder: ContextBuilder) -> ContextBuilder {
        builder.rewrite(rewrite).texture("audit_flag", self.0.create_view(&Default::default()))
    }

    /// An indexing that has been out of range in the work submitted so far.
    pub fn raised(&self, gpu: &Gpu) -> Option<String> {
        let copy = buffer(gpu.device(), 4, BufferUsages::COPY_DST | BufferUsages::COPY_SRC);
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let to = wgpu::TexelCopyBufferInfo { buffer: &copy, layout: Default::default() };
        encoder.copy_texture_to_buffer(self.0.as_image_copy(), to, self.0.size());
        gpu.queue().submit([encoder.finish()]);
        let site = gpu.read_scalar_blocking(&Slice::<u32>::new(&copy).first()).unwrap();
        (site > 0).then(|| SITES.lock().unwrap()[&site].clone())
    }
}

/// Leaves alone a user's `Kernel`, and a shader that the crate is about to refuse.
fn rewrite(mut text: String) -> String {
    let Some(module) = wgsl::parse_str(&text).ok().filter(|_| !text.contains("upsweep_launch"))
    else {
        return text;
    };
    let Ok(info) = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)
    else {
        return text;
    };
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let main = (&module.entry_points[0].function, info.get_entry_point(0));

    let mut insertions = BTreeMap::new();
    for (function, info) in functions.chain([main]) {
        for (index, len) in indexings(&text, &module, function, info) {
            let line = text[..index.start].rfind('\n').map_or(0, |newline| newline + 1);
            let line = text[line..].lines().next().unwrap().trim();
            let site = enrol(format!("`{line}` in `{}`", function.name.as_ref().unwrap()));
            insertions.insert(index.start, "audited(u32(".to_owned());
            insertions.insert(index.end, format!("), {len}, {site}u)"));
        }
    }
    let body = text.find("fn main(").unwrap();
    let body = body + text[body..].find('{').unwrap();
    let mut depth = 0;
    let end = text[body..].find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    });
    insertions.insert(body + 1, poison(&module, &text, info.get_entry_point(0)));
    insertions.insert(body + end.unwrap(), REPORT.into());
    insertions.iter().rev().for_each(|(&at, insertion)| text.insert_str(at, insertion));
    text + SUPPORT
}

/// The key of `site`. It is the same on every run, so that a driver's cache can serve.
fn enrol(site: String) -> u32 {
    let key = BuildHasherDefault::<DefaultHasher>::default().hash_one(&site) as u32 | 1;
    SITES.lock().unwrap().insert(key, site);
    key
}

/// Where each computed index of an array stands in `text`, and the array's length.
fn indexings(
    text: &str,
    module: &Module,
    function: &Function,
    info: &FunctionInfo,
) -> Vec<(Range<usize>, String)> {
    let indexing = |(handle, expression): (_, &Expression)| {
        let &Expression::Access { base, .. } = expression else { return None };
        let array = match info[base].ty.inner_with(&module.types) {
            TypeInner::Pointer { base, .. } => &module.types[*base].inner,
            value => value,
        };
        let len = match (array, &function.expressions[base]) {
            (TypeInner::Array { size: ArraySize::Constant(len), .. }, _) => format!("{len}u"),
            (TypeInner::Array { .. }, &Expression::GlobalVariable(global)) => {
                format!("arrayLength(&{})", module.global_variables[global].name.as_ref()?)
            }
            (TypeInner::Vector { size, .. }, _) => format!("{}u", *size as u8),
            _ => return None,
        };
        let end = function.expressions.get_span(handle).to_range().unwrap().end - 1;
        let mut depth = 0;
        let open = text[..=end].rfind(|c| {
            depth += i32::from(c == ']') - i32::from(c == '[');
            depth == 0
        });
        Some((open.unwrap() + 1..end, len))
    };
    function.expressions.iter().filter_map(indexing).collect()
}

/// Statements that fill the kernel's own workgroup memory with junk.
fn poison(module: &Module, text: &str, uses: &FunctionInfo) -> String {
    let own = module.global_variables.iter().filter(|&(handle, global)| {
        // Users may count on zeros, and their text comes before ours.
        let declared = module.global_variables.get_span(handle).to_range().unwrap().start;
        let is_ours = text.find("const THREADS").is_some_and(|ours| declared > ours);
        global.space == AddressSpace::WorkGroup && !uses[handle].is_empty() && is_ours
    });
    let fills = own.map(|(_, global)| fill(module, global.ty, global.name.as_ref().unwrap(), 0));
    match String::from_iter(fills) {
        fills if fills.is_empty() => fills,
        fills => fills + "workgroupBarrier();",
    }
}

/// Threads share out the outermost array, by `main`'s argument `index`.
fn fill(module: &Module, ty: Handle<Type>, place: &str, depth: u32) -> String {
    const JUNK: &str = "0x3badf00d";
    match &module.types[ty].inner {
        TypeInner::Array { base, size: ArraySize::Constant(len), .. } => {
            let (first, step) = if depth == 0 { ("index", "THREADS") } else { ("0u", "1u") };
            let (k, inner) = (format!("k{depth}"), format!("{place}[k{depth}]"));
            let inner = fill(module, *base, &inner, depth + 1);
            format!("for (var {k} = {first}; {k} < {len}u; {k} += {step}) {{ {inner} }}")
        }
        TypeInner::Struct { members, .. } => String::from_iter(members.iter().map(|member| {
            fill(module, member.ty, &format!("{place}.{}", member.name.as_ref().unwrap()), depth)
        })),
        TypeInner::Atomic(_) => format!("atomicStore(&{place}, {JUNK});"),
        TypeInner::Vector { size, .. } => format!("{place} = vec{}({JUNK});", *size as u8),
        _ => format!("{place} = {JUNK};"),
    }
}

#[cfg(test)]
mod tests {
    use upsweep::{Indices, Map, Transform};

    use super::*;
    use crate::support::{Path, REAL};

    /// The outputs of a transform of 0..4 whose shader has `from` replaced, and what it flagged.
    fn sabotaged(from: &'static str, to: &'static str) -> (Vec<u32>, Option<String>) {
        let (builder, queue) = Path::PLAIN.open(&REAL, |_| ());
        let flag = Flag::new(builder.clone().build().device());
        let builder = builder
            .rewrite(move |text| text.replace(from, to) + "var<workgroup> unset: array<u32, 4>;");
        let gpu = Gpu::from_context(&flag.watch(builder).build(), &queue);
        let copy = Transform::<u32>::new(gpu.context(), Map::wgsl("return x;")).unwrap();
        let (input, output) = (gpu.zeroed(4).unwrap(), gpu.zeroed(4).unwrap());
        gpu.run(&copy.bind(Indices::new(4), &input).plan().unwrap()).unwrap();
        gpu.run(&copy.bind(&input, &output).plan().unwrap()).unwrap();
        (gpu.read_blocking(&output).unwrap(), flag.raised(&gpu))
    }

    #[test]
    fn flags_a_load_out_of_range_that_changes_no_result() {
        let load = "if in_bounds(first + k * THREADS)";
        assert_eq!(sabotaged(load, load), (vec![0, 1, 2, 3], None));
        let (output, site) = sabotaged(load, "");
        assert_eq!(output, [0, 1, 2, 3]);
        assert!(site.is_some_and(|site| site.ends_with("in `load_input_0`")));
    }

    #[test]
    fn workgroup_memory_starts_as_junk() {
        let (output, _) = sabotaged("= load_input(", "= unset[1] | load_input(");
        assert_eq!(output[0], 0x3badf00d);
    }
}
