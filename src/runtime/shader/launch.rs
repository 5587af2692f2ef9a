//! The workgroups of a dispatch, which the field `launch` of every kernel states.

use super::{Param, args, wgsl};
use crate::runtime::memory::Formula;
use crate::tuning::Tile;

wgsl! {
    /// So many workgroups. A count that the host knows must be at least 1.
    pub(crate) struct Groups: Part("runtime/entry.wgsl") { tile: Tile, groups: Param }

    /// Workgroups that share `len` items, a tile at a time.
    pub(crate) struct Tiles: Part("runtime/tiles.wgsl") { launch: Groups, len: Param }

    pub(crate) struct Formulas: Block("runtime/formulas.wgsl") {}
}

impl Groups {
    pub fn new(tile: Tile, groups: impl Into<Formula>) -> Self {
        Self { tile, groups: Param(vec![groups.into()]) }
    }

    /// A single thread.
    pub fn one() -> Self {
        Self::new(Tile::ONE, 1)
    }

    pub fn groups(&self) -> &Self {
        self
    }
}

impl Tiles {
    pub fn new(tile: Tile, len: &Formula, groups: impl Into<Formula>) -> Self {
        args!(Self { launch: Groups::new(tile, groups), len })
    }

    /// A workgroup for each tile.
    pub fn each(tile: Tile, len: &Formula) -> Self {
        Self::new(tile, len, len.tiles(tile.size()))
    }

    pub fn groups(&self) -> &Groups {
        &self.launch
    }
}
