//! Draws a histogram in an egui paint callback, with no window, and checks every pixel.

mod bars;
mod chart;
mod headless;

use egui::{Color32, Rect, pos2};
use egui_wgpu::{Callback, Renderer, RendererOptions};
use upsweep::{Gpu, Result};

use bars::Bars;
use chart::Chart;
use headless::{FORMAT, WIDTH};

const SAMPLES: u32 = 10_000;
const BINS: u32 = 32;
const CHART: Rect = Rect::from_min_max(pos2(40.0, 8.0), pos2(168.0, 72.0));

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let egui = egui::Context::default();
    let mut renderer = Renderer::new(gpu.device(), FORMAT, RendererOptions::PREDICTABLE);
    let data = gpu.zeroed(SAMPLES)?;
    chart::install(&mut renderer, gpu.context(), &data, Bars::new(&gpu, BINS, FORMAT)?)?;

    // The data changes, so a frame that shows the one before it fails.
    let curves: [fn(f32) -> f32; 3] = [f32::sqrt, |x| x * x, |x| (x * 5.0).sin()];
    for curve in curves {
        let samples = Vec::from_iter((0..SAMPLES).map(|i| curve(i as f32 / SAMPLES as f32)));
        gpu.write(&data, &samples)?;
        let pixels = headless::frame(&gpu, &egui, &mut renderer, |ui| {
            ui.painter().rect_filled(CHART.expand(WIDTH as f32), 0.0, Color32::BLUE);
            ui.painter().add(Callback::new_paint_callback(CHART, Chart));
        })?;
        compare(&samples, &pixels);
    }
    Ok(())
}

fn compare(samples: &[f32], pixels: &[[u8; 4]]) {
    let mut counts = [0u32; BINS as usize];
    for sample in samples.iter().filter(|&sample| (0.0..1.0).contains(sample)) {
        counts[(sample * BINS as f32) as usize] += 1;
    }
    let peak = counts.into_iter().fold(0, u32::max);

    let mut in_bars = 0;
    for (i, pixel) in (0..).zip(pixels) {
        let centre = pos2((i % WIDTH) as f32 + 0.5, (i / WIDTH) as f32 + 0.5);
        let bin = ((centre.x - CHART.left()) / CHART.width() * BINS as f32) as usize;
        let height = (CHART.bottom() - centre.y) / CHART.height() * peak as f32;
        let is_bar = CHART.contains(centre) && height < counts[bin] as f32;
        let expected = if is_bar { Color32::WHITE } else { Color32::BLUE };
        assert_eq!(*pixel, expected.to_array(), "the pixel at {centre}");
        in_bars += u32::from(is_bar);
    }
    assert!(in_bars > 0, "no bar was drawn");
    println!("{} pixels match, {in_bars} of them in bars", pixels.len());
}
