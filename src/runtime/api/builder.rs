//! The build step, which is the same for every primitive.

use std::sync::Arc;

use super::{Built, Placeholders, Primitive};
use crate::error::{Error, Result};
use crate::linker::Operator;
use crate::ops::Map;
use crate::runtime::context::Context;
use crate::runtime::lower::{Launches, ShaderSet};
use crate::runtime::planner::{Mode, for_empty_inputs};

/// The options of a primitive `P` that change its shaders, from `P::builder`.
///
/// Each primitive has an alias of this type, such as [`RadixSortBuilder`](crate::RadixSortBuilder), whose page lists
/// that primitive's options alone.
///
/// A builder takes one `.map`, and `build` refuses a second. Join maps with [`Map::then`].
#[derive(Clone, Debug)]
#[must_use]
#[expect(private_bounds, reason = "only the crate's own primitives have builders")]
pub struct Builder<P: Built> {
    pub(crate) options: P::Options,
    /// The option that was given a second map.
    repeated: Option<&'static str>,
}

#[expect(private_bounds)]
impl<P: Built> Builder<P> {
    pub(crate) fn new(options: P::Options) -> Self {
        Self { options, repeated: None }
    }

    /// The builder of a primitive with other types, after a `change` to the options.
    pub(crate) fn with_options<Q: Built<Options = P::Options>>(
        mut self,
        change: impl FnOnce(&mut P::Options),
    ) -> Builder<Q> {
        change(&mut self.options);
        Builder { options: self.options, repeated: self.repeated }
    }

    /// The same, with `map` in the `field` of an `option`.
    pub(crate) fn with_map<Q: Built<Options = P::Options>, A, B>(
        mut self,
        option: &'static str,
        field: impl FnOnce(&mut P::Options) -> &mut Option<Arc<Operator>>,
        map: Map<A, B>,
    ) -> Builder<Q> {
        if field(&mut self.options).replace(map.operator.into()).is_some() {
            self.repeated = Some(option);
        }
        self.with_options(|_| ())
    }
}

#[expect(private_bounds)]
impl<P: Primitive> Builder<P> {
    /// Compiles the primitive.
    ///
    /// That covers a typical call. A variant that depends on the arguments (in place, a size of
    /// values, a texture as input, a small capacity, a shared buffer) compiles in the first `plan()`
    /// that needs it. [`prepare`](super::Bound::prepare) has that done at load time.
    ///
    /// # Errors
    ///
    /// Bad WGSL in an operator, a limit that it or a kernel passes, a second map, or a lost device.
    /// What only a browser rejects comes from [`Context::compiled`].
    pub fn build(self, cx: &Context) -> Result<P> {
        if let Some(option) = self.repeated {
            let problem = format!(
                "is given twice: join the maps with `Map::then`, as in `.{option}(first.then(second))`"
            );
            return Err(Error::argument(option, problem));
        }
        let _turn = cx.handle().take_turn();
        cx.handle().check_alive()?;
        let primitive = P::from_parts(ShaderSet::new(cx, P::NAME), self.options);
        // A kernel that computes its lengths itself differs from one that is told them.
        let lower = |on_gpu| primitive.typical(&Placeholders::new(cx, on_gpu)?).lower(Mode::DryRun);
        let all = [lower(true)?.launches, lower(false)?.launches, for_empty_inputs(cx.hardware())];
        primitive.shaders().compile(all.iter().flat_map(Launches::steps))?;
        Ok(primitive)
    }
}
