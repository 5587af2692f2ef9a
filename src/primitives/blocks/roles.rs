//! What each of the input-sized scratch buffers is for.

use crate::runtime::Role;

/// Sorts and gathers borrow these two, and release them before they return.
pub(crate) const SPARE_KEYS: Role = Role::Bulk(0);
pub(crate) const SPARE_VALUES: Role = Role::Bulk(1);

/// Keys that were computed or selected for a sort, and their indices in the input.
pub(crate) const KEYS: Role = Role::Bulk(2);
pub(crate) const ORIGINS: Role = Role::Bulk(3);

/// No building block touches these.
pub(crate) const OWN: [Role; 2] = [Role::Bulk(4), Role::Bulk(5)];
