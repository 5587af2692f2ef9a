// Sorts an input that fits one tile, all passes in one dispatch.

//# use launch, sort

fn process(group: u32) {
    reset_max();
    sort_tile(0u, param_len(), 0u);
}
