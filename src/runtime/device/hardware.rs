//! What a device can do, and which tuning row suits it.

use super::identity::Identity;
use crate::tuning::{self, Kind, Room, Tile, Tuning};
use crate::wgpu;

/// The back ends whose compilers need a workaround.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Native,
    /// Firefox before 149 has no `workgroupUniformLoad` of an atomic, and Metal may lie below.
    Browser,
    /// Its compiler may move a load over a barrier, and naga 30 gives it only a ballot's first word.
    Metal,
    /// wgpu falls back on FXC, whose time grows with the square of a kernel's size.
    Direct3d,
}

impl Dialect {
    pub fn of(backend: wgpu::Backend) -> Self {
        match backend {
            wgpu::Backend::BrowserWebGpu => Self::Browser,
            wgpu::Backend::Metal => Self::Metal,
            wgpu::Backend::Dx12 => Self::Direct3d,
            _ => Self::Native,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    pub tuning: Tuning,
    pub dialect: Dialect,
    pub backend: wgpu::Backend,
    pub features: wgpu::Features,
    pub limits: wgpu::Limits,
    /// The narrowest and widest subgroup that a pipeline may get, if kernels may use subgroups.
    pub subgroups: Option<(u32, u32)>,
    /// Whether a browser says that its WGSL has `subgroup_id`. Every other back end has it.
    pub offers_subgroup_id: bool,
    pub single_pass: bool,
    /// Whether `single_pass` is off only until the self-check has passed it.
    pub awaits_check: bool,
    pub sample_sort: bool,
    /// Whether the driver is Mesa's for CPUs, which has lower limits on what it can compile.
    pub is_lavapipe: bool,
}

impl Hardware {
    pub fn of(device: &wgpu::Device) -> Self {
        let gpu = Identity::of(device);
        let is_software = gpu.is_software && !cfg!(feature = "_software_as_gpu");
        let tuning = if is_software { tuning::SOFTWARE } else { Tuning::of(gpu.vendor, &gpu.name) };
        // With subgroups, Mesa's compilers for Adreno and Mali run out of registers at any tile.
        let would_spill = ["turnip", "panvk"].iter().any(|name| gpu.driver.contains(name));
        Self {
            tuning,
            dialect: Dialect::of(gpu.backend),
            backend: gpu.backend,
            features: device.features(),
            limits: device.limits(),
            subgroups: Self::subgroups_of(device).filter(|_| !would_spill),
            offers_subgroup_id: gpu.offers_subgroup_id,
            // A software driver gives each core its own run of workgroups, so looking back from
            // the start of a run would recompute all the tiles before it.
            single_pass: !is_software && !gpu.may_fail_look_back(),
            awaits_check: !is_software && gpu.may_fail_look_back(),
            sample_sort: true,
            is_lavapipe: gpu.name.contains("llvmpipe"),
        }
    }

    /// The narrowest and widest subgroup, if the device has any that kernels can use.
    pub fn subgroups_of(device: &wgpu::Device) -> Option<(u32, u32)> {
        let (narrowest, widest) = Identity::of(device).subgroup_widths;
        let has_feature = device.features().contains(wgpu::Features::SUBGROUP);
        (has_feature && 4 <= narrowest && narrowest <= widest && widest <= 128)
            .then_some((narrowest, widest))
    }

    /// A device does not name its compiler, but only DXC offers subgroups.
    pub fn may_be_fxc(&self) -> bool {
        self.dialect == Dialect::Direct3d && !self.features.contains(wgpu::Features::SUBGROUP)
    }

    /// The greatest capacity of a sample sort of whole words. FXC would take half a minute to compile one.
    pub fn sampled_items(&self) -> u32 {
        if self.sample_sort && !self.may_be_fxc() { self.tuning.sampled_items } else { 0 }
    }

    pub fn is_browser(&self) -> bool {
        self.dialect == Dialect::Browser
    }

    pub fn may_be_metal(&self) -> bool {
        matches!(self.dialect, Dialect::Browser | Dialect::Metal)
    }

    /// Whether a ballot holds the votes of only the first 32 lanes.
    pub fn has_short_ballots(&self) -> bool {
        self.dialect == Dialect::Metal && cfg!(feature = "wgpu-30")
    }

    /// Up to this many workgroups are launched directly, even if a count on the GPU leaves some idle.
    pub fn direct_groups(&self) -> u32 {
        match self.dialect {
            Dialect::Browser => self.tuning.browser_direct_groups,
            _ => self.tuning.direct_groups,
        }
    }

    /// The tile of a kernel for `len` items of so many `words`.
    pub fn tile(&self, kind: Kind, words: u32, len: u32) -> Tile {
        let limits = &self.limits;
        let threads =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let kib = limits.max_compute_workgroup_storage_size / 1024;
        let caps = match self.dialect {
            Dialect::Browser => tuning::BROWSER,
            _ if self.may_be_fxc() => tuning::FXC,
            _ => &[],
        };
        let room = Room { threads: threads.max(256), kib };
        self.tuning.tile(caps, kind, words, len, room)
    }

    /// What storage and uniform bindings both accept as an offset.
    pub fn alignment(&self) -> u64 {
        self.storage_alignment().max(self.limits.min_uniform_buffer_offset_alignment.into())
    }

    pub fn storage_alignment(&self) -> u64 {
        self.limits.min_storage_buffer_offset_alignment.into()
    }

    /// The largest array that the crate can both allocate and bind.
    pub fn max_array_bytes(&self) -> u64 {
        self.max_binding_bytes().min(self.limits.max_buffer_size)
    }

    /// Kernels address a binding by a `u32` count of words, and bytes on some back ends.
    pub fn max_binding_bytes(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(u32::MAX.into())
    }
}
