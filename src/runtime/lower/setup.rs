//! The dispatches that compute formulas into the parameter buffer.
//!
//! Each formula becomes a short postfix program, which one thread runs. So kernels read lengths and
//! scalars as uniforms, wherever they came from, and need no binding for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::params::Params;
use super::{Code, Grid, Step};
use crate::runtime::device::Hardware;
use crate::runtime::memory::{Binding, Formula, Node, Resource, Window};
use crate::runtime::shader::{Buffer, Formulas, Signature, wgsl};
use crate::wgpu::BufferBindingType;

wgsl! {
    /// It is made after the parameters are laid out, so it has no ports and no parameters of its own.
    struct Setup: Part("runtime/setup.wgsl") {
        /// The numbers of programs and of workgroups, where each program starts, and then their code.
        code: Buffer,
        /// The whole parameter buffer, which gets the results.
        params: Buffer,
        /// The user's scalars, as `source0` and so on.
        sources: Vec<Buffer>,
    }
}

/// The instructions of `runtime/setup.wgsl` besides the operators, which come first.
const CONSTANT: u32 = 8;
const PARAM: u32 = 9;
const STORE: u32 = 10;
/// Plus the index of the source.
const SOURCE: u32 = 11;

/// The deepest formula that the shader can evaluate.
const STACK: u32 = 12;

/// The programs of one dispatch, and the bindings that they read.
#[derive(Default)]
struct Batch {
    sources: Vec<(String, Window)>,
    programs: Vec<Vec<[u32; 2]>>,
}

/// The dispatches for what is pending in `params` and cannot be computed ahead of dispatch number `first`. Each
/// comes with the number of the one that it must precede, in order.
pub(super) fn setups(hardware: &Hardware, params: &mut Params, first: usize) -> Vec<(usize, Step)> {
    // Two bindings are the shader's own.
    let most_sources = hardware.limits.max_storage_buffers_per_shader_stage.saturating_sub(2);
    let mut batches: BTreeMap<usize, Vec<Batch>> = BTreeMap::new();
    while let Some((index, formula)) = params.pop_pending(|it| it.latest_read() >= first) {
        let now = formula.latest_read();
        let mut assemble = |sources| {
            let mut assembler = Assembler { hardware, params, now, sources, code: Vec::new() };
            assembler.emit(&formula, 1);
            (assembler.sources, [assembler.code, vec![[STORE, index]]].concat())
        };
        // Into the last batch if its sources fit there, and else into a new one.
        let batches = batches.entry(now).or_default();
        let mut batch = batches.pop().unwrap_or_default();
        let (mut sources, mut code) = assemble(batch.sources.clone());
        if sources.len() > most_sources as usize && !batch.programs.is_empty() {
            batches.push(std::mem::take(&mut batch));
            (sources, code) = assemble(Vec::new());
        }
        batch.programs.push(code);
        batches.push(Batch { sources, ..batch });
    }
    let results = params.whole();
    let batches = batches.into_iter().flat_map(|(now, all)| all.into_iter().map(move |b| (now, b)));
    batches.map(|(now, batch)| (now, batch.step(hardware, params, &results))).collect()
}

/// Writes the program for a formula that is computed before dispatch number `now`.
struct Assembler<'a> {
    hardware: &'a Hardware,
    params: &'a mut Params,
    now: usize,
    sources: Vec<(String, Window)>,
    code: Vec<[u32; 2]>,
}

impl Assembler<'_> {
    fn emit(&mut self, formula: &Formula, depth: u32) {
        assert!(depth <= STACK, "a primitive's formulas are shallow");
        let instruction = match formula.node() {
            None => [CONSTANT, formula.bound()],
            Some(Node::Apply(op, a, b)) => {
                self.emit(a, depth);
                self.emit(b, depth + 1);
                [*op as u32, 0]
            }
            // The plan may have overwritten it by now, so an earlier setup keeps a copy.
            Some(Node::Read { before, .. }) if *before < self.now => {
                [PARAM, self.params.push(formula.clone())]
            }
            Some(Node::Read { name, word, .. }) => {
                let start = word.bytes.start - word.bytes.start % self.hardware.storage_alignment();
                let same = |it: &(String, Window)| {
                    it.1.backing == word.backing && it.1.bytes.start == start
                };
                let index = self.sources.iter().position(same).unwrap_or(self.sources.len());
                if index == self.sources.len() {
                    self.sources
                        .push((name.clone(), Window { bytes: start..start, ..word.clone() }));
                }
                self.sources[index].1.cover(word);
                [SOURCE + index as u32, ((word.bytes.start - start) / 4) as u32]
            }
        };
        self.code.push(instruction);
    }
}

impl Batch {
    /// Appends the programs to `params`, apart from the `results` that they store.
    fn step(self, hardware: &Hardware, params: &mut Params, results: &Window) -> Step {
        let count = self.programs.len() as u32;
        let groups = count.min(hardware.limits.max_compute_workgroups_per_dimension);
        let starts = self.programs.iter().scan(2 + count, |start, code| {
            Some(std::mem::replace(start, *start + 2 * code.len() as u32))
        });
        let code = self.programs.iter().flatten().flatten().copied();
        let code =
            params.binding([count, groups].into_iter().chain(starts).chain(code).map(Into::into));

        let buffer = |variable: &str, argument: &str, read_only, window| Buffer {
            space: BufferBindingType::Storage { read_only },
            wgsl_type: "array<u32>",
            binding: Binding::new(variable, argument, Resource::Buffer(window)),
        };
        let source = |(k, (name, window)): (_, (String, _))| {
            buffer(&format!("source{k}"), &name, true, window)
        };
        let setup = Setup {
            code: buffer("code", "code", false, code),
            params: buffer("params", "params", false, results.clone()),
            sources: self.sources.into_iter().enumerate().map(source).collect(),
        };
        let Signature { program, bindings, .. } = Signature::of("setup", &setup);
        let code = Code::Variant(program.into(), Arc::new(setup));
        Step { code, bindings, grid: Grid::Direct([groups, 1, 1]) }
    }
}
