// Adds the first of the keys that equal the kth to the candidates, until they are full.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# set INDEXED = true
//# include "lib/compact.wgsl"

alias ValueBits = Key;

fn value_at(i: u32) -> Key {
    return load_keys(i);
}

fn marks(first: u32) -> u32 {
    var wanted = 0u;
//# filter unroll("k", RUN)
    loaded[k] = value_at(nearest(first + k));
    wanted |= u32(exists(first + k) & all(encode(loaded[k]) == param_tied())) << k;
//# endfilter
    return wanted;
}

fn summary(wanted: u32, first: u32) -> Acc {
    return countOneBits(wanted);
}

fn marks_in(wanted: Acc) -> u32 {
    return wanted;
}

fn emit(rank: u32, key: Mark, previous: u32, kind: u32) {
    store_candidates(rank, key.value);
    store_origins(rank, key.index);
}

fn sweep(tile: u32) {
    let wanted = mark_tile(tile);
    compact(tile, MARKED, params.first + wanted.before, false, 0u);
}
