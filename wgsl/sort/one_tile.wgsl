// Sorts an input that fits one tile, all places in one dispatch.

//# include "runtime/entry.wgsl"
//# from "lib/tile_sort.wgsl" import tile_sort

{{ tile_sort(Count) }}

fn run(group: u32) {
    reset_max();
    sort_tile(0u, param_len(), 0u);
}
