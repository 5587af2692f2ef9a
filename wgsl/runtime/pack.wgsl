// Copies items to an output in which they share words. A thread makes whole words, which need no
// atomics, and stores only where it loaded. The first and the last word may hold other bytes too.

//# include "runtime/entry.wgsl"

//# set per_word = 4 // ports.output.packed
const PER_WORD = {{ per_word }}u;
const BITS = 32u / PER_WORD;

// Before the first item, this wraps out of range.
fn first_in(word: u32) -> u32 {
    return word * PER_WORD - params.output_skipped * PER_WORD / 4u;
}

fn run(tile: u32) {
    var words: array<u32, ITEMS>;
//# filter unroll("k", ITEMS)
    let first = first_in(tile * TILE + k * THREADS + thread);
//#   filter unroll("j", per_word)
    words[k] |= (load_input_clamped(first + j) >> (32u - BITS)) << (j * BITS);
//#   endfilter
//# endfilter
//# filter unroll("k", ITEMS)
    let word = tile * TILE + k * THREADS + thread;
    if max(first_in(word), first_in(word + 1u) - 1u) < param_output_len() {
        atomicStore(&slot{{ ports.output.slot }}[params.output_at + word], words[k]);
    } else {
        for (var j = 0u; j < PER_WORD; j++) {
            store_output(first_in(word) + j, (words[k] >> (j * BITS)) << (32u - BITS));
        }
    }
//# endfilter
}
