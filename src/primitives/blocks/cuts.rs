//! Where segments start and end: the host side of `lib/offsets.wgsl`.

use crate::data::{Segments, Source, Spacing};
use crate::error::{Error, Result};
use crate::runtime::{Planner, Ports, Word};

/// Items, and the cuts that start and end their segments.
pub(crate) struct Cuts {
    pub items: Word,
    pub segments: Word,
    pub ports: Ports,
}

impl Cuts {
    /// `offsets` are the ports that say where the cuts are.
    pub fn new(offsets: Ports, items: &Word, segments: Word) -> Result<Self> {
        let most = u64::from(items.most()) + u64::from(segments.most());
        if most >= u32::MAX.into() {
            let problem = format!("and their items number {most} together, more than a u32 counts");
            return Err(Error::argument("segments", problem));
        }
        let ports = offsets.value("items", items).value("cuts", segments.plus(1));
        Ok(Self { items: items.clone(), segments, ports })
    }

    /// Checks `segments` of so many `items`.
    pub fn of(plan: &mut Planner<'_>, segments: &Segments, items: &Word) -> Result<Self> {
        let (ports, all) = match &segments.spacing {
            Spacing::Every(0) => {
                return Err(Error::argument("segments", "have width 0: pass at least 1"));
            }
            Spacing::Every(width) => (Ports::new().value("width", *width), items.div_ceil(*width)),
            Spacing::Offsets(offsets) if offsets.count.is_some() => {
                let problem =
                    "have offsets with a GPU length: give the number of segments to `.with_count`";
                return Err(Error::argument("segments", problem));
            }
            Spacing::Offsets(offsets) => {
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

    /// Items and cuts together.
    pub fn slots(&self) -> Word {
        self.items.plus(self.segments.plus(1))
    }
}
