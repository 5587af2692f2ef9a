// Stores in `heads`, which starts as zeros, the index of each long key that differs from the one before.
// A thread compares single words, so that loads coalesce and the kernel is the same for any size.

//# use launch, Same {}

fn ending_in(word: u32) -> vec2u {
    return vec2(load_words(max(word, 1u) - 1u), load_words(word));
}

fn process(tile: u32) {
//# unroll k < ITEMS
    let word = tile * TILE + k * THREADS + thread;
    let i = word / param_item_words();
    let nth = word - i * param_item_words();
    if in_bounds(word) & (i > 0u) {
        if !same_word(params.rules[nth >> 2u][nth & 3u], ending_in(word), ending_in(word - param_item_words())) {
            store_heads(i, i);
        }
    }
//# end
}
