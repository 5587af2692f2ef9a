//! The adapters that tests run on.

use std::sync::{LazyLock, OnceLock};

use upsweep::wgpu::{self, Features, Limits};

/// An adapter of an instance.
pub struct Machine {
    pub adapter: wgpu::Adapter,
    stranger: OnceLock<wgpu::Device>,
}

/// The adapter that wgpu's environment variables pick.
pub static REAL: LazyLock<Machine> = LazyLock::new(|| {
    Machine::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env())
});

/// Validates everything, takes buffers of any size, and runs no shader.
pub static NOOP: LazyLock<Machine> = LazyLock::new(|| {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    let limits = Limits {
        max_buffer_size: 1 << 52,
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_storage_size: 32 << 10,
        max_binding_array_elements_per_shader_stage: 8,
        ..Limits::default()
    };
    descriptor.backend_options.noop.limits = Some(limits);
    Machine::new(descriptor)
});

impl Machine {
    pub fn new(descriptor: wgpu::InstanceDescriptor) -> Self {
        let instance = wgpu::Instance::new(descriptor);
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .expect("the tests need an adapter: install a GPU driver, or Mesa's lavapipe");
        Self { adapter, stranger: OnceLock::new() }
    }

    /// A new device.
    pub fn open(&self, features: Features, limits: Limits) -> (wgpu::Device, wgpu::Queue) {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features,
            required_limits: limits,
            ..Default::default()
        };
        pollster::block_on(self.adapter.request_device(&descriptor)).expect("a device opens")
    }

    /// One device that no rig uses.
    pub fn stranger(&self) -> &wgpu::Device {
        self.stranger.get_or_init(|| self.open(Features::empty(), Limits::default()).0)
    }
}
