//! All that decides the text of a shader.

use std::sync::Arc;

use super::Template;
use crate::linker::{Linker, Operator, RawMonoid};
use crate::runtime::memory::{Access, Reader};
use crate::tuning::Tile;

/// A kernel with its tile, constants and operators. Its template defines `fn run(group: u32)`.
///
/// It is only a description, and cheap enough to make for each plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub label: &'static str,
    pub template: Template,
    pub tile: Tile,
    /// WGSL constants, which the template can compute with too.
    pub constants: Vec<(&'static str, u32)>,
    pub flags: Vec<(&'static str, bool)>,
    pub linker: Linker,
}

impl Program {
    pub fn new(label: &'static str, template: Template, tile: Tile) -> Self {
        let (constants, flags, linker) = Default::default();
        Self { label, template, tile, constants, flags, linker }
    }

    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.constants.push((name, value));
        self
    }

    pub fn flag(mut self, name: &'static str, on: bool) -> Self {
        self.flags.push((name, on));
        self
    }

    /// Declares the type `name` with `{name}_combine` and `{name}_identity`. In the template, `name`
    /// is the argument that instantiates a block for them.
    pub fn monoid(mut self, name: &'static str, op: &RawMonoid) -> Self {
        self.linker.monoid(name, op);
        self
    }

    /// Declares `name(bits, i)` as a map to bits or a predicate, if there is one.
    pub fn function(mut self, name: &'static str, operator: Option<&Arc<Operator>>) -> Self {
        operator.inspect(|operator| self.linker.function(name, operator));
        self
    }
}

/// A program, and the shape of what one dispatch binds to it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub program: Program,
    pub slots: Vec<SlotShape>,
    pub ports: Vec<PortShape>,
    /// Each parameter's name and words, in the order of the uniform block.
    pub values: Vec<(String, u32)>,
    /// The parameters that the kernel computes itself: an expression for each word.
    pub inlined: Vec<(String, Vec<String>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SlotShape {
    pub access: Access,
    /// The words in each element of its array.
    pub vector: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PortShape {
    pub name: String,
    pub access: Access,
    pub words: u32,
    pub kind: PortKind,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum PortKind {
    /// With the bytes of an item, if items share words.
    Slot(usize, Option<u32>),
    Computed(Reader),
}

impl From<Program> for Variant {
    fn from(program: Program) -> Self {
        let (slots, ports, values, inlined) = Default::default();
        Self { program, slots, ports, values, inlined }
    }
}
