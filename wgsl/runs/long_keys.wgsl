// Stores in `heads` the index of each long key that differs from the one before, and 0 for the others.
// A thread compares single words, so that loads coalesce and the kernel is the same for any size.

//# use launch, Same {}

fn ending_in(word: u32) -> vec2u {
    return vec2(load_words(max(word, 1u) - 1u), load_words(word));
}

fn process(group: u32) {
    let first = group * param_keys_each();
    let end = min(first + param_keys_each(), param_heads_len());
    for (var i = first + thread; i < end; i += THREADS) {
        store_heads(i, 0u);
    }
    storageBarrier();
    for (var start = first * param_item_words(); start < end * param_item_words(); start += TILE) {
//# unroll k < ITEMS
        let word = start + k * THREADS + thread;
        let i = word / param_item_words();
        let nth = word - i * param_item_words();
        if (i < end) & (i > 0u) {
            if !same_word(params.rules[nth >> 2u][nth & 3u], ending_in(word), ending_in(word - param_item_words())) {
                store_heads(i, i);
            }
        }
//# end
    }
}
