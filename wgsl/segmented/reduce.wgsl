// Reduces each segment. Each cut stores the total of the segment that it ends.

//# include "runtime/entry.wgsl"
//# include "lib/slots.wgsl"
//# from "lib/segment_totals.wgsl" import segment_totals

{{ segment_totals(Pair, "load_run", "opening", "u32", "fetch", "finish", "is_empty", "store_tile", "lay_out") }}

fn load_run(tile: u32, row: u32) -> u32 {
    open_run(tile, row);
    let cuts = cuts_ahead & ((1u << RUN) - 1u);
//# filter unroll("k", RUN)
    loaded[k] = value_at(take_slot());
//# endfilter
    return cuts;
}

fn opening(value: Value) -> Value {
    return Value_identity();
}

// Segments have no keys.
fn fetch(slot: u32) -> u32 {
    return 0u;
}

fn finish(rank: u32, slot: u32, key: u32) {}

fn store_tile(tile: u32, before: Pair, in_tile: Pair) {
    if is_empty() {
        for (var at = thread; at < TILE; at += THREADS) {
            store_output(tile * TILE + at, result_of(Value_identity()));
        }
        return;
    }
    store_totals(tile, before);
}
