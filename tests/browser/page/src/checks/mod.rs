//! The checks, by family of primitives.

mod folds;
mod frames;
mod groups;
mod maps;
mod order;
mod runs;
mod tensors;

use std::pin::Pin;

use crate::{Result, Trial};

pub type Check = for<'a> fn(&'a Trial<'a>) -> Pin<Box<dyn Future<Output = Result> + 'a>>;

macro_rules! checks {
    ($($module:ident: $($check:ident),+;)+) => {
        &[$($((stringify!($check), |trial| Box::pin($module::$check(trial))),)+)+]
    };
}

pub const ALL: &[(&str, Check)] = checks! {
    maps: transform, texels, scatter, select, select_in_place, kernel, blocks, dispatch_args;
    folds: reduce, reduce_floats, scan, scan_in_order, arg_reduce;
    order: sort_keys, sort_pairs, sort_wide_keys, argsort, top_k, merge, sorted_search;
    runs: run_length_encode, run_length_decode;
    groups: reduce_by_key, scan_by_key, segmented_reduce, segmented_scan, segmented_sort,
        histogram;
    frames: for_each, flat_map, select_columns, suffix_sums;
    tensors: small_keys, doubles, axis, top_of_rows, group_sums, merge_sort;
};
