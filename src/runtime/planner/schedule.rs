//! The list of dispatches that algorithms append to.

use std::sync::Arc;

use super::Scratch;
use super::epilogue::Fill;
use crate::error::{Error, Result};
use crate::runtime::device::Hardware;
use crate::runtime::lower::{Code, Grid, Launches, Step};
use crate::runtime::memory::{Access, Backing, Binding, Formula, Port, SCRATCH, View};
use crate::runtime::shader::{Kernel, Part, Shader, Signature, Tiles};
use crate::tuning::{Kind, Tile, Tuning};

/// All that an algorithm needs to append itself to a plan. It touches no device.
pub(crate) struct Planner<'a> {
    hardware: &'a Hardware,
    /// The storage buffers that a dispatch can bind, if each table of an operator counts as one.
    pub bindings: usize,
    scratch: Scratch,
    /// Runs first, to copy the scalars that kernels cannot read where they are.
    pub(super) prologue: Vec<Step>,
    pub(super) steps: Vec<Step>,
    /// The largest grid.
    most_groups: u32,
    /// Whether it has only the fills of an empty input, which must need no shader of their own.
    only_fills: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(hardware: &'a Hardware, surplus_bindings: usize) -> Self {
        let (scratch, prologue, steps, most_groups, only_fills) = Default::default();
        let limit = hardware.limits.max_storage_buffers_per_shader_stage as usize;
        let bindings = limit.saturating_sub(surplus_bindings);
        Self { hardware, bindings, scratch, prologue, steps, most_groups, only_fills }
    }

    pub fn hardware(&self) -> &'a Hardware {
        self.hardware
    }

    pub fn tuning(&self) -> &'a Tuning {
        &self.hardware.tuning
    }

    /// Whether one dispatch can bind so many storage buffers.
    pub fn can_bind(&self, arrays: usize) -> bool {
        arrays <= self.bindings
    }

    /// The tile of a kernel for `len` items of so many `words`.
    pub fn tile(&self, kind: Kind, words: u32, len: &Formula) -> Tile {
        self.hardware.tile(kind, words, len.bound())
    }

    /// The launch of a kernel that loops over the tiles of `len` items, and the number of those.
    pub fn resident_tiles(&self, tile: Tile, len: &Formula) -> (Tiles, Formula) {
        self.sliced_tiles(tile, len, 1)
    }

    /// The same where each of so many `slices` of the work has workgroups of its own, which read all tiles.
    pub fn sliced_tiles(&self, tile: Tile, len: &Formula, slices: u32) -> (Tiles, Formula) {
        let tiles = len.div_ceil(tile.size());
        (Tiles::new(tile, len, self.resident(&tiles, slices).times(slices)), tiles)
    }

    /// The workgroups that each slice then has.
    pub fn resident(&self, tiles: &Formula, slices: u32) -> Formula {
        tiles.min(self.tuning().resident_groups / slices).max(1)
    }

    /// `len` items of garbage, which have a buffer to themselves while they are in use. If one
    /// binding cannot hold them, they are joined from several.
    pub fn scratch(&mut self, item_words: u32, len: impl Into<Formula>) -> View {
        let (len, hardware) = (len.into(), self.hardware);
        let room = hardware.max_array_bytes();
        let (fitting, bytes) = ((room / 4) as u32 / item_words, bytes(item_words, &len));
        // No dispatch could bind more arrays, or count more words. Lowering refuses such a size.
        let most = room * u64::from(hardware.limits.max_storage_buffers_per_shader_stage.min(16));
        if len.bound() <= fitting || fitting == 0 || bytes > most.min(4 * u64::from(u32::MAX)) {
            return View::at(SCRATCH, self.scratch.array(bytes), 0, item_words, len);
        }
        let [first, rest] =
            [fitting, len.bound() - fitting].map(|len| self.scratch(item_words, len));
        first.joined(&rest).take(len)
    }

    /// The same for few items, such as one for each tile. Such arrays can share a binding.
    pub fn small_scratch(&mut self, item_words: u32, len: impl Into<Formula>) -> View {
        self.packed(Backing::Small, item_words, len.into())
    }

    /// So many words that start as zeros, and that this plan alone keeps between its runs.
    pub fn state(&mut self, words: u32) -> View {
        self.packed(Backing::State, 1, words.into())
    }

    fn packed(&mut self, backing: Backing, item_words: u32, len: Formula) -> View {
        let alignment = self.hardware.alignment().max(16);
        let offset = self.scratch.append(&backing, bytes(item_words, &len), alignment);
        View::at(SCRATCH, backing, offset, item_words, len)
    }

    /// The first word of `view`, as the dispatches so far leave it.
    pub fn load(&mut self, view: &View) -> Formula {
        self.scratch.touch(&view.window().backing, self.steps.len());
        view.first_word(self.steps.len())
    }

    pub fn dispatch(&mut self, kernel: impl Kernel) {
        let step = self.step(Arc::new(kernel));
        self.steps.push(step);
    }

    /// Runs a user's shader.
    pub fn launch(&mut self, shader: Arc<Shader>, bindings: Vec<Binding>, grid: Grid) {
        for window in bindings.iter().flat_map(|binding| binding.resource.windows()) {
            self.scratch.touch(&window.backing, self.steps.len());
        }
        self.steps.push(Step { code: Code::Compiled(shader), bindings, grid });
    }

    /// Forgets the dispatches so far.
    pub(super) fn replace_with_fills(&mut self, mut fills: Vec<Fill>) {
        fills.retain(|(view, _)| view.len.bound() > 0);
        let reads = |(view, words): &Fill| words.iter().chain([&view.len]).any(Formula::is_on_gpu);
        if !fills.iter().any(reads) {
            self.prologue.clear();
        }
        self.steps.clear();
        self.only_fills = true;
        fills.into_iter().for_each(|(view, words)| self.fill(&view, words));
    }

    /// A grid of at least `groups` workgroups within the device's limits, and its width.
    ///
    /// It is as narrow as its height allows, so fewer workgroups are spare than that height.
    pub fn grid(&mut self, groups: &Formula) -> (Grid, Formula) {
        let is_direct =
            !groups.is_on_gpu() || groups.bound() <= self.hardware.direct_groups().max(1);
        let launched = if is_direct { groups.bound().into() } else { groups.clone() };
        let height = launched.tiles(self.grid_side(groups));
        let width = launched.div_ceil(&height);
        match is_direct {
            true => (Grid::Direct([width.bound(), height.bound(), 1]), width),
            false => (Grid::Computed([width.clone(), height]), width),
        }
    }

    /// The most workgroups along a side of a grid. The plan is refused unless a square of that side holds `groups`.
    pub fn grid_side(&mut self, groups: &Formula) -> u32 {
        self.most_groups = self.most_groups.max(groups.bound());
        self.hardware.limits.max_compute_workgroups_per_dimension
    }

    pub(super) fn step(&mut self, kernel: Arc<dyn Kernel>) -> Step {
        let mut signature = Signature::of(kernel.label(), &*kernel);
        for Port { name, access, view } in &mut signature.ports {
            if let Some(map) = view.operator() {
                signature.program.linker.function(format!("{name}_map"), map);
            }
            // A binding cannot be empty.
            if *access != Access::Read && view.len.bound() == 0 {
                *view = self.small_scratch(view.item_words, 0);
            }
            if let Some(window) = view.memory() {
                self.scratch.touch(&window.backing, self.steps.len());
            }
        }
        let (grid, width) = self.grid(kernel.launch().groups.first_word());
        signature.add_param("grid_width".into(), width);
        Step { code: Code::Kernel(signature, kernel as Arc<dyn Part>), bindings: Vec::new(), grid }
    }

    pub(super) fn check_grids(&self, name: &str) -> Result<()> {
        let (groups, limits) = (self.most_groups, &self.hardware.limits);
        let (side, most) =
            (groups.saturating_sub(1).isqrt() + 1, limits.max_compute_workgroups_per_dimension);
        Error::check_limit(|| name.into(), "max_compute_workgroups_per_dimension", side, most)
    }

    pub(super) fn lower(self) -> (Launches, Scratch) {
        (Launches::new(self.hardware, self.prologue, self.steps, !self.only_fills), self.scratch)
    }
}

/// At least one item, so that it can be bound.
fn bytes(item_words: u32, len: &Formula) -> u64 {
    u64::from(len.bound().max(1)) * u64::from(item_words) * 4
}
