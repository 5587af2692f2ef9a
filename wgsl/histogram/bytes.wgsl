// A histogram of `param_bytes()` bytes, which come four to a word, after `param_skipped()` others.
// A workgroup counts how often each value occurs in each channel, and only then finds their bins.

//# use launch, binning, totals

const VALUES = 256u * CHANNELS;

// The last counter of each array takes what belongs to no other, which spares a branch.
var<workgroup> by_value: array<atomic<u32>, VALUES + 1u>;
var<workgroup> tallies: array<atomic<u32>, VALUES + 1u>;

fn count_for(counter: u32) -> u32 {
    return counter;
}

fn process(group: u32) {
    for (var counter = thread; counter < VALUES; counter += THREADS) {
        atomicStore(&by_value[counter], 0u);
        atomicStore(&tallies[counter], 0u);
    }
    workgroupBarrier();
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        var words: array<u32, ITEMS>;
        words[k] = load_input(clamped(tile * TILE + k * THREADS + thread)); //# unroll k < ITEMS
        // The first and the last word may hold other bytes too.
//# full_tile_if tile > 0u && tile + 1u < param_tiles()
//#   unroll k < ITEMS
        let word = tile * TILE + k * THREADS + thread;
//#     unroll j < 4
        let i = 4u * word + j - param_skipped();
        let counter = i % CHANNELS * 256u + extractBits(words[k], 8u * j, 8u);
        atomicAdd(&by_value[select(VALUES, counter, in_bounds(word) & (full_tile | (i < param_bytes())))], 1u);
//#     end
//#   end
//# end
    }
    workgroupBarrier();
    for (var counter = thread; counter < VALUES; counter += THREADS) {
        atomicAdd(&tallies[min(count_of(counter << 24u, counter / 256u), VALUES)], atomicLoad(&by_value[counter]));
    }
    workgroupBarrier();
    pass_on(0u, param_counts_len());
}
