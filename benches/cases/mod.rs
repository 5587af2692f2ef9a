//! The cases by name, which `gpu_time`, its wasm build and `tune` share.
//!
//! A case's name may end in variations, each after a colon, as in `sort_keys:sorted:odd_offset`.

mod data;
mod folds;
mod frame;
mod geometry;
mod grouped;
mod groups;
mod order;
mod rig;
mod tensors;
mod wide;

use data::{Case, Data};
pub use rig::Rig;
use upsweep::Gpu;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Those that are compared with CUB in the mean.
const EVERYDAY: &str = "copy reduce scan scan_in_place scan_u64 select_half select_sparse partition
    select_particles sort_keys sort_pairs sort_pairs_20_bits sort_keys_u64 sort_pairs_48_bits
    sort_vec4_values top_100_indices merge_pairs search_random search_sorted histogram_256
    histogram_16k rle_run1000 rle_run8 unique_run8 scan_by_key reduce_by_key_f32 reduce_f32
    bounding_box scan_f32 scan_affine argsort_depths reduce_rows_32 scan_rows_32 argsort_rows_32
    reduce_rows_4096 scan_rows_4096 argsort_rows_4096 reduce_ragged_16 argsort_ragged_16
    reduce_ragged_256 argsort_ragged_256";

/// `copy` comes again, to show whether the GPU's clock has held.
const OTHERS: &str = "select_in_place rle_run1 rld_run8 arg_min top_10000_indices scatter_random
    sort_in_place segmented_reduce segmented_scan segmented_sort frame broad_phase isosurface
    top_8_of_256 top_8_axis_256 top_50_of_128000 arg_max_of_256 reduce_axis_256 reduce_rows_256
    scan_axis_256 scan_rows_256 argsort_axis_256 argsort_rows_256 argsort_rows_100 sum_256_groups
    sum_256_groups_f32 sum_1m_groups_f32 sum_many_groups_f32 min_many_groups_f32
    sum_many_groups_vec3 sum_many_groups_f32:skewed sum_32_groups_f64 totals_32_groups top_200_of_12000
    top_2048_of_128000 top_1000_indices reduce_ragged_60 scan_ragged_60 argmax_ragged_60
    reduce_columns_3 reduce_axis_2048 reduce_rows_2048 mergesort_3_words merge_sort sort_keys_u8 sort_keys_f16 narrow_to_f16 reduce_f64
    scan_monotonic select_flagged histogram_rgba8 argsort sort_pairs:depths sort_pairs:morton
    sort_pairs:cells sort_pairs:nearly_sorted sort_pairs:16_distinct copy";

pub fn everyday() -> impl Iterator<Item = &'static str> {
    EVERYDAY.split_whitespace()
}

pub fn standard() -> impl Iterator<Item = &'static str> {
    everyday().chain(OTHERS.split_whitespace())
}

/// A case for each of `gpus`. They are made side by side, since most of the time goes to compiling.
pub fn prepare_on_each(gpus: &[Gpu], name: &str, n: u32) -> Vec<Result<Case>> {
    #[cfg(not(target_family = "wasm"))]
    use rayon::prelude::*;
    #[cfg(not(target_family = "wasm"))]
    let gpus = gpus.par_iter();
    #[cfg(target_family = "wasm")]
    let gpus = gpus.iter();
    gpus.map(|gpu| prepare(gpu, name, n)).collect()
}

pub fn prepare(gpu: &Gpu, name: &str, n: u32) -> Result<Case> {
    let mut parts = name.split(':');
    let name = parts.next().unwrap_or_default();
    let data = &Data { gpu, n, variations: parts.collect() };
    let wide_keys = || data.wide();
    let runs_of = |length: u32| data.input(&format!("mix(x / {length}u)"));
    if let [verb, kind @ ("rows" | "ragged"), width] = Vec::from_iter(name.split('_'))[..] {
        return grouped::rows(data, verb, data.rows(width.parse()?, kind == "ragged")?);
    }
    match Vec::from_iter(name.split('_'))[..] {
        [verb, "axis", width] => {
            let width = width.parse()?;
            return tensors::axis(data, verb, width, (n / width).clamp(1, tensors::INNER));
        }
        [verb, "columns", inner] => {
            let inner = inner.parse()?;
            return tensors::axis(data, verb, n / inner, inner);
        }
        ["top", k, kind @ ("of" | "axis"), width] => {
            let inner = if kind == "axis" { tensors::INNER } else { 1 };
            return tensors::top_along(data, k.parse()?, width.parse()?, inner);
        }
        ["top", k, "indices"] => return order::top_k(data, k.parse()?),
        [verb, groups, "groups", ref kind @ ..] => {
            return groups::combine(data, verb, groups, kind);
        }
        [verb, words, "words"] => return wide::items(data, verb, words.parse()?),
        ["histogram", bins] if bins.parse::<u32>().is_ok() => {
            return folds::histogram(data, bins.parse()?);
        }
        _ => {}
    }
    match name {
        "copy" => folds::copy(data),
        "reduce" => folds::reduce(data),
        "reduce_f32" => folds::reduce_floats(data),
        "bounding_box" => folds::bounding_box(data),
        "arg_min" => folds::arg_min(data),
        "scan" => folds::scan(data, || data.random(), false, u32::wrapping_add),
        "scan_in_place" => folds::scan(data, || data.random(), true, u32::wrapping_add),
        "scan_u64" => folds::scan(data, wide_keys, false, u64::wrapping_add),
        "scan_f32" => folds::scan_floats(data),
        "scan_affine" => folds::scan_affine(data),
        "histogram_16k" => folds::histogram(data, 1 << 14),
        "histogram_1m" => folds::histogram(data, 1 << 20),

        "select_half" => grouped::select(data, 1 << 31, false),
        "select_sparse" => grouped::select(data, 1 << 25, false),
        "partition" => grouped::select(data, 1 << 31, true),
        "select_in_place" => grouped::select_in_place(data),
        "select_particles" => grouped::select_particles(data),
        "rle_run1" => grouped::encode(data, runs_of(1)?, true),
        "rle_run8" => grouped::encode(data, runs_of(8)?, true),
        "rle_run1000" => grouped::encode(data, runs_of(1000)?, true),
        "unique_run8" => grouped::encode(data, runs_of(8)?, false),
        "rld_run8" => grouped::run_length_decode(data),
        "scan_by_key" => grouped::scan_by_key(data),
        "reduce_by_key_f32" => grouped::reduce_by_key(data),
        "segmented_reduce" | "segmented_scan" | "segmented_sort" => {
            let offsets = data.offsets();
            let data =
                &Data { n: offsets[offsets.len() - 1], variations: data.variations.clone(), gpu };
            let segments = upsweep::Segments::offsets(&gpu.upload(&offsets)?);
            grouped::rows(data, &name["segmented_".len()..], (offsets, segments))
        }

        "sort_keys" if data.has("signed") => {
            order::sort_keys(data, data.input("bitcast<i32>(mix(x))")?, i32::cmp)
        }
        "sort_keys" if data.has("floats") => order::sort_keys(data, data.floats()?, f32::total_cmp),
        "sort_keys" => order::sort_keys(data, data.random()?, u32::cmp),
        "sort_keys_u64" => order::sort_keys(data, wide_keys()?, u64::cmp),
        "sort_in_place" => order::sort_in_place(data),
        "sort_pairs" => order::sort_pairs::<_, u32>(data, data.random()?, 32, "x"),
        "sort_pairs_20_bits" => order::sort_pairs::<_, u32>(data, data.random()?, 20, "x"),
        "sort_pairs_48_bits" => order::sort_pairs::<_, u32>(data, wide_keys()?, 48, "x"),
        "sort_vec4_values" => order::sort_pairs::<_, [u32; 4]>(
            data,
            data.random()?,
            32,
            "4u * x + vec4(0u, 1u, 2u, 3u)",
        ),
        "argsort" => order::argsort_keys(data),
        "argsort_depths" => order::argsort_depths(data),
        "merge_pairs" => order::merge(data),
        "search_random" => order::search(data, false),
        "search_sorted" => order::search(data, true),
        "scatter_random" => order::scatter(data),

        "arg_max_of_256" => tensors::arg_max_of_rows(data, 256),
        "merge_sort" => tensors::merge_sort(data),
        "sort_keys_u8" => order::sort_keys(data, data.input("mix(x)")?, u8::cmp),
        "sort_keys_f16" => order::sort_keys(data, data.input(data::UNIT)?, half::f16::total_cmp),
        "narrow_to_f16" => tensors::narrow(data),
        "reduce_f64" => tensors::reduce_doubles(data),
        "scan_monotonic" => tensors::scan_monotonic(data),
        "select_flagged" => tensors::select_flagged(data),
        "histogram_rgba8" => tensors::histogram_rgba8(data),
        "frame" => frame::frame(data),
        "broad_phase" => geometry::broad_phase(data),
        "isosurface" => geometry::isosurface(data),
        _ => Err(format!("no case is called {name}; there are {EVERYDAY} {OTHERS}").into()),
    }
}
