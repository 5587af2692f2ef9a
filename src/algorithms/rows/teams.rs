//! Cuts rows into parts, and deals those out to teams of threads.

use super::Rows;
use crate::algorithms::blocks::Broadcast;
use crate::algorithms::moves::WinnerOutputs;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Tile;

/// The words of a line of the cache, and of the least that is fetched of one.
const LINE: u32 = 32;
const SECTOR: u32 = 8;

const TINY_WIDTH: u32 = 4;

wgsl! {
    /// Each of so many `teams` has one of the `parts` of a row. Only the first `items` of `input` are read.
    pub struct Teams: Part("rows/teams.wgsl") {
        acc: RawMonoid,
        /// What each row's total starts from.
        initial: Param,
        input: Read,
        items: Param,
        layout: RowLayout,
        width: Param,
        /// The threads of a team, and the teams of a workgroup.
        team: Param,
        teams_each: Param,
        /// The size of a team if the shader knows it, and else 0.
        fixed_team: u32,
        /// Whether a row can have more than one part.
        may_be_cut: bool,
        teams: Param,
        parts: Param,
        part_width: Param,
    }

    pub enum RowLayout: Argument {
        Contiguous,
        /// So many rows are interleaved, as along an axis that is not the last.
        Strided { inner: Param },
        /// Each lies between two `offsets`, which may be malformed, and has a workgroup to itself.
        Listed { offsets: Read },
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
    /// Tiny rows count as strided, since a thread has each to itself. That spares a shader.
    pub(super) fn is_strided(&self) -> bool {
        self.offsets.is_none() && (self.inner > 1 || self.width <= TINY_WIDTH)
    }

    /// The parts of a reduction or a scan whose workgroups take `tile` at a time. A few rows are cut if
    /// they would take more than so many `few_steps`.
    pub(super) fn parts(&self, planner: &Planner, tile: Tile, few_steps: u32) -> Parts {
        if self.offsets.is_some() {
            return self.cut(self.width, tile.threads);
        }
        let (tuning, team) = (planner.tuning(), self.team(planner, tile));
        let (step, resident) = (team * tile.items(), tuning.resident_groups);
        let groups = self.count.bound().div_ceil(tile.threads / team).clamp(1, resident);
        // Cutting takes more dispatches. The better whole rows fill the GPU, the longer they may be instead.
        let longest = few_steps + (tuning.most_row_steps - few_steps) * groups / resident;
        match self.width.div_ceil(step) {
            steps if steps <= longest => self.cut(self.width, team),
            steps => {
                let steps = steps.div_ceil(resident.div_ceil(groups)).min(tuning.row_steps);
                self.cut(steps * step, team)
            }
        }
    }

    /// Parts of at `most` so many items.
    pub fn cut(&self, most: u32, team: u32) -> Parts {
        Parts { count: self.width.div_ceil(most), width: self.width.min(most), team }
    }

    /// The fewest threads that take a row in one step, as far as a workgroup has them.
    pub fn team(&self, planner: &Planner, tile: Tile) -> u32 {
        // Strided rows get larger teams until they half fill the GPU, as long as loads still use whole sectors.
        let [least, most] = [LINE, SECTOR].map(|words| tile.threads / self.inner.min(words));
        let threads = planner.tuning().resident_groups * tile.threads / 2;
        let filling = threads.div_ceil(self.count.bound().max(1)).next_power_of_two();
        self.width.div_ceil(tile.items()).next_power_of_two().min(filling.clamp(least, most))
    }

    /// A team for each of the `parts` of each row, and the workgroups that hold them.
    pub fn teams(
        &self,
        op: &RawMonoid,
        initial: &Option<Words>,
        tile: Tile,
        parts: Parts,
    ) -> (Groups, Teams) {
        let (teams, teams_each) = (self.count.times(parts.count), tile.threads / parts.team);
        let is_strided = self.is_strided();
        let (fixed_team, may_be_cut): (u32, _) = match is_strided {
            true if self.width <= TINY_WIDTH.min(tile.items()) && parts.team == 1 => (1, false),
            true => (0, true),
            false if teams_each == 1 => (tile.threads, true),
            false => (0, false),
        };
        let layout = match &self.offsets {
            Some(offsets) => args!(RowLayout::Listed { offsets }),
            _ if is_strided => args!(RowLayout::Strided { inner: self.inner }),
            _ => RowLayout::Contiguous,
        };
        let launch = Groups::new(tile, teams.tiles(teams_each));
        let teams = args!(Teams {
            acc: op,
            initial: initial.clone().unwrap_or(op.identity.iter().map(Into::into).collect()),
            input: self.items,
            items: self.items.len.min(self.count.times(self.width)),
            layout,
            width: self.width,
            team: parts.team,
            teams_each,
            fixed_team,
            may_be_cut,
            teams,
            parts: parts.count,
            part_width: parts.width
        });
        (launch, teams)
    }
}
