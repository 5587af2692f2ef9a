//! The cases by name, and those of the primitives that take one plain input.
//!
//! A case's name may end in variations, each after a colon, as in `sort_keys:sorted:odd_offset`.

use rayon::prelude::*;
use upsweep::*;

use crate::data::{Case, Data, starts_with};
use crate::{Result, grouped};

pub const STANDARD: &[&str] = &[
    "copy",
    "reduce",
    "scan",
    "sort_keys",
    "sort_keys_gpu_count",
    "sort_pairs",
    "sort_keys_u64",
    "rle_run1",
    "rle_run8",
    "select_half",
    "histogram_256",
    "reduce_by_key_run8",
    "scan_by_key_run8",
    "segmented_reduce",
    "segmented_reduce_huge",
    "segmented_scan",
    "segmented_sort",
    "segmented_sort_huge",
    "rld_run8",
    "merge",
    "sorted_search",
    "top_1000",
    "transform",
    "scatter",
    "arg_min",
    "copy",
];

pub fn prepare(gpu: &Gpu, name: &str, n: u32) -> Result<Case> {
    let name = name.replace("_gpu_count", ":gpu_count").replace("_huge", ":huge");
    let mut words = name.split(':');
    let (name, mut data) =
        (words.next().unwrap_or_default(), Data { gpu, n, variations: words.collect() });
    if name == "sort_keys_u64" {
        // A Vulkan binding stays below 2 GiB.
        data.n = n.min(1 << 27);
    }
    if data.has("not_round") {
        data.n -= data.n / 1000 + 3;
    }
    match name {
        "copy" => transform(&data, "return x;", |x| x),
        "transform" => {
            transform(&data, "return x * 3u + 1u;", |x| x.wrapping_mul(3).wrapping_add(1))
        }
        "reduce" => reduce(&data),
        "scan" => scan(&data),
        "sort_keys" if data.has("normal_floats") => {
            let unit = |seed| format!("(f32(mix({seed}) >> 8u) + 0.5) / 16777216.0");
            let normal =
                format!("sqrt(-2.0 * log({})) * cos(6.2831853 * {})", unit("x"), unit("~x"));
            sort_keys(&data, data.input(&normal)?, f32::total_cmp)
        }
        "sort_keys" if data.has("signed") => {
            sort_keys(&data, data.input("bitcast<i32>(mix(x))")?, i32::cmp)
        }
        "sort_keys" => sort_keys(&data, data.random()?, u32::cmp),
        "sort_keys_u64" => {
            sort_keys(&data, data.input("vec2(mix(2u * x), mix(2u * x + 1u))")?, u64::cmp)
        }
        "sort_pairs" => sort_pairs(&data),
        "rle_run1" => run_length_encode(&data, data.random()?),
        "rle_run8" => run_length_encode(&data, data.input("mix(x / 8u)")?),
        "select_half" => select_half(&data),
        "histogram_256" => histogram(&data, 256),
        "histogram_1m" => histogram(&data, 1 << 20),
        "top_1000" => top_k(&data),
        "scatter" => scatter(&data),
        "arg_min" => arg_min(&data),
        "reduce_by_key_run8" => grouped::reduce_by_key(&data),
        "scan_by_key_run8" => grouped::scan_by_key(&data),
        "segmented_reduce" => grouped::segmented_reduce(&data),
        "segmented_scan" => grouped::segmented_scan(&data),
        "segmented_sort" => grouped::segmented_sort(&data),
        "rld_run8" => grouped::run_length_decode(&data),
        "merge" => grouped::merge(&data),
        "sorted_search" => grouped::sorted_search(&data),
        _ => Err(format!("no case is called {name}; the standard ones are {STANDARD:?}").into()),
    }
}

fn transform(data: &Data, body: &str, on_cpu: fn(u32) -> u32) -> Result<Case> {
    let (input, output) = (data.random()?, data.output::<u32>()?);
    let plan = Transform::new(data.gpu.context(), Map::wgsl(body))?.bind(&input, &output).plan()?;
    data.case(plan, move |gpu| {
        starts_with(
            gpu,
            &output,
            &Vec::from_iter(gpu.read_blocking(&input)?.into_iter().map(on_cpu)),
        )
    })
}

fn reduce(data: &Data) -> Result<Case> {
    let (input, result, mapped) = (data.random()?, data.gpu.scalar(0u32)?, data.has("mapped"));
    let mut builder = Reduce::builder(Monoid::sum());
    if mapped {
        builder = builder.map(Map::wgsl("return x * x + i;"));
    }
    data.case(builder.build(data.gpu.context())?.bind(&input, &result).plan()?, move |gpu| {
        let map = |(x, i): (u32, u32)| if mapped { x.wrapping_mul(x).wrapping_add(i) } else { x };
        let sum =
            gpu.read_blocking(&input)?.into_iter().zip(0..).map(map).fold(0, u32::wrapping_add);
        Ok(gpu.read_scalar_blocking(&result)? == sum)
    })
}

fn scan(data: &Data) -> Result<Case> {
    let (input, output) = (data.random()?, data.output()?);
    data.case(
        Scan::exclusive(data.gpu.context(), Monoid::sum())?.bind(&input, &output).plan()?,
        move |gpu| {
            let step = |sum: &mut u32, x| Some(std::mem::replace(sum, sum.wrapping_add(x)));
            starts_with(
                gpu,
                &output,
                &Vec::from_iter(gpu.read_blocking(&input)?.into_iter().scan(0, step)),
            )
        },
    )
}

fn sort_keys<K: Key>(
    data: &Data,
    keys: Slice<K>,
    order: fn(&K, &K) -> std::cmp::Ordering,
) -> Result<Case> {
    let (descending, builder) = (data.has("descending"), RadixSort::builder());
    let sort = if descending { builder.descending() } else { builder }.build(data.gpu.context())?;
    let output = data.output()?;
    let bits = if data.has("declared") { 16 } else { 8 * size_of::<K>() as u32 };
    data.case(sort.bind(&keys).output(&output).bits(0..bits).plan()?, move |gpu| {
        let mut expected = gpu.read_blocking(&keys)?;
        expected.par_sort_unstable_by(|a, b| if descending { order(b, a) } else { order(a, b) });
        starts_with(gpu, &output, &expected)
    })
}

fn sort_pairs(data: &Data) -> Result<Case> {
    let (keys, values) = (data.random()?, data.filled::<u32>("x")?);
    let (sort, sorted_keys, sorted_values) =
        (RadixSort::new(data.gpu.context())?, data.output()?, data.output()?);
    let plan = sort
        .bind(&keys)
        .values(&values)
        .output(&sorted_keys)
        .output_values::<u32>(&sorted_values)
        .plan()?;
    data.case(plan, move |gpu| {
        let mut pairs: Vec<(u32, u32)> = gpu.read_blocking(&keys)?.into_iter().zip(0..).collect();
        pairs.par_sort_unstable();
        let (keys, values): (Vec<u32>, Vec<u32>) = pairs.into_par_iter().unzip();
        Ok(starts_with(gpu, &sorted_keys, &keys)? && starts_with(gpu, &sorted_values, &values)?)
    })
}

fn run_length_encode(data: &Data, input: Slice<u32>) -> Result<Case> {
    let (count, values, lengths) = (data.gpu.scalar(0)?, data.output()?, data.output()?);
    let plan = RunLengthEncode::new(data.gpu.context())?
        .bind(&input, &count)
        .values(&values)
        .lengths(&lengths)
        .plan()?;
    data.case(plan, move |gpu| {
        let items = gpu.read_blocking(&input)?;
        let runs: (Vec<u32>, Vec<u32>) =
            items.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32)).unzip();
        Ok(runs
            == (
                gpu.read_blocking(&values.with_len(&count))?,
                gpu.read_blocking(&lengths.with_len(&count))?,
            ))
    })
}

fn select_half(data: &Data) -> Result<Case> {
    let (input, output, count) = (data.random()?, data.output()?, data.gpu.scalar(0)?);
    let select = Select::new(data.gpu.context(), Predicate::wgsl("return (x & 1u) == 1u;"))?;
    data.case(select.bind(&input, &output, &count).plan()?, move |gpu| {
        let odd: Vec<u32> = gpu.read_blocking(&input)?.into_iter().filter(|x| x & 1 == 1).collect();
        Ok(gpu.read_blocking(&output.with_len(&count))? == odd)
    })
}

fn histogram(data: &Data, bins: u32) -> Result<Case> {
    let input = data.input(&format!("({}) % {bins}u", data.pattern()))?;
    let (histogram, counts) = (Histogram::new(data.gpu.context())?, data.gpu.zeroed(bins)?);
    data.case(histogram.bind(&input, &counts, Bins::even(0..bins)).plan()?, move |gpu| {
        let mut expected = vec![0; bins as usize];
        gpu.read_blocking(&input)?.into_iter().for_each(|x| expected[x as usize] += 1);
        starts_with(gpu, &counts, &expected)
    })
}

fn top_k(data: &Data) -> Result<Case> {
    let (keys, output) = (data.random()?, data.gpu.zeroed(1000)?);
    data.case(TopK::smallest(data.gpu.context())?.bind(&keys, &output).plan()?, move |gpu| {
        let mut expected = gpu.read_blocking(&keys)?;
        expected.par_sort_unstable();
        expected.truncate(1000);
        starts_with(gpu, &output, &expected)
    })
}

fn scatter(data: &Data) -> Result<Case> {
    let (input, indices, output) = (data.random()?, data.filled("n - 1u - x")?, data.output()?);
    data.case(
        Scatter::new(data.gpu.context())?.bind(&input, &indices, &output).plan()?,
        move |gpu| {
            let mut expected = gpu.read_blocking(&input)?;
            expected.reverse();
            starts_with(gpu, &output.range(output.capacity() - expected.len() as u32..), &expected)
        },
    )
}

fn arg_min(data: &Data) -> Result<Case> {
    let (input, index) = (data.random()?, data.gpu.scalar(0)?);
    data.case(ArgReduce::min(data.gpu.context())?.bind(&input, &index).plan()?, move |gpu| {
        let least = gpu.read_blocking(&input)?.into_iter().zip(0..).min();
        Ok(least.map(|(_, i)| i) == Some(gpu.read_scalar_blocking(&index)?))
    })
}
