//! The cases that combine items into places.

use upsweep::*;

use super::Result;
use super::data::{Case, Data};

/// Takes the sum, the minimum or several totals of whole numbers, as `verb` says, in so many random `groups`.
/// There may be `many`, which is one for 16 items. With `skewed`, a few of them get most of the items.
pub fn combine(data: &Data, verb: &str, groups: &str, kind: &[&str]) -> Result<Case> {
    let groups = match groups {
        "many" => data.n.div_ceil(16),
        "1m" => 1 << 20,
        number => number.parse()?,
    };
    let skew = if data.has("skewed") { " >> (mix(x + n) % 24u)" } else { "" };
    let places = (data.filled::<u32>(&format!("(mix(~x) % {groups}u){skew}"))?, groups);
    // Sums of these are exact in any order.
    let (small, large) = ("u32(mix(x) % 4u == 0u)", "mix(x) >> 8u");
    let floats = |number| data.input::<f32>(&format!("f32({number})"));
    let add_vectors = |a: [f32; 3], b: [f32; 3]| [0, 1, 2].map(|k| a[k] + b[k]);
    match (verb, kind) {
        ("sum", []) => {
            case(data, places, data.input(small)?, Monoid::sum(), u32::wrapping_add, None)
        }
        ("sum", ["f32"]) => case(data, places, floats(small)?, Monoid::sum(), |a, b| a + b, None),
        ("sum", ["f64"]) => {
            let items = data.input(&format!("f64_from_f32(f32({large}))"))?;
            case(data, places, items, Monoid::sum_f64(), |a, b| a + b, None)
        }
        ("sum", ["vec3"]) => {
            let items = data.input(&format!("vec3f(vec3({small}, 0u, mix(x) % 2u))"))?;
            case(data, places, items, Monoid::sum(), add_vectors, None)
        }
        ("min", []) => {
            case(data, places, data.input(large)?, Monoid::min(), u32::min, Some(u32::MAX))
        }
        ("min", ["i32"]) => {
            let items = data.input("bitcast<i32>(mix(x))")?;
            case(data, places, items, Monoid::min(), i32::min, Some(i32::MAX))
        }
        ("min", ["f32"]) => case(
            data,
            places,
            data.input("f32(bitcast<i32>(mix(x)))")?,
            Monoid::min(),
            f32::min,
            Some(f32::MAX),
        ),
        ("totals", []) => {
            let items = Input::zip(
                &floats(small)?,
                Input::zip(&data.filled::<u32>(small)?, &floats(large)?),
            );
            let pairs = data.gpu.zeroed(data.n)?;
            let copy = Transform::new(data.gpu.context(), Map::wgsl("return x;"))?;
            data.gpu.run(&copy.bind(items, &pairs).plan()?)?;
            let monoid = Monoid::sum().zip(Monoid::sum().zip(Monoid::max()));
            let combine = |a: (f32, (u32, f32)), b: (f32, (u32, f32))| {
                (a.0 + b.0, (a.1.0 + b.1.0, a.1.1.max(b.1.1)))
            };
            case(data, places, pairs, monoid, combine, None)
        }
        _ => Err(
            "groups take the sum of u32, f32, f64 or vec3, the min of u32, i32 or f32, or totals"
                .into(),
        ),
    }
}

/// With a `start`, each call first fills the output with that. A minimum would else find its work done.
fn case<T: Storable + Copy + Default + PartialEq + Send>(
    data: &Data,
    (indices, groups): (Slice<u32>, u32),
    items: Slice<T>,
    monoid: Monoid<T>,
    combine: fn(T, T) -> T,
    start: Option<T>,
) -> Result<Case> {
    let (cx, totals) = (data.gpu.context(), data.gpu.zeroed::<T>(groups)?);
    let mut plan = ScatterReduce::new(cx, monoid)?.bind(&items, &indices, &totals).plan()?;
    if let Some(start) = start {
        plan = Fill::new(cx)?.bind(&totals, start).plan()?.then(plan);
    }
    data.case(plan, async move |gpu| {
        let mut expected = vec![start.unwrap_or_default(); groups as usize];
        for (item, at) in gpu.read(&items).await?.into_iter().zip(gpu.read(&indices).await?) {
            expected[at as usize] = combine(expected[at as usize], item);
        }
        Ok(gpu.read(&totals).await? == expected)
    })
}
