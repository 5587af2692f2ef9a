//! Sorts, and what works on sorted keys.

use rayon::prelude::*;
use upsweep::*;

use crate::Race;
use crate::cpu::{CHUNK, changed, mix};

pub fn sort_keys(race: &mut Race) -> Result<()> {
    let (keys, input) = race.input(mix)?;
    race.run(
        RadixSort::new(race.gpu.context())?.bind(&input).output(&race.output()?).plan()?,
        || changed(&keys, <[_]>::sort_unstable),
        || changed(&keys, <[_]>::par_sort_unstable),
    )
}

pub fn sort_pairs(race: &mut Race) -> Result<()> {
    let ((keys, input), (values, carried)) = (race.input(mix)?, race.input(|i| i)?);
    let pairs = Vec::from_iter(keys.into_iter().zip(values));
    let sort = RadixSort::new(race.gpu.context())?;
    let call = sort.bind(&input).values(&carried);
    race.run(
        call.output(&race.output()?).output_values(&race.output()?).plan()?,
        || changed(&pairs, |pairs| pairs.sort_by_key(|pair| pair.0)),
        || changed(&pairs, |pairs| pairs.par_sort_by_key(|pair| pair.0)),
    )
}

pub fn top_1000(race: &mut Race) -> Result<()> {
    let (keys, input) = race.input(mix)?;
    let smallest = |keys: &[u32]| {
        let mut keys = keys.to_vec();
        keys.select_nth_unstable(999).0.sort_unstable();
        keys[..1000].to_vec()
    };
    race.run(
        TopK::smallest(race.gpu.context())?.bind(&input, &race.gpu.zeroed(1000)?).plan()?,
        || smallest(&keys),
        || smallest(&Vec::from_par_iter(keys.par_chunks(4 * CHUNK).flat_map_iter(smallest))),
    )
}

pub fn top_8_of_rows(race: &mut Race) -> Result<()> {
    let (keys, input) = race.input(mix)?;
    let smallest = |row: &[u32]| {
        let mut row = row.to_vec();
        row.select_nth_unstable(7).0.sort_unstable();
        row.into_iter().take(8)
    };
    let top = SegmentedTopK::smallest(race.gpu.context())?;
    race.run(
        top.bind(&input, &Segments::fixed(256), 8, &race.output()?).plan()?,
        || Vec::from_iter(keys.chunks(256).flat_map(smallest)),
        || keys.par_chunks(256).flat_map_iter(smallest).collect(),
    )
}

pub fn merge_sort(race: &mut Race) -> Result<()> {
    let (keys, input) = race.input(mix)?;
    let sort = MergeSort::new(race.gpu.context(), Less::wgsl("return a < b;"))?;
    race.run(
        sort.bind(&input).output(&race.output()?).plan()?,
        || changed(&keys, <[_]>::sort),
        || changed(&keys, <[_]>::par_sort),
    )
}

/// The standard stable sorts find the two runs and merge them.
pub fn merge(race: &mut Race) -> Result<()> {
    let (mut keys, input) = race.input(mix)?;
    let half = race.n / 2;
    keys.chunks_mut(half as usize).for_each(<[_]>::sort_unstable);
    race.gpu.write(&input, &keys)?;
    let merge = Merge::new(race.gpu.context())?;
    race.run(
        merge.bind(&input.range(..half), &input.range(half..), &race.output()?).plan()?,
        || changed(&keys, <[_]>::sort),
        || changed(&keys, <[_]>::par_sort),
    )
}

pub fn sorted_search(race: &mut Race) -> Result<()> {
    let (keys, haystack) = race.input(|i| i * (u32::MAX / race.n))?;
    let (needles, input) = race.input(mix)?;
    let search = SortedSearch::lower_bound(race.gpu.context())?;
    let bound = |needle| keys.partition_point(|key| key < needle) as u32;
    race.run(
        search.bind(&haystack, &input, &race.output()?).plan()?,
        || Vec::from_iter(needles.iter().map(bound)),
        || needles.par_iter().map(bound).collect(),
    )
}
