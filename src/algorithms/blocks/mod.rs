//! The building blocks that kernels of any kind use.

mod comparison;
mod order;
mod status;
#[cfg(test)]
mod tests;

pub use self::{comparison::*, order::*, status::*};
use crate::linker::{RawMonoid, declared, renamed};
use crate::runtime::*;
use crate::tuning::Tile;

wgsl! {
    pub struct Bits: Block("blocks/bits.wgsl") {}
    pub struct Broadcast: Block("blocks/broadcast.wgsl") {}
    pub struct Raking: Block("blocks/raking.wgsl") {}
    pub struct U64: Block("blocks/u64.wgsl") {}

    /// `acc` is the shader's monoid `Acc`, here and in every other block.
    pub struct WorkgroupScan<'a>: Block("blocks/workgroup_scan.wgsl") { acc: &'a RawMonoid }

    pub struct TeamScan<'a>: Block("blocks/team_scan.wgsl") { acc: &'a RawMonoid }

    pub struct Chunks: Block("blocks/chunks.wgsl") {
        /// A function of the tile and the round, to call before a chunk's items.
        open_chunk: Option<&'static str>,
    }

    pub struct PartitionPoint<'a>: Block("blocks/partition_point.wgsl") {
        name: &'a str,
        below: &'a str,
        /// The type of what is sought.
        sought: &'a str,
        by: Probes,
    }

    pub struct MergePath<'a>: Block("blocks/merge_path.wgsl") { name: &'a str, a_first: &'a str, by: Probes }
}

/// How many items each step of a search looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Probes {
    One,
    /// For a thread that would else wait on memory at every step.
    Three,
    /// One for each thread. All threads call the search together, with the same arguments.
    Workgroup,
}

/// A second instance of a `block`, for another `monoid` than `Acc`. What it declares gets the `prefix`.
pub struct Instance<'a> {
    pub prefix: &'a str,
    pub monoid: &'a str,
    pub block: &'a dyn Template,
}

impl Template for Instance<'_> {
    fn write(&self, out: &mut Text<'_>) {
        let text = out.text_of(self.block);
        let own = declared(&text);
        out.push(&renamed(&text, |name, _| match name.strip_prefix("Acc") {
            Some(rest) => Some(format!("{}{rest}", self.monoid)),
            None => own.contains(&name).then(|| format!("{}{name}", self.prefix)),
        }));
    }
}

/// `tile` with as many of its threads as have room for so many `words` of workgroup memory each.
pub fn fitted(planner: &Planner, mut tile: Tile, words: u32) -> Tile {
    let room = planner.hardware().limits.max_compute_workgroup_storage_size;
    // In a browser, `blocks/broadcast.wgsl` takes a word for each thread.
    let words = words + u32::from(planner.hardware().is_browser());
    while tile.threads > 64 && tile.threads * words * 4 + 256 > room {
        tile.threads /= 2;
    }
    tile
}
