//! The cases that combine all of one input.

use bytemuck::{Pod, Zeroable};
use upsweep::*;

use super::Result;
use super::data::{Case, Data, UNIT, is_near, running_sums, starts_with};

pub fn copy(data: &Data) -> Result<Case> {
    let (input, output) = (data.random()?, data.output::<u32>()?);
    let plan =
        Transform::new(data.gpu.context(), Map::wgsl("return x;"))?.bind(&input, &output).plan()?;
    data.case(plan, async move |gpu| starts_with(gpu, &output, &gpu.read(&input).await?).await)
}

pub fn reduce(data: &Data) -> Result<Case> {
    let (input, result, mapped) = (data.random()?, data.gpu.scalar(0u32)?, data.has("mapped"));
    let mut builder = Reduce::builder(Monoid::sum());
    if mapped {
        builder = builder.map(Map::wgsl("return x * x + i;"));
    }
    data.case(builder.build(data.gpu.context())?.bind(&input, &result).plan()?, async move |gpu| {
        let map = |(x, i): (u32, u32)| if mapped { x.wrapping_mul(x).wrapping_add(i) } else { x };
        let sum = gpu.read(&input).await?.into_iter().zip(0..).map(map).fold(0, u32::wrapping_add);
        Ok(gpu.read_scalar(&result).await? == sum)
    })
}

pub fn reduce_floats(data: &Data) -> Result<Case> {
    let (input, result) = (data.floats()?, data.gpu.zeroed(1)?);
    let plan =
        Reduce::new(data.gpu.context(), Monoid::sum())?.bind(&input, &result.first()).plan()?;
    data.case(plan, async move |gpu| {
        is_near(gpu, &result, &[running_sums(&gpu.read(&input).await?).last().unwrap_or(0.0)]).await
    })
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Aabb {
    low: [f32; 3],
    high: [f32; 3],
}
element!(Aabb { low, high });

/// `n` vectors of `N` random floats.
fn vectors<const N: usize>(data: &Data) -> Result<Slice<[f32; N]>>
where
    [f32; N]: Element,
{
    let floats =
        Data { n: N as u32 * data.n, variations: Vec::new(), ..*data }.filled::<f32>(UNIT)?;
    Ok(Slice::new(floats.buffer()))
}

pub fn bounding_box(data: &Data) -> Result<Case> {
    let empty = Aabb { low: [9.0; 3], high: [-9.0; 3] };
    let union = Monoid::wgsl(empty, "return Aabb(min(a.low, b.low), max(a.high, b.high));");
    let bounds =
        Reduce::builder(union).map(Map::wgsl("return Aabb(x, x);")).build(data.gpu.context())?;
    let (points, result) = (vectors::<3>(data)?, data.gpu.scalar(empty)?);
    data.case(bounds.bind(&points, &result).plan()?, async move |gpu| {
        let grown = |Aabb { low, high }, point: [f32; 3]| Aabb {
            low: [0, 1, 2].map(|k| low[k].min(point[k])),
            high: [0, 1, 2].map(|k| high[k].max(point[k])),
        };
        Ok(gpu.read_scalar(&result).await?
            == gpu.read(&points).await?.into_iter().fold(empty, grown))
    })
}

pub fn arg_min(data: &Data) -> Result<Case> {
    let (input, index) = (data.random()?, data.gpu.scalar(0)?);
    data.case(ArgReduce::min(data.gpu.context())?.bind(&input, &index).plan()?, async move |gpu| {
        let least = gpu.read(&input).await?.into_iter().zip(0..).min();
        Ok(least.map(|(_, i)| i) == Some(gpu.read_scalar(&index).await?))
    })
}

pub fn scan<T: Arithmetic>(
    data: &Data,
    items: impl Fn() -> Result<Slice<T>>,
    in_place: bool,
    add: fn(T, T) -> T,
) -> Result<Case> {
    let (original, output) = (items()?, items()?);
    let scan = Scan::exclusive(data.gpu.context(), Monoid::sum())?;
    data.case(
        scan.bind(if in_place { &output } else { &original }, &output).plan()?,
        async move |gpu| {
            let step = |sum: &mut T, x| Some(std::mem::replace(sum, add(*sum, x)));
            let expected =
                Vec::from_iter(gpu.read(&original).await?.into_iter().scan(T::zeroed(), step));
            starts_with(gpu, &output, &expected).await
        },
    )
}

pub fn scan_floats(data: &Data) -> Result<Case> {
    let (input, output) = (data.floats()?, data.output()?);
    let plan = Scan::inclusive(data.gpu.context(), Monoid::sum())?.bind(&input, &output).plan()?;
    data.case(plan, async move |gpu| {
        is_near(gpu, &output, &Vec::from_iter(running_sums(&gpu.read(&input).await?))).await
    })
}

pub fn scan_affine(data: &Data) -> Result<Case> {
    let (input, output) = (vectors::<2>(data)?, data.output()?);
    let compose = Monoid::wgsl([1.0f32, 0.0], "return vec2(a.x * b.x, a.y * b.x + b.y);");
    data.case(
        Scan::inclusive(data.gpu.context(), compose)?.bind(&input, &output).plan()?,
        async move |gpu| {
            let step = |[scale, offset]: &mut [f64; 2], [x, y]: [f32; 2]| {
                (*scale, *offset) = (*scale * f64::from(x), *offset * f64::from(x) + f64::from(y));
                Some([*scale, *offset])
            };
            let expected = gpu.read(&input).await?.into_iter().scan([1.0, 0.0], step).flatten();
            let floats = Slice::at(output.buffer(), output.offset(), 2 * output.capacity());
            is_near(gpu, &floats, &Vec::from_iter(expected)).await
        },
    )
}

pub fn histogram(data: &Data, bins: u32) -> Result<Case> {
    let input = data.input(&format!("({}) % {bins}u", data.pattern()))?;
    let (histogram, counts) = (Histogram::new(data.gpu.context())?, data.gpu.zeroed(bins)?);
    data.case(histogram.bind(&input, &counts, Bins::even(0..bins)).plan()?, async move |gpu| {
        let mut expected = vec![0; bins as usize];
        gpu.read(&input).await?.into_iter().for_each(|x| expected[x as usize] += 1);
        starts_with(gpu, &counts, &expected).await
    })
}
