//! Textures: as inputs, in operators and in kernels.

use upsweep::wgpu::TextureDimension::{self, D1, D2, D3};
use upsweep::wgpu::{self, TextureFormat, TextureUsages, TextureViewDimension as Shape};
use upsweep::{
    Action, Bins, Component, ForEach, Histogram, Indices, Kernel, Map, Monoid, Predicate, Reduce,
    Scan, Select, Texels, Transform,
};

use crate::reference;
use crate::support::{Path, REAL, Rig, Rng, assert_refused};

pub fn descriptor(
    dimension: TextureDimension,
    [width, height, depth_or_array_layers]: [u32; 3],
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
        #[cfg(not(feature = "wgpu-30"))]
        texture_binding_view_dimension: None,
    }
}

fn fill<T: bytemuck::Pod>(rig: &Rig, texture: &wgpu::Texture, mip_level: u32, texels: &[T]) {
    let size = texture.size().mip_level_size(mip_level, texture.dimension());
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(size.width * size_of::<T>() as u32),
        rows_per_image: Some(size.height),
    };
    let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
    rig.queue().write_texture(target, bytemuck::cast_slice(texels), layout, size);
}

pub fn image<T: bytemuck::Pod>(
    rig: &Rig,
    size: [u32; 2],
    format: TextureFormat,
    texels: &[T],
) -> wgpu::Texture {
    let texture = rig.device().create_texture(&descriptor(D2, [size[0], size[1], 1], format));
    fill(rig, &texture, 0, texels);
    texture
}

pub fn read<T: Component>(rig: &Rig, texels: Texels<T>, len: u32) -> Vec<[T; 4]> {
    let copy = Transform::<[T; 4]>::new(rig.context(), Map::wgsl("return x;")).unwrap();
    let output = rig.zeroed(len).unwrap();
    rig.run(&copy.bind(texels, &output).plan().unwrap()).unwrap();
    rig.read_blocking(&output).unwrap()
}

#[test]
fn texels_of_every_shape_and_level_come_in_order() {
    let (rig, mut rng) = (Path::PLAIN.rig(), Rng(7));
    for (dimension, size, level, len) in [
        (D1, [777, 1, 1], 0, 777),
        (D2, [37, 29, 1], 0, 37 * 29),
        (D2, [37, 29, 1], 2, 9 * 7),
        (D2, [13, 7, 5], 0, 13 * 7 * 5),
        (D2, [13, 7, 5], 1, 6 * 3 * 5),
        (D3, [13, 7, 5], 0, 13 * 7 * 5),
        (D3, [13, 7, 5], 1, 6 * 3 * 2),
    ] {
        let mut descriptor = descriptor(dimension, size, TextureFormat::Rgba32Uint);
        descriptor.mip_level_count = level + 1;
        let texture = rig.device().create_texture(&descriptor);
        let texels = Vec::from_iter((0..len).map(|_| [(); 4].map(|()| rng.word())));
        fill(&rig, &texture, level, &texels);
        assert_eq!(
            read(&rig, Texels::<u32>::new(&texture).mip(level), len),
            texels,
            "{size:?} at {level}"
        );
    }
}

#[test]
fn formats_give_their_shader_values() {
    let rig = Path::PLAIN.rig();
    let signed = image(&rig, [2, 1], TextureFormat::Rg8Sint, &[[-5i8, 6], [7, -128]]);
    assert_eq!(read(&rig, Texels::<i32>::new(&signed), 2), [[-5, 6, 0, 1], [7, -128, 0, 1]]);
    let normalised = image(&rig, [1, 1], TextureFormat::Bgra8Unorm, &[[255u8, 0, 0, 255]]);
    assert_eq!(read(&rig, Texels::<f32>::new(&normalised), 1), [[0.0, 0.0, 1.0, 1.0]]);
    let unfilterable =
        image(&rig, [1, 1], TextureFormat::Rgba32Float, &[[0.1f32, -2.0, 3e30, 4.0]]);
    assert_eq!(read(&rig, Texels::<f32>::new(&unfilterable), 1), [[0.1, -2.0, 3e30, 4.0]]);
    let depth = image(&rig, [2, 1], TextureFormat::Depth16Unorm, &[u16::MAX, 0]);
    assert_eq!(
        Vec::from_iter(read(&rig, Texels::<f32>::new(&depth), 2).iter().map(|t| t[0])),
        [1.0, 0.0]
    );
}

#[test]
fn reduces_a_full_hd_hdr_texture_without_a_copy() {
    let (rig, mut rng) = (Path::SUBGROUPS.private_rig(&REAL, |_| ()), Rng(8));
    // Powers of two from 1 to 8 as half floats, and one bright pixel near the end.
    let half = |exponent: u32| (15 + exponent as u16) << 10;
    let mut exponents = Vec::from_iter((0..1920 * 1080).map(|_| rng.below(4)));
    exponents[1920 * 1080 - 7] = 12;
    let texels = Vec::from_iter(exponents.iter().map(|&k| [half(k), half(0), 0, half(1)]));
    let texture = image(&rig, [1920, 1080], TextureFormat::Rgba16Float, &texels);

    let (sum, peak) = (rig.scalar(0.0).unwrap(), rig.scalar([0.0; 4]).unwrap());
    let luminance = Map::<[f32; 4], f32>::wgsl("return x.r + x.g;");
    let total = Reduce::builder(Monoid::sum()).map(luminance).build(rig.context()).unwrap();
    let brightest = Reduce::new(rig.context(), Monoid::max()).unwrap();
    rig.run(&total.bind(Texels::new(&texture), &sum).plan().unwrap()).unwrap();
    rig.run(&brightest.bind(Texels::new(&texture), &peak).plan().unwrap()).unwrap();

    let expected: u32 = exponents.iter().map(|k| (1 << k) + 1).sum();
    assert_eq!(rig.read_scalar_blocking(&sum), Ok(expected as f32));
    assert_eq!(rig.read_scalar_blocking(&peak), Ok([4096.0, 1.0, 0.0, 2.0]));
    assert!(rig.context().scratch_bytes() < 1 << 20);
}

#[test]
fn scans_and_selects_texels() {
    let (rig, mut rng) = (Path::SUBGROUPS_SINGLE_PASS.small_tiles().rig(), Rng(9));
    let reds = Vec::from_iter((0..71 * 53).map(|_| rng.word()));
    let texels = Texels::<u32>::new(&image(&rig, [71, 53], TextureFormat::R32Uint, &reds));
    let red = Map::<[u32; 4], u32>::wgsl("return x.r;");
    let (output, count) = (rig.zeroed(71 * 53).unwrap(), rig.scalar(0).unwrap());

    let scan = Scan::builder(Monoid::sum()).map(red.clone()).build(rig.context()).unwrap();
    rig.run(&scan.bind(&texels, &output).plan().unwrap()).unwrap();
    let totals = reference::running_totals(&reds, 0, u32::wrapping_add);
    assert_eq!(rig.read_blocking(&output).unwrap(), totals[1..]);

    let odd =
        Select::builder(Predicate::wgsl("return x % 2u == 1u;")).map(red).build(rig.context());
    rig.run(&odd.unwrap().bind(&texels, &output, &count).plan().unwrap()).unwrap();
    let expected = Vec::from_iter(reds.into_iter().filter(|red| red % 2 == 1));
    assert_eq!(rig.read_blocking(&output.with_len(&count)).unwrap(), expected);
}

/// A variable's name, its shape, its WGSL type and the size of its texture.
const KINDS: [(&str, Shape, &str, [u32; 3]); 6] = [
    ("line", Shape::D1, "texture_1d", [9, 1, 1]),
    ("plane", Shape::D2, "texture_2d", [8, 7, 1]),
    ("layers", Shape::D2Array, "texture_2d_array", [6, 5, 3]),
    ("volume", Shape::D3, "texture_3d", [4, 3, 2]),
    ("cube", Shape::Cube, "texture_cube", [10, 10, 6]),
    ("cubes", Shape::CubeArray, "texture_cube_array", [11, 11, 12]),
];

const SIZE_OF_KIND: &str = "
    switch x {
        case 0u { return vec3(textureDimensions(line), 1u, 1u); }
        case 1u { return vec3(textureDimensions(plane), 1u); }
        case 2u { return vec3(textureDimensions(layers), textureNumLayers(layers)); }
        case 3u { return textureDimensions(volume); }
        case 4u { return vec3(textureDimensions(cube), 6u); }
        default { return vec3(textureDimensions(cubes), 6u * textureNumLayers(cubes)); }
    }";

fn view(rig: &Rig, shape: Shape, size: [u32; 3]) -> wgpu::TextureView {
    let descriptor =
        descriptor(shape.compatible_texture_dimension(), size, TextureFormat::Rgba8Unorm);
    let texture = rig.device().create_texture(&descriptor);
    texture
        .create_view(&wgpu::TextureViewDescriptor { dimension: Some(shape), ..Default::default() })
}

#[test]
fn a_map_sees_the_size_of_all_six_kinds() {
    let rig = Path::PLAIN.rig();
    let map = Map::<u32, [u32; 3]>::wgsl(SIZE_OF_KIND);
    let map = KINDS.iter().fold(map, |map, &(name, shape, ..)| map.texture::<f32>(name, shape));
    let (measure, sizes) = (Transform::new(rig.context(), map).unwrap(), rig.zeroed(6).unwrap());
    let call = KINDS.iter().fold(measure.bind(Indices::new(6), &sizes), |call, kind| {
        call.arg(kind.0, &view(&rig, kind.1, kind.3))
    });
    rig.run(&call.plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&sizes).unwrap(), KINDS.map(|kind| kind.3));
}

#[test]
fn a_kernel_sees_the_size_of_all_six_kinds() {
    let rig = Path::PLAIN.rig();
    let declare = |(&(name, _, kind, _), k): (&(&str, Shape, &str, [u32; 3]), u32)| {
        format!("@group(1) @binding({k}) var {name}: {kind}<f32>;")
    };
    let source = String::from_iter(KINDS.iter().zip(0..).map(declare))
        + &format!("fn size_of(x: u32) -> vec3u {{ {SIZE_OF_KIND} }}")
        + "@group(0) @binding(0) var<storage, read_write> sizes: array<vec4u>;
        @compute @workgroup_size(6) fn main(@builtin(local_invocation_index) x: u32) {
            sizes[x] = vec4(size_of(x), 0u);
        }";
    let measure = Kernel::new(rig.context(), &source, "main").unwrap();
    let sizes = rig.zeroed::<[u32; 4]>(6).unwrap();
    let call = KINDS.iter().fold(measure.bind().arg("sizes", &sizes), |call, kind| {
        call.arg(kind.0, &view(&rig, kind.1, kind.3))
    });
    rig.run(&call.workgroups(1, 1, 1).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&sizes).unwrap(), KINDS.map(|(.., [x, y, z])| [x, y, z, 0]));
}

#[test]
fn samplers_filter_where_the_format_allows() {
    let rig = Path::PLAIN.rig();
    let map = Map::<f32, f32>::wgsl("return textureSampleLevel(ramp, how, vec2(x, 0.5), 0.0).r;");
    let map = map.texture::<f32>("ramp", Shape::D2).sampler("how");
    let sample = Transform::new(rig.context(), map).unwrap();
    let (at, output) = (rig.upload(&[0.25, 0.625, 0.75]).unwrap(), rig.zeroed(3).unwrap());
    let plan = |ramp: &wgpu::Texture, mag_filter| {
        let how =
            wgpu::SamplerDescriptor { mag_filter, min_filter: mag_filter, ..Default::default() };
        let call = sample.bind(&at, &output).arg("how", &rig.device().create_sampler(&how));
        call.arg("ramp", &ramp.create_view(&Default::default())).plan()
    };

    let halves = image(&rig, [2, 1], TextureFormat::R16Float, &[0u16, 0x4400]);
    let floats = image(&rig, [2, 1], TextureFormat::R32Float, &[0.0f32, 4.0]);
    for (ramp, filter, expected) in [
        (&halves, wgpu::FilterMode::Linear, [0.0, 3.0, 4.0]),
        (&floats, wgpu::FilterMode::Nearest, [0.0, 4.0, 4.0]),
    ] {
        rig.run(&plan(ramp, filter).unwrap()).unwrap();
        assert_eq!(rig.read_blocking(&output).unwrap(), expected);
    }
    assert_refused!(plan(&floats, wgpu::FilterMode::Linear), Argument, "`how`");
}

#[test]
fn a_kernel_samples_one_texture_and_writes_another() {
    let rig = Path::PLAIN.rig();
    let source = "
        @group(0) @binding(0) var source: texture_2d<f32>;
        @group(0) @binding(1) var how: sampler;
        @group(0) @binding(2) var doubled: texture_storage_2d<r32float, write>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
            let texel = textureSampleLevel(source, how, (vec2f(id.xy) + 0.5) / 2.0, 0.0);
            textureStore(doubled, id.xy, 2.0 * texel);
        }";
    let kernel = Kernel::new(rig.context(), source, "main").unwrap();
    let source = image(&rig, [2, 2], TextureFormat::R32Float, &[1.0f32, 2.0, 3.0, 4.0]);
    let mut descriptor = descriptor(D2, [2, 2, 1], TextureFormat::R32Float);
    descriptor.usage |= TextureUsages::STORAGE_BINDING;
    let doubled = rig.device().create_texture(&descriptor);

    let call = kernel.bind().workgroups(2, 2, 1);
    let call = call.arg("how", &rig.device().create_sampler(&Default::default()));
    let call = call.arg("source", &source.create_view(&Default::default()));
    rig.run(&call.arg("doubled", &doubled.create_view(&Default::default())).plan().unwrap())
        .unwrap();
    let expected = [2.0, 4.0, 6.0, 8.0].map(|red| [red, 0.0, 0.0, 1.0]);
    assert_eq!(read(&rig, Texels::<f32>::new(&doubled), 4), expected);
}

#[test]
fn unfit_textures_are_refused() {
    let rig = Path::PLAIN.rig();
    let copy = Transform::<[f32; 4]>::new(rig.context(), Map::wgsl("return x;")).unwrap();
    let output = rig.zeroed(16).unwrap();
    let plan = |texture: &wgpu::Texture| copy.bind(Texels::new(texture), &output).plan();
    let usual = descriptor(D2, [4, 4, 1], TextureFormat::Rgba8Unorm);
    let texture = |change: fn(&mut wgpu::TextureDescriptor<'_>)| {
        let mut descriptor = usual.clone();
        change(&mut descriptor);
        rig.device().create_texture(&descriptor)
    };

    let sealed = texture(|d| d.usage = TextureUsages::COPY_DST);
    assert_refused!(plan(&sealed), Usage, "`input`", "TEXTURE_BINDING");
    let integers = texture(|d| d.format = TextureFormat::R32Uint);
    assert_refused!(plan(&integers), Argument, "`input`", "u32", "f32");
    assert_refused!(plan(&texture(|d| d.size.width = 5)), TooSmall, "`output`", "16", "20");
    assert_refused!(plan(&rig.stranger().create_texture(&usual)), Argument, "`input`");

    let texture = texture(|_| ());
    assert_refused!(
        copy.bind(Texels::new(&texture).mip(1), &output).plan(),
        Argument,
        "mip level 1"
    );
    texture.destroy();
    assert_refused!(plan(&texture), Argument, "`input`");
}

#[test]
fn a_view_of_the_wrong_shape_is_refused() {
    let rig = Path::PLAIN.rig();
    let map = Map::<u32, u32>::wgsl("return textureDimensions(plane).x;");
    let width = Transform::new(rig.context(), map.texture::<f32>("plane", Shape::D2)).unwrap();
    let call = width.bind(Indices::new(1), &rig.zeroed(1).unwrap());
    assert_refused!(
        call.arg("plane", &view(&rig, Shape::D3, [2, 2, 2])).plan(),
        Argument,
        "`plane`"
    );
}

#[test]
fn a_histogram_reads_texels_through_a_map() {
    let rig = Path::SUBGROUPS.rig();
    let texels = Vec::from_iter((0..70 * 90u32).map(|i| [(i % 3 * 127) as u8, 0, 0, 255]));
    let texture = image(&rig, [70, 90], TextureFormat::Rgba8Unorm, &texels);
    let red = Map::<[f32; 4], f32>::wgsl("return x.r;");
    let (histogram, counts) =
        (Histogram::builder().map(red).build(rig.context()).unwrap(), rig.zeroed(4).unwrap());
    rig.run(&histogram.bind(Texels::new(&texture), &counts, Bins::even(0.0..1.0)).plan().unwrap())
        .unwrap();
    assert_eq!(rig.read_blocking(&counts).unwrap(), [2100, 2100, 0, 2100]);
}

#[test]
fn a_kernel_runs_over_a_texture_that_can_only_be_written() {
    let rig = Path::PLAIN.rig();
    let mut descriptor = descriptor(D2, [5, 3, 1], TextureFormat::R32Uint);
    descriptor.usage = TextureUsages::STORAGE_BINDING;
    let texels = Texels::<u32>::new(&rig.device().create_texture(&descriptor));
    let (ones, output) = (rig.upload(&[1u32; 16]).unwrap(), rig.zeroed::<u32>(16).unwrap());
    let kernel = Kernel::new(rig.context(), crate::kernel::MULTIPLY, "main").unwrap();
    let call = kernel.bind().arg("over", &ones).arg("output", &output).arg("by", 1u32);
    rig.run(&call.over(texels).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), Vec::from_iter((1..16).chain([0])));
}

/// Draws the number of each sample, plus ten times that of its column.
fn multisampled(rig: &Rig) -> wgpu::Texture {
    let (device, format) = (rig.device(), TextureFormat::Rgba16Float);
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    let texture =
        wgpu::TextureDescriptor { sample_count: 4, usage, ..descriptor(D2, [3, 2, 1], format) };
    let (texture, module) = (device.create_texture(&texture), &rig.module(
        "@vertex fn corner(@builtin(vertex_index) k: u32) -> @builtin(position) vec4f {
            return vec4(vec2f(vec2(k % 2u, k / 2u)) * 4.0 - 1.0, 0.0, 1.0);
        }
        @fragment fn number(@builtin(position) at: vec4f, @builtin(sample_index) k: u32) -> @location(0) vec4f {
            return vec4(f32(k) + 10.0 * floor(at.x));
        }",
    ));
    let (entry_point, compilation_options) = (None, wgpu::PipelineCompilationOptions::default());
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options,
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState { count: 4, ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    let (mut encoder, view) = (rig.encoder(), &texture.create_view(&Default::default()));
    let target = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    rig.queue().submit([encoder.finish()]);
    texture
}

#[test]
fn every_sample_of_a_multisampled_texture() {
    let rig = Path::PLAIN.rig();
    let (texture, output) = (multisampled(&rig), rig.zeroed(4).unwrap());
    let expected = (0..24).map(|i| [(i % 4 + i / 4 % 3 * 10) as f32; 4]);
    assert_eq!(read(&rig, Texels::<f32>::new(&texture), 24), Vec::from_iter(expected));

    let plan = |map: Map<u32, f32>| {
        let view = texture.create_view(&Default::default());
        Transform::new(rig.context(), map)?
            .bind(Indices::new(4), &output)
            .arg("image", &view)
            .plan()
    };
    let load = || Map::wgsl("return textureLoad(image, vec2(2, 1), x).r;");
    rig.run(&plan(load().multisampled_texture::<f32>("image")).unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), [20.0, 21.0, 22.0, 23.0]);
    assert_refused!(
        plan(load().texture::<f32>("image", Shape::D2)),
        Argument,
        "`.multisampled_texture`"
    );
}

#[test]
fn an_action_stores_to_a_texture() {
    let (rig, format) = (Path::PLAIN.rig(), TextureFormat::R32Uint);
    let built = |format| {
        let action = Action::<[u32; 4]>::wgsl("textureStore(image, vec2(i % 2u, i / 2u), x + 1u);");
        let write = wgpu::StorageTextureAccess::WriteOnly;
        ForEach::new(rig.context(), action.storage_texture("image", format, Shape::D2, write))
    };
    let target = |format| {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
        rig.device()
            .create_texture(&wgpu::TextureDescriptor { usage, ..descriptor(D2, [2, 2, 1], format) })
    };
    let (each, source, output) =
        (built(format).unwrap(), image(&rig, [2, 2], format, &[5, 6, 7, 8u32]), target(format));
    let plan = |from: &wgpu::Texture, to: &wgpu::Texture| {
        each.bind(Texels::new(from)).arg("image", &to.create_view(&Default::default())).plan()
    };
    rig.run(&plan(&source, &output).unwrap()).unwrap();
    assert_eq!(read(&rig, Texels::<u32>::new(&output), 4), [6, 7, 8, 9].map(|it| [it, 0, 0, 1]));

    assert_refused!(plan(&output, &output), Overlap, "`input`", "`image`");
    assert_refused!(plan(&output, &source), Usage, "`image`", "STORAGE_BINDING");
    assert_refused!(
        plan(&source, &target(TextureFormat::R32Float)),
        Argument,
        "`image`",
        "R32Uint"
    );
    assert_refused!(built(TextureFormat::Depth32Float), Argument, "`image`", "format");
}
