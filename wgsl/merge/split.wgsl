// Finds how many items of a lie before each tile of a merge, with a thread for each tile.

//# use launch, inputs, MergePath { name: "split", a_first: "a_first", by: Probes::Three }

fn process(group: u32) {
    let tile = group * THREADS + thread;
    if tile < param_splits_len() {
        store_splits(tile, split(tile * TILE, param_a_len(), param_b_len()));
    }
}
