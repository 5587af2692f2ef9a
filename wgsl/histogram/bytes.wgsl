// A histogram of `param_bytes()` bytes, which come four to a word, after `param_skipped()` others.
// A workgroup counts how often each value occurs in each channel, and only then finds their bins.

//# include "runtime/entry.wgsl"
//# include "lib/bins.wgsl"

const VALUES = 256u * CHANNELS;

// The last of each takes what belongs to no other, which spares a branch.
var<workgroup> by_value: array<atomic<u32>, VALUES + 1u>;
var<workgroup> tallies: array<atomic<u32>, VALUES + 1u>;

fn run(group: u32) {
    for (var slot = thread; slot < VALUES; slot += THREADS) {
        atomicStore(&by_value[slot], 0u);
        atomicStore(&tallies[slot], 0u);
    }
    workgroupBarrier();
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        var words: array<u32, ITEMS>;
//# filter unroll("k", ITEMS)
        words[k] = load_input(clamped(tile * TILE + k * THREADS + thread));
//# endfilter
        // The first and the last word may hold other bytes too.
//# filter unroll("k", ITEMS) | full_tile_if("tile > 0u && tile + 1u < param_tiles()")
        let word = tile * TILE + k * THREADS + thread;
//#   filter unroll("j", 4)
        let i = 4u * word + j - param_skipped();
        let slot = i % CHANNELS * 256u + extractBits(words[k], 8u * j, 8u);
        atomicAdd(&by_value[select(VALUES, slot, in_bounds(word) & (full_tile | (i < param_bytes())))], 1u);
//#   endfilter
//# endfilter
    }
    workgroupBarrier();
    for (var slot = thread; slot < VALUES; slot += THREADS) {
        atomicAdd(&tallies[min(count_of(slot << 24u, slot / 256u), VALUES)], atomicLoad(&by_value[slot]));
    }
    workgroupBarrier();
    for (var slot = thread; slot < param_counts_len(); slot += THREADS) {
        let tally = atomicLoad(&tallies[slot]);
        if tally > 0u {
            add_counts(slot, tally);
        }
    }
}
