//! An exercise for each primitive, to put through the `hardships` and the soak.

use upsweep::Context;

use crate::support::{Exercise, Op};
use crate::*;

macro_rules! catalogue {
    (|$cx:ident| $([$($hardship:ident)*] $($name:ident: $exercise:expr,)*)*) => {
        pub fn all($cx: &Context) -> Vec<Exercise> {
            vec![$($($exercise,)*)*]
        }

        $(catalogue!(@modules |$cx| [$($hardship)*] $($name: $exercise,)*);)*
    };
    (@modules |$cx:ident| $hardships:tt $($name:ident: $exercise:expr,)*) => {
        $(mod $name {
            use super::*;

            catalogue!(@tests |$cx| $exercise; $hardships);

            #[test]
            #[ignore = "serves the stages of CI that run other back ends and widths"]
            fn gpu_tiles() {
                hardships::gpu_tiles(|$cx| $exercise);
                hardships::few_items(|$cx| $exercise);
            }

            #[test]
            #[ignore = "needs clang"]
            fn native_metal() {
                hardships::native_metal(|$cx| $exercise);
            }

            #[test]
            #[ignore = "needs clang"]
            fn browser_on_metal() {
                hardships::browser_on_metal(|$cx| $exercise);
            }
        })*
    };
    (@tests |$cx:ident| $exercise:expr; [$($test:ident)*]) => {
        $(catalogue!(@$test $test |$cx| $exercise);)*
    };
    (@stalls $($test:tt)*) => { catalogue!(@test [] $($test)*); };
    (@misuse $($test:tt)*) => { catalogue!(@test ["slow"] $($test)*); };
    (@shared_buffers $($test:tt)*) => { catalogue!(@test ["slow"] $($test)*); };
    (@folded_grids $($test:tt)*) => { catalogue!(@test ["slow, of shaders"] $($test)*); };
    (@one_dispatch $($test:tt)*) => { catalogue!(@test ["slow, of shaders"] $($test)*); };
    (@test [$($reason:literal)?] $test:ident |$cx:ident| $exercise:expr) => {
        #[test]
        $(#[ignore = $reason])?
        fn $test() {
            hardships::$test(|$cx| $exercise);
        }
    };
}

catalogue! { |cx|
    [stalls folded_grids shared_buffers misuse one_dispatch]
    reduce_sum: reduce::exercise(cx, Op::<u32>::sum()),
    scan_sum: scan::exercise(cx, Op::<u32>::sum(), scan::EXCLUSIVE),
    scan_wide: scan::exercise(cx, Op::<u64>::sum(), scan::INCLUSIVE),
    sort_pairs: sort::exercise::<u32, u32>(cx, sort::PAIRS),
    encode_runs: run_length_encode::exercise::<u32>(cx, run_length_encode::USUAL),
    transform_by_table: transform::exercise(cx),
    scatter_words: scatter::exercise::<u32>(cx),
    partition: select::exercise(cx, select::ALL),
    select_in_place: select::in_place_exercise(cx),
    mapped_argsort: sort::argsort_exercise(cx, true),
    arg_min: arg_reduce::exercise::<f32>(cx, false),
    user_kernel: kernel::exercise(cx),
    reduce_by_key: keyed::reduce_exercise::<u32, u32>(cx, Op::<u32>::sum()),
    scan_by_key: keyed::scan_exercise::<u32, u32>(cx, Op::<u32>::sum(), scan::INCLUSIVE),
    segmented_reduce: segmented::reduce_exercise(cx, Op::<u32>::sum(), segmented::by_offsets),
    segmented_scan: segmented::scan_exercise(cx, Op::<u32>::sum(), scan::EXCLUSIVE, segmented::fixed),
    segmented_sort: segmented::sort_exercise::<u32, u32>(cx, sort::Options { bits: false, ..sort::PAIRS }, segmented::by_offsets),
    decode_runs: run_length_decode::exercise::<u32>(cx),
    even_histogram: histogram::even_exercise::<u32>(cx),
    largest_keys: top_k::exercise::<u32>(cx, true),
    merge_pairs: merge::exercise::<u32, u32>(cx, false),
    scan_along_axis: axes::scan_exercise(cx, Op::<u32>::sum(), scan::EXCLUSIVE),
    largest_of_rows: segmented_top_k::exercise::<f32>(cx, true, (segmented::fixed, 1..10)),
    least_of_segments: segmented_top_k::arg_exercise::<f32>(cx, false, segmented::by_offsets),
    sums_by_atomics: scatter_reduce::exercise(cx, Op::<u32>::sum(), 300),
    least_floats_by_group: scatter_reduce::exercise(cx, Op::new(upsweep::Monoid::min(), f32::INFINITY, reference::min_f32), 30_000),
    float_sums_by_group: scatter_reduce::exercise(cx, Op::<f32>::sum(), 200),
    maps_by_group: scatter_reduce::exercise(cx, monoids::affine(), 64),
    sort_by_less: merge_sort::exercise::<1>(cx, true),
    for_each_item: for_each::exercise(cx),
    fill_vectors: for_each::fill_exercise(cx),
    flat_map: run_length_decode::flat_map_exercise(cx),
    select_columns: select::columns_exercise(cx, 4, false),
    scan_in_reverse: finishes::reverse_exercise(cx),
    reduce_ranges: segmented::reduce_exercise(cx, Op::<u32>::sum(), ranges::overlapping),
    lower_bounds: sorted_search::exercise::<u32>(cx, false),

    // A word out of place is no flaw in smaller items, so `small_types` has their refusals.
    [stalls folded_grids shared_buffers one_dispatch]
    sort_small_types: small_types::sort::<half::bf16, i8>(cx, true),
    count_bytes: small_types::negate_and_count(cx),

    // Their arguments are checked as those of any other segments are.
    [stalls folded_grids shared_buffers]
    sort_short_rows: segmented::sort_exercise::<u32, u32>(cx, sort::Options { bits: false, ..sort::PAIRS }, segmented::short_rows),
    sort_along_axis: axes::sort_exercise::<u32>(cx, axes::long_lines),
    many_of_each_row: segmented_top_k::exercise::<u32>(cx, true, (segmented::long_rows, 100..500)),
    largest_along_axis: segmented_top_k::axis_exercise(cx, axes::long_lines, &[3]),

    // Their kernels are among those above, and only their stores differ.
    [shared_buffers misuse]
    finished_least: finished_places::least_exercise(cx),
    finished_winners: finished_places::greatest_of_segments_exercise(cx, segmented::by_offsets),
    finished_groups: finished_places::groups_exercise(cx, Op::<u32>::sum(), 300),
}
