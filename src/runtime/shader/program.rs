//! All that decides the text of a shader. Shaders are found by it, so each is rendered only once.

use std::collections::BTreeSet;

use crate::linker::Linker;
use crate::runtime::memory::{Access, Reader};
use crate::tuning::Tile;
use crate::wgpu::BufferBindingType;

/// What a kernel's struct says of its shader, before its ports are bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub label: &'static str,
    pub tile: Tile,
    pub constants: Vec<(&'static str, u32)>,
    pub flags: Vec<(&'static str, bool)>,
    /// The names of its structs, of the variants of its enums, and of the options that hold something.
    pub choices: Vec<&'static str>,
    /// The name, the address space and the type of each buffer that it indexes itself.
    pub buffers: Vec<(String, BufferBindingType, &'static str)>,
    pub linker: Linker,
}

impl Program {
    pub fn new(label: &'static str) -> Self {
        let (constants, flags, choices, buffers, linker) = Default::default();
        Self { label, tile: Tile::ONE, constants, flags, choices, buffers, linker }
    }

    /// Whether it has the flag that makes its atomics those of `i32`. Its ports still take and give `u32`.
    pub fn has_signed_atomics(&self) -> bool {
        self.flags.contains(&("signed_atomics", true))
    }
}

/// A program, and the shape of what one dispatch binds to it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub program: Program,
    pub storage: Vec<StorageShape>,
    pub ports: Vec<PortShape>,
    /// Each parameter's name and words, in the order of the uniform buffer.
    pub params: Vec<(String, u32)>,
    pub inlined: Inlined,
}

/// The formulas that a kernel computes itself.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Inlined {
    /// Parameters, with an expression for each word.
    pub params: Vec<(String, Vec<String>)>,
    /// Those that later kernels need, each as the `k` of its name `formula{k}`.
    pub passed_on: BTreeSet<u32>,
}

/// A storage binding.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct StorageShape {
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
    /// The number of its storage binding, and the bytes of an item if items share words.
    Memory(usize, Option<u32>),
    Computed(Reader),
}

impl From<Program> for Variant {
    fn from(program: Program) -> Self {
        let (storage, ports, params, inlined) = Default::default();
        Self { program, storage, ports, params, inlined }
    }
}
