//! Primitives that work on groups of items: runs, segments and bins.

use rayon::prelude::*;
use upsweep::*;

use crate::Race;
use crate::cpu::mix;

pub fn run_length_encode(race: &mut Race) -> Result<()> {
    let (items, input) = race.input(|i| mix(i / 8))?;
    let encode = RunLengthEncode::new(race.gpu.context())?;
    let call = encode.bind(&input, &race.gpu.scalar(0)?);
    let encoded = |run: &[u32]| (run[0], run.len() as u32);
    race.run(
        call.values(&race.output()?).lengths(&race.output()?).plan()?,
        || Vec::from_iter(items.chunk_by(u32::eq).map(encoded)),
        || items.par_chunk_by(u32::eq).map(encoded).collect(),
    )
}
