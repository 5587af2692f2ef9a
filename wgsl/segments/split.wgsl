// Finds how many cuts lie before each tile of `balance.wgsl`, with a thread for each tile.

//# use launch, CutPath { offsets: &offsets, by: Probes::Three }

fn process(group: u32) {
    let tile = group * THREADS + thread;
    store_splits(tile, cuts_before_slot(min(tile, param_len() / TILE) * TILE, param_cuts(), param_len()));
}
