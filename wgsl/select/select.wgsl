// Stable selection. A rejected item's rank is its index less the number selected before it, so one
// scan serves both outputs.

//# include "runtime/entry.wgsl"
//# from "lib/compact.wgsl" import compact
//# from "lib/long_items.wgsl" import move_item

alias Item = {{ ports.input.bits }};

{{ compact(Count, "Item", "load_input", "marks", "summary", "marks_in", "emit", "store_tile", ports.rejected) }}

fn marks(first: u32) -> u32 {
    var selected = 0u;
//# filter unroll("k", RUN, ROLLED)
    let i = clamped(first + k);
//#   if ports.flags
    let is_flagged = any(load_flags(i) != {{ ports.flags.bits }}());
    selected |= u32(is_flagged & predicate(load_input(i), i)) << k;
//#   else
    selected |= u32(predicate(load_input(i), i)) << k;
//#   endif
//# endfilter
    return selected;
}

fn summary(selected: u32, first: u32) -> Count {
    return countOneBits(selected);
}

fn marks_in(selected: Count) -> u32 {
    return selected;
}

//# macro store(port)
//#   if BY_WORDS
{{ move_item(port, "rank", "input_words", "i") }}
//#   else
        store_{{ port }}(rank, bits);
//#   endif
//# endmacro

fn emit(i: u32, value: Item, is_selected: bool, before: Count) {
    let bits = {{ "emitted(value, i)" if EMITS else "value" }};
    let rank = select(i - before, before{{ " + param_skipped()" if values.skipped else "" }}, is_selected);
    if is_selected {
{{ store("output") }}
//# if ports.indices
        store_indices(rank, i);
//# endif
//# if ports.rejected
    } else {
{{ store("rejected") }}
//# endif
    }
}

fn store_tile(tile: u32, before: u32, selected: u32) {
    emit_tile(tile, before);
    if is_last(tile) && thread == 0u {
        store_count(0u, {{ "formula_add(param_earlier(), before + selected)" if values.earlier else "before + selected" }});
    }
}
