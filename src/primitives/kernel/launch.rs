//! How many workgroups a kernel gets.

use crate::data::{Region, Source};
use crate::error::{Error, Result};
use crate::linker::Interface;
use crate::runtime::{Backing, Binding, Call, Grid, Resource};
use crate::wgpu::{BindingType, BufferBindingType, BufferUsages};

/// The variable behind `upsweep_item` and `upsweep_len`.
pub(super) const LAUNCH: &str = "upsweep_launch";

const LIMIT: &str = "max_compute_workgroups_per_dimension";

#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Workgroups([u32; 3]),
    Over(Source),
    Indirect(Region),
}

/// The grid of a shader that has these `bindings`, to which this adds its own.
pub(super) fn grid(
    call: &mut Call,
    extent: Option<&Extent>,
    interface: &Interface,
    bindings: &mut Vec<Binding>,
) -> Result<Grid> {
    let asks = interface.variables.iter().any(|variable| variable.name == LAUNCH);
    match extent {
        None => {
            let problem =
                "is missing: add `.workgroups(x, y, z)`, `.over(input)` or `.indirect(arguments)`";
            Err(Error::argument("workgroups", problem))
        }
        Some(Extent::Over(input)) => over(call, input, interface, bindings, asks),
        Some(_) if asks => {
            Err(Error::argument("over", "is missing, and the shader asks for its item or length"))
        }
        Some(&Extent::Workgroups([x, y, z])) => {
            let most = call.planner.hardware().limits.max_compute_workgroups_per_dimension;
            Error::check_limit(|| "`workgroups`".into(), LIMIT, x.max(y).max(z), most)?;
            Ok(Grid::Direct([x, y, z]))
        }
        Some(Extent::Indirect(arguments)) => indirect(arguments, interface, bindings),
    }
}

/// The shader `asks` if it calls `upsweep_item` or `upsweep_len`.
fn over(
    call: &mut Call,
    input: &Source,
    interface: &Interface,
    bindings: &mut Vec<Binding>,
    asks: bool,
) -> Result<Grid> {
    let Interface { workgroup_size: [threads, 1, 1], size_is_overridden: false, .. } = *interface
    else {
        let problem =
            "needs a one-dimensional `@workgroup_size`, and a value for any `override` in that";
        return Err(Error::argument("over", problem));
    };
    let len = call.len_of("over", input)?;
    let groups = len.div_ceil(threads);
    if !asks && (len.is_on_gpu() || groups.bound() > call.planner.grid_side(&groups)) {
        let problem = "has a GPU length or needs several rows of workgroups: use `upsweep_item` and `upsweep_len` in the shader";
        return Err(Error::argument("over", problem));
    }
    let (grid, width) = call.planner.grid(&groups);
    bindings.push(Binding::new(LAUNCH, "over", Resource::Values(vec![len, width.times(threads)])));
    Ok(grid)
}

fn indirect(arguments: &Region, interface: &Interface, bindings: &[Binding]) -> Result<Grid> {
    arguments.check("indirect", BufferUsages::INDIRECT)?;
    let backing = Backing::Buffer(arguments.buffer.clone());
    let is_writable = |name: &str| {
        let variable = interface.variables.iter().find(|variable| variable.name == name);
        let writable = BufferBindingType::Storage { read_only: false };
        variable.is_some_and(
            |it| matches!(it.entry.ty, BindingType::Buffer { ty, .. } if ty == writable),
        )
    };
    let writes = |it: &&Binding| {
        is_writable(&it.variable) && it.resource.windows().iter().any(|it| it.backing == backing)
    };
    match bindings.iter().find(writes) {
        None => Ok(Grid::Indirect(backing, arguments.offset)),
        Some(writer) => Err(Error::Overlap {
            first: "indirect".into(),
            second: writer.variable.clone(),
            problem: "launch from a buffer that the kernel writes: use two buffers".into(),
        }),
    }
}
