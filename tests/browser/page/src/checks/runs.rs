//! Runs of equal items.

use upsweep::RunLengthEncode;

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
