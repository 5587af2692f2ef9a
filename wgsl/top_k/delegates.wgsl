// Finds the first key of each subrange. A reduction of rows does the same, but takes 7% more of top-k's time.

//# use launch, encoding

const_assert countOneBits(TILE) == 1u && CHUNK <= {{ SMALLEST_SUBRANGE }}u && {{ LARGEST_SUBRANGE }}u <= TILE;
var<workgroup> by_chunk: array<Key, {{ padded_len(THREADS * ROUNDS) }}>;

fn first_of(a: Key, b: Key) -> Key {
    return select(a, b, precedes(b, a));
}

fn process(tile: u32) {
    if has_no_items() {
        return;
    }
//# full_tile_if is_full(tile)
//#   unroll round < ROUNDS
    var best = LAST_KEY;
    best = first_of(best, encode(load_keys(clamped(chunk_start(tile, round) + k)))); //# unroll k < CHUNK
    by_chunk[padded(round * THREADS + thread)] = best;
//#   end
//# end
    workgroupBarrier();
    let chunks = param_size() / CHUNK;
    for (var subrange = thread; subrange < TILE / param_size(); subrange += THREADS) {
        var best = LAST_KEY;
        for (var at = subrange * chunks; at < (subrange + 1u) * chunks; at++) {
            best = first_of(best, by_chunk[padded(at)]);
        }
        store_delegates(tile * (TILE / param_size()) + subrange, decode(best));
    }
}
