// Stable selection. A rejected item's rank is its index less the number selected before it, so one
// scan serves both outputs.

//# include "runtime/entry.wgsl"
//# include "lib/compact.wgsl"

const SELECTED = 0u;
const REJECTED = 1u;

fn marks(first: u32) -> u32 {
    var selected = 0u;
//# filter unroll("k", RUN)
    let i = nearest(first + k);
    selected |= u32(exists(first + k) & predicate(map(In_from(load_input(i)), i), i)) << k;
//# endfilter
    return selected;
}

fn summary(selected: u32, first: u32) -> Acc {
    return countOneBits(selected);
}

fn marks_in(selected: Acc) -> u32 {
    return selected;
}

fn emit(rank: u32, i: u32, previous: u32, kind: u32) {
//# if VERBATIM
    let bits = load_input(i);
//# else
    let bits = Out_bits(emitted(map(In_from(load_input(i)), i), i));
//# endif
    if kind == SELECTED {
        store_output(rank, bits);
//# if ports.indices
        store_indices(rank, i);
//# endif
//# if ports.rejected
    } else {
        store_rejected(rank, bits);
//# endif
    }
}

fn sweep(tile: u32) {
    var marked = mark_tile(tile);
    compact(marked, marked.total, marked.before, params.output_len, 0u, SELECTED);
    if is_last(tile) && thread == 0u {
        store_count(0u, marked.before + marked.total);
    }
//# if ports.rejected
    let present = min(items_in(tile) - min(items_in(tile), thread * 32u), 32u);
    marked.word = ~marked.word & select((1u << present) - 1u, ~0u, present == 32u);
    marked.rank = thread * 32u - marked.rank;
    compact(marked, items_in(tile) - marked.total, tile * TILE - marked.before, params.rejected_len, 0u, REJECTED);
//# endif
}
