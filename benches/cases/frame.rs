//! The front end of a tiled renderer, with every count on the GPU at a quarter of its capacity.

use upsweep::*;

use super::Result;
use super::data::{Case, Data};
use super::order::{argsort, gathered};

/// Culls, sorts by depth, counts each splat's tiles, expands, and sorts by tile.
pub fn frame(data: &Data) -> Result<Case> {
    let (gpu, cx, depths) = (data.gpu, data.gpu.context(), data.floats()?);
    let (visible, entries) = (gpu.scalar(0)?, gpu.scalar(0)?);
    let (near, ids, starts) = (data.output::<f32>()?, data.output()?, data.output()?);
    let (splats, ranks) = (data.output::<u32>()?, data.output()?);
    let live_ids = ids.with_len(&visible);
    // One tile on average.
    let tiles_hit = || Map::<u32, u32>::wgsl("return x % 3u;");
    let tile = Map::<u32, u32>::wgsl("return x * 40503u + rank(i);").table::<u32>("rank");

    let cull = Select::new(cx, Predicate::wgsl("return x < 0.25;"))?;
    let decode = RunLengthDecode::builder().map(tiles_hit()).build(cx)?;
    let by_tile = RadixSort::builder().map(tile).build(cx)?;
    let steps = [
        cull.bind(&depths, &near, &visible).indices(&ids).plan()?,
        RadixSort::new(cx)?.bind(&near.with_len(&visible)).values(&ids).plan()?,
        Scan::builder(Monoid::sum())
            .exclusive()
            .map(tiles_hit())
            .build(cx)?
            .bind(&live_ids, &starts)
            .plan()?,
        decode.bind(&live_ids, &entries).values(&ids, &splats).ranks(&ranks).plan()?,
        by_tile.bind(&splats.with_len(&entries)).bits(0..16).arg("rank", &ranks).plan()?,
    ];
    data.case(steps.iter().collect(), async move |gpu| {
        let depths = gpu.read(&depths).await?;
        let ids =
            argsort(&depths, f32::to_bits).into_iter().filter(|&id| depths[id as usize] < 0.25);
        let all = Vec::from_iter(ids.flat_map(|id| (0..id % 3).map(move |rank| (id, rank))));
        let order = argsort(&all, |(id, rank)| id.wrapping_mul(40503).wrapping_add(rank) as u16);
        let expected = gathered(&all, &order).into_iter().map(|(id, _)| id);
        Ok(gpu.read(&splats.with_len(&entries)).await?.into_iter().eq(expected))
    })
}
