//! What the crate's own tests and benchmarks reach in for.

use std::sync::Arc;

use super::Primitive;
use super::bound::Bound;
use crate::error::{Error, Result};
use crate::runtime::context::{Context, ContextBuilder};
use crate::runtime::device::Dialect;
use crate::runtime::lower::Code;
use crate::runtime::shader::render;
use crate::tuning::Tuning;
use crate::wgpu;

#[doc(hidden)]
#[expect(private_bounds)]
impl<P: Primitive> Bound<'_, P> {
    /// The label and source of each shader that the call needs as its inputs shrink to nothing.
    /// It compiles none.
    pub fn variants(&self) -> Result<Vec<(String, String)>> {
        let steps = self.steps_at_any_length()?;
        let hardware = self.shaders().context().hardware();
        let kernels = steps.iter().filter_map(|step| match &step.code {
            Code::Variant(variant, template) => Some(render(hardware, variant, &**template)),
            _ => None,
        });
        kernels.map(|rendered| rendered.map(|(wgsl, _)| (wgsl.label, wgsl.text))).collect()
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
        self.pool().buffers()
    }
}

#[doc(hidden)]
impl ContextBuilder {
    /// Replaces a number of the tuning row, or gives a kernel the tile `THREADSxROUNDSxCHUNK`.
    pub fn tune(mut self, name: &str, value: &str) -> Result<Self> {
        let outcome = self.device.hardware.tuning.set(name, value);
        outcome.map(|()| self).map_err(|problem| Error::argument(name, problem))
    }

    /// Starts from the tuning row of a GPU with this PCI `vendor` and `name`, whatever the device.
    pub fn tuned_for(mut self, vendor: u32, name: &str) -> Self {
        self.device.hardware.tuning = Tuning::of(vendor, name);
        self
    }

    /// Writes shaders as for `backend`.
    pub fn in_dialect_of(mut self, backend: wgpu::Backend) -> Self {
        self.device.hardware.dialect = Dialect::of(backend);
        self
    }

    /// Writes shaders for subgroups of these widths.
    pub fn subgroup_widths(mut self, narrowest: u32, widest: u32) -> Self {
        self.device.hardware.subgroups = Some((narrowest, widest));
        self
    }

    /// Passes the text of each shader through `rewrite`, after those given before.
    pub fn rewrite(mut self, rewrite: impl Fn(String) -> String + Send + Sync + 'static) -> Self {
        self.device.rewrites.push(Arc::new(rewrite));
        self
    }

    /// Binds a texture that a rewrite declares.
    pub fn texture(mut self, variable: &'static str, view: wgpu::TextureView) -> Self {
        self.device.added_textures.push((variable, view));
        self
    }
}
