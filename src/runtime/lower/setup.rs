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
    let mut batches: BTreeMap<usize, Vec<Batch>> = BTreeMap::new();
    while let Some((index, formula)) = params.pop_pending(|it| it.latest_read() >= first) {
        let now = formula.latest_read();
        Assembler { hardware, params, now }.add(batches.entry(now).or_default(), index, &formula);
    }
    let results = params.whole();
    let batches = batches.into_iter().flat_map(|(now, all)| all.into_iter().map(move |b| (now, b)));
    batches.map(|(now, batch)| (now, batch.step(hardware, params, &results))).collect()
}

/// Writes the programs for formulas that are computed before dispatch number `now`.
struct Assembler<'a> {
    hardware: &'a Hardware,
    params: &'a mut Params,
    now: usize,
}

#[derive(Default)]
struct Program {
    code: Vec<[u32; 2]>,
    sources: Vec<(String, Window)>,
    /// The parts of the formula for which the stack or the bindings had no room. An earlier batch must store each
    /// in its word of the parameters.
    spilled: Vec<(u32, Formula)>,
}

impl Assembler<'_> {
    /// Has the last of the `batches` store `formula` in the word at `index`, or a new one if it does not fit there.
    fn add(&mut self, batches: &mut Vec<Batch>, index: u32, formula: &Formula) {
        let mut batch = batches.pop().unwrap_or_default();
        let mut program = Program { sources: batch.sources.clone(), ..Program::default() };
        self.emit(&mut program, formula, 1);
        if !program.spilled.is_empty() && !batch.programs.is_empty() {
            batches.push(std::mem::take(&mut batch));
            program = Program::default();
            self.emit(&mut program, formula, 1);
        }
        for (index, part) in &program.spilled {
            self.add(batches, *index, part);
        }
        batch.programs.push([program.code, vec![[STORE, index]]].concat());
        batches.push(Batch { sources: program.sources, ..batch });
    }

    fn emit(&mut self, program: &mut Program, formula: &Formula, depth: u32) {
        let instruction = match formula.node() {
            None => Some([CONSTANT, formula.bound()]),
            Some(Node::Apply(op, a, b)) => (depth < STACK).then(|| {
                self.emit(program, a, depth);
                self.emit(program, b, depth + 1);
                [*op as u32, 0]
            }),
            // The plan may have overwritten it by now, so an earlier setup keeps a copy.
            Some(Node::Read { before, .. }) if *before < self.now => {
                Some([PARAM, self.params.push(formula.clone())])
            }
            Some(Node::Read { name, word, .. }) => self.read(&mut program.sources, name, word),
        };
        program.code.push(instruction.unwrap_or_else(|| {
            let index = self.params.push(0.into());
            program.spilled.push((index, formula.clone()));
            [PARAM, index]
        }));
    }

    /// The instruction that reads `word` of the argument `name`, unless no binding is left for it.
    fn read(
        &self,
        sources: &mut Vec<(String, Window)>,
        name: &str,
        word: &Window,
    ) -> Option<[u32; 2]> {
        let start = word.bytes.start - word.bytes.start % self.hardware.storage_alignment();
        let same =
            |it: &(String, Window)| it.1.backing == word.backing && it.1.bytes.start == start;
        let index = sources.iter().position(same).unwrap_or(sources.len());
        // Two bindings are the shader's own.
        if index > 0
            && index as u32 + 2 >= self.hardware.limits.max_storage_buffers_per_shader_stage
        {
            return None;
        }
        if index == sources.len() {
            sources.push((name.into(), Window { bytes: start..start, ..word.clone() }));
        }
        sources[index].1.cover(word);
        Some([SOURCE + index as u32, ((word.bytes.start - start) / 4) as u32])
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
