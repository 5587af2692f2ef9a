//! The shaders of one primitive, compiled at once or in the background.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::bind::needs;
use super::blame::in_users_terms;
use super::{Code, Step};
use crate::error::Result;
use crate::runtime::context::Context;
use crate::runtime::device::lock;
use crate::runtime::shader::{Ready, Shader, Template, Variant, render};

/// Spares a primitive from rendering a variant twice, and keeps its shaders in the context's cache.
#[derive(Clone)]
pub(crate) struct ShaderSet {
    cx: Context,
    /// The primitive's, for errors.
    name: &'static str,
    shaders: Arc<Mutex<HashMap<Variant, Arc<Shader>>>>,
    #[cfg(not(target_family = "wasm"))]
    worker: Arc<Mutex<background::Worker>>,
}

impl ShaderSet {
    pub fn new(cx: &Context, name: &'static str) -> Self {
        Self {
            cx: cx.clone(),
            name,
            shaders: Arc::default(),
            #[cfg(not(target_family = "wasm"))]
            worker: Arc::default(),
        }
    }

    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// Compiles the pipeline of each step, side by side.
    pub fn compile<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Result<Vec<Ready>> {
        let wanted = |step: &Step| {
            let shader = match &step.code {
                Code::Variant(variant, template) => {
                    self.get(variant, &**template).map_err(|error| {
                        in_users_terms(error, self.name, variant.program.label, &step.bindings)
                    })?
                }
                _ => self.known(step).expect("a user's shader is compiled when it is built"),
            };
            Ok((needs(&self.cx, &shader, &step.bindings), shader))
        };
        Shader::pipelines(self.cx.handle(), steps.into_iter().map(wanted).collect::<Result<_>>()?)
    }

    fn known(&self, step: &Step) -> Option<Arc<Shader>> {
        match &step.code {
            Code::Variant(variant, _) => lock(&self.shaders).get(variant).cloned(),
            Code::Compiled(shader) => Some(shader.clone()),
            Code::Kernel(..) => unreachable!("it has been laid out"),
        }
    }

    fn get(&self, variant: &Variant, template: &dyn Template) -> Result<Arc<Shader>> {
        if let Some(shader) = lock(&self.shaders).get(variant) {
            return Ok(shader.clone());
        }
        let (wgsl, declared) = render(self.cx.hardware(), variant, template)?;
        let shader = self.cx.shader(wgsl, "main", declared)?;
        lock(&self.shaders).insert(variant.clone(), shader.clone());
        Ok(shader)
    }

    /// A browser does not make its caller wait, and wgpu cannot ask it when it is done.
    #[cfg(target_family = "wasm")]
    pub fn try_compile(&self, steps: &[Step]) -> Result<Option<Vec<Ready>>> {
        self.compile(steps).map(Some)
    }
}

#[cfg(not(target_family = "wasm"))]
mod background {
    use std::thread::{Builder, JoinHandle};

    use super::*;
    use crate::error::Error;
    use crate::wgpu::Backend;

    /// What tells one call's shaders from another's.
    type Job = Vec<Variant>;

    /// One job runs at a time. A failure waits for the call that it belongs to.
    #[derive(Default)]
    pub(super) struct Worker {
        running: Option<(Job, JoinHandle<Result<()>>)>,
        failed: HashMap<Job, Error>,
    }

    /// A thread that is inside a driver when the process ends may crash it.
    impl Drop for Worker {
        fn drop(&mut self) {
            self.running.take().map(|(_, thread)| thread.join());
        }
    }

    impl ShaderSet {
        /// The pipelines of `steps` if all are there. Else it has a thread compile them.
        pub fn try_compile(&self, steps: &[Step]) -> Result<Option<Vec<Ready>>> {
            // On GL, a compile on any thread stops them all.
            if self.cx.hardware().backend == Backend::Gl {
                return self.compile(steps).map(Some);
            }
            let ready = |step: &Step| {
                let shader = self.known(step)?;
                Shader::ready(&shader, &needs(&self.cx, &shader, &step.bindings))
            };
            if let Some(all) = steps.iter().map(ready).collect() {
                return Ok(Some(all));
            }
            let mut worker = lock(&self.worker);
            if let Some((job, thread)) = worker.running.take_if(|(_, thread)| thread.is_finished())
            {
                let outcome = thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it));
                worker.failed.extend(outcome.err().map(|error| (job, error)));
            }
            let job = Job::from_iter(steps.iter().filter_map(Step::variant).cloned());
            if let Some(error) = worker.failed.remove(&job) {
                return Err(error);
            }
            if worker.running.is_none() {
                let (set, steps) =
                    (Self { worker: Arc::default(), ..self.clone() }, steps.to_vec());
                let thread = Builder::new().name("upsweep compiler".into()).stack_size(8 << 20);
                let thread = thread.spawn(move || set.compile(&steps).map(drop));
                let failed =
                    |error| Error::device(format!("no thread can compile for it ({error})"));
                worker.running = Some((job, thread.map_err(failed)?));
            }
            Ok(None)
        }
    }
}
