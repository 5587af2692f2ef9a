//! A bevy application with no window.

use bevy_app::{App, PluginsState, TaskPoolPlugin};
use bevy_camera::{Camera3d, RenderTarget};
use bevy_ecs::prelude::*;
use bevy_math::{UVec2, Vec3};
use bevy_render::RenderPlugin;
use bevy_render::error_handler::RenderErrorHandler;
use bevy_transform::components::Transform;
use bevy_window::{ExitCondition, WindowPlugin};

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_diagnostic::FrameCountPlugin,
        bevy_time::TimePlugin,
        bevy_transform::TransformPlugin,
        WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..Default::default()
        },
        bevy_asset::AssetPlugin::default(),
        RenderPlugin::default(),
        bevy_image::ImagePlugin::default(),
        bevy_mesh::MeshPlugin,
        bevy_camera::CameraPlugin,
        bevy_core_pipeline::CorePipelinePlugin,
    ));
    // The default handler only logs, and there is no logger.
    app.insert_resource(RenderErrorHandler(|error, _, _| panic!("{error:?}")));
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();
    app
}

pub fn camera(position: Vec3, target: Vec3) -> impl Bundle {
    (
        Camera3d::default(),
        RenderTarget::None { size: UVec2::new(320, 180) },
        Transform::from_translation(position).looking_at(target, Vec3::Y),
    )
}
