//! How a call ends: with the scalars that are copied out, or with the results of an empty input.

use super::Planner;
use crate::runtime::device::Hardware;
use crate::runtime::lower::{Code, Grid, Launches};
use crate::runtime::memory::{Access, Backing, Formula, Port, View, Words};
use crate::runtime::shader::{Groups, Param, REPORTED, Read, Write, args, wgsl};

wgsl! {
    /// Stores the words of `input`, each held to `limit`. With no input it stores the limit itself.
    struct StoreScalar: Kernel("runtime/store_scalar.wgsl", "scalar results") {
        launch: Groups,
        input: Option<Read>,
        limit: Param,
        output: Write,
    }
}

/// A view, and the words that each of its items gets.
pub(super) type Fill = (View, Words);

/// Stores in `to` the words of `from`, each held to `limit`, or else the limit itself.
pub(super) struct CopyOut {
    pub from: Option<View>,
    pub limit: Formula,
    pub to: View,
}

impl CopyOut {
    /// Has the last kernel that writes the word `from` store the copy too, if it can bind that as it binds the rest.
    /// With no such word, the very last stores the limit.
    fn hand_to_its_kernel(&self, planner: &mut Planner<'_>) -> Option<()> {
        let is_word = |view: &View| {
            view.memory().is_some_and(|it| it.size() == 4) && view.packing().is_none()
        };
        self.from.iter().chain([&self.to]).all(is_word).then_some(())?;
        let from = self.from.as_ref().map(View::window);
        let bindings = planner.hardware().limits.max_storage_buffers_per_shader_stage as usize;
        let writes = |port: &Port| {
            let memory = port.view.memory().filter(|_| port.access != Access::Read);
            memory.is_some_and(|it| from.as_ref().is_none_or(|from| it.overlaps(from)))
        };
        let mut kernels = planner.steps.iter_mut().rev().map_while(|step| match &mut step.code {
            Code::Kernel(kernel, _) => Some((kernel, &step.grid)),
            _ => None,
        });
        let (kernel, grid) = kernels.find(|(kernel, _)| kernel.ports.iter().any(writes))?;
        let memory = || kernel.ports.iter().filter_map(|port| port.view.memory());
        if memory().count() >= bindings || memory().any(|it| it.backing == self.to.window().backing)
        {
            return None;
        }
        let Some(from) = from else {
            // An indirect launch may have no workgroup.
            matches!(grid, Grid::Direct(_)).then_some(())?;
            kernel.add_param(REPORTED.into(), &self.limit);
            kernel.add_port(REPORTED.into(), Access::Write, &self.to);
            return Some(());
        };
        let is_plain =
            |port: &Port| port.access == Access::Write && port.view.memory() == Some(from.clone());
        let Port { name, access, view } =
            kernel.ports.remove(kernel.ports.iter().position(is_plain)?);
        kernel.add_port(name, access, &view.echoed(&self.to, &self.limit));
        Some(())
    }
}

#[derive(Default)]
pub(super) struct Epilogue {
    pub copies: Vec<CopyOut>,
    /// All that the call comes to, if its input is empty.
    pub instead: Option<Vec<Fill>>,
}

impl Epilogue {
    pub fn append(self, planner: &mut Planner<'_>) {
        let Some(fills) = self.instead else {
            let mut copies = self.copies;
            copies.retain(|copy| copy.hand_to_its_kernel(planner).is_none());
            for CopyOut { from: input, limit, to: output } in copies {
                planner.dispatch(args!(StoreScalar {
                    launch: Groups::one(),
                    input,
                    limit,
                    output
                }));
            }
            return;
        };
        // A fill binds nothing else, so what is staged can go straight to its place.
        let unstaged = self.copies.into_iter().map(|CopyOut { from, to, limit }| {
            let staged = from.and_then(|from| fills.iter().find(|(view, _)| view.is_at(&from)));
            let held = |(_, words): &Fill| words.iter().map(|it| it.min(&limit)).collect();
            (to, staged.map_or(vec![0.into()], held))
        });
        let direct = fills.iter().filter(|(view, _)| view.window().backing != Backing::Small);
        planner.replace_with_fills(direct.cloned().chain(unstaged).collect());
    }
}

/// Steps with the shaders that any empty input takes, for a build to compile.
pub(crate) fn for_empty_inputs(hardware: &Hardware) -> Launches {
    let (mut planner, word) = (Planner::new(hardware, 0), View::at("", Backing::Params, 0, 1, 1));
    planner.replace_with_fills(vec![(word.clone(), vec![word.first_word(0)])]);
    planner.lower().0
}
