//! `Debug` for generic types. A derive would ask it of users' elements too.

/// Implements `Debug` as the type's name and these fields.
macro_rules! debug_fields {
    ($name:ident<$($T:ident),*> $(, $field:ident)*) => {
        impl<$($T),*> std::fmt::Debug for $name<$($T),*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(std::any::type_name::<Self>())
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use debug_fields;
