// Finds the least (encoded key, index) pair, as `reduce.wgsl` does. The identity is
// all ones, so an index of `u32::MAX` means that no item qualified.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# from "lib/reduction.wgsl" import reduction

{{ reduction(Acc, "item", "finish") }}

fn item(i: u32) -> Acc {
//# if FIRST
    let bits = load_input(i);
    if FLOAT && is_nan(bits) {
        return Acc_identity();
    }
    return Acc(encode(bits), i);
//# else
    return load_input(i);
//# endif
}

fn finish(tile: u32, best: Acc) {
    let index = best[KEY_WORDS];
    store_output(tile, best);
    store_index(0u, index);
    store_value(0u, select(decode(best.{{ "x" if KEY_WORDS == 1 else "xy" }}), param_none(), index == ~0u));
}
