//! Runs every primitive against its CPU reference, on a browser's WebGPU.

mod checks;
mod identity;
mod loading;
#[path = "../../../reference/mod.rs"]
mod reference;
mod trial;

use upsweep::wgpu::{self, Features};
use upsweep::{Context, Gpu};
use wasm_bindgen::prelude::*;

use trial::Trial;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Several tiles of every primitive, part of one tile, and nothing: counted on the GPU, and not.
const LENGTHS: [(u32, bool); 6] =
    [(20_011, true), (20_011, false), (201, true), (201, false), (0, true), (0, false)];

#[wasm_bindgen]
extern "C" {
    fn post(url: &str, body: &str);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// A device with WebGPU's default limits.
async fn open(required_features: Features, single_pass: bool) -> Result<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = instance.request_adapter(&Default::default()).await?;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = adapter.request_device(&descriptor).await?;
    Ok(Gpu::from_context(&Context::builder(&device).single_pass(single_pass).build(), &queue))
}

/// Runs `check` if its `name` contains `filter`, and posts the result.
async fn report(filter: &str, name: &str, check: impl Future<Output = Result>) {
    if name.contains(filter) {
        let start = now();
        match check.await {
            Ok(()) => post("/passed", &format!("{name} {:.1} s", (now() - start) / 1e3)),
            Err(error) => post("/failed", &format!("{name}: {error}")),
        }
    }
}

async fn run_all(filter: &str, is_chromium: bool) -> Result {
    // `Gpu::new` asks for what the adapter offers, which in Chromium must come to subgroups.
    let best = Gpu::new().await?;
    if is_chromium && !format!("{:?}", best.context()).contains("subgroups: Some") {
        return Err(format!("Chromium gave {:?}", best.context()).into());
    }
    let rejections = loading::rejections(best.context(), is_chromium);
    report(filter, "rejections (all features)", rejections).await;
    report(filter, "self_check (all features)", loading::self_check(&best)).await;
    report(filter, "missing_adapter_info (all features)", identity::missing_info()).await;
    report(filter, "phones (all features)", identity::phones(&best)).await;
    // Kernels take seconds to compile, so each option is met once and not in every pairing.
    for (path, fast) in [("all features, single pass", true), ("no features, multi-pass", false)] {
        let gpu =
            open(if fast { best.device().features() } else { Features::empty() }, fast).await?;
        for &(name, check) in checks::ALL {
            report(filter, &format!("{name} ({path})"), trial::run(&gpu, check, &LENGTHS)).await;
        }
    }
    Ok(())
}

/// Runs the checks whose names contain `filter`, and posts each result.
#[wasm_bindgen]
pub async fn run_checks(filter: String, is_chromium: bool) -> std::result::Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| post("/crashed", &panic.to_string())));
    run_all(&filter, is_chromium).await.map_err(|error| JsError::new(&error.to_string()))
}
