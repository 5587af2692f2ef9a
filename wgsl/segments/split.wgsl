// Finds a cut near the start of each tile of `balance.wgsl`, with a thread for each tile.

//# use launch, CutPath { offsets: &offsets, by: Probes::Three }

fn process(group: u32) {
    let tile = group * THREADS + thread;
    store_splits(tile, cut_near(min(tile, param_len() / TILE) * TILE));
}
