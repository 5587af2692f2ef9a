//! The list of dispatches that algorithms append to.

use std::sync::Arc;

use super::scratch::Scratch;
use crate::error::{Error, Result};
use crate::runtime::device::Hardware;
use crate::runtime::lower::{Binding, Code, Grid, Launches, Resource, Step};
use crate::runtime::memory::{Access, Formula, Name, Place, Port, Ports, View, Window};
use crate::runtime::shader::{Program, Shader, wgsl};
use crate::tuning::{Kind, Tile, Tuning};

/// What a call is planned for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// With its inputs cut to at most so many items.
    Real(u32),
    /// Only to compile: its arguments are placeholders, which nothing checks.
    DryRun,
}

/// All that an algorithm needs to append itself to a plan. It touches no device.
pub(crate) struct Planner<'a> {
    hardware: &'a Hardware,
    mode: Mode,
    scratch: Scratch,
    /// Runs first, to bring scalars out of uniform buffers.
    prologue: Vec<Step>,
    steps: Vec<Step>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(hardware: &'a Hardware, mode: Mode) -> Self {
        let (scratch, prologue, steps) = Default::default();
        Self { hardware, mode, scratch, prologue, steps }
    }

    pub fn hardware(&self) -> &'a Hardware {
        self.hardware
    }

    pub fn tuning(&self) -> &'a Tuning {
        &self.hardware.tuning
    }

    /// The tile of a kernel for `len` items of so many `words`.
    pub fn tile(&self, kind: Kind, words: u32, len: &Formula) -> Tile {
        self.hardware.tile(kind, words, len.bound())
    }

    /// The workgroups of a kernel that loops over so many `tiles`.
    pub fn resident(&self, tiles: &Formula) -> Formula {
        tiles.min(self.tuning().resident_groups).max(1)
    }

    /// `len` items of garbage, which have a buffer to themselves while they are in use.
    pub fn scratch(&mut self, item_words: u32, len: impl Into<Formula>) -> View {
        let len = len.into();
        let place = self.scratch.array(bytes(item_words, &len));
        View::at("scratch memory".into(), place, 0, item_words, len)
    }

    /// The same for few items, such as one for each tile. Tables can share a binding.
    pub fn table(&mut self, item_words: u32, len: impl Into<Formula>) -> View {
        let (len, alignment) = (len.into(), self.hardware.alignment().max(16));
        let offset = self.scratch.table(bytes(item_words, &len), alignment);
        View::at("scratch memory".into(), Place::Tables, offset, item_words, len)
    }

    /// The first word of `view`, as the dispatches so far leave it.
    pub fn load(&mut self, view: &View) -> Formula {
        self.scratch.touch(&view.window().place, self.steps.len());
        view.first_word(self.steps.len())
    }

    /// Runs `program` in so many workgroups, of which only the GPU may count none.
    pub fn dispatch(
        &mut self,
        program: &Program,
        ports: Ports,
        groups: impl Into<Formula>,
    ) -> Result<()> {
        let step = self.step(program.clone(), ports, groups.into())?;
        self.steps.push(step);
        Ok(())
    }

    /// Runs `program` on each tile of `len` items, which it gets as the value `len`.
    pub fn for_each_tile(&mut self, program: &Program, ports: Ports, len: &Formula) -> Result<()> {
        self.dispatch(program, ports.value("len", len), len.tiles(program.tile.size()))
    }

    /// Runs a user's shader.
    pub fn launch(&mut self, shader: Arc<Shader>, bindings: Vec<Binding>, grid: Grid) {
        for window in bindings.iter().flat_map(|binding| binding.resource.windows()) {
            self.scratch.touch(&window.place, self.steps.len());
        }
        self.steps.push(Step { code: Code::Compiled(shader), bindings, grid });
    }

    /// Sets every word of `view` to zero.
    pub fn clear(&mut self, view: &View) -> Result<()> {
        self.transfer("clear", Kind::Copy, None, &view.words())
    }

    /// Stores the items of `from` in `to`, which may be where they come from.
    pub fn copy(&mut self, from: &View, to: &View) -> Result<()> {
        let to = to.take(&from.len);
        match from.is_memory() {
            true => self.transfer("copy", Kind::Copy, Some(&from.words()), &to.words()),
            false => self.transfer("transform", Kind::Transform, Some(from), &to),
        }
    }

    fn transfer(
        &mut self,
        label: &'static str,
        kind: Kind,
        from: Option<&View>,
        to: &View,
    ) -> Result<()> {
        let tile = self.tile(kind, from.map_or(1, |from| from.source().item_words), &to.len);
        let ports = Ports::new().read("input", from).write("output", to);
        self.for_each_tile(&Program::new(label, wgsl!("runtime/copy"), tile), ports, &to.len)
    }

    /// A grid of at least `groups` workgroups within the device's limits, and its width.
    ///
    /// Rows are equally long, so fewer workgroups are spare than there are rows.
    pub fn grid(&self, label: &str, groups: &Formula) -> Result<(Grid, Formula)> {
        let is_direct = !groups.is_on_gpu() || groups.bound() <= self.tuning().direct_groups.max(1);
        let launched = if is_direct { groups.bound().into() } else { groups.clone() };
        let height = launched.tiles(self.row_limit(label, groups)?);
        let width = launched.div_ceil(&height);
        Ok(match is_direct {
            true => (Grid::Direct([width.bound(), height.bound(), 1]), width),
            false => (Grid::Computed([width.clone(), height]), width),
        })
    }

    /// The most workgroups in a row, if a square of that side holds `groups`.
    pub fn row_limit(&self, label: &str, groups: &Formula) -> Result<u32> {
        let limit = self.hardware.limits.max_compute_workgroups_per_dimension;
        let side = if self.is_dry_run() { 1 } else { groups.bound().saturating_sub(1).isqrt() + 1 };
        Error::check_limit(|| label.into(), "max_compute_workgroups_per_dimension", side, limit)?;
        Ok(limit)
    }

    fn step(&mut self, mut program: Program, mut ports: Ports, groups: Formula) -> Result<Step> {
        for Port { name, access, view } in &mut ports.views {
            if let Some((map, _)) = view.mapped() {
                program.linker.function(format!("{name}_map"), map);
            }
            // A binding cannot be empty.
            if *access != Access::Read && view.len.bound() == 0 {
                *view = self.table(view.item_words, 0);
            }
            view.memory().inspect(|window| self.scratch.touch(&window.place, self.steps.len()));
        }
        let (grid, width) = self.grid(program.label, &groups)?;
        let ports = ports.value("groups", groups).value("grid_width", width);
        Ok(Step { code: Code::Template(program, ports), bindings: Vec::new(), grid })
    }

    /// A copy in storage memory of a `scalar` that lives in a uniform buffer.
    pub(super) fn copy_from_uniform(&mut self, name: Name, scalar: Window) -> Result<View> {
        let alignment = u64::from(self.hardware.limits.min_uniform_buffer_offset_alignment);
        let (first, end) = (scalar.bytes.start, scalar.bytes.end);
        let [start, middle] = [first, end - 4].map(|byte| byte - byte % alignment);
        let program = Program::new("uniform scalar", wgsl!("runtime/uniform"), Tile::ONE)
            .constant("HEAD_VECTORS", (middle - start) as u32 / 16)
            .constant("TAIL_WORDS", (end - middle) as u32 / 4);
        let copy = self.table(1, scalar.size() as u32 / 4);
        let ports =
            Ports::new().write("output", &copy).value("skipped", (first - start) as u32 / 4);
        let bindings = [("head", start..middle), ("tail", middle..end)].map(|(variable, bytes)| {
            Binding::new(
                variable,
                name.clone(),
                Resource::Buffer(Window { bytes, ..scalar.clone() }),
            )
        });
        let step = Step { bindings: bindings.into(), ..self.step(program, ports, 1.into())? };
        self.prologue.push(step);
        Ok(copy)
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.mode == Mode::DryRun
    }

    /// The most items that an input may have.
    pub(super) fn most_items(&self) -> u32 {
        if let Mode::Real(most) = self.mode { most } else { u32::MAX }
    }

    pub(super) fn steps_mut(&mut self) -> &mut [Step] {
        &mut self.steps
    }

    pub(super) fn lower(self) -> (Launches, Scratch) {
        (Launches::new(self.hardware, self.prologue, self.steps), self.scratch)
    }
}

/// Never none, so that it can be bound.
fn bytes(item_words: u32, len: &Formula) -> u64 {
    u64::from(len.bound().max(1)) * u64::from(item_words) * 4
}
