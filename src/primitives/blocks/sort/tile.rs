//! Sorts within a workgroup: the host side of `lib/tile_sort.wgsl`.

use super::{Load, guesses};
use crate::error::Result;
use crate::ops::{Linker, Monoid};
use crate::primitives::blocks::{Column, Order};
use crate::runtime::{Context, Ports, Program};

/// `program` with what `lib/tile_sort.wgsl` needs.
pub(crate) fn tile_sort(
    cx: &Context,
    program: Program,
    order: Order,
    segmented: bool,
) -> Result<Program> {
    // A lone tile is often mostly padding, on which guesses queue up.
    let guess = guesses(cx) && (segmented || cx.hardware().subgroups.is_none());
    let program = program.flag("SEGMENTED", segmented).flag("GUESS", guess);
    order.define(program).monoid(&Monoid::<u32>::sum().algebra, Linker::default())
}

pub(crate) fn tile_ports(load: &Load) -> Ports {
    let Column { from, to } = &load.keys;
    let ports = load
        .digits()
        .read("keys", from)
        .read("key_words", &from.words())
        .write("sorted_key_words", &to.words());
    let Some(Column { from, to }) = &load.values else { return ports };
    ports
        .read("values", &from.words())
        .write("sorted_values", &to.words())
        .value("value_words", to.item_words)
}
