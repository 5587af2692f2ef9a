// Inclusive or exclusive scan. A tile is loaded whole before any of it is stored, so the output
// may be the input.

//# include "runtime/entry.wgsl"
//# from "lib/tile_scan.wgsl" import tile_scan

{{ tile_scan(Acc, "item", "store_tile", EXCLUSIVE) }}

fn item(i: u32) -> Acc {
    return Acc_from(load_input(i));
}

fn store_tile(tile: u32, before_tile: Acc, in_tile: Acc) {
    let initial = Acc_from(param_initial());
    let before = Acc_combine(initial, before_tile);
//# filter unroll("k", ITEMS) | full_tile_if("is_full(tile)")
    store_output(tile * TILE + k * THREADS + thread, Acc_bits(Acc_combine(before, items[k])));
//# endfilter
    if is_last(tile) && thread == 0u {
        var total = initial;
        if param_len() > 0u {
            total = Acc_combine(before, in_tile);
        }
        store_total(0u, Acc_bits(total));
    }
}
