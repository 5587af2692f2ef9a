//! The work of each frame: cull, sort from back to front, and draw what is left.

use upsweep::wgpu::util::{BufferInitDescriptor, DeviceExt, DrawIndirectArgs};
use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Context, Map, Plan, Predicate, RadixSort, Result, Scalar, Select, Slice};

use crate::camera::{FOCAL, Matrix};
use crate::canvas::FORMAT;
use crate::points::Point;

const IN_FRUSTUM: &str = "
    let clip = camera * vec4(x.position, 1.0);
    return all(abs(clip.xy) <= clip.ww) && clip.z >= 0.0;";
const DISTANCE: &str = "return (camera * vec4(x.position, 1.0)).w;";

/// A cloud that can be drawn from wherever its camera is at the time.
pub struct Layer {
    /// Leaves the points in view in `visible`, farthest first, and their number in `draw`.
    pub plan: Plan,
    visible: wgpu::Buffer,
    draw: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl Layer {
    /// Each of `points` will be a square that reaches `radius` from it.
    pub fn new(
        cx: &Context,
        points: &Slice<Point>,
        radius: f32,
        camera: &Scalar<Matrix>,
    ) -> Result<Self> {
        let device = cx.device();
        let cull = Select::new(cx, Predicate::<Point>::wgsl(IN_FRUSTUM).param::<Matrix>("camera"))?;
        let distance = Map::<Point, f32>::wgsl(DISTANCE).param::<Matrix>("camera");
        let sort = RadixSort::builder().descending().map(distance).build(cx)?;

        let visible = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("visible points"),
            size: u64::from(points.capacity().max(1)) * size_of::<Point>() as u64,
            usage: BufferUsages::STORAGE | BufferUsages::VERTEX,
            mapped_at_creation: false,
        });
        let draw = device.create_buffer_init(&BufferInitDescriptor {
            label: Some("draw arguments"),
            contents: DrawIndirectArgs { vertex_count: 4, ..Default::default() }.as_bytes(),
            usage: BufferUsages::STORAGE | BufferUsages::INDIRECT,
        });
        let instances =
            Scalar::at(&draw, std::mem::offset_of!(DrawIndirectArgs, instance_count) as u64);
        let in_view = Slice::new(&visible).with_len(&instances);
        let plan = (cull.bind(points, &in_view, &instances).arg("camera", camera).plan()?)
            .then(sort.bind(&in_view).arg("camera", camera).plan()?);

        let pipeline = pipeline(device, radius);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("camera"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: camera.buffer().as_entire_binding(),
            }],
        });
        Ok(Self { plan, visible, draw, pipeline, bind_group })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.visible.slice(..));
        pass.draw_indirect(&self.draw, 0);
    }
}

fn pipeline(device: &wgpu::Device, radius: f32) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("splat.wgsl"));
    let constants = &[("radius", f64::from(radius * FOCAL))];
    let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let points = wgpu::VertexBufferLayout {
        array_stride: size_of::<Point>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4],
    };
    let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("splats"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options.clone(),
            buffers: &[Some(points)],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options,
            targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
