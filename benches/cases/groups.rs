//! The cases that combine items into places.

use upsweep::*;

use super::Result;
use super::data::{Case, Data};

/// Takes the sum or the minimum of small whole numbers, as `verb` says, in so many random `groups`. There may be
/// `many`, which is one for 16 items. With `skewed`, a few of them get most of the items.
pub fn combine(data: &Data, verb: &str, groups: &str, kind: &[&str]) -> Result<Case> {
    let groups = match groups {
        "many" => data.n.div_ceil(16),
        "1m" => 1 << 20,
        number => number.parse()?,
    };
    let number = match verb {
        "sum" => "mix(x) % 4u",
        "min" => "mix(x) >> 8u",
        _ => return Err(format!("groups cannot {verb}: try sum or min").into()),
    };
    match kind {
        [] => case::<u32, u32>(data, verb, number, groups),
        ["f32"] => case::<f32, f32>(data, verb, &format!("f32({number})"), groups),
        ["vec3"] => case::<[f32; 3], f32>(data, verb, &format!("vec3f(vec3({number}))"), groups),
        _ => Err("groups may be of f32 or vec3".into()),
    }
}

/// Each `T` is one or more `Number`s.
fn case<T: Arithmetic, Number: Element + Into<f64> + From<u16>>(
    data: &Data,
    verb: &str,
    item: &str,
    groups: u32,
) -> Result<Case> {
    let skew = if data.has("skewed") { " >> (mix(x + n) % 24u)" } else { "" };
    let indices = data.filled::<u32>(&format!("(mix(~x) % {groups}u){skew}"))?;
    let (monoid, combine, start): (_, fn(f64, f64) -> f64, u16) = match verb {
        "sum" => (Monoid::sum(), |a, b| a + b, 0),
        _ => (Monoid::min(), f64::min, u16::MAX),
    };
    let width = size_of::<T>() / size_of::<Number>();
    let earlier = vec![Number::from(start); groups as usize * width];
    let (items, totals) =
        (data.input::<T>(item)?, data.gpu.upload::<T>(bytemuck::cast_slice(&earlier))?);
    let plan =
        ScatterReduce::new(data.gpu.context(), monoid)?.bind(&items, &indices, &totals).plan()?;
    data.case(plan, async move |gpu| {
        let numbers = |items: Vec<T>| {
            Vec::from_iter(bytemuck::cast_slice(&items).iter().map(|&it: &Number| it.into()))
        };
        let mut expected = vec![f64::from(start); groups as usize * width];
        for (item, at) in
            numbers(gpu.read(&items).await?).chunks(width).zip(gpu.read(&indices).await?)
        {
            for (total, &number) in expected[at as usize * width..].iter_mut().zip(item) {
                *total = combine(*total, number);
            }
        }
        Ok(numbers(gpu.read(&totals).await?) == expected)
    })
}
