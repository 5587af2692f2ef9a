// Fills `param_k()` places for each segment, which are interleaved as the segments are. The chosen
// items are the `param_kept()` ranked keys of each segment in `best`, or the first in its `order`.
// A place that has none gets the index ~0, and `param_none()` if there is such a value.

//# include "runtime/entry.wgsl"
//# include "lib/offsets.wgsl"
//# from "lib/long_items.wgsl" import move_item

fn fill_place(place: u32) {
    let line = place / param_inner();
    let column = place % param_inner();
    let nth = line % param_k();
    // The first of the interleaved segments starts where their cut is.
    let cut = line / param_k() * param_inner();
    let start = offset_of(cut) + column;
    var index = ~0u;
//# if ports.best
    if nth < param_kept() {
        index = load_best((cut + column) * param_kept() + nth)[{{ ports.best.words - 1 }}];
    }
//# else
    if nth < formula_subtract(offset_of(cut + 1u), offset_of(cut)) {
        index = load_order(start + nth * param_inner());
    }
//# endif
    // Malformed offsets can leave any index.
    let is_there = index < param_items();
//# if ports.indices
    store_indices(place, index);
//# endif
//# if ports.local_indices
    store_local_indices(place, select(~0u, (index - start) / param_inner(), is_there));
//# endif
//# if ports.output
    if is_there {
{{ move_item("output", "place", "input", "index") }}
//#   if values.none
    } else {
        store_output(place, param_none());
//#   endif
    }
//# endif
}

fn run(tile: u32) {
    for (var at = thread; at < items_in(tile); at += THREADS) {
        fill_place(tile * TILE + at);
    }
}
