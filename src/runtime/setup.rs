//! Brings GPU words into the parameter buffer and into indirect arguments.
//!
//! Each word's formula becomes a short postfix program, which one thread of a setup dispatch runs.
//! So kernels read lengths and scalars as uniforms, wherever they came from, and need no binding
//! for them.

use std::collections::{BTreeMap, HashMap};

use super::planner::{Planner, Step};
use super::program::Signature;
use super::view::{Name, Place, Window};
use super::word::{Formula, Op};
use super::{Binding, Grid, Program, Resource, Role, View, Word, wgsl};
use crate::data::Region;
use crate::error::Result;

/// The instructions besides the [`Op`]s, which come first.
const CONSTANT: u32 = 8;
const PARAM: u32 = 9;
const STORE_PARAM: u32 = 10;
const STORE_GRID: u32 = 11;
/// Plus the index of the source.
const SOURCE: u32 = 12;

/// The deepest formula that the shader can evaluate.
const STACK: u32 = 12;

pub(super) fn program() -> Program {
    let program = Program::new("setup", wgsl!("runtime/setup"), 1, 1);
    let codes = [
        ("CONSTANT", CONSTANT),
        ("PARAM", PARAM),
        ("STORE_PARAM", STORE_PARAM),
        ("STORE_GRID", STORE_GRID),
        ("SOURCE", SOURCE),
        ("STACK", STACK),
    ];
    let codes = codes.into_iter().chain(Op::ALL.map(|(name, op)| (name, op as u32)));
    codes.fold(program, |program, (name, code)| program.constant(name, code))
}

/// A word to compute, and the instruction that stores it.
pub(super) struct Job {
    store: [u32; 2],
    word: Word,
}

impl Job {
    pub fn param(index: u32, word: Word) -> Self {
        Self { store: [STORE_PARAM, index], word }
    }

    pub fn grid(index: u32, word: Word) -> Self {
        Self { store: [STORE_GRID, index], word }
    }
}

/// The jobs of one setup dispatch.
#[derive(Default)]
struct Batch {
    sources: Vec<(Name, Window)>,
    programs: Vec<Vec<[u32; 2]>>,
}

impl Planner<'_> {
    /// The setup dispatches, by the index of the step that they must precede.
    pub(super) fn setups(&mut self) -> Result<HashMap<usize, Vec<Step>>> {
        // Three bindings are the shader's own.
        let most_sources =
            self.cx.hardware().limits.max_storage_buffers_per_shader_stage.saturating_sub(3)
                as usize;
        let mut batches: BTreeMap<usize, Vec<Batch>> = BTreeMap::new();
        while let Some(Job { store, word }) = self.jobs.pop() {
            let before = latest_read(&word);
            let batches = batches.entry(before).or_default();
            // Into the last batch if its sources fit there, and else into a new one.
            let mut batch = batches.pop().unwrap_or_default();
            let (mut sources, mut code) = (batch.sources.clone(), Vec::new());
            self.translate(&word, before, &mut sources, &mut code, 1);
            if sources.len() > most_sources && !batch.programs.is_empty() {
                batches.push(std::mem::take(&mut batch));
                (sources, code) = (Vec::new(), Vec::new());
                self.translate(&word, before, &mut sources, &mut code, 1);
            }
            code.push(store);
            batch.programs.push(code);
            batches.push(Batch { sources, ..batch });
        }
        let mut steps: HashMap<usize, Vec<Step>> = HashMap::new();
        let results = self.params.len();
        for (before, batches) in batches {
            for batch in batches {
                steps.entry(before).or_default().push(self.setup(batch, results)?);
            }
        }
        Ok(steps)
    }

    fn translate(
        &mut self,
        word: &Word,
        now: usize,
        sources: &mut Vec<(Name, Window)>,
        code: &mut Vec<[u32; 2]>,
        depth: u32,
    ) {
        assert!(depth <= STACK, "a primitive's formulas are shallow");
        match word.formula.as_deref() {
            None => code.push([CONSTANT, word.most()]),
            Some(Formula::Apply(op, a, b)) => {
                self.translate(a, now, sources, code, depth);
                self.translate(b, now, sources, code, depth + 1);
                code.push([*op as u32, 0]);
            }
            // The plan may have overwritten it by now, so an earlier setup keeps a copy.
            Some(Formula::Read { before, .. }) if *before < now => {
                let copy = self.params.len() as u32;
                self.params.push(0);
                self.jobs.push(Job::param(copy, word.clone()));
                code.push([PARAM, copy]);
            }
            Some(Formula::Read { view, .. }) => {
                let Window { place, bytes } = view.window();
                let start = self.cx.hardware().binding_start(bytes.start);
                let same = |(_, other): &(Name, Window)| {
                    other.place == place && other.bytes.start == start
                };
                let index = sources.iter().position(same).unwrap_or_else(|| {
                    sources.push((
                        view.name.clone(),
                        Window { place: place.clone(), bytes: start..start },
                    ));
                    sources.len() - 1
                });
                let end = &mut sources[index].1.bytes.end;
                *end = bytes.end.max(*end);
                code.push([SOURCE + index as u32, ((bytes.start - start) / 4) as u32]);
            }
        }
    }

    /// Appends the batch's programs to the parameter buffer: where each starts, then their code.
    /// They store into its first `results` words.
    fn setup(&mut self, Batch { sources, programs }: Batch, results: usize) -> Result<Step> {
        let count = programs.len() as u32;
        let groups = count.min(self.cx.hardware().limits.max_compute_workgroups_per_dimension);
        let mut start = 2 + count;
        let mut table = vec![count, groups];
        for code in &programs {
            table.push(start);
            start += 2 * code.len() as u32;
        }
        table.extend(programs.iter().flatten().flatten());

        // The binding that holds the code must not overlap the one that the results go through.
        let alignment = self.cx.hardware().alignment() as usize / 4;
        let code_start = self.params.len().next_multiple_of(alignment);
        self.params.resize(code_start, 0);
        self.params.extend(table);
        self.scratch(Role::Grids, 1, 0);
        let window = |place, words: std::ops::Range<usize>| Window {
            place,
            bytes: words.start as u64 * 4..words.end as u64 * 4,
        };
        let grids = Window {
            place: Place::Scratch(Role::Grids),
            bytes: 0..self.scratch_ends[&Role::Grids],
        };
        let own = [
            ("code", window(Place::Params, code_start..self.params.len())),
            ("params", window(Place::Params, 0..results)),
            ("grids", grids),
        ];

        let signature = Signature {
            constants: vec![("SOURCES", sources.len() as u32)],
            ..Signature::default()
        };
        let own = own.map(|(name, window)| (Name::from(name), Name::from(name), window));
        let sources = sources
            .into_iter()
            .zip(0..)
            .map(|((name, window), k)| (format!("source{k}").into(), name, window));
        let binding = |(variable, argument, window)| Binding {
            variable,
            argument,
            resource: Resource::Buffer(window),
        };
        Ok(Step {
            shader: self.cx.plumbing().setup.shader(self.cx, signature)?,
            bindings: own.into_iter().chain(sources).map(binding).collect(),
            grid: Grid::Direct([groups, 1, 1]),
        })
    }

    /// A copy in storage memory of a scalar that lives in a uniform buffer.
    pub(super) fn copy_from_uniform(&mut self, name: Name, region: &Region) -> Result<View> {
        let skipped = region.offset
            % u64::from(self.cx.hardware().limits.min_uniform_buffer_offset_alignment);
        let constants = vec![("SKIPPED", (skipped / 4) as u32), ("WORDS", region.item_words)];
        let shader = self
            .cx
            .plumbing()
            .uniform
            .shader(self.cx, Signature { constants, ..Signature::default() })?;
        let copy = self.scratch(Role::Scalars, region.item_words, 1);
        let source = Window {
            place: Place::Buffer(region.buffer.clone()),
            bytes: region.offset - skipped..region.bytes().end,
        };
        let binding = |(variable, window): (&'static str, Window)| Binding {
            variable: variable.into(),
            argument: name.clone(),
            resource: Resource::Buffer(window),
        };
        let bindings = [("source", source), ("copy", copy.window())].map(binding);
        self.prologue.push(Step {
            shader,
            bindings: bindings.into(),
            grid: Grid::Direct([1, 1, 1]),
        });
        Ok(copy)
    }
}

/// The earliest point at which all that `word` reads is there.
fn latest_read(word: &Word) -> usize {
    match word.formula.as_deref() {
        None => 0,
        Some(Formula::Read { before, .. }) => *before,
        Some(Formula::Apply(_, a, b)) => latest_read(a).max(latest_read(b)),
    }
}
