// Reduces all items to one, or else each tile, and is then dispatched again on its own output.
// Only the last dispatch gets the user's initial value. The others get the identity.

//# include "runtime/entry.wgsl"
//# from "lib/reduction.wgsl" import reduction

{{ reduction(Acc, "item", "finish") }}

fn item(i: u32) -> Acc {
    return Acc_from(load_input(i));
}

fn finish(tile: u32, total: Acc) {
    var result = Acc_from(param_initial());
    if param_len() > 0u {
        result = Acc_combine(result, total);
    }
    store_output(tile, Acc_bits(result));
}
