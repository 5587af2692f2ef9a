//! A Vulkan driver's own account of the pipelines that it builds.

use ash::{Device, Entry, khr, vk};
use upsweep::__private::naga::AddressSpace;
use upsweep::__private::naga::back::spv;
use upsweep::__private::naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

use crate::{Result, Shader};

/// Drivers name their statistics as they like. These are Mesa's for AMD, Intel, Apple and Adreno,
/// and NVIDIA's own.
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

struct Driver {
    device: Device,
    executables: khr::pipeline_executable_properties::Device,
    /// Unloads the driver when dropped.
    _entry: Entry,
}

/// Prints a line for each shader, and returns those that spill.
pub fn compile(shaders: &[Shader]) -> Result<Vec<String>> {
    let driver = Driver::open()?;
    let mut faults = Vec::new();
    for shader in shaders {
        let statistics = driver.statistics(shader)?;
        let among = |names: &[&str]| {
            let is_among = |name: &str| names.iter().any(|other| other.eq_ignore_ascii_case(name));
            Vec::from_iter(statistics.iter().filter(|(name, _)| is_among(name)))
        };
        if among(&REGISTERS).is_empty() || among(&SPILLS).is_empty() {
            return Err(format!("no registers or spills are among {statistics:?}").into());
        }
        let shown = [among(&REGISTERS), among(&[LANES]), among(&LOOPS), among(&SPILLS)].concat();
        let shown = Vec::from_iter(shown.iter().map(|(name, value)| format!("{name} {value}")));
        let line = format!("{:34} {}", shader.name(), shown.join(", "));
        println!("{line}");
        if among(&SPILLS).iter().any(|(_, value)| *value > 0) {
            faults.push(line);
        }
    }
    Ok(faults)
}

impl Driver {
    /// With the features of wgpu's that change a kernel's code.
    fn open() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = vk::InstanceCreateInfo::default().application_info(&application);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [khr::pipeline_executable_properties::NAME, ash::ext::robustness2::NAME]
            .map(|name| name.as_ptr());
        let basic = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut robust =
            vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
        let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&basic)
            .push_next(&mut robust)
            .push_next(&mut executables);
        // SAFETY: Every structure outlives its call, and no object is ever destroyed.
        unsafe {
            let entry = Entry::load()?;
            let instance = entry.create_instance(&instance, None)?;
            let adapter = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let properties = instance.get_physical_device_properties(adapter);
            println!("{}", properties.device_name_as_c_str()?.to_string_lossy());
            let device = instance.create_device(adapter, &device, None)?;
            let executables = khr::pipeline_executable_properties::Device::new(&instance, &device);
            Ok(Self { device, executables, _entry: entry })
        }
    }

    fn statistics(&self, Shader { module, info, .. }: &Shader) -> Result<Vec<(String, u64)>> {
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
        let code = spv::write_vec(module, info, &options, None)?;
        let mut groups = [Vec::new(), Vec::new()];
        for (_, global) in module.global_variables.iter() {
            let Some(place) = global.binding else { continue };
            let kind = match global.space {
                AddressSpace::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
                _ => vk::DescriptorType::STORAGE_BUFFER,
            };
            let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind);
            let binding = binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE);
            groups[place.group as usize].push(binding.binding(place.binding));
        }

        let device = &self.device;
        // SAFETY: As in `open`. The code is valid, and a statistic is read in its own format.
        unsafe {
            let set = |group: usize| {
                let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&groups[group]);
                device.create_descriptor_set_layout(&set, None)
            };
            let sets = [set(0)?, set(1)?];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let module = vk::ShaderModuleCreateInfo::default().code(&code);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .flags(vk::PipelineShaderStageCreateFlags::ALLOW_VARYING_SUBGROUP_SIZE)
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(device.create_shader_module(&module, None)?)
                .name(c"main");
            let pipeline = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .layout(device.create_pipeline_layout(&layout, None)?)
                .stage(stage);
            let pipelines = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None)
                .map_err(|(_, error)| error)?;
            let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipelines[0]);
            let statistics = self.executables.get_pipeline_executable_statistics(&executable)?;
            let named = |statistic: &vk::PipelineExecutableStatisticKHR<'_>| {
                let value = match statistic.format {
                    vk::PipelineExecutableStatisticFormatKHR::BOOL32 => statistic.value.b32.into(),
                    vk::PipelineExecutableStatisticFormatKHR::FLOAT64 => statistic.value.f64 as u64,
                    _ => statistic.value.u64,
                };
                Ok((statistic.name_as_c_str()?.to_string_lossy().into(), value))
            };
            let pipeline = vk::PipelineInfoKHR::default().pipeline(pipelines[0]);
            let lanes =
                self.executables.get_pipeline_executable_properties(&pipeline)?[0].subgroup_size;
            statistics.iter().map(named).chain([Ok((LANES.into(), lanes.into()))]).collect()
        }
    }
}
