//! Checks the segments of a call, and the outputs for their winners.

use crate::algorithms::segments::{Cuts, Starts, Winners};
use crate::data::{Region, Segments, Spacing};
use crate::error::{Error, Result};
use crate::runtime::{Call, Formula, View, Words, args};

/// Checks `segments` of so many `items`.
pub(crate) fn declare_cuts(call: &mut Call, segments: &Segments, items: &Formula) -> Result<Cuts> {
    let (mut inner, mut ranges) = (1, None);
    let (starts, all, width) = match &segments.spacing {
        Spacing::Every(0) => {
            return Err(Error::argument("segments", "have width 0: pass at least 1"));
        }
        &Spacing::Every(width) => {
            // When `prepare` shrinks the width, the number of rows stays, so that the outputs still fit.
            let (all, width) = (items.div_ceil(width), call.shrinkable(width).max(1));
            (args!(Starts::Even { width }), all, Some(width))
        }
        Spacing::Axis(shape, axis) => {
            let [outer, width, step] =
                around(shape, *axis, Some(items.bound()).filter(|_| !call.is_shrunk()))?;
            if step > 1 && segments.count.is_some() {
                let problem = "cannot have a count along an axis that is not the last: give the input a GPU length";
                return Err(Error::argument("segments", problem));
            }
            let outer =
                if items.bound() == 0 { outer.into() } else { items.div_floor(width * step) };
            let [width, step] = [call.shrinkable(width).max(1), call.shrinkable(step)];
            inner = step.max(1);
            (args!(Starts::Even { width }), outer.times(step), Some(width))
        }
        Spacing::Ranges([begins, ends]) => {
            let begins = call.input("begins", begins)?;
            let ends = call.companion("ends", ends, &begins.len)?;
            // In order, they make twice as many segments.
            Cuts::new(args!(Starts::Listed { offsets: begins }), items, begins.len.times(2))?;
            ranges = Some(begins.zip(&ends));
            (args!(Starts::Ranges { offsets: begins, ends }), begins.len, None)
        }
        Spacing::Offsets(offsets) if offsets.has_gpu_length() => {
            let problem =
                "have offsets with a GPU length: give the number of segments to `.with_count`";
            return Err(Error::argument("segments", problem));
        }
        Spacing::Offsets(offsets) => {
            let entries = call.len_of("segments", offsets)?.max(1);
            let offsets = call.companion("segments", offsets, &entries)?;
            (args!(Starts::Listed { offsets }), entries.minus(1), None)
        }
    };
    let count = call.optional_scalar("segment count", &segments.count)?;
    let most = if let Spacing::Axis(..) | Spacing::Ranges(_) = segments.spacing {
        all.clone()
    } else {
        all.bound().into()
    };
    let count = count.map_or(all, |count| count[0].min(most));
    let ranges = ranges.map(|ranges| ranges.take(&count));
    Ok(Cuts { width, inner, ranges, ..Cuts::new(starts, items, count)? })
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

/// Checks the outputs for the indices of `k` winners, in the input and in a segment. If the two are one
/// slice, it gets the local ones.
pub(crate) fn declare_winners<'a>(
    call: &mut Call,
    cuts: &'a Cuts,
    k: u32,
    [all, local]: [&Option<Region>; 2],
) -> Result<Winners<'a>> {
    let places = cuts.segments.times(k);
    let all = call.optional_output("indices", all, &places)?;
    let local_indices = local
        .as_ref()
        .map(|it| call.output_over("local_indices", it, &places, &all))
        .transpose()?;
    let indices = all.filter(|all| local_indices.iter().all(|local| !all.is_at(local)));
    let (columns, none, common_k, own_ks) = Default::default();
    Ok(Winners { cuts, k: k.max(1), indices, local_indices, columns, none, common_k, own_ks })
}

/// What the outputs for `winners` hold if there are no items.
pub(crate) fn no_winners<'a>(winners: &'a Winners) -> impl Iterator<Item = (&'a View, Words)> {
    let indices = winners.indices.iter().chain(&winners.local_indices);
    let columns =
        winners.columns.iter().filter_map(|column| Some((&column.to, winners.none.clone()?)));
    indices.map(|indices| (indices, vec![u32::MAX.into()])).chain(columns)
}
