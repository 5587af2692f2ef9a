//! What `Block` adds to a user's shader. Each is for a workgroup of its `tile`, and has no ports.

use std::sync::Arc;

use crate::algorithms::blocks::*;
use crate::linker::{Operator, RawMonoid};
use crate::runtime::wgsl;
use crate::tuning::Tile;

wgsl! {
    /// If `acc` is wider than an item, a result goes through `round_to_item` and then `widen`.
    pub struct UsersFold: Part("workgroup/scan.wgsl") {
        tile: Tile,
        acc: RawMonoid,
        reduces: bool,
        widen: Option<Arc<Operator>>,
        round_to_item: Option<Arc<Operator>>,
    }

    /// Keys are compared as any map `canonical` makes them.
    pub struct UsersSort: Part("workgroup/sort.wgsl") { tile: Tile, encoding: Encoding, canonical: Option<Arc<Operator>> }
}
