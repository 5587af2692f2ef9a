// Makes each index count from the start of its segment, whose items lie `param_inner()` apart.

//# include "runtime/entry.wgsl"
//# include "lib/offsets.wgsl"
//# from "lib/search.wgsl" import partition_point

//# if ports.offsets
fn is_reached(cut: u32, index: u32) -> bool {
    return offset_of(cut) <= index;
}

{{ partition_point("cuts_reached", "is_reached", "u32") }}
//# endif

fn local(index: u32) -> u32 {
    if index < offset_of(0u) || index >= offset_of(param_cuts() - 1u) {
        return ~0u;
    }
//# if ports.offsets
    return index - offset_of(cuts_reached(1u, param_cuts(), index) - 1u);
//# else
    return index / param_inner() % param_width();
//# endif
}

fn run(tile: u32) {
//# filter unroll("k", ITEMS, ports.offsets is defined)
    let i = tile * TILE + k * THREADS + thread;
    if in_bounds(i) {
        store_output(i, local(load_input(i)));
    }
//# endfilter
}
