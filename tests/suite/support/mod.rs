//! The harness.
//!
//! A primitive's test is an [`Exercise`]: it takes its arguments from a [`Trial`], tells the trial
//! what they must hold afterwards, and returns the plan. The trial decides lengths, data and where
//! everything lies, dirties the scratch memory, and compares every word of every buffer.
//!
//! ```ignore
//! pub fn exercise(cx: &Context) -> Exercise {
//!     let negate = Transform::new(cx, Map::<u32, u32>::wgsl("return ~x;")).unwrap();
//!     Box::new(move |t| {
//!         let (input, items) = t.input::<u32>("input");
//!         let output = t.output("output", input.capacity());
//!         t.expect(&output, &Vec::from_iter(items.iter().map(|x| !x)));
//!         negate.bind(&input, &output).plan()
//!     })
//! }
//!
//! #[test]
//! fn matches_the_reference() {
//!     for rig in rigs() {
//!         rig.boundaries(&exercise(rig.context()));
//!         rig.fuzz(20, &exercise(rig.context()));
//!     }
//! }
//! ```
//!
//! A line in `catalogue` then adds it to the tests of stalls, folded grids, layouts and misuse, and
//! to the soak.
//!
//! Paths with small tiles are audited: an index that is out of range fails the test, and workgroup
//! memory starts as junk. `UPSWEEP_AUDIT=1` audits all paths.
//!
//! `UPSWEEP_METAL=native` or `browser` moves all paths to the model of Metal. That suits a test whose
//! work goes through a trial, [`Rig::run`] or [`Rig::run_wgsl`]. With `UPSWEEP_BACKWARD=1`, the last
//! workgroup and the last subgroup run first there.
//!
//! Compiling takes most of the suite's time. Each path, type and set of optional arguments is a
//! pipeline or three, so use [`spread`] where one path for each will do.

mod arena;
mod arrays;
mod audit;
mod case;
mod data;
mod emulation;
mod machine;
mod metal;
mod op;
mod path;
mod refusal;
mod rig;
mod translate;
mod trial;
pub mod types;

pub use case::{Case, Layout, Length};
pub use data::{Rng, Shape};
pub use emulation::Emulation;
pub use machine::{NOOP, REAL};
pub use metal::{Cost, Order};
pub use op::Op;
pub(crate) use op::for_each_built_in;
pub use path::{PATHS, Path, rigs, spread};
pub(crate) use refusal::assert_refused;
pub use rig::{Rig, buffer};
pub use translate::{save, translate};
pub use trial::{Exercise, Trial};
