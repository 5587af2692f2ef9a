//! What an entry point binds and needs.

use std::num::NonZeroU32;

use super::{Contents, Wgsl, check_calls};
use crate::bridge;
use crate::error::{Error, Result};
use crate::naga::{self, AddressSpace, ImageClass, ImageDimension, StorageAccess, TypeInner};
use crate::wgpu::{self, BindingType, BufferBindingType, TextureViewDimension};

/// Refuses the shader `label` if it needs more than one of these fields of `limits` allows.
macro_rules! check_limits {
    ($label:expr, $limits:expr; $($limit:ident: $needed:expr,)*) => {$(
        Error::check_limit(|| $label.into(), stringify!($limit), $needed, $limits.$limit)?;
    )*};
}

#[derive(Debug, Default)]
pub(crate) struct Interface {
    /// Its resources, in order of group and binding.
    pub variables: Vec<Variable>,
    /// Which texture is read through which sampler, as indices into `variables`.
    pub sampled: Vec<(usize, usize)>,
    pub workgroup_size: [u32; 3],
    /// Whether `workgroup_size` is only a lower bound, since an `override` sets it.
    pub size_is_overridden: bool,
    pub workgroup_bytes: u32,
    /// Whether a user declared some of that memory, who may count on WGSL's zeros.
    pub needs_zeros: bool,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub group: u32,
    pub entry: wgpu::BindGroupLayoutEntry,
    /// For a buffer, if naga has seen it.
    pub contents: Option<Contents>,
}

impl Interface {
    /// The crate knows the `variables` that it has declared itself, and naga finds those of users.
    pub fn of(
        wgsl: &Wgsl,
        entry_point: &str,
        variables: Vec<Variable>,
        on_lavapipe: bool,
    ) -> Result<Self> {
        match wgsl.frontend {
            Some(frontend) => (frontend.reflect)(wgsl, entry_point, variables, on_lavapipe),
            None => Ok(Self { variables, ..Self::default() }),
        }
    }

    pub(super) fn reflect(
        wgsl: &Wgsl,
        entry_point: &str,
        mut variables: Vec<Variable>,
        on_lavapipe: bool,
    ) -> Result<Self> {
        let module = wgsl.parse()?;
        check_calls(wgsl, &module, entry_point, on_lavapipe)?;
        let info = wgsl.validate(&module)?;
        let is_compute = |entry: &&naga::EntryPoint| entry.stage == naga::ShaderStage::Compute;
        let mut entries = module.entry_points.iter().enumerate();
        let Some((index, entry)) = entries.find(|(_, e)| is_compute(e) && e.name == entry_point)
        else {
            let names: Vec<&str> =
                module.entry_points.iter().filter(is_compute).map(|e| &*e.name).collect();
            let message =
                format!("no compute entry point is called `{entry_point}`; it has {names:?}");
            return Err(wgsl.error(&message, []));
        };
        let uses = info.get_entry_point(index);
        let used =
            || module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());

        for (handle, global) in used() {
            let is_known = variables.iter().any(|it| global.name.as_ref() == Some(&it.name));
            let Some(at) = global.binding.filter(|_| !is_known) else { continue };
            let span = module.global_variables.get_span(handle);
            let refused = || wgsl.error("this kind of resource cannot be bound", [span]);
            variables.push(Variable::of(&module, global, at).ok_or_else(refused)?);
        }
        variables.sort_by_key(|it| (it.group, it.entry.binding));
        let position = |handle: naga::Handle<naga::GlobalVariable>| {
            let name = module.global_variables[handle].name.as_ref();
            variables.iter().position(|it| name == Some(&it.name))
        };
        let pairs = uses.sampling_set.iter();
        let sampled =
            pairs.filter_map(|pair| position(pair.image).zip(position(pair.sampler))).collect();
        let in_workgroup = || used().filter(|(_, global)| global.space == AddressSpace::WorkGroup);
        Ok(Self {
            variables,
            sampled,
            workgroup_size: entry.workgroup_size,
            size_is_overridden: entry.workgroup_size_overrides.is_some(),
            workgroup_bytes: in_workgroup()
                .map(|(_, global)| {
                    module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16)
                })
                .sum(),
            needs_zeros: in_workgroup()
                .any(|(handle, _)| wgsl.is_users(module.global_variables.get_span(handle))),
        })
    }

    /// naga checks none of these, and a browser would answer too late.
    pub fn check_limits(&self, label: &str, limits: &wgpu::Limits) -> Result<()> {
        let of_type =
            |is: fn(&BindingType) -> bool| self.variables.iter().filter(move |it| is(&it.entry.ty));
        let count = |is| of_type(is).count() as u32;
        let storage = count(|ty| {
            matches!(ty, BindingType::Buffer { ty: BufferBindingType::Storage { .. }, .. })
        });
        let uniforms =
            of_type(|ty| matches!(ty, BindingType::Buffer { ty: BufferBindingType::Uniform, .. }));
        let [x, y, z] = self.workgroup_size;
        check_limits! { label, limits;
            max_compute_workgroup_storage_size: self.workgroup_bytes,
            max_compute_invocations_per_workgroup: x.saturating_mul(y).saturating_mul(z),
            max_compute_workgroup_size_x: x,
            max_compute_workgroup_size_y: y,
            max_compute_workgroup_size_z: z,
            max_bind_groups: self.groups(),
            max_bindings_per_bind_group: self.variables.iter().map(|it| u64::from(it.entry.binding) + 1).max().unwrap_or(0),
            max_storage_buffers_per_shader_stage: storage,
            max_uniform_buffers_per_shader_stage: uniforms.clone().count() as u32,
            max_uniform_buffer_binding_size: uniforms.flat_map(|it| &it.contents).map(|it| it.fixed_bytes).max().unwrap_or(0),
            max_sampled_textures_per_shader_stage: count(|ty| matches!(ty, BindingType::Texture { .. })),
            max_storage_textures_per_shader_stage: count(|ty| matches!(ty, BindingType::StorageTexture { .. })),
            max_samplers_per_shader_stage: count(|ty| matches!(ty, BindingType::Sampler(_))),
        }
        Ok(())
    }

    /// Refuses a layout that no pipeline can have, in which these variables have `dynamic` offsets.
    pub fn check_layout(
        &self,
        label: &str,
        dynamic: &[usize],
        limits: &wgpu::Limits,
    ) -> Result<()> {
        let is_uniform = |&&k: &&usize| {
            let ty = self.variables[k].entry.ty;
            matches!(ty, BindingType::Buffer { ty: BufferBindingType::Uniform, .. })
        };
        let in_arrays =
            self.variables.iter().flat_map(|it| it.entry.count).map(|it| u64::from(it.get()));
        let uniforms = dynamic.iter().filter(is_uniform).count() as u32;
        check_limits! { label, limits;
            max_binding_array_elements_per_shader_stage: in_arrays.sum::<u64>(),
            max_dynamic_uniform_buffers_per_pipeline_layout: uniforms,
            max_dynamic_storage_buffers_per_pipeline_layout: dynamic.len() as u32 - uniforms,
        }
        Ok(())
    }

    /// How many bind groups it takes, gaps included.
    pub fn groups(&self) -> u32 {
        self.variables.last().map_or(0, |variable| variable.group.saturating_add(1))
    }
}

impl Variable {
    pub fn is_writable(&self) -> bool {
        match self.entry.ty {
            BindingType::Buffer { ty, .. } => ty == BufferBindingType::Storage { read_only: false },
            BindingType::StorageTexture { access, .. } => {
                access != wgpu::StorageTextureAccess::ReadOnly
            }
            _ => false,
        }
    }

    fn of(
        module: &naga::Module,
        global: &naga::GlobalVariable,
        at: naga::ResourceBinding,
    ) -> Option<Self> {
        let (inner, count) = match module.types[global.ty].inner {
            TypeInner::BindingArray { base, size: naga::ArraySize::Constant(count) } => {
                (&module.types[base].inner, Some::<NonZeroU32>(count))
            }
            TypeInner::BindingArray { .. } => return None,
            ref inner => (inner, None),
        };
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let ty = match (global.space, inner) {
            (AddressSpace::Uniform, _) => buffer(BufferBindingType::Uniform),
            (AddressSpace::Storage { access }, _) => buffer(BufferBindingType::Storage {
                read_only: !access.contains(StorageAccess::STORE),
            }),
            (_, &TypeInner::Image { dim, arrayed, class }) => texture_binding(dim, arrayed, class)?,
            (_, TypeInner::Sampler { comparison: true }) => {
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
            }
            (_, TypeInner::Sampler { .. }) => {
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
            }
            _ => return None,
        };
        let is_buffer = matches!(ty, BindingType::Buffer { .. });
        let visibility = wgpu::ShaderStages::COMPUTE;
        Some(Self {
            name: global.name.clone()?,
            group: at.group,
            entry: wgpu::BindGroupLayoutEntry { binding: at.binding, visibility, ty, count },
            contents: is_buffer.then(|| Contents::of(module, inner)),
        })
    }
}

/// Float textures start out unfilterable, which every format accepts.
fn texture_binding(dim: ImageDimension, arrayed: bool, class: ImageClass) -> Option<BindingType> {
    use wgpu::{StorageTextureAccess as Access, TextureSampleType as Sample};
    let view_dimension = match (dim, arrayed) {
        (ImageDimension::D1, _) => TextureViewDimension::D1,
        (ImageDimension::D2, false) => TextureViewDimension::D2,
        (ImageDimension::D2, true) => TextureViewDimension::D2Array,
        (ImageDimension::D3, _) => TextureViewDimension::D3,
        (ImageDimension::Cube, false) => TextureViewDimension::Cube,
        (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
    };
    let sampled = |sample_type, multisampled| BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled,
    };
    Some(match class {
        ImageClass::Sampled { kind: naga::ScalarKind::Sint, multi } => sampled(Sample::Sint, multi),
        ImageClass::Sampled { kind: naga::ScalarKind::Uint, multi } => sampled(Sample::Uint, multi),
        ImageClass::Sampled { multi, .. } => sampled(Sample::Float { filterable: false }, multi),
        ImageClass::Depth { multi } => sampled(Sample::Depth, multi),
        ImageClass::Storage { format, access } => BindingType::StorageTexture {
            access: match access {
                _ if access.contains(StorageAccess::ATOMIC) => Access::Atomic,
                StorageAccess::LOAD => Access::ReadOnly,
                StorageAccess::STORE => Access::WriteOnly,
                _ => Access::ReadWrite,
            },
            format: bridge::map_storage_format_from_naga(format),
            view_dimension,
        },
        ImageClass::External => return None,
    })
}
