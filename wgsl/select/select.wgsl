// Stable selection. A rejected item's rank is its index less the number selected before it, so one
// scan serves both outputs.

//# include "runtime/entry.wgsl"
//# from "lib/compact.wgsl" import compact
//# from "lib/long_items.wgsl" import move_item

alias Item = {{ ports.input.bits }};

//# set indexed = not HELD or ports.indices or EMITS
{{ compact(Count, "Item", "load_input", "marks", "summary", "marks_in", "emit", "store_tile", indexed) }}

fn marks(first: u32) -> u32 {
    var selected = 0u;
//# filter unroll("k", RUN, ROLLED)
    let i = clamped(first + k);
    let value = load_input(i);
    selected |= u32(predicate(value, i)) << k;
//#   if HELD
    loaded[k] = value;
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
{{ move_item(port, "rank", "input_words", "item.index") }}
//#   else
        store_{{ port }}(rank, bits);
//#   endif
//# endmacro

fn emit(rank: u32, item: Mark, previous: u32, kind: u32) {
    let bits = {{ "emitted(item.value, item.index)" if EMITS else "item.value" }};
    if kind == MARKED {
{{ store("output") }}
//# if ports.indices
        store_indices(rank, item.index);
//# endif
//# if ports.rejected
    } else {
{{ store("rejected") }}
//# endif
    }
}

fn store_tile(tile: u32, before: u32, selected: u32) {
    compact(tile, MARKED, before, 0u);
//# if ports.rejected
    compact(tile, UNMARKED, tile * TILE - before, 0u);
//# endif
    if is_last(tile) && thread == 0u {
        store_count(0u, before + selected);
    }
}
