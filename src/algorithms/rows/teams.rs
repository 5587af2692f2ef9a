//! Cuts rows into parts, and deals those out to teams of threads.

use super::Rows;
use crate::algorithms::moves::WinnerOutputs;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Tile;

wgsl! {
    /// Each of so many `teams` has one of the `parts` of a row. Only the first `items` of `input` are read.
    pub struct Teams: Part("rows/teams.wgsl") {
        acc: RawMonoid,
        /// What each row's total starts from.
        initial: Option<Param>,
        input: Read,
        items: Param,
        layout: RowLayout,
        width: Param,
        /// The threads of a team.
        team: u32,
        teams: Param,
        /// Whether a contiguous row can have more than one part.
        may_be_cut: bool,
        parts: Param,
        part_width: Param,
    }

    pub enum RowLayout: Argument {
        Contiguous,
        /// So many rows are interleaved, as along an axis that is not the last.
        Strided { inner: Param },
    }

    pub enum Results: Part("rows/results.wgsl") {
        /// They are stored as they are.
        Plain { output: Write },
        /// They are the ranked keys that have won in segments of `span` items, with their index in this word.
        Winners { outputs: WinnerOutputs, span: Param, index_word: u32 },
    }
}

/// How each row is cut, and how many threads share a part.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub count: u32,
    pub width: u32,
    pub team: u32,
}

impl Rows {
    /// The parts of a reduction or a scan whose workgroups take `tile` at a time.
    pub(super) fn parts(&self, planner: &Planner, tile: Tile) -> Parts {
        let (tuning, team) = (planner.tuning(), self.team(planner, tile));
        let step = team * tile.items();
        let steps = if self.inner == 1 {
            tuning.row_steps
        } else if self.count.bound() >= tuning.resident_groups * tile.threads / (2 * team) {
            // So many interleaved rows fill the GPU as they are.
            tuning.axis_steps
        } else if self.are_few(planner, tile) && self.width.div_ceil(step) > tuning.row_steps {
            1
        } else {
            tuning.row_steps
        };
        self.cut(steps.saturating_mul(step), team)
    }

    /// Whether they have too few items to fill the GPU.
    fn are_few(&self, planner: &Planner, tile: Tile) -> bool {
        self.count.bound().saturating_mul(self.width) / tile.size()
            < planner.tuning().resident_groups
    }

    /// Parts of at `most` so many items.
    pub fn cut(&self, most: u32, team: u32) -> Parts {
        Parts { count: self.width.div_ceil(most), width: self.width.min(most), team }
    }

    /// The fewest threads that take a row in one step, as far as a workgroup has them.
    pub fn team(&self, planner: &Planner, tile: Tile) -> u32 {
        let most = match self.inner {
            1 => tile.threads,
            _ if self.are_few(planner, tile) => planner.tuning().few_axis_team.min(tile.threads),
            _ => planner.tuning().axis_team,
        };
        self.width.div_ceil(tile.items()).min(most).next_power_of_two()
    }

    /// A team for each of the `parts` of each row, and the workgroups that hold them.
    pub fn teams(
        &self,
        op: &RawMonoid,
        initial: &Option<Words>,
        tile: Tile,
        parts: Parts,
    ) -> (Groups, Teams) {
        let (teams, inner) = (self.count.times(parts.count), self.inner);
        let launch = Groups::new(tile, teams.tiles(tile.threads / parts.team));
        let layout =
            if inner > 1 { args!(RowLayout::Strided { inner }) } else { RowLayout::Contiguous };
        let teams = args!(Teams {
            acc: op,
            initial,
            input: self.items,
            items: self.items.len.min(self.count.times(self.width)),
            layout,
            width: self.width,
            team: parts.team,
            teams,
            may_be_cut: parts.team == tile.threads,
            parts: parts.count,
            part_width: parts.width
        });
        (launch, teams)
    }
}
