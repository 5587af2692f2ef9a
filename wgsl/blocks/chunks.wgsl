// Loads the chunks of a tile into registers. The kernel declares `item(i) -> Acc`, for each i below
// `param_len()`.

// With any other size, the indices in the last tile of a very long input could wrap.
const_assert countOneBits(TILE) == 1u;

var<private> loaded: array<Acc, CHUNK>;

// Loads the thread's chunk of a `round`, with the identity past the end. The tile is not empty.
fn load_chunk(tile: u32, round: u32) {
    let first = chunk_start(tile, round);
    {{ open_chunk }}(tile, round); //# if let Some(open_chunk) = open_chunk
//# unroll k < CHUNK
    loaded[k] = item(clamped(first + k));
    if !in_bounds(first + k) {
        loaded[k] = Acc_identity();
    }
//# end
}
