// Copies items to an output in which they share words. A thread makes whole words, which need no
// atomics, and stores only where it loaded. The first and the last word may hold other bytes too.

//# include "runtime/entry.wgsl"

//# set per_word = 4 // ports.output.packed
const PER_WORD = {{ per_word }}u;

// Before the first item, this wraps out of range.
fn first_in(word: u32) -> u32 {
    return word * PER_WORD - output_place_in_word(0u);
}

fn run(tile: u32) {
    var words: array<vec{{ per_word }}u, ITEMS>;
//# filter unroll("k", ITEMS)
//#   filter unroll("j", per_word)
    words[k][j] = load_input_clamped(first_in(tile * TILE + k * THREADS + thread) + j);
//#   endfilter
//# endfilter
//# filter unroll("k", ITEMS)
    let first = first_in(tile * TILE + k * THREADS + thread);
    if max(first, first + PER_WORD - 1u) < param_output_len() {
        store_output_word(first, words[k]);
    } else {
//#   filter unroll("j", per_word)
        store_output(first + j, words[k][j]);
//#   endfilter
    }
//# endfilter
}
