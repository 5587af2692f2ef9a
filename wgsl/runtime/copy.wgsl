// Copies words, or with no input writes zeros.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
    let first = tile * TILE + thread;
    var words: array<u32, ITEMS>;
//# filter whole_if("tile < params.output_len / TILE")
//#   if ports.input
//#     filter unroll("k", ITEMS)
    words[k] = load_input_clamped(first + k * THREADS);
//#     endfilter
//#   endif
//#   filter unroll("k", ITEMS)
    store_output(first + k * THREADS, words[k]);
//#   endfilter
//# endfilter
}
