//! Sorts, and what works on sorted keys.

use rayon::prelude::*;
use upsweep::*;

use crate::Race;
use crate::cpu::{changed, mix};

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
