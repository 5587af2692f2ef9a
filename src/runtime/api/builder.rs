//! The build step, which is the same for every primitive.

use super::bound::Bound;
use super::{Built, Placeholders, Primitive};
use crate::error::Result;
use crate::runtime::context::Context;
use crate::runtime::lower::{Launches, ShaderSet};
use crate::runtime::planner::{Mode, for_empty_inputs};

/// A primitive whose shaders follow from its options.
pub(crate) trait Buildable: Primitive {
    /// A typical call. Building plans it in a dry run, which compiles the pipelines that it needs.
    fn typical(&self, placeholders: &Placeholders) -> Bound<'_, Self>;
}

/// The options of a primitive `P` that change its shaders, from `P::builder`.
///
/// Each `.map` applies to what is read, so a second one runs before the first.
/// [`Map::then`](crate::Map::then) joins maps in the order written.
#[derive(Clone, Debug)]
#[must_use]
#[expect(private_bounds, reason = "only the crate's own primitives have builders")]
pub struct Builder<P: Built> {
    pub(crate) options: P::Options,
}

#[expect(private_bounds)]
impl<P: Buildable> Builder<P> {
    /// Compiles the primitive.
    ///
    /// That covers a typical call. A variant that depends on the arguments (in place, a size of
    /// values, a texture as input, a small capacity, a shared buffer) compiles in the first `plan()`
    /// that needs it. [`Bound::prepare`] has that done at load time.
    ///
    /// # Errors
    ///
    /// Bad WGSL in an operator, a limit that it or a kernel passes, or a lost device. What only a
    /// browser rejects comes from [`Context::compiled`].
    pub fn build(self, cx: &Context) -> Result<P> {
        let _turn = cx.handle().take_turn();
        cx.handle().check_alive()?;
        let primitive = P::from_parts(ShaderSet::new(cx), self.options);
        // A kernel that computes its lengths itself differs from one that is told them.
        let lower = |on_gpu| primitive.typical(&Placeholders::new(cx, on_gpu)?).lower(Mode::DryRun);
        let all = [lower(true)?.launches, lower(false)?.launches, for_empty_inputs(cx.hardware())];
        primitive.shaders().compile(all.iter().flat_map(Launches::steps))?;
        Ok(primitive)
    }
}
