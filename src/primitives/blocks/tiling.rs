//! The tiles of kernels that reduce or scan by a monoid.

use crate::linker::RawMonoid;
use crate::runtime::{Dialect, Formula, Planner, Program, Template, View, wgsl};
use crate::tuning::{Kind, Tile};

/// The kernel for items of which 64 do not fit a default device's workgroup memory. Each of its
/// threads has a tile of its own.
const SERIAL: Template = wgsl!("scan/serial");
const SERIAL_WORDS: u32 = 61;

/// A kernel whose tile is yet to be chosen.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub label: &'static str,
    pub template: Template,
    pub kind: Kind,
}

impl Recipe {
    pub fn new(label: &'static str, template: Template, kind: Kind) -> Self {
        Self { label, template, kind }
    }
}

/// `tile` with as many of its threads as have room for so many `words` of workgroup memory each.
pub(crate) fn fitted(plan: &Planner<'_>, mut tile: Tile, words: u32) -> Tile {
    let room = plan.hardware().limits.max_compute_workgroup_storage_size;
    // There `lib/broadcast.wgsl` takes a word for each thread.
    let words = words + u32::from(plan.hardware().dialect == Dialect::Browser);
    while tile.threads > 64 && tile.threads * words * 4 + 256 > room {
        tile.threads /= 2;
    }
    tile
}

/// The kernel of a plain scan or reduction of `input`, with `op` as `Acc`.
pub(crate) fn fold(
    plan: &Planner<'_>,
    Recipe { label, template, kind }: Recipe,
    op: &RawMonoid,
    input: &View,
) -> Program {
    let (words, len) = (op.words(), &input.len);
    // Each item in straight code is a copy of what it is mapped from.
    let source = input.source().item_words;
    let loaded = if source >= SERIAL_WORDS { source } else { input.item_words };
    let (template, tile) = match words {
        SERIAL_WORDS.. => (SERIAL, plan.tile(Kind::SerialFold, words, len)),
        _ => (template, fitted(plan, plan.tile(kind, loaded, len), words)),
    };
    Program::new(label, template, tile).monoid("Acc", op)
}

pub(crate) fn is_serial(program: &Program) -> bool {
    program.template == SERIAL
}

/// How many items `program` makes one total of.
pub(crate) fn span(program: &Program) -> u32 {
    if is_serial(program) { program.tile.items() } else { program.tile.size() }
}

/// The workgroups of `program` for so many `totals`.
pub(crate) fn groups(program: &Program, totals: &Formula) -> Formula {
    totals.div_ceil(program.tile.size() / span(program))
}
