// Counts the digits of every pass in one read of the keys, and clears the statuses of the first pass.

//# use launch, spans

const PASSES = KEY_WORDS * 4u;

var<workgroup> counts: array<array<atomic<u32>, RADIX>, PASSES>;

fn count_tile(span: Span) {
    var keys: array<Key, ITEMS>;
    keys[k] = encode(load_keys_clamped(span.start + k * THREADS + thread)); //# unroll k < ITEMS
//# full_tile_if span.count == TILE
    for (var nth = 0u; nth < param_passes(); nth++) {
        choose_pass(nth);
//#   unroll k < ITEMS
        if full_tile | (k * THREADS + thread < span.count) {
            atomicAdd(&counts[nth][digit_of(keys[k])], 1u);
        }
//#   end
    }
//# end
}

fn flush_counts(totals: u32) {
    workgroupBarrier();
    for (var at = thread; at < param_passes() * RADIX; at += THREADS) {
        let count = atomicExchange(&counts[at / RADIX][at % RADIX], 0u);
        if count > 0u {
            add_totals(totals + at, count);
        }
    }
    workgroupBarrier();
}

fn process(group: u32) {
    let own_set = load_totals(2u * param_kept()) % 2u * param_kept();
    for (var at = group * THREADS + thread; at < param_kept(); at += param_groups() * THREADS) {
        store_totals(param_kept() - own_set + at, 0u);
    }
    for (var at = group * THREADS + thread; at < param_statuses_len(); at += param_groups() * THREADS) {
        store_statuses(at, 0u);
    }
    for (var at = thread; at < param_passes() * RADIX; at += THREADS) {
        atomicStore(&counts[at / RADIX][at % RADIX], 0u);
    }
    workgroupBarrier();
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        let span = span_of(tile);
        let next = tile + param_groups();
        if span.count > 0u {
            count_tile(span);
            if next >= param_tiles() || span_of(next).totals != span.totals {
                flush_counts(own_set + span.totals);
            }
        }
    }
}
