// Stores item i at `indices[i]`. The store itself drops an index that is out of range.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
//# filter unroll("k", ITEMS)
    let i = tile * TILE + k * THREADS + thread;
    if exists(i) {
        store_output(load_indices(i), load_input(i));
    }
//# endfilter
}
