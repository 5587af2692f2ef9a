//! The shaders of one primitive.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::error::{Error, Result};
use crate::runtime::context::Context;
use crate::runtime::device::lock;
use crate::runtime::shader::{Shader, Variant, render};

/// Spares a primitive from rendering a variant twice, and keeps its shaders in the context's cache.
#[derive(Clone)]
pub(crate) struct ShaderSet(Context, Arc<Mutex<HashMap<Variant, Arc<Shader>>>>);

impl ShaderSet {
    pub fn new(cx: &Context) -> Self {
        Self(cx.clone(), Arc::default())
    }

    pub fn context(&self) -> &Context {
        &self.0
    }

    pub(super) fn get(&self, variant: &Variant) -> Result<Arc<Shader>> {
        if let Some(shader) = lock(&self.1).get(variant) {
            return Ok(shader.clone());
        }
        let compile = |traced| self.0.shader(render(self.0.hardware(), variant, traced)?, "main");
        // A second try finds the file and line, if the fault is the crate's.
        let shader = compile(false).map_err(|error| match error {
            Error::Shader { .. } => compile(true).err().unwrap_or(error),
            _ => error,
        })?;
        lock(&self.1).insert(variant.clone(), shader.clone());
        Ok(shader)
    }
}
