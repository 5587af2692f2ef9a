//! Sorts within a workgroup: the host side of `lib/tile_sort.wgsl`.

use super::Job;
use crate::linker::RawMonoid;
use crate::primitives::blocks::Column;
use crate::runtime::{Ports, Program};

/// `program` with what `lib/tile_sort.wgsl` needs.
pub(crate) fn tile_sort(program: Program, job: &Job, guess: bool) -> Program {
    job.order.define(program).flag("GUESS", guess).monoid("Count", &RawMonoid::count())
}

pub(crate) fn tile_ports(job: &Job) -> Ports {
    let Column { from, to } = &job.keys;
    let ports = job
        .digits()
        .read("keys", from)
        .read("key_words", &from.words())
        .write("sorted_key_words", &to.words());
    let Some(Column { from, to }) = &job.values else { return ports };
    ports
        .read("values", &from.words())
        .write("sorted_values", &to.words())
        .value("value_words", to.item_words)
}
