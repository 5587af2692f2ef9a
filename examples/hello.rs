//! Sorts eight numbers and counts how often each occurs.

use upsweep::{Gpu, RadixSort, RunLengthEncode};

fn main() -> upsweep::Result<()> {
    let gpu = Gpu::new_blocking()?;
    let sort = RadixSort::new(gpu.context())?;
    let encode = RunLengthEncode::new(gpu.context())?;

    let keys = gpu.upload(&[7u32, 2, 7, 7, 5, 2, 9, 7])?;
    let runs = gpu.scalar(0)?; // how many runs of equal keys there are
    let (values, counts) = (gpu.zeroed(8)?, gpu.zeroed(8)?); // each run's key and length
    let plan = (sort.bind(&keys).plan()?)
        .then(encode.bind(&keys, &runs).values(&values).lengths(&counts).plan()?);
    gpu.run(&plan)?;

    println!("{:?}", gpu.read_blocking(&values.with_len(&runs))?); // [2, 5, 7, 9]
    println!("{:?}", gpu.read_blocking(&counts.with_len(&runs))?); // [2, 1, 4, 1]
    Ok(())
}
