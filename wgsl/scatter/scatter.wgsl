// Stores item i at `indices[i]`, unless that is out of range. Larger items move in PARTS, a word to
// a thread, so that their loads coalesce and the kernel is the same for any size.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
//# filter unroll("k", ITEMS)
    let i = tile * TILE + k * THREADS + thread;
    if exists(i) {
//#   if PARTS
        let place = load_indices(i / params.item_words);
        if place < params.places {
            store_output(place * params.item_words + i % params.item_words, load_input(i));
        }
//#   else
        store_output(load_indices(i), load_input(i));
//#   endif
    }
//# endfilter
}
