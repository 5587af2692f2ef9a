//! What an application can learn at load time.

use upsweep::{Context, Error, Gpu, Kernel, Monoid, Reduce};

use crate::Result;

/// The crate leaves an override to the browser if a local has its name.
const UNSET_OVERRIDE: &str = "
    override factor: u32;
    @group(0) @binding(0) var<storage, read_write> data: u32;
    fn scale(factor: u32) { data *= factor; }
    @compute @workgroup_size(1) fn main() { scale(factor); }";

const DIVERGENT_BARRIER: &str = "
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
        if i > 0u { workgroupBarrier(); }
    }";

/// Shaders that naga accepts and the browser does not are reported, once for each build.
pub async fn rejections(cx: &Context, checks_uniformity: bool) -> Result {
    let mut cases = vec![(UNSET_OVERRIDE, "factor"), (UNSET_OVERRIDE, "factor")];
    if checks_uniformity {
        cases.push((DIVERGENT_BARRIER, "line 3: if i > 0u"));
    }
    for (wgsl, cause) in cases {
        Kernel::new(cx, wgsl, "main")?;
        match cx.compiled().await {
            Err(Error::Shader { what, message, .. })
                if what.contains("kernel `main`") && message.contains(cause) => {}
            other => return Err(format!("{other:?} does not mention {cause}").into()),
        }
        Reduce::new(cx, Monoid::<u32>::sum())?;
        cx.compiled().await?;
    }
    Ok(())
}

pub async fn self_check(gpu: &Gpu) -> Result {
    let builder = Context::builder(gpu.device()).single_pass(true);
    let (_, report) = builder.self_check(gpu.queue()).await?;
    if report.failed.is_empty() && report.passed.contains(&"single_pass") {
        return Ok(());
    }
    Err(report.to_string().into())
}
