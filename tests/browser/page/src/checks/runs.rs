//! Runs of equal items.

use upsweep::RunLengthEncode;

use crate::{Result, Trial};

pub async fn run_length_encode(t: &Trial<'_>) -> Result {
    let items = t.items(|r| r.u32(..5) / 4);
    let (count, values, lengths) = (t.scalar()?, t.output()?, t.output()?);
    let encode = RunLengthEncode::new(t.cx)?;
    t.run(encode.bind(&t.input(&items)?, &count).values(&values).lengths(&lengths).plan())?;

    let runs = Vec::from_iter(items.chunk_by(u32::eq));
    t.expect_scalar(&count, runs.len() as u32).await?;
    t.expect(&values, &Vec::from_iter(runs.iter().map(|run| run[0]))).await?;
    t.expect(&lengths, &Vec::from_iter(runs.iter().map(|run| run.len() as u32))).await
}
