// Finds how many known cuts lie before each tile of `lib/balance.wgsl`, with a thread for each.

//# include "runtime/entry.wgsl"
//# from "lib/cut_path.wgsl" import cut_path

{{ cut_path("quarters") }}

fn run(group: u32) {
    let tile = group * THREADS + thread;
    store_splits(tile, known_cuts_before(min(tile, param_len() / TILE) * TILE, known_cuts(), param_len()));
}
