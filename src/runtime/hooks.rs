//! What the crate's own tests and benchmarks reach in for.

use std::fmt;
use std::sync::Arc;

use super::hardware::Dialect;
use super::{Binding, Class, Context, ContextBuilder, Resource, Wgsl};
use crate::wgpu;

type Rewrite = dyn Fn(String) -> String + Send + Sync;

#[derive(Clone, Default)]
pub(super) struct Hooks {
    rewrites: Vec<Arc<Rewrite>>,
    /// For the variables that they add.
    pub bindings: Vec<Binding>,
}

impl Hooks {
    pub fn rewritten(&self, wgsl: &Wgsl) -> Wgsl {
        let text = self.rewrites.iter().fold(wgsl.text.clone(), |text, rewrite| rewrite(text));
        // Users' text has moved, if anything has changed.
        let excerpts = if text == wgsl.text { wgsl.excerpts.clone() } else { Vec::new() };
        Wgsl { text, excerpts, ..wgsl.clone() }
    }
}

impl fmt::Debug for Hooks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hooks").finish_non_exhaustive()
    }
}

#[doc(hidden)]
impl Context {
    /// The label and the source of every shader compiled so far, before any rewrite.
    pub fn shaders(&self) -> Vec<(String, String)> {
        let shaders = self.cached_shaders().into_iter();
        shaders.map(|shader| (shader.wgsl.label.clone(), shader.wgsl.text.clone())).collect()
    }

    /// The labels of those whose workgroup memory wgpu is asked to zero.
    pub fn zeroed_shaders(&self) -> Vec<String> {
        let zeroed = self.cached_shaders().into_iter().filter(|it| it.interface.needs_zeros);
        zeroed.map(|shader| shader.wgsl.label.clone()).collect()
    }

    pub fn scratch_buffers(&self) -> Vec<wgpu::Buffer> {
        self.scratch().buffers()
    }
}

#[doc(hidden)]
impl ContextBuilder {
    /// Replaces the tuning number that a kernel asks for by `name`.
    pub fn tune(mut self, name: &str, value: u32) -> Self {
        self.hardware.overrides.insert(name.into(), value);
        self
    }

    /// Takes the tuning rows of NVIDIA's GPUs, whatever the device.
    pub fn tuned_for_nvidia(mut self) -> Self {
        self.hardware.class = Class::Nvidia;
        self
    }

    /// Takes the tuning rows of all other GPUs, whatever the device.
    pub fn tuned_for_others(mut self) -> Self {
        self.hardware.class = Class::Other;
        self
    }

    /// Writes shaders as for `backend`.
    pub fn in_dialect_of(mut self, backend: wgpu::Backend) -> Self {
        self.hardware.dialect = Dialect::of(backend);
        self
    }

    /// Writes shaders for subgroups of these widths.
    pub fn subgroup_widths(mut self, narrowest: u32, widest: u32) -> Self {
        self.hardware.subgroups = Some((narrowest, widest));
        self
    }

    /// Passes the text of each shader through `rewrite`, after those given before.
    pub fn rewrite(mut self, rewrite: impl Fn(String) -> String + Send + Sync + 'static) -> Self {
        self.hooks.rewrites.push(Arc::new(rewrite));
        self
    }

    /// Binds a texture that a rewrite declares.
    pub fn texture(mut self, variable: &'static str, view: wgpu::TextureView) -> Self {
        let (variable, argument) = (variable.into(), variable.into());
        self.hooks.bindings.push(Binding { variable, argument, resource: Resource::Texture(view) });
        self
    }
}
