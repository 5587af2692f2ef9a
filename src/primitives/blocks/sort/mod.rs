//! A stable, least-significant-digit radix sort, for all that sorts.

mod args;
mod columns;
mod passes;
mod tile;

use std::ops::Range;

pub(crate) use args::{SortArgs, sort_options};
pub(crate) use columns::Columns;
pub(crate) use passes::{Spans, pass_tile, passes};
pub(crate) use tile::{tile_ports, tile_sort};

use super::{Column, Order};
use crate::runtime::{Formula, Planner, Ports, Program, wgsl};
use crate::tuning::Kind;

/// Keys, at most one column that travels with them, and what to order them by.
#[derive(Clone)]
pub(crate) struct Job {
    pub keys: Column,
    pub values: Option<Column>,
    pub order: Order,
    pub bits: Range<u32>,
    /// Whether anything reads the keys once they are sorted.
    pub wants_keys: bool,
}

impl Job {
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
pub(crate) fn guesses(plan: &Planner<'_>) -> bool {
    plan.tuning().guess_ranks || plan.hardware().subgroups.is_none()
}

/// The bits that tell indices below `len` apart.
pub(crate) fn index_bits(len: &Formula) -> Range<u32> {
    0..u32::BITS - len.bound().saturating_sub(1).leading_zeros()
}

/// Sorts a whole input.
pub(crate) fn append(plan: &mut Planner<'_>, job: &Job) {
    let len = &job.keys.from.len;
    let tile = plan.tile(Kind::SortOneTile, job.order.words(), len);
    if job.places() == 0 || len.bound() > tile.size() {
        return passes(plan, job, None);
    }
    let program = Program::new("sort: one tile", wgsl!("sort/one_tile"), tile);
    // A lone tile is often mostly padding, on which guesses queue up.
    let guess = plan.hardware().subgroups.is_none();
    plan.dispatch(&tile_sort(program, job, guess), tile_ports(job), 1)
}
