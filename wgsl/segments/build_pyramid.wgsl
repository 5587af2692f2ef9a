// Builds the levels above one tile of a pyramid, until a single node covers that.

//# use launch, pyramid

const_assert countOneBits(TILE) == 1u && firstTrailingBit(TILE) % firstTrailingBit(FAN) == 0u;

fn process(tile: u32) {
    var level = ground();
    while level.number < param_level() {
        level = above(level);
    }
    var count = items_in(tile);
    for (var share = TILE / FAN; share > 0u; share /= FAN) {
        count /= FAN;
        for (var at = tile * share + thread; at < tile * share + count; at += THREADS) {
            store_nodes(above(level).start + at, Acc_bits(fold(level, at * FAN, FAN)));
        }
        storageBarrier();
        level = above(level);
    }
}
