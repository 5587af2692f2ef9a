// Stores a grid and a length, both formulas of the input's length.

//# use launch

fn process(group: u32) {
    store_args(0u, param_grid());
    store_clamped(0u, param_count());
}
