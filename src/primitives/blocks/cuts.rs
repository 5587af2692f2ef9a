//! Where segments start and end: the host side of `lib/offsets.wgsl`.

use super::Rows;
use crate::data::{Segments, Source, Spacing};
use crate::error::{Error, Result};
use crate::runtime::{Call, Formula, Ports, View};

/// Items, and the cuts that start and end their segments.
pub(crate) struct Cuts {
    pub items: Formula,
    pub segments: Formula,
    /// The width of all segments, if they have one.
    pub width: Option<u32>,
    /// How far apart a segment's items lie. Above 1, the cuts are those of the items
    /// with each segment's side by side.
    pub inner: u32,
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
        Ok(Self { items: items.clone(), segments, width: None, inner: 1, stride: 1, ports })
    }

    /// Checks `segments` of so many `items`.
    pub fn declare(call: &mut Call<'_>, segments: &Segments, items: &Formula) -> Result<Self> {
        let mut inner = 1;
        let (ports, all, width) = match &segments.spacing {
            Spacing::Every(0) => {
                return Err(Error::argument("segments", "have width 0: pass at least 1"));
            }
            &Spacing::Every(width) => {
                (Ports::new().value("width", width), items.div_ceil(width), Some(width))
            }
            Spacing::Axis(shape, axis) => {
                let [outer, width, step] =
                    around(shape, *axis, Some(items.bound()).filter(|_| !call.is_shrunk()))?;
                if step > 1 && segments.count.is_some() {
                    let problem = "cannot have a count along an axis that is not the last: give the input a GPU length";
                    return Err(Error::argument("segments", problem));
                }
                let blocks =
                    if items.bound() == 0 { outer.into() } else { items.div_floor(width * step) };
                inner = step.max(1);
                (Ports::new().value("width", width.max(1)), blocks.times(step), Some(width.max(1)))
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
        let most =
            if let Spacing::Axis(..) = segments.spacing { all.clone() } else { all.bound().into() };
        let count = count.first().map_or(all, |count| count.min(most));
        Ok(Self { width, inner, ..Self::new(ports, items, count)? })
    }

    /// The segments of `items` as rows, if they have one width.
    pub fn rows(&self, items: &View) -> Option<Rows> {
        let width = self.width?.min(items.len.bound().max(1));
        Some(Rows { items: items.clone(), width, count: self.segments.clone(), inner: self.inner })
    }

    /// Items and cuts together.
    pub fn slots(&self) -> Formula {
        self.items.plus(self.segments.plus(1))
    }
}

/// The items before, along and after an `axis` of a `shape`, which must come to any `capacity`.
fn around(shape: &[u32], axis: usize, capacity: Option<u32>) -> Result<[u32; 3]> {
    let refuse = |problem: String| {
        Err(Error::argument("segments", format!("have the shape {shape:?}, {problem}")))
    };
    let Some(&width) = shape.get(axis) else { return refuse(format!("which has no axis {axis}")) };
    let product = |sizes: &[u32]| sizes.iter().fold(1u64, |all, &it| all.saturating_mul(it.into()));
    let items = product(shape);
    if let Some(capacity) = capacity.filter(|&capacity| items != capacity.into()) {
        return refuse(format!("of {items} items, but the input has room for {capacity}"));
    }
    let [outer, inner] =
        [&shape[..axis], &shape[axis + 1..]].map(|it| product(it).min(u32::MAX.into()) as u32);
    Ok([outer, width, inner])
}

fn has_gpu_length(source: &Source) -> bool {
    match source {
        Source::Buffer(region) => region.count.is_some(),
        Source::Indices { count, .. } => count.is_some(),
        Source::Texels(_) => false,
        Source::Adapted(_, parts) => parts.iter().any(has_gpu_length),
    }
}
