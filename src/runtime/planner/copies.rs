//! The kernels that only move data: the host side of `wgsl/runtime/`.

use super::Planner;
use crate::data::LONG_WORDS;
use crate::runtime::lower::{Binding, Resource, Step};
use crate::runtime::memory::{Formula, Ports, View, Window};
use crate::runtime::shader::{Program, wgsl};
use crate::tuning::{Kind, Tile};

impl Planner<'_> {
    /// Sets every word of `view` to zero.
    pub fn clear(&mut self, view: &View) {
        let program = self.copier("clear", Kind::Copy, &view.words());
        self.for_each_tile(
            &program,
            Ports::new().write("output", &view.words()),
            &view.words().len,
        );
    }

    /// Gives each item of `view` these `words`, by a shader that every build compiles.
    pub fn fill(&mut self, view: &View, words: Vec<Formula>) {
        let output = view.words();
        let tile = self.tile(Kind::Copy, 1, &u32::MAX.into());
        let ports = Ports::new().write("output", &output).value("period", words.len() as u32);
        let program = Program::new("fill", wgsl!("runtime/fill"), tile);
        let mut step = self.step(program, ports, output.len.tiles(tile.size()));
        step.bindings.push(Binding::new("pattern", "parameters", Resource::Values(words)));
        self.steps.push(step);
    }

    /// A copy of `view` in scratch memory. A map may round differently in each shader that has it,
    /// so what several of them must agree on is stored first.
    pub fn stored(&mut self, view: &View) -> View {
        let copy = self.scratch(view.item_words, &view.len);
        self.copy(view, &copy);
        copy
    }

    /// Stores the items of `from` in `to`, which may be where they come from.
    pub fn copy(&mut self, from: &View, to: &View) {
        if to.packing().is_some() && to.len.min(&from.len).bound() > 0 {
            return self.pack(from, &to.take(&from.len));
        }
        let (program, from, to) = match from.has_words() {
            true => (self.copier("copy", Kind::Copy, &from.words()), from.words(), to.words()),
            false => (self.copier("transform", Kind::Transform, from), from.clone(), to.clone()),
        };
        let to = to.take(&from.len);
        self.for_each_tile(
            &program,
            Ports::new().read("input", &from).write("output", &to),
            &to.len,
        );
    }

    /// The same for items that share words, which a thread for each word stores together.
    fn pack(&mut self, from: &View, to: &View) {
        let words = to.whole_words().len;
        let program = Program::new("pack", wgsl!("runtime/pack"), self.tile(Kind::Pack, 1, &words));
        self.for_each_tile(&program, Ports::new().read("input", from).write("output", to), &words)
    }

    /// As [`copy`](Self::copy), for only as many items as `count` holds by then.
    pub fn copy_counted(&mut self, from: &View, to: &View, count: &View) {
        let (program, words) = (self.copier("copy", Kind::Copy, &from.words()), to.words());
        let ports = Ports::new().read("input", &from.words()).read("count", count);
        let ports = ports.value("item_words", to.item_words).write("output", &words);
        self.for_each_tile(&program, ports, &words.len);
    }

    fn copier(&self, label: &'static str, kind: Kind, of: &View) -> Program {
        // A thread holds all its results at once, so it has room for few long ones.
        let words = if of.item_words > LONG_WORDS { of.item_words } else { of.source().item_words };
        Program::new(label, wgsl!("runtime/copy"), self.tile(kind, words, &of.len))
    }

    /// A copy, made before all else, of a `scalar` that no kernel can read where it is: in a uniform
    /// buffer, or at a dynamic offset.
    pub(super) fn copy_ahead(
        &mut self,
        name: &str,
        scalar: Window,
        is_uniform: bool,
        is_dynamic: bool,
    ) -> View {
        let alignment = match is_uniform {
            true => self.hardware().limits.min_uniform_buffer_offset_alignment.into(),
            false => self.hardware().storage_alignment(),
        };
        let (first, end) = (scalar.bytes.start, scalar.bytes.end);
        let [start, middle] = [first, end - 4].map(|byte| byte - byte % alignment);
        let program = Program::new("scalar argument", wgsl!("runtime/prologue"), Tile::ONE)
            .flag("UNIFORM", is_uniform)
            .constant("HEAD_VECTORS", (middle - start) as u32 / 16)
            .constant("TAIL_WORDS", (end - middle) as u32 / 4);
        let copy = self.table(1, scalar.size() as u32 / 4);
        let ports =
            Ports::new().write("output", &copy).value("skipped", (first - start) as u32 / 4);
        let part = |bytes| Resource::Buffer(Window { bytes, ..scalar.clone() });
        let parts = [("head", part(start..middle)), ("tail", part(middle..end))];
        let bindings = parts
            .map(|(variable, part)| Binding { is_dynamic, ..Binding::new(variable, name, part) });
        let step = Step { bindings: bindings.into(), ..self.step(program, ports, 1.into()) };
        self.prologue.push(step);
        copy
    }
}
