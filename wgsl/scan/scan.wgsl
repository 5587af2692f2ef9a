// Inclusive or exclusive scan. A tile is loaded whole before any of it is stored, so the output
// may be the input.

//# include "runtime/entry.wgsl"
//# include "lib/tile_scan.wgsl"

fn item(i: u32) -> Acc {
    return map(In_from(load_input(i)), i);
}

fn sweep(tile: u32) {
    let scanned = scan_tile(tile);
    let initial = Acc_from(param_initial());
    let before = combine(initial, scanned.before);
//# filter unroll("k", ITEMS) | whole_if("is_full(tile)")
    store_output(tile * TILE + k * THREADS + thread, Acc_bits(combine(before, items[k])));
//# endfilter
    if is_last(tile) && thread == 0u {
        var total = initial;
        if params.len > 0u {
            total = combine(before, scanned.total);
        }
        store_total(0u, Acc_bits(total));
    }
}
