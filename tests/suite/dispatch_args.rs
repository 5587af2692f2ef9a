//! Counts that drive the application's own dispatches and draws.

use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Context, DispatchArgs, Indices, Predicate, Scalar, Select, Slice, Texels};

use crate::support::{Case, Exercise, Path, assert_refused, buffer};
use crate::{hardships, textures};

const LIMIT: u32 = 17;

pub fn exercise(cx: &Context) -> Exercise {
    let size = DispatchArgs::new(cx).unwrap();
    Box::new(move |t| {
        let (input, len) = (t.indices("input"), t.case.len);
        let per_group = t.rng.pick(&[128, 256, 1000, u32::MAX]);
        let groups = len.div_ceil(per_group);
        let limit = t.rig.device().limits().max_compute_workgroups_per_dimension;
        let args = t.result("args", [groups.min(limit), groups.div_ceil(limit).max(1), 1]);
        let call = size.bind(&input, per_group, &args);
        if t.rng.one_in(2) { call.len(&t.result("len", len)).plan() } else { call.plan() }
    })
}

#[test]
fn counts_workgroups_and_folds_them() {
    for path in [Path::PLAIN, Path::PLAIN.folded_at(LIMIT)] {
        let rig = path.rig();
        let size = exercise(rig.context());
        rig.fuzz(30, &size);
        (LIMIT * 128..=LIMIT * 128 + 1).for_each(|len| rig.check(Case::of(len), &size));
    }
}

#[test]
#[ignore = "slow"]
fn shared_buffers_and_misuse() {
    hardships::shared_buffers(exercise);
    hardships::misuse(exercise);
}

#[test]
fn the_longest_length_does_not_overflow() {
    let rig = Path::PLAIN.rig();
    let (size, args) = (DispatchArgs::new(rig.context()).unwrap(), rig.scalar([0; 3]).unwrap());
    let all = Indices::new(u32::MAX).with_len(&rig.scalar(u32::MAX).unwrap());
    rig.run(&size.bind(&all, 64, &args).plan().unwrap()).unwrap();
    assert_eq!(rig.read_scalar_blocking(&args), Ok([65_535, 1025, 1]));
    assert_refused!(
        size.bind(&all, 1, &args).plan(),
        Limit,
        "max_compute_workgroups_per_dimension"
    );
    assert_refused!(size.bind(&all, 0, &args).plan(), Argument, "`items_per_group`");
}

#[test]
fn a_count_drives_the_applications_pipeline() {
    let rig = Path::PLAIN.folded_at(LIMIT).rig();
    let mark = format!(
        "@group(0) @binding(0) var<storage, read_write> marks: array<u32>;
        @group(0) @binding(1) var<storage> len: u32;
        @compute @workgroup_size(8)
        fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {{
            let i = (id.y * {LIMIT}u + id.x) * 8u + thread;
            if i < len {{ marks[i] += 1u; }}
        }}"
    );
    let size = DispatchArgs::new(rig.context()).unwrap();
    let args = buffer(rig.device(), 16, BufferUsages::STORAGE | BufferUsages::INDIRECT);
    for count in [0, 9, 8 * LIMIT + 1, u32::MAX] {
        let (marks, len) = (rig.zeroed::<u32>(1000).unwrap(), rig.scalar(0).unwrap());
        let live = marks.take(900).with_len(&rig.scalar(count).unwrap());
        let mut encoder = rig.encoder();
        size.bind(&live, 8, &Scalar::at(&args, 4)).len(&len).record(&mut encoder).unwrap();
        rig.pass_of(&mut encoder, &mark, &[marks.buffer(), len.buffer()])
            .dispatch_workgroups_indirect(&args, 4);
        rig.queue().submit([encoder.finish()]);
        let expected = Vec::from_iter((0..1000).map(|i| u32::from(i < count.min(900))));
        assert_eq!(rig.read_blocking(&marks).unwrap(), expected);
    }
}

/// Each instance is a point on its pixel of a 64 by 64 picture, coloured by its place in the draw.
const POINTS: &str = "
    @group(0) @binding(0) var<storage> pixels: array<u32>;
    struct Point { @builtin(position) at: vec4f, @location(0) @interpolate(flat) colour: u32 }

    @vertex fn vertex(@builtin(instance_index) k: u32) -> Point {
        let at = (vec2f(vec2(pixels[k] % 64u, pixels[k] / 64u)) + 0.5) / 32.0;
        return Point(vec4(at.x - 1.0, 1.0 - at.y, 0.0, 1.0), k + 1u);
    }

    @fragment fn fragment(point: Point) -> @location(0) u32 { return point.colour; }";

#[test]
fn a_selection_counts_straight_into_a_draw() {
    let rig = Path::SUBGROUPS.rig();
    let (device, format) = (rig.device(), wgpu::TextureFormat::R32Uint);
    let disc = "let d = vec2i(vec2(x % 64u, x / 64u)) - 32; return dot(d, d) < 400;";
    let select = Select::new(rig.context(), Predicate::wgsl(disc)).unwrap();
    let draw =
        buffer(device, 16, BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST);
    rig.write(&Slice::new(&draw), &[1u32, 4096, 0, 0]).unwrap();
    let pixels = rig.zeroed::<u32>(4096).unwrap();

    let module = &rig.module(POINTS);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: pixels.buffer().as_entire_binding(),
        }],
    });
    let mut descriptor = textures::descriptor(wgpu::TextureDimension::D2, [64, 64, 1], format);
    descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
    let picture = device.create_texture(&descriptor);

    let mut encoder = rig.encoder();
    select.bind(Indices::new(4096), &pixels, &Scalar::at(&draw, 4)).record(&mut encoder).unwrap();
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &picture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw_indirect(&draw, 0);
    drop(pass);
    rig.queue().submit([encoder.finish()]);

    let mut drawn = 0;
    let expected = (0..4096i32).map(|k| {
        let inside = (k % 64 - 32).pow(2) + (k / 64 - 32).pow(2) < 400;
        drawn += u32::from(inside);
        [if inside { drawn } else { 0 }, 0, 0, 1]
    });
    assert_eq!(textures::read(&rig, Texels::<u32>::new(&picture), 4096), Vec::from_iter(expected));
}
