//! What a primitive is.

use std::fmt::Debug;

use super::{Bound, Placeholders};
use crate::error::Result;
use crate::runtime::lower::ShaderSet;
use crate::runtime::planner::Call;

pub(crate) trait Primitive: Built {
    /// Labels its passes.
    const NAME: &str;
    /// What `bind` and the options after it collect.
    type Args: Clone + Debug;

    /// Declares `args` to the `call`, and then appends the algorithm.
    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()>;

    /// A typical call. Building plans it in a dry run, which compiles the pipelines that it needs.
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self>;
}

/// The struct that [`primitive!`] declares.
pub(crate) trait Built: Sized {
    /// What changes the shaders.
    type Options: Clone + Debug;

    fn from_parts(shaders: ShaderSet, options: Self::Options) -> Self;
    fn shaders(&self) -> &ShaderSet;
}

/// Declares a primitive's struct, which keeps its build `options` in a field of that name. Its `page` lies in
/// `docs/api`. The aliases of its call and of any builder give their options pages of their own in rustdoc.
macro_rules! primitive {
    (@builder [] $($rest:tt)*) => {};
    (@builder [$builder:ident] $name:ident [$($T:ident $(= $default:ty)?),*]) => {
        #[doc = concat!("The options of a [`", stringify!($name), "`] that are compiled into its shaders.")]
        ///
        /// Finish with [`build`](crate::Builder::build).
        pub type $builder<$($T $(= $default)?),*> = $crate::runtime::Builder<$name<$($T),*>>;
    };
    (
        $page:literal, $call:ident $(, $builder:ident)?;
        pub struct $name:ident $(<$($T:ident $(= $default:ty)?),+>)? ($options:ty);
    ) => {
        // The page links to public items by their bare names.
        #[cfg(doc)]
        use $crate::*;

        #[doc = concat!("A [`", stringify!($name), "`] with its arguments, and the options of one call.")]
        ///
        /// Finish with [`plan`](crate::Bound::plan) or [`record`](crate::Bound::record). What an operator declares
        /// is bound by [`arg`](crate::Bound::arg).
        pub type $call<'a, $($($T $(= $default)?),+)?> = $crate::runtime::Bound<'a, $name<$($($T),+)?>>;
        primitive!(@builder [$($builder)?] $name [$($($T $(= $default)?),+)?]);

        #[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api/", $page))]
        ///
        /// # Options
        ///
        $(#[doc = concat!("- [`", stringify!($builder), "`] has the options that come before `build`.")])?
        #[doc = concat!("- [`", stringify!($call), "`] has the options that come after `bind`.")]
        #[derive(Clone)]
        pub struct $name $(<$($T $(= $default)?),+>)? {
            shaders: $crate::runtime::ShaderSet,
            options: $options,
            types: std::marker::PhantomData<fn() -> ($($($T,)+)?)>,
        }
        $crate::data::debug_fields!($name<$($($T),+)?>, options);

        impl<$($($T),+)?> $crate::runtime::Built for $name<$($($T),+)?> {
            type Options = $options;

            fn from_parts(shaders: $crate::runtime::ShaderSet, options: $options) -> Self {
                Self { shaders, options, types: std::marker::PhantomData }
            }

            fn shaders(&self) -> &$crate::runtime::ShaderSet {
                &self.shaders
            }
        }
    };
}
pub(crate) use primitive;
