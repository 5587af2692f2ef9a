//! Collects a primitive's dispatches, and turns them into a plan.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::arguments::Claim;
use super::dispatch::Dispatch;
use super::named::Supply;
use super::plan::{Command, Launch};
use super::setup::Job;
use super::view::{Place, Window};
use super::{Binding, Context, Plan, Ports, Program, Role, Shader, View, Word};
use crate::data::Arg;
use crate::error::{Error, Result};
use crate::wgpu::{self, BufferUsages};

/// A plan in the making. Nothing touches the device until [`finish`](Self::finish), except to
/// compile.
pub(crate) struct Planner<'a> {
    pub cx: &'a Context,
    /// A rehearsal only compiles: its arguments are stand-ins.
    pub(super) rehearsal: bool,
    pub(super) named: &'a BTreeMap<String, Arg>,
    pub(super) supplies: BTreeMap<String, Supply>,
    pub(super) claims: Vec<Claim>,
    pub(super) scratch_ends: HashMap<Role, u64>,
    pub(super) scratch_peaks: HashMap<Role, u64>,
    /// The contents of the parameter buffer, and the jobs that fill in its GPU words.
    pub(super) params: Vec<u32>,
    pub(super) jobs: Vec<Job>,
    /// Runs first, to bring scalars out of uniform buffers.
    pub(super) prologue: Vec<Step>,
    pub(super) steps: Vec<Step>,
    /// The first of them, if it is one workgroup.
    pub(super) first: Option<(Program, Dispatch)>,
    /// Words to copy out at the end: from where, at most what, and to where.
    pub(super) epilogue: Vec<(View, Word, View)>,
}

pub(super) struct Step {
    pub shader: Arc<Shader>,
    pub bindings: Vec<Binding>,
    pub grid: Grid,
}

/// How many workgroups a dispatch has.
pub(crate) enum Grid {
    Direct([u32; 3]),
    /// As this byte of the [`Role::Grids`] buffer says.
    Indirect(u64),
}

impl<'a> Planner<'a> {
    pub(super) fn new(cx: &'a Context, named: &'a BTreeMap<String, Arg>) -> Self {
        Self {
            cx,
            rehearsal: false,
            named,
            supplies: BTreeMap::new(),
            claims: Vec::new(),
            scratch_ends: HashMap::new(),
            scratch_peaks: HashMap::new(),
            params: Vec::new(),
            jobs: Vec::new(),
            prologue: Vec::new(),
            steps: Vec::new(),
            first: None,
            epilogue: Vec::new(),
        }
    }

    pub(super) fn rehearsal(cx: &'a Context) -> Self {
        Self { rehearsal: true, ..Self::new(cx, const { &BTreeMap::new() }) }
    }

    /// A grid of at least `groups` workgroups within the device's limits, and its width.
    ///
    /// Rows are equally long, so fewer workgroups are spare than there are rows.
    pub fn folded(&mut self, label: &str, groups: &Word) -> Result<(Grid, Word)> {
        let (hardware, limit) = (self.cx.hardware(), self.row_limit(label, groups)?);
        let indirect = groups.is_on_gpu() && groups.most() > hardware.direct_groups();
        let launched = if indirect { groups.clone() } else { groups.most().into() };
        let height = launched.tiles(limit);
        let width = launched.div_ceil(&height);
        if !indirect {
            return Ok((Grid::Direct([width.most(), height.most(), 1]), width));
        }
        let offset = self.scratch(Role::Grids, 3, 1).window().bytes.start;
        for (word, index) in
            [width.clone(), height, 1.into()].into_iter().zip((offset / 4) as u32..)
        {
            self.jobs.push(Job::grid(index, word));
        }
        Ok((Grid::Indirect(offset), width))
    }

    /// The most workgroups in a row, if a square of that side holds `groups`.
    pub fn row_limit(&self, label: &str, groups: &Word) -> Result<u32> {
        let limit = self.cx.hardware().limits.max_compute_workgroups_per_dimension;
        let side = if self.rehearsal { 1 } else { groups.most().saturating_sub(1).isqrt() + 1 };
        Error::check_limit(|| label.into(), "max_compute_workgroups_per_dimension", side, limit)?;
        Ok(limit)
    }

    /// A uniform block that holds `words` when the plan runs.
    pub fn params(&mut self, label: &str, words: impl IntoIterator<Item = Word>) -> Result<Window> {
        let hardware = self.cx.hardware();
        let start = self.params.len().next_multiple_of(hardware.alignment() as usize / 4);
        self.params.resize(start, 0);
        for word in words {
            self.params.push(word.most());
            if word.is_on_gpu() {
                self.jobs.push(Job::param(self.params.len() as u32 - 1, word));
            }
        }
        self.params.resize(self.params.len().next_multiple_of(4), 0);
        let window =
            Window { place: Place::Params, bytes: start as u64 * 4..self.params.len() as u64 * 4 };
        let allowed = hardware.limits.max_uniform_buffer_binding_size;
        Error::check_limit(
            || label.into(),
            "max_uniform_buffer_binding_size",
            window.size(),
            allowed,
        )?;
        Ok(window)
    }

    pub fn push(&mut self, shader: Arc<Shader>, bindings: Vec<Binding>, grid: Grid) {
        self.steps.push(Step { shader, bindings, grid });
    }

    /// Adds the dispatches that bring scalars in and out, and returns all of them, compiled and in order.
    pub(super) fn close(&mut self) -> Result<Vec<Step>> {
        self.check_names(&Vec::from_iter(self.supplies.keys().map(String::as_str)))?;
        for (from, most, to) in std::mem::take(&mut self.epilogue) {
            let ports = Ports::new().read("input", &from).value("most", most).write("output", &to);
            self.dispatch(&self.cx.plumbing().epilogue, ports, 1)?;
        }
        self.drop_setup()?;
        let mut setups = self.setups()?;
        let mut all = std::mem::take(&mut self.prologue);
        for (index, step) in std::mem::take(&mut self.steps).into_iter().enumerate() {
            all.extend(setups.remove(&index).unwrap_or_default());
            all.push(step);
        }
        Shader::warm(self.cx, all.iter().map(|step| &*step.shader))?;
        Ok(all)
    }

    pub(super) fn finish(mut self, name: &'static str) -> Result<Plan> {
        let steps = self.close()?;
        let (cx, label) = (self.cx, format!("upsweep {name}"));
        let mut buffers = HashMap::from([(Place::Params, self.params_buffer(&label)?)]);
        for (&role, &end) in &self.scratch_ends {
            let bytes = end.max(self.scratch_peaks.get(&role).copied().unwrap_or(0));
            buffers.insert(Place::Scratch(role), cx.scratch().at_least(cx, role, bytes)?);
        }
        let command = |Step { shader, bindings, grid }| {
            let (pipeline, groups) = Shader::bind(&shader, cx, &bindings, &buffers)?;
            let launch = match grid {
                Grid::Direct(size) => Launch::Direct(size),
                Grid::Indirect(offset) => {
                    Launch::Indirect(buffers[&Place::Scratch(Role::Grids)].clone(), offset)
                }
            };
            Ok(Command { pipeline, groups, launch })
        };
        Ok(Plan::new(vec![name], steps.into_iter().map(command).collect::<Result<_>>()?))
    }

    fn params_buffer(&mut self, label: &str) -> Result<wgpu::Buffer> {
        self.params.resize(self.params.len().max(4), 0);
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        self.cx.buffer_with(&format!("{label}: parameters"), usage, &self.params)
    }
}
