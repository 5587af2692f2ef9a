//! The names that a user's WGSL has once it shares a module with the crate's.
//!
//! WGSL has one module scope, so each name that a user adds to it gets the prefix of its owner.
//! Any other name of theirs that looks prefixed gets one too. So no two names become one, and
//! taking one prefix off always gives what the user wrote.

use std::borrow::Cow;

/// Whose name it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// A struct from `element!`.
    Element,
    /// The function that constructs such a struct, if it has fields that operators do not see.
    Constructor,
    /// A local, a member or an undeclared name.
    Nobody,
    /// A parameter, table, texture or sampler.
    Argument,
    /// The functions that the crate offers to operators.
    Library,
    /// A constant or helper of the operator with this number.
    Operator(usize),
}

impl Owner {
    pub fn prefixed(self, name: &str) -> String {
        match self {
            Self::Element => format!("user_{name}"),
            Self::Constructor => format!("user00_{name}"),
            Self::Nobody => format!("user0_{name}"),
            Self::Argument => format!("user1_{name}"),
            Self::Library => format!("user2_{name}"),
            Self::Operator(number) => format!("user{}_{name}", number + 3),
        }
    }
}

/// `name` without its prefix, if it has one.
pub(crate) fn without_prefix(name: &str) -> Option<&str> {
    name.strip_prefix("user")?.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('_')
}

/// What becomes of a name that is not at module scope. WGSL, unlike Rust, forbids a leading `__`.
pub(crate) fn escaped(name: &str) -> Cow<'_, str> {
    match without_prefix(name).is_some() || name.starts_with("__") {
        true => Owner::Nobody.prefixed(name).into(),
        false => name.into(),
    }
}

/// Undoes [`escaped`], where WGSL allows the name.
pub(crate) fn unescaped(name: &str) -> Cow<'_, str> {
    let own = name.strip_prefix(&Owner::Nobody.prefixed(""));
    own.filter(|own| !own.starts_with("__")).unwrap_or(name).into()
}
