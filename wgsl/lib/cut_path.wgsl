// The merge path of items and cuts, for `balance.wgsl`: `known_cuts_before(slot, known_cuts(), param_len())`.
// It searches `by` one of the ways of `search.wgsl`.

//# from "lib/search.wgsl" import merge_path

//# macro cut_path(by)
//# include "lib/offsets.wgsl"

// Each known cut stands for STRIDE cuts, which shifts the items that follow it.
fn cut_goes_first(known: u32, item: u32) -> bool {
    return offset_of(known) + known * (STRIDE - 1u) <= item;
}

{{ merge_path("known_cuts_before", "cut_goes_first", by) }}

fn known_cuts() -> u32 {
    return (param_cuts() - 1u) / STRIDE + 1u;
}
//# endmacro
