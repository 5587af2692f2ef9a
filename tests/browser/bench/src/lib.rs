//! The benchmark `gpu_time`, on a browser's WebGPU.

// The standard ones print nothing in wasm.
macro_rules! println {
    ($($part:tt)*) => { crate::log(&format!($($part)*)) };
}
macro_rules! eprintln {
    ($($part:tt)*) => { crate::error(&format!($($part)*)) };
}

#[path = "../../../../benches/cases/mod.rs"]
mod cases;
#[path = "../../../../benches/gpu_time/timings.rs"]
mod timings;

use upsweep::{Gpu, Plan};
use wasm_bindgen::prelude::*;

/// The calls over which the host's time is averaged.
const CALLS: u32 = 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn log(line: &str);

    #[wasm_bindgen(js_namespace = console)]
    fn error(line: &str);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// Timestamps show only the GPU's time, so this says when the host would not keep up with it.
fn compare_host(gpu: &Gpu, plan: &Plan, gpu_time: f64) {
    let series = Plan::from_iter((0..CALLS).map(|_| plan));
    let start = now();
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    series.record(&mut encoder);
    gpu.queue().submit([encoder.finish()]);
    let host_time = (now() - start) * 1e3 / f64::from(CALLS);
    if host_time > gpu_time {
        eprintln!("  the host is the bottleneck: {host_time:.1} µs to encode and submit a call");
    }
}

/// Takes the arguments of `gpu_time`.
#[wasm_bindgen]
pub async fn run_bench(args: Vec<String>) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    if args.iter().any(|arg| arg == "--host") {
        return Err(JsError::new("--host works only in the native benchmark"));
    }
    let run = async { timings::report(&cases::Rig::new(&args).await?, &args, compare_host).await };
    run.await.map_err(|error| JsError::new(&error.to_string()))
}
