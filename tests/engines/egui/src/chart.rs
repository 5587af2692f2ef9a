//! What an application needs to show a histogram of data that is on the GPU.

use egui::PaintCallbackInfo;
use egui_wgpu::{CallbackResources, CallbackTrait, Renderer, ScreenDescriptor};
use upsweep::{Bins, Context, Histogram, Monoid, Plan, Reduce, Result, Slice};
use wgpu::{CommandBuffer, CommandEncoder, Device, Queue, RenderPass};

use crate::bars::Bars;

pub fn install(renderer: &mut Renderer, cx: &Context, data: &Slice<f32>, bars: Bars) -> Result<()> {
    let count = Histogram::new(cx)?.bind(data, &bars.counts, Bins::even(0.0..1.0)).plan()?;
    let peak = Reduce::new(cx, Monoid::max())?.bind(&bars.counts, &bars.peak).plan()?;
    // Resources are found by type, so a bare `Plan` could clash with another widget's.
    renderer.callback_resources.insert(Resources(count.then(peak), bars));
    Ok(())
}

struct Resources(Plan, Bars);
pub struct Chart;

impl CallbackTrait for Chart {
    fn prepare(
        &self,
        _: &Device,
        _: &Queue,
        _: &ScreenDescriptor,
        encoder: &mut CommandEncoder,
        all: &mut CallbackResources,
    ) -> Vec<CommandBuffer> {
        all.get::<Resources>().expect("installed").0.record(encoder);
        Vec::new()
    }

    fn paint(&self, _: PaintCallbackInfo, pass: &mut RenderPass<'static>, all: &CallbackResources) {
        all.get::<Resources>().expect("installed").1.draw(pass);
    }
}
