// Reduces each segment. Each cut stores the total of the segment that it ends.

//# use launch, balance, restarts, Slots {}
//# use SegmentTotals { chain: &chain, open_tile: Some("lay_out"), is_empty: "is_empty" }

//# if let Results::Winners { outputs, index_word, .. } = &results
//#   use outputs

fn store_output(segment: u32, bits: ValueBits) {
    if segment < param_cuts() - 1u {
        store_winner(segment, bits[{{ index_word }}], bits[{{ index_word }}] - offset_of(segment));
    }
}
//# end

fn load_chunk(tile: u32, round: u32) -> u32 {
    open_chunk(tile, round);
    let cuts = cuts_ahead & ((1u << CHUNK) - 1u);
    loaded[k] = value_at(take_slot()); //# unroll k < CHUNK
    return cuts;
}

fn opening(value: Value) -> Value {
    return Value_identity();
}

// Segments have no keys to fetch.
alias Fetched = u32;

fn fetch(slot: u32) -> Fetched {
    return 0u;
}

fn finish(rank: u32, slot: u32, key: Fetched) {}

fn store_tile(tile: u32, prefix: Acc, aggregate: Acc) {
    if is_empty() {
        for (var at = thread; at < TILE; at += THREADS) {
            store_output(tile * TILE + at, result_of(Value_identity()));
        }
        return;
    }
    store_totals(tile, prefix);
}
