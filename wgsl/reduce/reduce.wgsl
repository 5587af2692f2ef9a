// Reduces all items to one, or else each tile to an aggregate.

//# use launch, reduction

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
