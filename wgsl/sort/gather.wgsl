// Copies item `order[i]` to item i. A thread moves words, so that wide items coalesce.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
    var moving: array<u32, ITEMS>;
//# filter unroll("k", ITEMS)
    let word = tile * TILE + k * THREADS + thread;
    let item = word / params.item_words;
    moving[k] = load_input_clamped(word + (load_order_clamped(item) - item) * params.item_words);
//# endfilter
//# filter unroll("k", ITEMS) | whole_if("tile < params.output_len / TILE")
    store_output(tile * TILE + k * THREADS + thread, moving[k]);
//# endfilter
}
