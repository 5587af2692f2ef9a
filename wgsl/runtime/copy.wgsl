// Copies items, or with no input writes zeros. A thread stores only where it loaded, so the output
// may be what the input is computed from.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
    let first = tile * TILE + thread;
    var items: array<{{ ports.output.bits }}, ITEMS>;
//# filter full_tile_if("is_full(tile)")
//#   filter unroll("k", ITEMS if ports.input else 0)
    if in_bounds(first + k * THREADS) {
        items[k] = load_input(first + k * THREADS);
    }
//#   endfilter
//#   filter unroll("k", ITEMS)
    store_output(first + k * THREADS, items[k]);
//#   endfilter
//# endfilter
}
