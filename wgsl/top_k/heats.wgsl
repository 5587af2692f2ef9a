// A round of a tournament: finds the winner, the first key in order, of each heat of
// `param_heat_size()` neighbours. That is a power of two from RUN to TILE.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"

const_assert countOneBits(TILE) == 1u && RUN <= {{ tuning.smallest_heat }}u && {{ tuning.largest_heat }}u <= TILE;
var<workgroup> run_winners: array<Key, {{ (THREADS * ROWS) | padded }}>;

fn winner(a: Key, b: Key) -> Key {
    return select(a, b, precedes(b, a));
}

fn run(tile: u32) {
    if has_no_items() {
        return;
    }
    // Past the end, the last key runs again in its own heat.
//# filter unroll("row", ROWS) | full_tile_if("is_full(tile)")
    var best = LAST_KEY;
//#   filter unroll("k", RUN)
    best = winner(best, encode(load_keys(clamped(run_start(tile, row) + k))));
//#   endfilter
    run_winners[padded(row * THREADS + thread)] = best;
//# endfilter
    workgroupBarrier();
    let runs = param_heat_size() / RUN;
    let heats = TILE / param_heat_size();
    for (var heat = thread; heat < heats; heat += THREADS) {
        var best = LAST_KEY;
        for (var at = heat * runs; at < (heat + 1u) * runs; at++) {
            best = winner(best, run_winners[padded(at)]);
        }
        store_winners(tile * heats + heat, decode(best));
    }
}
