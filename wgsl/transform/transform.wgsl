// Maps each item. A thread stores only what it loaded, so the output may be the input.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
    let first = tile * TILE + thread;
    var items: array<InBits, ITEMS>;
//# filter whole_if("is_full(tile)")
//#   filter unroll("k", ITEMS)
    items[k] = load_input_clamped(first + k * THREADS);
//#   endfilter
//#   filter unroll("k", ITEMS)
    let i = first + k * THREADS;
    if exists(i) {
        store_output(i, Out_bits(map(In_from(items[k]), i)));
    }
//#   endfilter
//# endfilter
}
