//! The shaders of a context, by their text.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::module::Shader;
use super::source::Wgsl;
use crate::error::Result;
use crate::runtime::device::{Device, lock};

#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<(String, String), Arc<Shader>>>);

impl Cache {
    /// Compiles `wgsl`, unless that has been done.
    pub fn get(&self, device: &Device, wgsl: Wgsl, entry_point: &str) -> Result<Arc<Shader>> {
        let key = (wgsl.text.clone(), entry_point.to_owned());
        if let Some(shader) = lock(&self.0).get(&key) {
            return Ok(shader.clone());
        }
        // Unlocked, so that other threads can plan meanwhile.
        let shader = Arc::new(wgsl.with_stack(|| Shader::compile(device, &wgsl, entry_point))?);
        Ok(lock(&self.0).entry(key).or_insert(shader).clone())
    }

    pub fn all(&self) -> Vec<Arc<Shader>> {
        lock(&self.0).values().cloned().collect()
    }

    pub fn drop_unused(&self) {
        lock(&self.0).retain(|_, shader| Arc::strong_count(shader) > 1);
    }
}
