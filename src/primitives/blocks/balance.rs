//! Work split evenly over items and segments: the host side of `lib/balance.wgsl`.

use crate::data::{Cuts, Segments, Source};
use crate::error::{Error, Result};
use crate::runtime::{Planner, Ports, Program, Role, Word};

/// A kernel that writes what each item's segment is. It knows every `stride`th offset.
pub(crate) fn expansion(stride: u32, tile: u32) -> Program {
    let (template, threads) = (include_str!("../../../wgsl/segmented/expand.wgsl"), tile.min(256));
    Program::new("expand", template, threads, tile / threads).constant("STRIDE", stride)
}

/// Items, and the cuts that start and end their segments.
pub(crate) struct Balance {
    pub segments: Word,
    /// Items and cuts together.
    pub slots: Word,
    ports: Ports,
}

impl Balance {
    /// `offsets` are the ports that say where the cuts are.
    pub fn new(offsets: Ports, items: &Word, segments: Word) -> Result<Self> {
        let (cuts, most) = (segments.plus(1), u64::from(items.most()) + u64::from(segments.most()));
        if most >= u32::MAX.into() {
            let problem = format!("and their items number {most} together, more than a u32 counts");
            return Err(Error::argument("segments", problem));
        }
        Ok(Self {
            slots: items.plus(&cuts),
            ports: offsets.value("items", items).value("cuts", cuts),
            segments,
        })
    }

    /// Checks `segments` of so many `items`.
    pub fn of(plan: &mut Planner<'_>, segments: &Segments, items: &Word) -> Result<Self> {
        let (ports, all) = match &segments.cuts {
            Cuts::Every(0) => {
                return Err(Error::argument("segments", "have width 0: pass at least 1"));
            }
            Cuts::Every(width) => (Ports::new().value("width", *width), items.div_ceil(*width)),
            Cuts::Offsets(offsets) if offsets.count.is_some() => {
                let problem =
                    "have offsets with a GPU length: give the number of segments to `.with_count`";
                return Err(Error::argument("segments", problem));
            }
            Cuts::Offsets(offsets) => {
                let entries = offsets.capacity.max(1);
                let offsets =
                    plan.companion("segments", &Source::Buffer(offsets.clone()), &entries.into())?;
                (Ports::new().read("offsets", &offsets), (entries - 1).into())
            }
        };
        let count =
            segments.count.as_ref().map(|count| plan.scalar("segment count", count)).transpose()?;
        Self::new(ports, items, count.map_or_else(|| all.clone(), |count| count[0].min(all.most())))
    }

    /// Finds where each tile of `splitter`, an [`expansion`], begins. Returns the ports that a
    /// kernel with such tiles needs, but `len`.
    pub fn split(&self, plan: &mut Planner<'_>, splitter: &Program) -> Result<Ports> {
        let splits =
            split_tiles(plan, splitter, self.ports.clone().value("len", &self.slots), &self.slots)?;
        Ok(self.ports.clone().and(splits))
    }

    /// Runs an [`expansion`] with these `outputs`.
    pub fn expand(
        &self,
        plan: &mut Planner<'_>,
        expansion: &Program,
        outputs: Ports,
    ) -> Result<()> {
        let ports = self.split(plan, expansion)?.value("len", &self.slots).and(outputs);
        plan.dispatch(expansion, ports, self.slots.tiles(expansion.tile()))
    }
}

/// Runs `program` with `SPLIT` set and a thread for each tile of a merge of `len`, unless there is
/// only one. Returns the port `splits` that it fills.
pub(crate) fn split_tiles(
    plan: &mut Planner<'_>,
    program: &Program,
    ports: Ports,
    len: &Word,
) -> Result<Ports> {
    let splits = plan.scratch(Role::Tiles, 1, len.tiles(program.tile()));
    let port = Ports::new().write("splits", &splits);
    if splits.len.most() > 1 {
        plan.dispatch(
            program,
            ports.and(port.clone()).flag("SPLIT", true),
            splits.len.tiles(program.threads()),
        )?;
    }
    Ok(port)
}
