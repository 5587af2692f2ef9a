// Finds the least ranked key, as `reduce.wgsl` does. An index of `u32::MAX` means that no item
// qualified. With an earlier result, the items are numbered from `param_first()`.

//# include "runtime/entry.wgsl"
//# include "lib/ranked.wgsl"
//# from "lib/reduction.wgsl" import reduction

{{ reduction(Acc, "item", "finish") }}

//# set rank = "ranked_unless_nan" if SKIPS_NAN else "ranked"
fn item(i: u32) -> Acc {
    return {{ rank ~ "(load_input(i), i)" if FIRST else "load_input(i)" }};
}

fn finish(tile: u32, found: Acc) {
    var best = found;
//# if values.first
    best[KEY_WORDS] = formula_add(best[KEY_WORDS], param_first());
    best = select(best, Acc_identity(), best[KEY_WORDS] == ~0u);
    if param_earlier_index() != ~0u {
        best = Acc_combine({{ rank }}(param_earlier_value(), param_earlier_index()), best);
    }
//# endif
    let index = index_in(best);
    store_output(tile, best);
    store_index(0u, index);
    store_value(0u, select(decode(key_in(best)), param_none(), index == ~0u));
}
