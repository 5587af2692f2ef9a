//! Runs of equal items.

use upsweep::{RunLengthDecode, RunLengthEncode};

use crate::{Result, Trial, reference};

pub async fn run_length_encode(t: &Trial<'_>) -> Result {
    let items = t.items(|r| r.u32(..5) / 4);
    let (count, values, lengths) = (t.scalar()?, t.output()?, t.output()?);
    let encode = RunLengthEncode::new(t.cx)?;
    t.run(encode.bind(&t.input(&items)?, &count).values(&values).lengths(&lengths).plan())?;

    let runs = reference::runs(&items);
    t.expect_scalar(&count, runs.values.len() as u32).await?;
    t.expect(&values, &runs.values).await?;
    t.expect(&lengths, &runs.lengths).await
}

pub async fn run_length_decode(t: &Trial<'_>) -> Result {
    let (lengths, values) = (t.items(|r| r.u32(..3)), t.items(|r| r.u32(..)));
    let ranked = |(&length, run): (&u32, u32)| (0..length).map(move |rank| (run, rank));
    let (runs, ranks): (Vec<u32>, Vec<u32>) = lengths.iter().zip(0..).flat_map(ranked).unzip();

    let room = || t.filled::<u32>(&[], 2 * t.n);
    let (count, output, run_slice, rank_slice) = (t.scalar()?, room()?, room()?, room()?);
    let decode = RunLengthDecode::new(t.cx)?;
    let call = decode.bind(&t.input(&lengths)?, &count).values(&t.companion(&values)?, &output);
    t.run(call.run_indices(&run_slice).ranks(&rank_slice).plan())?;
    t.expect_scalar(&count, runs.len() as u32).await?;
    t.expect(&output, &reference::gather(&values, &runs)).await?;
    t.expect(&run_slice, &runs).await?;
    t.expect(&rank_slice, &ranks).await
}
