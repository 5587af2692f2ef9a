//! What an application needs to cull and sort its instances for each view.

use bevy_ecs::prelude::*;
use bevy_math::{Mat4, Vec3};
use bevy_render::render_resource::{BufferId, ShaderType};
use bevy_render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy_render::view::{ViewUniformOffset, ViewUniforms};
use upsweep::{Arg, Context, Map, Plan, Predicate, RadixSort, Scalar, Select, Slice};

#[derive(Clone, ShaderType)]
pub struct Instance {
    pub colour: Vec3,
    pub position: Vec3,
    pub radius: f32,
}
upsweep::element!(encase Instance { colour, position, radius });

/// Views share the outputs, so each must draw before the next is culled.
#[derive(Resource)]
pub struct Scene {
    pub instances: Slice<Instance>,
    pub depths: Slice<f32>,
    /// The indices of the visible instances, from back to front.
    pub order: Slice<u32>,
    pub count: Scalar<u32>,
}

#[derive(Resource)]
pub struct Culler {
    cull: Select<Instance, Instance, f32>,
    sort: RadixSort<f32>,
}

#[derive(Resource, Default)]
pub struct Planned {
    plan: Option<Plan>,
    views: Option<BufferId>,
}

type View<'w, 's> = ViewQuery<'w, 's, &'static ViewUniformOffset>;

const DEPTH: &str = "return (clip_from_world * vec4(x.position, 1.0)).w;";
const IN_VIEW: &str = "
    let rows = transpose(clip_from_world);
    for (var side = 0; side < 4; side++) {
        let plane = rows[3] + select(-1.0, 1.0, side < 2) * rows[side % 2];
        if dot(plane, vec4(x.position, 1.0)) < -x.radius * length(plane.xyz) { return false; }
    }
    return true;";

pub fn build(mut commands: Commands, device: Res<RenderDevice>) -> Result {
    let cx = Context::new(device.wgpu_device());
    let in_view = Predicate::<Instance>::wgsl(IN_VIEW).param::<Mat4>("clip_from_world");
    let depth = Map::<Instance, f32>::wgsl(DEPTH).param::<Mat4>("clip_from_world");
    let cull = Select::builder(in_view).emit(depth).build(&cx)?;
    commands.insert_resource(Culler { cull, sort: RadixSort::builder().descending().build(&cx)? });
    Ok(())
}

pub fn plan(
    (culler, scene, views): (Res<Culler>, Res<Scene>, Res<ViewUniforms>),
    mut planned: ResMut<Planned>,
) -> Result {
    let Some(views) = views.uniforms.buffer() else { return Ok(()) };
    if scene.is_changed() || planned.views != Some(views.id()) {
        let Scene { instances, depths, order, count } = &*scene;
        let matrix = Arg::dynamic(&Scalar::<Mat4>::at(views, 0)); // `ViewUniform`'s first field
        let cull = culler.cull.bind(instances, depths, count).indices(order);
        let cull = cull.arg("clip_from_world", matrix).plan()?;
        let sort = culler.sort.bind(&depths.with_len(count)).values(order).plan()?;
        *planned = Planned { plan: Some(cull.then(sort)), views: Some(views.id()) };
    }
    Ok(())
}

pub fn record(view: View, planned: Res<Planned>, mut frame: RenderContext) -> Result {
    let Some(plan) = &planned.plan else { return Ok(()) };
    let offsets = [("clip_from_world", view.into_inner().offset)];
    Ok(plan.record_with(frame.command_encoder(), &offsets)?)
}
