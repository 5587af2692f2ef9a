// Copies items, or with no input writes zeros. A thread stores only where it loaded, so the output
// may be what the input is computed from. With a `count`, it stops after so many items of
// `param_item_words()`.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
    let first = tile * TILE + thread;
//# if ports.count
    let end = min(load_count(0u), param_len() / param_item_words()) * param_item_words();
    if tile * TILE >= end {
        return;
    }
//# endif
    var items: array<{{ ports.output.bits }}, ITEMS>;
//# filter full_tile_if("is_full(tile)", ports.count is defined)
//#   filter unroll("k", ITEMS if ports.input else 0)
    if in_bounds(first + k * THREADS) {
        items[k] = load_input(first + k * THREADS);
    }
//#   endfilter
//#   filter unroll("k", ITEMS)
//#     if ports.count
    store_output(select(~0u, first + k * THREADS, first + k * THREADS < end), items[k]);
//#     else
    store_output(first + k * THREADS, items[k]);
//#     endif
//#   endfilter
//# endfilter
}
