//! Times recorded work. lampshade opens its own passes, so the timestamps come from an empty pass
//! on either side, as with `gpu_time --between-passes`.

use lampshade::{Context, Error};
use wgpu::{Buffer, BufferUsages, CommandEncoder};

const WARM_UPS: usize = 3;
const RUNS: usize = 15;

pub struct Rig {
    pub cx: Context,
    queries: wgpu::QuerySet,
    resolved: Buffer,
    readback: Buffer,
}

fn buffer(cx: &Context, size: u64, usage: BufferUsages) -> Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    cx.device.create_buffer(&descriptor)
}

impl Rig {
    pub fn new() -> Result<Self, Error> {
        let cx = pollster::block_on(Context::init())?;
        let ty = wgpu::QueryType::Timestamp;
        Ok(Self {
            queries: cx.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty,
                count: 2,
            }),
            resolved: buffer(&cx, 16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readback: buffer(&cx, 16, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            cx,
        })
    }

    pub fn storage(&self, words: u32) -> Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        buffer(&self.cx, 4 * u64::from(words), usage)
    }

    /// Prints the median time of `work`, or on standard error why lampshade refuses it.
    pub fn report(
        &self,
        case: &str,
        n: u32,
        work: impl FnMut(&mut CommandEncoder) -> Result<(), Error>,
    ) {
        self.report_after(case, n, |_| (), work);
    }

    /// As [`report`](Self::report), with `reset` untimed before each run.
    pub fn report_after(
        &self,
        case: &str,
        n: u32,
        reset: impl Fn(&mut CommandEncoder),
        mut work: impl FnMut(&mut CommandEncoder) -> Result<(), Error>,
    ) {
        let run = |_| {
            let mut encoder = self.cx.device.create_command_encoder(&Default::default());
            reset(&mut encoder);
            self.finish(encoder);
            self.time(&mut work)
        };
        match (0..WARM_UPS + RUNS).map(run).collect::<Result<Vec<f64>, Error>>() {
            Ok(mut times) => {
                times[WARM_UPS..].sort_by(f64::total_cmp);
                println!("lampshade,{case},{n},{:.1}", times[WARM_UPS + RUNS / 2]);
            }
            Err(error) => eprintln!("lampshade refuses {case} of {n} items: {error}"),
        }
    }

    /// In microseconds.
    fn time(
        &self,
        work: impl FnOnce(&mut CommandEncoder) -> Result<(), Error>,
    ) -> Result<f64, Error> {
        let mut encoder = self.cx.device.create_command_encoder(&Default::default());
        self.stamp(&mut encoder, 0);
        work(&mut encoder)?;
        self.stamp(&mut encoder, 1);
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, None);
        encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., Result::unwrap);
        self.finish(encoder);
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(
            &self.readback.get_mapped_range(..).expect("it is mapped"),
        );
        self.readback.unmap();
        Ok((end - start) as f64 * f64::from(self.cx.queue.get_timestamp_period()) / 1e3)
    }

    fn stamp(&self, encoder: &mut CommandEncoder, index: u32) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
        });
    }

    fn finish(&self, encoder: CommandEncoder) {
        self.cx.queue.submit([encoder.finish()]);
        self.cx.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device answers");
    }
}
