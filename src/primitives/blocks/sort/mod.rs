//! A stable, least-significant-digit radix sort, for all that sorts.

mod columns;
mod passes;
mod tile;

use std::ops::Range;

pub(crate) use columns::{Columns, SortArgs, sort_options};
pub(crate) use passes::{Passes, Spans};
pub(crate) use tile::{tile_ports, tile_sort};

use super::{Column, Order};
use crate::error::Result;
use crate::runtime::{Class, Context, Planner, Ports, Program, Word, wgsl};

/// Keys, at most one column that travels with them, and the bits to order them by.
pub(crate) struct Load {
    pub keys: Column,
    pub values: Option<Column>,
    pub bits: Range<u32>,
}

impl Load {
    /// How many digits the keys have in `word`. No digit straddles two.
    fn places_in(&self, word: u32) -> u32 {
        let Range { start, end } = self.bits;
        end.min(32 * word + 32).saturating_sub(start.max(32 * word)).div_ceil(8)
    }

    pub fn places(&self) -> u32 {
        self.places_in(0) + self.places_in(1)
    }

    /// What `lib/digits.wgsl` and `lib/rank.wgsl` need.
    fn digits(&self) -> Ports {
        Ports::new()
            .value("len", &self.keys.from.len)
            .value("first_bit", self.bits.start)
            .value("end_bit", self.bits.end)
            .value("low_places", self.places_in(0))
            .value("places", self.places())
            .value("zero", 0)
    }
}

/// Whether to guess ranks before matching digits. A wrong guess costs little beside matching
/// without subgroups, so there it is always tried.
fn guesses(cx: &Context) -> bool {
    let hardware = cx.hardware();
    let pays = hardware.class == Class::Nvidia || hardware.subgroups.is_none();
    hardware.tuned("sort_guess", pays.into()) == 1
}

/// The bits that tell indices below `len` apart.
pub(crate) fn index_bits(len: &Word) -> Range<u32> {
    0..u32::BITS - len.most().saturating_sub(1).leading_zeros()
}

/// An untyped sort of a whole input.
#[derive(Clone, Debug)]
pub(crate) struct Sorter {
    one_tile: Program,
    passes: Passes,
}

impl Sorter {
    pub fn new(cx: &Context, order: Order) -> Result<Self> {
        let hardware = cx.hardware();
        let (threads, items) = (
            hardware.wide_workgroup(),
            hardware.tuned("tile_items", 2048 / hardware.wide_workgroup() / order.words()),
        );
        let one_tile = Program::new("sort: one tile", wgsl!("sort/one_tile"), threads, items);
        // FXC takes twice as long over a pass of 512 threads.
        let threads = if hardware.may_be_fxc() { 256 } else { threads };
        Ok(Self {
            one_tile: tile_sort(cx, one_tile, order, false)?,
            passes: Passes::new(cx, order, threads)?,
        })
    }

    /// Up to this many keys sort in one dispatch.
    pub fn one_tile(&self) -> u32 {
        self.one_tile.tile()
    }

    pub fn append(&self, plan: &mut Planner<'_>, load: &Load) -> Result<()> {
        if load.places() > 0 && load.keys.from.len.most() <= self.one_tile() {
            return plan.dispatch(&self.one_tile, tile_ports(load), 1);
        }
        self.passes.append(plan, load, None)
    }
}
