//! A device that can time a pass.

use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Context, Gpu, Plan, Slice};

use crate::Result;

const WARM_UPS: usize = 3;
const RUNS: usize = 15;

pub struct Rig {
    pub gpu: Gpu,
    queries: wgpu::QuerySet,
    stamps: Slice<u64>,
    between_passes: bool,
}

impl Rig {
    pub fn new(args: &[String]) -> Result<Self> {
        let given = |option: &str| args.iter().any(|arg| arg == option);
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        eprintln!("{} ({})", adapter.get_info().name, adapter.get_info().driver_info);

        let (mut features, mut limits) = (Context::features(&adapter), Context::limits(&adapter));
        if given("--default-device") {
            let wgpu::Limits { max_buffer_size, max_storage_buffer_binding_size, .. } = limits;
            features = wgpu::Features::empty();
            limits = wgpu::Limits {
                max_buffer_size,
                max_storage_buffer_binding_size,
                ..Default::default()
            };
        }
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: features | wgpu::Features::TIMESTAMP_QUERY,
                required_limits: limits,
                ..Default::default()
            }))?;

        let mut context = Context::builder(&device);
        if given("--single-pass") || given("--multi-pass") {
            context = context.single_pass(given("--single-pass"));
        }
        for (name, value) in args.iter().filter_map(|arg| arg.split_once('=')) {
            context = context.tune(name, value)?;
        }
        let ty = wgpu::QueryType::Timestamp;
        let queries =
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count: 2 });
        let stamps = Slice::new(&device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16,
            usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        }));
        let gpu = Gpu::from_context(&context.build(), &queue);
        Ok(Self { gpu, queries, stamps, between_passes: given("--between-passes") })
    }

    pub fn largest_binding(&self) -> u64 {
        self.gpu.device().limits().max_storage_buffer_binding_size
    }

    pub fn is_software(&self) -> bool {
        self.gpu.device().adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// In microseconds.
    pub fn median(&self, plan: &Plan) -> Result<f64> {
        let mut times =
            (0..WARM_UPS + RUNS).map(|_| self.time(plan)).collect::<Result<Vec<f64>>>()?;
        times[WARM_UPS..].sort_by(f64::total_cmp);
        Ok(times[WARM_UPS + RUNS / 2])
    }

    fn time(&self, plan: &Plan) -> Result<f64> {
        let stamped =
            |beginning_of_pass_write_index, end_of_pass_write_index| wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                    query_set: &self.queries,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                }),
            };
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        if self.between_passes {
            encoder.begin_compute_pass(&stamped(None, Some(0)));
            plan.record(&mut encoder);
            encoder.begin_compute_pass(&stamped(None, Some(1)));
        } else {
            plan.record(&mut encoder.begin_compute_pass(&stamped(Some(0), Some(1))));
        }
        encoder.resolve_query_set(&self.queries, 0..2, self.stamps.buffer(), 0);
        self.gpu.queue().submit([encoder.finish()]);
        let stamps = self.gpu.read_blocking(&self.stamps)?;
        Ok((stamps[1] - stamps[0]) as f64 * f64::from(self.gpu.queue().get_timestamp_period())
            / 1e3)
    }
}
