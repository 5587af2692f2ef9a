//! A device that can time a pass.

use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Context, ContextBuilder, Gpu, Plan, Slice};

use super::Result;

const RUNS: usize = 5;

/// About how long the shorter of two series takes.
const SERIES_MICROSECONDS: f64 = 500.0;

pub struct Rig {
    gpu: Gpu,
    builder: ContextBuilder,
    queries: wgpu::QuerySet,
    stamps: Slice<u64>,
    between_passes: bool,
}

impl Rig {
    pub async fn new(args: &[String]) -> Result<Self> {
        let given = |option: &str| args.iter().any(|arg| arg == option);
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;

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
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features | wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits,
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|it| it.to_string())?;

        let mut context = Context::builder(&device);
        if given("--single-pass") || given("--multi-pass") {
            context = context.single_pass(given("--single-pass"));
        }
        if given("--default-row") {
            context = context.tuned_for(0, "");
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
        let gpu = Gpu::from_context(&context.clone().build(), &queue);
        Ok(Self {
            gpu,
            builder: context,
            queries,
            stamps,
            between_passes: given("--between-passes"),
        })
    }

    pub fn name(&self) -> String {
        let info = self.gpu.device().adapter_info();
        format!("{}, {} {}, {}", info.name, info.driver, info.driver_info, info.backend)
    }

    pub fn limits(&self) -> wgpu::Limits {
        self.gpu.device().limits()
    }

    /// As the options ask.
    pub fn builder(&self) -> ContextBuilder {
        self.builder.clone()
    }

    /// A new context, with these entries of the tuning table replaced.
    pub fn tuned<'a>(
        &self,
        builder: ContextBuilder,
        entries: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Gpu> {
        let tune = |builder: ContextBuilder, (name, value)| builder.tune(name, value);
        let builder = entries.into_iter().try_fold(builder, tune)?;
        Ok(Gpu::from_context(&builder.build(), self.gpu.queue()))
    }

    /// The sizes among `args`, or else those of the `usual` that suit the device. One up to 31 is a
    /// power of two.
    pub fn sizes(&self, args: &[String], usual: &[u32]) -> Vec<u32> {
        let items = |size: u32| if size < 32 { 1 << size } else { size };
        let given = Vec::from_iter(args.iter().filter_map(|arg| arg.parse().ok()).map(items));
        let binding = self.limits().max_storage_buffer_binding_size;
        let fits = |&n: &u32| 16 * u64::from(n) <= binding && (n < 1 << 20 || !self.is_software());
        if given.is_empty() {
            usual.iter().copied().map(items).filter(fits).collect()
        } else {
            given
        }
    }

    fn is_software(&self) -> bool {
        self.gpu.device().adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The microseconds that one more call adds to a series.
    pub async fn time(&self, plan: &Plan) -> Result<f64> {
        let once = self.median(plan, 1).await?;
        if self.between_passes || self.is_software() {
            return Ok(once);
        }
        let calls = ((SERIES_MICROSECONDS / once) as u32).clamp(1, 50);
        Ok((self.median(plan, 3 * calls).await? - self.median(plan, calls).await?)
            / f64::from(2 * calls))
    }

    async fn median(&self, plan: &Plan, calls: u32) -> Result<f64> {
        let series = Plan::from_iter((0..calls).map(|_| plan));
        let mut times = [0.0; RUNS];
        for time in &mut times {
            *time = self.run(&series).await?;
        }
        times.sort_by(f64::total_cmp);
        Ok(times[RUNS / 2])
    }

    async fn run(&self, plan: &Plan) -> Result<f64> {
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
        let stamps = self.gpu.read(&self.stamps).await?;
        Ok((stamps[1] - stamps[0]) as f64 * f64::from(self.gpu.queue().get_timestamp_period())
            / 1e3)
    }
}
