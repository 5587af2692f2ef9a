//! Keeps what each view would draw, and compares it with the CPU's answer.

use bevy_camera::primitives::Frustum;
use bevy_ecs::prelude::*;
use bevy_render::renderer::{RenderContext, ViewQuery};
use bevy_render::sync_world::MainEntity;
use bevy_transform::components::GlobalTransform;
use upsweep::{Gpu, Slice};

use crate::cull::{Instance, Planned, Scene};

/// In world units. The GPU and the CPU round differently.
const TOLERANCE: f32 = 1e-3;

#[derive(Resource)]
pub struct Seen {
    pub gpu: Gpu,
    pub orders: Vec<(Entity, Slice<u32>)>,
    pub plans: u32,
}

pub fn count_plans(planned: Res<Planned>, mut seen: ResMut<Seen>) {
    seen.plans += u32::from(planned.is_changed());
}

/// Copies the outputs where a draw would read them, before the next view overwrites them.
pub fn keep(
    view: ViewQuery<&MainEntity>,
    scene: Res<Scene>,
    mut seen: ResMut<Seen>,
    mut frame: RenderContext,
) -> Result {
    let (order, count) = (seen.gpu.zeroed(scene.order.capacity())?, seen.gpu.scalar(0)?);
    let encoder = frame.command_encoder();
    encoder.copy_buffer_to_buffer(scene.order.buffer(), 0, order.buffer(), 0, None);
    encoder.copy_buffer_to_buffer(scene.count.buffer(), 0, count.buffer(), 0, None);
    seen.orders.push((view.into_inner().id(), order.with_len(&count)));
    Ok(())
}

/// Uses the camera's frustum and transform, and so not the matrix that the GPU reads.
pub fn compare(camera: EntityRef, instances: &[Instance], order: &[u32]) {
    let frustum = camera.get::<Frustum>().expect("a camera has a frustum");
    let eye = camera.get::<GlobalTransform>().expect("a camera has a transform");
    assert!(!order.is_empty(), "nothing is visible");
    assert!(order.len() < instances.len(), "nothing was culled");

    let mut times_drawn = vec![0; instances.len()];
    for &index in order {
        times_drawn[index as usize] += 1;
    }
    for (index, (it, times)) in instances.iter().zip(times_drawn).enumerate() {
        let sides = frustum.half_spaces[..4].iter();
        let distances = sides.map(|side| side.normal_d().dot(it.position.extend(1.0)));
        let inside_by = distances.fold(f32::INFINITY, f32::min) + it.radius;
        let is_right =
            times == u32::from(inside_by > 0.0) || (times <= 1 && inside_by.abs() < TOLERANCE);
        assert!(is_right, "instance {index} is inside by {inside_by} and drawn {times} times");
    }

    let mut nearest = f32::INFINITY;
    for &index in order {
        let depth = eye.forward().dot(instances[index as usize].position - eye.translation());
        assert!(depth < nearest + TOLERANCE, "instance {index} is drawn after a nearer one");
        nearest = nearest.min(depth);
    }
}
