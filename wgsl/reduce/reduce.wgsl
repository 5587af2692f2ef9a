// Reduces each tile to one item. Dispatched again on its own output until one is left.

//# include "runtime/entry.wgsl"
//# from "lib/tile_reduce.wgsl" import tile_reduce

{{ tile_reduce(Acc, "item") }}

fn item(i: u32) -> Acc {
    return Acc_from(load_input(i));
}

fn run(tile: u32) {
    var result = Acc_from(param_initial());
    if param_len() > 0u {
        result = Acc_combine(result, tile_total(tile));
    }
    if thread == 0u {
        store_output(tile, Acc_bits(result));
    }
}
