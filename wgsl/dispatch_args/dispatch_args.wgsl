// Stores a grid and a length, both formulas of the input's length.

//# include "runtime/entry.wgsl"

fn run(group: u32) {
    store_args(0u, param_grid());
    store_clamped(0u, param_count());
}
