// Finds how many known cuts lie before each tile of `balance.wgsl`, with a thread for each tile.

//# use launch, CutPath { offsets: &offsets, by: Probes::Three }

fn process(group: u32) {
    let tile = group * THREADS + thread;
    store_splits(tile, known_cuts_before(min(tile, param_len() / TILE) * TILE, known_cuts(), param_len()));
}
