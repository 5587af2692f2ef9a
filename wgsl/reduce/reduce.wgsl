// Reduces each tile to one item. Dispatched again on its own output until one is left.

//# include "runtime/entry.wgsl"
//# include "lib/tile_reduce.wgsl"

fn item(i: u32) -> Acc {
    return map(In_from(load_input(i)), i);
}

fn run(tile: u32) {
    var result = Acc_from(param_initial());
    if params.len > 0u {
        result = combine(result, tile_total(tile));
    }
    if thread == 0u {
        store_output(tile, Acc_bits(result));
    }
}
