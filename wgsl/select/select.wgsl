// Stable selection. A rejected item's rank is its index less the number selected before it, so one
// scan serves both outputs.

//# include "runtime/entry.wgsl"
//# set INDEXED = not HELD or ports.indices or EMITS
//# include "lib/compact.wgsl"
//# from "lib/long_items.wgsl" import each_word

fn value_at(i: u32) -> ValueBits {
    return {{ "Value_bits(map(In_from(load_input(i)), i))" if MAPS else "load_input(i)" }};
}

fn marks(first: u32) -> u32 {
    var selected = 0u;
//# filter unroll("k", RUN, ROLLED)
    let i = nearest(first + k);
    let value = value_at(i);
    selected |= u32(predicate(Value_from(value), i)) << k;
//#   if HELD
    loaded[k] = value;
//#   endif
//# endfilter
    return selected;
}

fn summary(selected: u32, first: u32) -> Acc {
    return countOneBits(selected);
}

fn marks_in(selected: Acc) -> u32 {
    return selected;
}

//# macro store(port)
//#   if ports.input.words > 16 and not MAPS and not EMITS
//#     call each_word(ports.input.words ~ "u")
        store_{{ port }}_word(rank, word, load_input_word(item.index, word));
//#     endcall
//#   else
        store_{{ port }}(rank, bits);
//#   endif
//# endmacro

fn emit(rank: u32, item: Mark, previous: u32, kind: u32) {
    let bits = {{ "Out_bits(emitted(Value_from(item.value), item.index))" if EMITS else "item.value" }};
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

fn sweep(tile: u32) {
    let selected = mark_tile(tile);
    let through = selected.before + selected.total;
    compact(tile, MARKED, selected.before, 0u);
//# if ports.rejected
    compact(tile, UNMARKED, tile * TILE - selected.before, 0u);
//# endif
    if is_last(tile) && thread == 0u {
        store_count(0u, through);
    }
}
