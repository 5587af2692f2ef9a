//! Where segments start and end: the host side of `lib/offsets.wgsl`.

use crate::data::{Segments, Source, Spacing};
use crate::error::{Error, Result};
use crate::runtime::{Call, Formula, Ports};

/// Items, and the cuts that start and end their segments.
pub(crate) struct Cuts {
    pub items: Formula,
    pub segments: Formula,
    /// The width of all segments, if they have one.
    pub width: Option<u32>,
    /// The offset of every so many cuts is known.
    pub stride: u32,
    pub ports: Ports,
}

impl Cuts {
    /// `offsets` are the ports that say where the cuts are.
    pub fn new(offsets: Ports, items: &Formula, segments: Formula) -> Result<Self> {
        let most = u64::from(items.bound()) + u64::from(segments.bound());
        if most >= u32::MAX.into() {
            let problem = format!("and their items number {most} together, more than a u32 counts");
            return Err(Error::argument("segments", problem));
        }
        let ports = offsets.value("items", items).value("cuts", segments.plus(1));
        Ok(Self { items: items.clone(), segments, width: None, stride: 1, ports })
    }

    /// Checks `segments` of so many `items`.
    pub fn declare(call: &mut Call<'_>, segments: &Segments, items: &Formula) -> Result<Self> {
        let (ports, all, width) = match &segments.spacing {
            Spacing::Every(0) => {
                return Err(Error::argument("segments", "have width 0: pass at least 1"));
            }
            &Spacing::Every(width) => {
                (Ports::new().value("width", width), items.div_ceil(width), Some(width))
            }
            Spacing::Offsets(offsets) if has_gpu_length(offsets) => {
                let problem =
                    "have offsets with a GPU length: give the number of segments to `.with_count`";
                return Err(Error::argument("segments", problem));
            }
            Spacing::Offsets(offsets) => {
                let entries = call.len_of("segments", offsets)?.max(1);
                let offsets = call.companion("segments", offsets, &entries)?;
                (Ports::new().read("offsets", &offsets), entries.minus(1), None)
            }
        };
        let count = call.optional_scalar("segment count", segments.count.as_ref())?;
        let count = count.first().map_or_else(|| all.clone(), |count| count.min(all.bound()));
        Ok(Self { width, ..Self::new(ports, items, count)? })
    }

    /// Items and cuts together.
    pub fn slots(&self) -> Formula {
        self.items.plus(self.segments.plus(1))
    }
}

fn has_gpu_length(source: &Source) -> bool {
    match source {
        Source::Buffer(region) => region.count.is_some(),
        Source::Indices { count, .. } => count.is_some(),
        Source::Texels(_) => false,
        Source::Adapted(_, parts) => parts.iter().any(has_gpu_length),
    }
}
