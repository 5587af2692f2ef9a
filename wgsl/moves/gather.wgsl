// Copies item `order[i]` to item i. A thread moves words, so that wide items coalesce.

//# use launch

fn process(tile: u32) {
    var moving: array<u32, ITEMS>;
//# unroll k < ITEMS
    let word = tile * TILE + k * THREADS + thread;
    let item = word / param_item_words();
    moving[k] = load_input_clamped(word + (load_order_clamped(item) - item) * param_item_words());
//# end
//# full_tile_if is_full(tile)
    store_output(tile * TILE + k * THREADS + thread, moving[k]); //# unroll k < ITEMS
//# end
}
