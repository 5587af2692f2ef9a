//! Culls and sorts instances for each camera of a headless bevy application, and checks the result.

mod check;
mod cull;
mod headless;

use bevy_app::App;
use bevy_core_pipeline::{Core3d, Core3dSystems};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_render::render_resource::StorageBuffer;
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::{Render, RenderApp, RenderStartup, RenderSystems};
use bevy_transform::components::Transform;
use upsweep::{Gpu, Slice};

use check::Seen;
use cull::{Instance, Planned, Scene};
use headless::camera;

fn main() -> Result {
    let mut app = headless::app();
    app.sub_app_mut(RenderApp)
        .init_resource::<Planned>()
        .add_systems(RenderStartup, cull::build)
        .add_systems(Render, cull::plan.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(Core3d, cull::record.before(Core3dSystems::Prepass));

    let world = app.sub_app(RenderApp).world();
    let device = world.resource::<RenderDevice>().wgpu_device();
    let gpu = Gpu::from_device(device, world.resource::<RenderQueue>());
    app.sub_app_mut(RenderApp)
        .insert_resource(Seen { gpu, orders: Vec::new(), plans: 0 })
        .add_systems(Render, check::count_plans.after(cull::plan))
        .add_systems(Core3d, check::keep.in_set(Core3dSystems::MainPass));

    let instances = set_scene(&mut app, 5_000)?;
    let first = app.world_mut().spawn(camera(Vec3::new(0.0, 3.0, 30.0), Vec3::ZERO)).id();
    frames(&mut app, &instances, &[first], 1)?;

    // Bevy replaces its buffer of views to make room for a second.
    let second = app.world_mut().spawn(camera(Vec3::new(-9.0, 0.0, 2.0), Vec3::X)).id();
    frames(&mut app, &instances, &[first, second], 2)?;

    app.world_mut().entity_mut(first).insert(Transform::from_xyz(20.0, -5.0, 10.0));
    frames(&mut app, &instances, &[first, second], 2)?;

    let instances = set_scene(&mut app, 50_000)?;
    frames(&mut app, &instances, &[first, second], 3)
}

/// Uploads `n` instances with bevy's own `StorageBuffer`, so the layout is not of upsweep's making.
fn set_scene(app: &mut App, n: u32) -> Result<Vec<Instance>> {
    let mut state = n;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 24) as f32
    };
    let instances = Vec::from_iter((0..n).map(|_| Instance {
        colour: Vec3::new(random(), random(), random()),
        position: Vec3::new(random(), random(), random()) * 100.0 - 50.0,
        radius: random() * 2.0,
    }));

    let world = app.sub_app_mut(RenderApp).world_mut();
    let mut storage = StorageBuffer::from(instances.clone());
    storage.write_buffer(world.resource(), world.resource());
    let gpu = &world.resource::<Seen>().gpu;
    let scene = Scene {
        instances: Slice::new(storage.buffer().expect("it was just written")),
        depths: gpu.zeroed(n)?,
        order: gpu.zeroed(n)?,
        count: gpu.scalar(0)?,
    };
    world.insert_resource(scene);
    Ok(instances)
}

/// Checks two frames, after which so many `plans` must have been made in all.
fn frames(app: &mut App, instances: &[Instance], cameras: &[Entity], plans: u32) -> Result {
    for _ in 0..2 {
        app.sub_app_mut(RenderApp).world_mut().resource_mut::<Seen>().orders.clear();
        app.update();

        let seen = app.sub_app(RenderApp).world().resource::<Seen>();
        assert_eq!(seen.plans, plans, "plans made");
        for &camera in cameras {
            let kept = seen.orders.iter().find(|(view, _)| *view == camera);
            let order = seen.gpu.read_blocking(&kept.expect("a camera was not rendered").1)?;
            check::compare(app.world().entity(camera), instances, &order);
            println!("camera {camera}: {} of {} visible, in order", order.len(), instances.len());
        }
    }
    Ok(())
}
