//! The native tests, in one binary so that they share devices and pipelines.
//!
//! They run on the adapter that wgpu's environment variables pick, and fail if there is none.
//! `support` explains how to test a new primitive.

#![cfg(not(target_family = "wasm"))]

#[path = "../reference/mod.rs"]
mod reference;
mod support;

mod arg_reduce;
mod arithmetic;
mod axes;
mod blocks;
mod catalogue;
mod causes;
mod columns;
mod dispatch_args;
mod doubles;
mod elements;
mod engine_types;
mod equality;
mod finished_places;
mod finishes;
mod for_each;
mod frames;
mod half_totals;
mod hardships;
mod histogram;
mod host;
mod kernel;
mod keyed;
mod lanes;
mod largest;
mod launches;
mod layers;
mod limits;
mod manual;
mod maps;
mod memory;
mod merge;
mod merge_sort;
mod metal;
mod monoids;
mod monotonic;
mod names;
mod nan_last;
mod options;
mod pairs;
mod pieces;
mod plans;
mod platforms;
mod ranges;
mod reduce;
mod refusals;
mod repeats;
mod run_length_decode;
mod run_length_encode;
mod sample_sort;
mod scan;
mod scatter;
mod scatter_reduce;
mod scratch;
mod segmented;
mod segmented_top_k;
mod select;
mod self_check;
mod small_types;
mod soak;
mod sort;
mod sorted_search;
mod sources;
mod specification;
mod templates;
mod textures;
mod top_k;
mod traits;
mod transform;
mod variants;
mod wide_mistakes;
mod wide_numbers;
