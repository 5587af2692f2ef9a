// Copies items to an output in which they share words. A thread makes whole words, which need no
// atomics, and stores only where it loaded. The first and the last word may hold other bytes too.

//# use launch

//# let per_word = output.per_word().expect("its items share words")
const PER_WORD = {{ per_word }}u;

// Before the first item, this wraps out of range.
fn first_in(word: u32) -> u32 {
    return word * PER_WORD - output_place_in_word(0u);
}

fn process(tile: u32) {
    var words: array<vec{{ per_word }}u, ITEMS>;
//# unroll k < ITEMS
    words[k][j] = load_input_clamped(first_in(tile * TILE + k * THREADS + thread) + j); //# unroll j < per_word
//# end
//# unroll k < ITEMS
    let first = first_in(tile * TILE + k * THREADS + thread);
    if max(first, first + PER_WORD - 1u) < param_output_len() {
        store_output_word(first, words[k]);
    } else {
        store_output(first + j, words[k][j]); //# unroll j < per_word
    }
//# end
}
