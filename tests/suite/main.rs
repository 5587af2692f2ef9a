//! The native tests, in one binary so that they share devices and pipelines.
//!
//! They run on the adapter that wgpu's environment variables pick, and fail if there is none.
//! `support` explains how to test a new primitive.

#![cfg(not(target_family = "wasm"))]

#[path = "../reference/mod.rs"]
mod reference;
mod support;

mod arithmetic;
mod catalogue;
mod hardships;
mod host;
mod lanes;
mod largest;
mod memory;
mod plans;
mod reduce;
mod refusals;
mod soak;
mod traits;
mod run_length_encode;
mod scan;
mod sort;
