//! Fills in a kernel's struct from views and numbers.

use super::{Argument, Param, Viewed};
use crate::runtime::memory::{Formula, View, Words};

/// A struct literal whose values are borrowed, and turned into the types of their fields.
///
/// So a view serves as a `Read`, a `Write` or an `Atomic`, and a number, a formula or words as a `Param`.
macro_rules! args {
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
    ($($name:ident)::+ { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        use $crate::runtime::ToArgument as _;
        $($name)::+ { $($field: args!(@value $field $($value)?).to_argument()),* }
    }};
}
pub(crate) use args;

pub(crate) trait ToArgument<T> {
    fn to_argument(&self) -> T;
}

impl<T: Argument + Clone> ToArgument<T> for T {
    fn to_argument(&self) -> T {
        self.clone()
    }
}

macro_rules! conversions {
    (|$it:ident| $([$($generics:tt)*] $from:ty => $to:ty = $value:expr;)*) => {$(
        impl<$($generics)*> ToArgument<$to> for $from {
            fn to_argument(&self) -> $to {
                let $it = self;
                $value
            }
        }
    )*};
}

conversions! { |value|
    [const A: u8] View => Viewed<A> = Viewed(value.clone().into());
    [const A: u8] Option<View> => Option<Viewed<A>> = value.as_ref().map(View::to_argument);
    [const A: u8] Option<&View> => Option<Viewed<A>> = value.map(View::to_argument);
    [] u32 => Param = Param(vec![value.into()]);
    [] Formula => Param = Param(vec![value.clone()]);
    [] Words => Param = Param(value.clone());
    [] Vec<u32> => Param = value[..].to_argument();
    [] [u32] => Param = Param(value.iter().map(Into::into).collect());
    [] Option<u32> => Option<Param> = value.as_ref().map(u32::to_argument);
    [] Option<Words> => Option<Param> = value.clone().map(Param);
}
