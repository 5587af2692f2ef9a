//! What a device can do, and which tuning row suits it.

use std::collections::HashMap;

use super::Word;
use crate::wgpu;

/// Picks tuning numbers. Every row is correct on every device that has room for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Nvidia,
    /// Its rows are small, since it spends longer compiling an unrolled kernel than running it.
    Software,
    Other,
}

/// What the compiler behind a back end cannot be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Native,
    /// Firefox before 149 has no `workgroupUniformLoad` of an atomic, and Chrome before 144 no
    /// `subgroup_id`. A device does not tell which browser it is in.
    Browser,
    /// naga 30's MSL drops all but the first word of a ballot.
    ShortBallots,
    /// wgpu falls back on FXC, whose time grows with the square of a kernel's size.
    Direct3d,
}

impl Dialect {
    pub fn of(backend: wgpu::Backend) -> Self {
        match backend {
            wgpu::Backend::BrowserWebGpu => Self::Browser,
            wgpu::Backend::Metal if cfg!(feature = "wgpu-30") => Self::ShortBallots,
            wgpu::Backend::Dx12 => Self::Direct3d,
            _ => Self::Native,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    pub class: Class,
    pub dialect: Dialect,
    pub backend: wgpu::Backend,
    pub features: wgpu::Features,
    pub limits: wgpu::Limits,
    /// The narrowest and widest subgroup that a pipeline may get, if kernels may use subgroups.
    pub subgroups: Option<(u32, u32)>,
    pub single_pass: bool,
    /// Tuning numbers that a test or a benchmark has replaced.
    pub overrides: HashMap<String, u32>,
}

impl Hardware {
    pub fn of(device: &wgpu::Device) -> Self {
        let (info, features) = (device.adapter_info(), device.features());
        let class = match (info.device_type, info.vendor) {
            (wgpu::DeviceType::Cpu, _) => Class::Software,
            (_, 0x10de) => Class::Nvidia,
            _ => Class::Other,
        };
        // Mesa's compiler for Adreno makes a loop of each shuffle, and then runs out of registers.
        let is_turnip = info.driver.contains("turnip");
        Self {
            class,
            dialect: Dialect::of(info.backend),
            backend: info.backend,
            features,
            limits: device.limits(),
            subgroups: Self::subgroups_of(device).filter(|_| !is_turnip),
            // A software driver gives each core its own run of workgroups, so looking back from
            // the start of a run would recompute all the tiles before it.
            single_pass: class != Class::Software,
            overrides: HashMap::new(),
        }
    }

    /// The narrowest and widest subgroup, if the device has any that kernels can use.
    pub fn subgroups_of(device: &wgpu::Device) -> Option<(u32, u32)> {
        let info = device.adapter_info();
        let has_feature = device.features().contains(wgpu::Features::SUBGROUP);
        Some((info.subgroup_min_size, info.subgroup_max_size))
            .filter(|&(narrowest, widest)| has_feature && narrowest >= 4 && widest <= 128)
    }

    /// A device does not name its compiler, but only DXC offers subgroups.
    pub fn may_be_fxc(&self) -> bool {
        self.dialect == Dialect::Direct3d && !self.features.contains(wgpu::Features::SUBGROUP)
    }

    /// `value`, unless a test or a benchmark has replaced it.
    pub fn tuned(&self, name: &str, value: u32) -> u32 {
        self.overrides.get(name).copied().unwrap_or(value)
    }

    /// Up to this many workgroups, launching idle ones costs less than an indirect dispatch.
    pub fn direct_groups(&self) -> u32 {
        // On an H100 an idle workgroup takes 0.6 ns, and an indirect dispatch 5.7 us extra.
        let groups = match self.class {
            Class::Nvidia => 10_000,
            Class::Other => 1024,
            Class::Software => 16,
        };
        // A lone workgroup may have no setup dispatch to write its grid.
        self.tuned("direct_groups", groups).max(1)
    }

    /// The threads of a kernel that looks back. On an H100, 512 halve the tiles and gain 5 to 10%.
    pub fn wide_workgroup(&self) -> u32 {
        let limits = &self.limits;
        let threads =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let has_room = threads >= 512 && limits.max_compute_workgroup_storage_size >= 32 << 10;
        if has_room && self.class == Class::Nvidia { 512 } else { 256 }
    }

    /// The workgroups of a kernel that loops over `tiles`: enough to fill a large GPU, and few
    /// enough that adding up their counts costs little.
    pub fn resident_groups(&self, tiles: &Word) -> Word {
        tiles.min(self.tuned("resident_groups", 528)).max(1)
    }

    /// What storage and uniform bindings both accept as an offset.
    pub fn alignment(&self) -> u64 {
        let limits = &self.limits;
        limits
            .min_storage_buffer_offset_alignment
            .max(limits.min_uniform_buffer_offset_alignment)
            .into()
    }

    /// The offset at which a storage binding that covers `offset` starts.
    pub fn binding_start(&self, offset: u64) -> u64 {
        offset - offset % u64::from(self.limits.min_storage_buffer_offset_alignment)
    }

    /// Kernels address a binding by a `u32` count of words, and bytes on some back ends.
    pub fn max_binding_bytes(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(u32::MAX.into())
    }
}
