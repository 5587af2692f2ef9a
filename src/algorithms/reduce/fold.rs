//! How a plain reduction or scan shares its items among threads.

use crate::algorithms::blocks::fitted;
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, View};
use crate::tuning::{Kind, Tile};

/// From this width, 64 items do not fit a default device's workgroup memory.
const SERIAL_WORDS: u32 = 61;

#[derive(Clone, Copy, Debug)]
pub enum Fold {
    /// Each workgroup makes an aggregate of its tile.
    Tiled(Tile),
    /// Each thread makes an aggregate of its own items.
    Serial(Tile),
}

impl Fold {
    /// For a kernel of this `kind` that combines `input` by `op`.
    pub fn choose(planner: &Planner, kind: Kind, op: &RawMonoid, input: &View) -> Self {
        if op.words() >= SERIAL_WORDS {
            return Self::Serial(planner.tile(Kind::SerialFold, op.words(), &input.len));
        }
        // Unrolled code holds a source item for each mapped one, so a wide source decides the tile.
        let source = input.source().item_words;
        let loaded = if source >= SERIAL_WORDS { source } else { input.item_words };
        Self::Tiled(fitted(planner, planner.tile(kind, loaded, &input.len), op.words()))
    }

    pub fn tile(self) -> Tile {
        let (Self::Tiled(tile) | Self::Serial(tile)) = self;
        tile
    }

    /// How many items it makes one aggregate of.
    pub fn span(self) -> u32 {
        if let Self::Serial(tile) = self { tile.items() } else { self.tile().size() }
    }

    /// The workgroups that make so many `aggregates`.
    pub fn groups(self, aggregates: &Formula) -> Formula {
        aggregates.div_ceil(self.tile().size() / self.span())
    }
}
