// Sorts an input that fits one tile, all places in one dispatch.

//# include "runtime/entry.wgsl"
//# include "lib/tile_sort.wgsl"

fn segment_of(at: u32) -> u32 {
    return 0u;
}

fn run(group: u32) {
    reset_max();
    sort_tile(0u, params.len, 0u);
}
