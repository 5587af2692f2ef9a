// Finds the least ranked key. An index of `u32::MAX` means that no item qualified.

//# use launch, Ranked { encoding: &encoding }, reduction

//# let rank = either(skips_nan, "ranked_unless_nan", "ranked")
fn item(i: u32) -> Acc {
//# if is_ranked
    return load_input(i);
//# else
    return {{ rank }}(load_input(i), i);
//# end
}

fn finish(tile: u32, found: Acc) {
    var best = found;
//# if earlier.is_some()
    best[KEY_WORDS] = formula_add(best[KEY_WORDS], param_first());
    best = select(best, Acc_identity(), best[KEY_WORDS] == ~0u);
    if param_earlier_index() != ~0u {
        best = Acc_combine({{ rank }}(param_earlier_value(), param_earlier_index()), best);
    }
//# end
    let index = index_in(best);
    store_output(tile, best);
    store_index(0u, index);
    store_value(0u, select(decode(key_in(best)), param_none(), index == ~0u));
}
