//! Exposes an HDR texture for its median brightness, and writes `auto_exposure.png`: before above,
//! after below.
//!
//! A histogram of the texture, its running total and a search give the median. It stays on the GPU,
//! where the tone map reads it as a parameter.

use upsweep::wgpu::{self, util::DeviceExt};
use upsweep::{Bins, Gpu, Histogram, Map, Monoid, Scan, SortedSearch, Texels, Transform};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 240;
const PIXELS: u32 = WIDTH * HEIGHT;

/// The histogram spans so many stops on either side of middle grey.
const STOPS: f32 = 16.0;
const BINS: u32 = 256;

/// How many stops a texel lies above middle grey. Those off the scale count at its ends.
const BRIGHTNESS: &str = "
    let luminance = dot(x.rgb, vec3(0.2126, 0.7152, 0.0722));
    return clamp(log2(max(luminance, 1e-9) / 0.18), -stops, stops - 0.01);";

/// Brings the bin `median` to middle grey, and then applies Reinhard's curve and gamma.
const TONE_MAP: &str = "
    let exposed = x.rgb * exp2(stops - f32(median) * stops_per_bin);
    return pack4x8unorm(vec4(pow(exposed / (1.0 + exposed), vec3(1.0 / 2.2)), 1.0));";

/// Hills at night, under a moon that is thousands of times brighter than they are.
pub fn scene() -> Vec<[f32; 4]> {
    let texel = |x: f32, y: f32| {
        let ridge = |k: f32| {
            0.45 + 0.13 * k + 0.06 * (x * (3.0 + k) + 2.0 * k).sin() + 0.015 * (x * 17.0 + k).sin()
        };
        let from_moon = (x - 1.9).hypot(y - 0.22);
        let (colour, light) = match (0..4u8).rfind(|&k| y > ridge(k.into())) {
            Some(k) => ([0.5, 0.9, 0.8], 0.002 * y / 2f32.powi(k.into())),
            None if from_moon < 0.07 => ([1.0, 0.95, 0.8], 8.0),
            None => ([0.4 + y, 0.6, 1.3 - y], 0.001 + 0.005 * y + 0.0002 / from_moon.powi(2)),
        };
        [colour[0] * light, colour[1] * light, colour[2] * light, 1.0]
    };
    let unit = |pixels: u32| pixels as f32 / HEIGHT as f32;
    (0..PIXELS).map(|i| texel(unit(i % WIDTH), unit(i / WIDTH))).collect()
}

/// Returns the exposure in stops, and RGBA pixels without it and then with it.
fn expose(gpu: &Gpu, texture: &wgpu::Texture) -> Result<(f32, Vec<u32>)> {
    let (cx, stops_per_bin) = (gpu.context(), 2.0 * STOPS / BINS as f32);
    let brightness = Map::<[f32; 4], f32>::wgsl(BRIGHTNESS).constant("stops", STOPS);
    let histogram = Histogram::builder().map(brightness).build(cx)?;
    let accumulate = Scan::inclusive(cx, Monoid::sum())?;
    let search = SortedSearch::lower_bound(cx)?;
    let tone_map = Map::<[f32; 4], u32>::wgsl(TONE_MAP)
        .constant("stops", STOPS)
        .constant("stops_per_bin", stops_per_bin)
        .param::<u32>("median");
    let tone_map = Transform::new(cx, tone_map)?;

    let texels = Texels::<f32>::new(texture);
    let (counts, half, median) = (gpu.zeroed(BINS)?, gpu.upload(&[PIXELS / 2])?, gpu.zeroed(1)?);
    let pixels = gpu.zeroed(2 * PIXELS)?;
    let (before, after) = (pixels.range(..PIXELS), pixels.range(PIXELS..));
    let plan = (histogram.bind(&texels, &counts, Bins::even(-STOPS..STOPS)).plan()?)
        .then(accumulate.bind(&counts, &counts).plan()?)
        .then(search.bind(&counts, &half, &median).plan()?)
        .then(tone_map.bind(&texels, &before).arg("median", BINS / 2).plan()?)
        .then(tone_map.bind(&texels, &after).arg("median", &median.first()).plan()?);
    gpu.run(&plan)?;

    let exposure = STOPS - gpu.read_scalar_blocking(&median.first())? as f32 * stops_per_bin;
    Ok((exposure, gpu.read_blocking(&pixels)?))
}

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let descriptor = wgpu::TextureDescriptor {
        label: Some("scene"),
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        #[cfg(not(feature = "wgpu-30"))]
        texture_binding_view_dimension: None,
    };
    let scene = scene();
    let (order, bytes) = (Default::default(), bytemuck::cast_slice(&scene));
    let texture = gpu.device().create_texture_with_data(gpu.queue(), &descriptor, order, bytes);

    let (exposure, pixels) = expose(&gpu, &texture)?;
    lodepng::encode32_file("auto_exposure.png", &pixels, WIDTH as usize, 2 * HEIGHT as usize)?;
    println!("exposed by {exposure:+} stops into auto_exposure.png");
    Ok(())
}
