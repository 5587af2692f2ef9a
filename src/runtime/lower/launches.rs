//! Lays a call's dispatches out as variants, bindings and parameters.

use std::collections::HashMap;

use super::bind::{bind, buffer_of};
use super::inline::inline;
use super::params::Params;
use super::plan::{Command, Launch, Plan};
use super::setup::setups;
use super::storage::storage_bindings;
use super::{Code, Grid, ShaderSet, Step};
use crate::data::LONG_WORDS;
use crate::error::{Error, Result};
use crate::runtime::device::Hardware;
use crate::runtime::memory::{Backing, Binding, Content, Formula, Port, Resource};
use crate::runtime::shader::{
    Inlined, PortKind, PortShape, Ready, Signature, StorageShape, Variant,
};
use crate::wgpu::{self, BufferUsages};

/// Every dispatch of a plan, with nothing left to decide. Making this needs no device.
pub(crate) struct Launches {
    steps: Vec<Step>,
    params: [Params; 2],
}

impl Launches {
    /// A formula's `before` is an index of `steps`. The `prologue` runs ahead of every read. The first step
    /// computes the formulas only if it `may_inline` them.
    pub fn new(
        hardware: &Hardware,
        prologue: Vec<Step>,
        steps: Vec<Step>,
        may_inline: bool,
    ) -> Self {
        let [mut params, mut first_params] =
            [Backing::Params, Backing::FirstParams].map(|it| Params::new(it, hardware.alignment()));
        let plain = |step| lay_out(hardware, &mut params, with_lengths(step), Inlined::default());
        let mut all = Vec::from_iter(prologue.into_iter().map(plain));
        // The first step comes last, since it may compute for the others.
        let mut steps = steps.into_iter().map(with_lengths);
        let (first, mut rest) = (steps.next(), Vec::new());
        for (mut step, now) in steps.zip(1..) {
            let inlined = try_to_inline(hardware, &mut params, &mut step, now);
            rest.push(lay_out(hardware, &mut params, step, inlined.unwrap_or_default()));
        }
        let later = setups(hardware, &mut params, 1);
        let first = first.map(|mut step| {
            match (may_inline && all.is_empty())
                .then(|| try_to_inline(hardware, &mut params, &mut step, 0))
                .flatten()
            {
                Some(inlined) => lay_out(hardware, &mut first_params, step, inlined),
                None => lay_out(hardware, &mut params, step, Inlined::default()),
            }
        });
        let mut setups = setups(hardware, &mut params, 0).into_iter().chain(later).peekable();
        for (number, step) in first.into_iter().chain(rest).enumerate() {
            while let Some((_, setup)) = setups.next_if(|(before, _)| *before == number) {
                all.push(setup);
            }
            all.push(step);
        }
        Self { steps: all, params: [params, first_params] }
    }

    /// Refuses a binding that is too large.
    pub fn check(&self, hardware: &Hardware) -> Result<()> {
        let mut bindings = self.steps.iter().flat_map(|step| &step.bindings);
        bindings.try_for_each(|Binding { arguments, resource, .. }| {
            let Resource::Buffer(window) = resource else { return Ok(()) };
            let (what, most) =
                (|| format!("`{}`", arguments.join("` with `")), hardware.max_binding_bytes());
            Error::check_limit(what, "max_storage_buffer_binding_size", window.size(), most)
        })
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    /// Binds the pipeline of each step, with scratch from these `buffers`.
    pub fn finish(
        self,
        (name, dynamic): (&'static str, Vec<String>),
        set: &ShaderSet,
        pipelines: Vec<Ready>,
        mut buffers: HashMap<Backing, wgpu::Buffer>,
    ) -> Result<Plan> {
        let mut usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        let is_indirect = |step: &Step| matches!(step.grid, Grid::Indirect(..));
        usage.set(BufferUsages::INDIRECT, self.steps.iter().any(is_indirect));
        for params in self.params.iter().filter(|it| !it.words().is_empty()) {
            let label = format!("upsweep {name}: parameters");
            let buffer = set.context().handle().buffer(&label, usage, params.words())?;
            buffers.insert(params.whole().backing, buffer);
        }

        let command = |(step, ready): (Step, Ready)| {
            let groups = bind(set.context(), &ready, &step.bindings, &buffers)?;
            let launch = match step.grid {
                Grid::Direct(size) => Launch::Direct(size),
                Grid::Indirect(backing, at) => {
                    Launch::Indirect(buffer_of(&backing, &buffers).clone(), at)
                }
                Grid::Computed(_) => unreachable!("it has been laid out"),
            };
            Ok(Command {
                pipeline: ready.1.raw.clone(),
                groups,
                launch,
                shader: ready.0,
                label: None,
            })
        };
        let commands = self.steps.into_iter().zip(pipelines).map(command).collect::<Result<_>>()?;
        Ok(Plan::new(vec![name], commands, dynamic))
    }
}

/// Gives a kernel the length of each port as a parameter.
fn with_lengths(mut step: Step) -> Step {
    if let Code::Kernel(Signature { ports, params, .. }, _) = &mut step.code {
        params.extend(
            ports.iter().map(|it| ([&it.name, "_len"].concat(), vec![it.view.len.clone()])),
        );
    }
    step
}

fn try_to_inline(
    hardware: &Hardware,
    params: &mut Params,
    step: &mut Step,
    now: usize,
) -> Option<Inlined> {
    let (Code::Kernel(kernel, _), Grid::Direct([x, y, _])) = (&mut step.code, &step.grid) else {
        return None;
    };
    let bindings = hardware.limits.max_storage_buffers_per_shader_stage;
    (x.saturating_mul(*y) <= hardware.tuning.inlined_groups)
        .then(|| inline(kernel, now, params, bindings))?
}

fn lay_out(hardware: &Hardware, params: &mut Params, mut step: Step, inlined: Inlined) -> Step {
    if let Code::Kernel(signature, template) = step.code {
        let variant = variant(hardware, params, signature, &mut step.bindings, inlined);
        step.code = Code::Variant(variant, template);
    }
    for Binding { resource, .. } in &mut step.bindings {
        if let Resource::Values(words) = resource {
            *resource = Resource::Buffer(params.binding(std::mem::take(words)));
        }
    }
    if let Grid::Computed([width, height]) = step.grid {
        let [first, ..] = [width, height, 1.into()].map(|size| params.push(size));
        step.grid = Grid::Indirect(Backing::Params, 4 * u64::from(first));
    }
    step
}

/// Turns the arguments of a `kernel` into `bindings`, and returns the variant that declares them.
fn variant(
    hardware: &Hardware,
    params: &mut Params,
    mut kernel: Signature,
    bindings: &mut Vec<Binding>,
    inlined: Inlined,
) -> Variant {
    for Port { view, .. } in &mut kernel.ports {
        // A binding cannot be empty. The planner has seen to those that are written.
        if view.memory().is_some_and(|it| it.size() == 0 && it.backing != Backing::Small) {
            let zeros = params.binding(vec![0.into(); view.item_words as usize]);
            if let Content::Memory { backing, offset, .. } = &mut view.content {
                (*backing, *offset) = (zeros.backing, zeros.bytes.start);
            }
        }
    }
    let most = hardware.limits.max_storage_buffers_per_shader_stage;
    let Signature { program, ports, params: mut values, bindings: mut own } = kernel;
    let mut variant = Variant { inlined, ..program.into() };
    bindings.append(&mut own);

    let storage = storage_bindings(&ports, hardware.storage_alignment(), most);
    for (index, shared) in storage.iter().enumerate() {
        variant.storage.push(StorageShape { access: shared.access, vector: shared.vector });
        let arguments =
            shared.ports.iter().map(|&port| ports[port].view.name.to_string()).collect();
        let (variable, resource) =
            (format!("storage{index}"), Resource::Buffer(shared.window.clone()));
        bindings.push(Binding { variable, arguments, resource, is_dynamic: false });
    }
    for (port, Port { name, access, view }) in ports.into_iter().enumerate() {
        let packing = view.packing();
        let kind = match view.content {
            Content::Memory { offset, .. } => {
                let index = storage.iter().position(|shared| shared.ports.contains(&port));
                let index = index.expect("all memory has a binding");
                let at = (offset - storage[index].window.bytes.start)
                    / 4
                    / u64::from(storage[index].vector);
                values.push(([&name, "_at"].concat(), vec![(at as u32).into()]));
                values.extend(packing.map(|it| (format!("{name}_skipped"), vec![it.0.into()])));
                PortKind::Memory(index, packing.map(|it| it.1))
            }
            Content::Computed { reader, texture, .. } => {
                let binding = |it| Binding::new(&format!("{name}_texture"), &view.name, it);
                bindings.extend(texture.map(Resource::Texture).map(binding));
                PortKind::Computed(reader)
            }
        };
        variant.ports.push(PortShape { name, access, words: view.item_words, kind });
    }

    // Long values are arrays of vectors, which must be aligned.
    let is_long = |words: &[Formula]| words.len() > LONG_WORDS as usize;
    let (long, short): (Vec<_>, _) = values.into_iter().partition(|(_, words)| is_long(words));
    let mut uniform = Vec::new();
    for (name, words) in long.into_iter().chain(short) {
        variant.params.push((name, words.len() as u32));
        let padding = if is_long(&words) { words.len().wrapping_neg() % 4 } else { 0 };
        uniform.extend(words.into_iter().chain(vec![0.into(); padding]));
    }
    bindings.push(Binding::new("params", "parameters", Resource::Values(uniform)));
    variant
}
