//! The algorithms, each with the structs of its kernels and with the numbers that suit every device.
//!
//! An algorithm has no type parameters. It sees only views and a planner, so any later one can call it. Each
//! module has a folder of the same name in `wgsl/`. docs/architecture.md gives the order of their layers.

pub mod blocks;
pub mod histogram;
pub mod merge;
pub mod moves;
pub mod reduce;
pub mod rows;
pub mod runs;
pub mod scan;
pub mod scatter;
pub mod search;
pub mod segments;
pub mod select;
pub mod sort;
pub mod top_k;
pub mod workgroup;
