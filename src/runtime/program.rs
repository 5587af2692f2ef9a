//! A template with its operators, and the shaders made from it.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::ports::Access;
use super::view::Name;
use super::{Context, Shader, Wgsl, Word, lock, templates};
use crate::data::Number;
use crate::error::Result;
use crate::ops::{Algebra, Linked, Linker, Need, NeedKind};
use crate::wgpu;

/// The text of the template `wgsl/{name}.wgsl`.
macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $name, ".wgsl"))
    };
}
pub(crate) use wgsl;

/// One kernel of a primitive. Its template defines `fn run(group: u32)`.
///
/// The declarations of its ports depend on the dispatch, so it compiles once for each
/// [`Signature`] that it meets.
#[derive(Clone)]
pub(crate) struct Program {
    pub(super) label: &'static str,
    pub(super) template: &'static str,
    threads: u32,
    tile: u32,
    tiles_per_group: u32,
    /// WGSL constants, which the template can compute with too.
    pub(super) constants: Vec<(&'static str, u32)>,
    pub(super) flags: Vec<(&'static str, bool)>,
    pub(super) linked: Arc<Linked>,
    shaders: Arc<Mutex<HashMap<Signature, Arc<Shader>>>>,
}

/// All that a dispatch contributes to the text of a shader.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub slots: Vec<SlotShape>,
    pub ports: Vec<PortShape>,
    /// Each parameter's name and words.
    pub values: Vec<(Name, u32)>,
    /// The parameters that the kernel computes itself: an expression for each word.
    pub formulas: Vec<(Name, Vec<String>)>,
    pub flags: Vec<(&'static str, bool)>,
    pub constants: Vec<(&'static str, u32)>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct SlotShape {
    pub access: Access,
    /// The words in each element of its array.
    pub vector: u32,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct PortShape {
    pub name: Name,
    pub access: Access,
    pub words: u32,
    pub kind: PortKind,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum PortKind {
    Slot(usize),
    Indices,
    Texels(Number, wgpu::TextureViewDimension),
}

impl Program {
    /// A kernel whose workgroups have `threads` threads that handle `items` items each.
    pub fn new(label: &'static str, template: &'static str, threads: u32, items: u32) -> Self {
        let constants = vec![("THREADS", threads), ("ITEMS", items), ("TILE", threads * items)];
        let (flags, linked, shaders) = Default::default();
        let (tile, tiles_per_group) = (threads * items, 1);
        Self { label, template, threads, tile, tiles_per_group, constants, flags, linked, shaders }
    }

    /// Makes each thread's items a tile of their own.
    pub fn with_a_tile_per_thread(self) -> Self {
        Self { tile: self.tile / self.threads, tiles_per_group: self.threads, ..self }
    }

    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.constants.push((name, value));
        Self { shaders: Arc::default(), ..self }
    }

    pub fn flag(mut self, name: &'static str, on: bool) -> Self {
        self.flags.push((name, on));
        Self { shaders: Arc::default(), ..self }
    }

    pub fn link(self, linker: &Linker) -> Result<Self> {
        let Linked { text, excerpts, .. } = linker.isolate(self.label)?;
        let alone =
            Wgsl { label: self.label.into(), text, excerpts, prefixed: true, subgroups: false };
        alone.with_stack(|| alone.parse().map(drop))?;
        let linked = linker.link(self.label)?;
        Ok(Self { linked: Arc::new(linked), shaders: Arc::default(), ..self })
    }

    /// Links the monoid that `lib/workgroup_scan.wgsl` needs, and what `linker` has besides.
    pub fn monoid(self, algebra: &Algebra, linker: Linker) -> Result<Self> {
        self.constant("ACC_WORDS", algebra.layout().words()).link(&linker.monoid(algebra))
    }

    /// The same constants and operators with another template.
    pub fn sibling(&self, label: &'static str, template: &'static str) -> Self {
        Self { label, template, shaders: Arc::default(), ..self.clone() }
    }

    pub fn threads(&self) -> u32 {
        self.threads
    }

    /// The items that one workgroup handles, unless each thread has a tile.
    pub fn tile(&self) -> u32 {
        self.tile
    }

    /// The workgroups that `tiles` take.
    pub fn groups(&self, tiles: &Word) -> Word {
        if self.tiles_per_group == 1 { tiles.clone() } else { tiles.div_ceil(self.tiles_per_group) }
    }

    /// How many tables its operators read.
    pub fn tables(&self) -> u32 {
        self.needs().iter().filter(|need| matches!(need.kind, NeedKind::Table(_))).count() as u32
    }

    pub(super) fn label(&self) -> &'static str {
        self.label
    }

    pub(super) fn needs(&self) -> &[Need] {
        &self.linked.needs
    }

    pub(super) fn shader(&self, cx: &Context, signature: Signature) -> Result<Arc<Shader>> {
        if let Some(shader) = lock(&self.shaders).get(&signature) {
            return Ok(shader.clone());
        }
        let shader = cx.shader(&templates::render(cx.hardware(), self, &signature)?, "main")?;
        lock(&self.shaders).insert(signature, shader.clone());
        Ok(shader)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.label).field(&self.constants).finish()
    }
}
