// Each workgroup counts many tiles in its own memory, and adds that to the result once. That
// memory holds one of `param_slices()` slices of the counts, whose workgroups all read every item.
//
// With too many slices, it CACHES counts instead: a bin gets the slot it maps to if it comes first,
// and goes straight to the result if not. Frequent bins tend to come first, so none becomes a queue.

//# include "runtime/entry.wgsl"
//# include "lib/bins.wgsl"

// The last takes what belongs to no other, which spares a branch.
var<workgroup> tallies: array<atomic<u32>, SLOTS + 1u>;

//# if CACHES
// 1 + the bin.
var<workgroup> owners: array<atomic<u32>, SLOTS>;

fn count(bin: u32) {
    let slot = (bin + bin / SLOTS) % SLOTS;
    if atomicLoad(&owners[slot]) == 0u {
        _ = atomicCompareExchangeWeak(&owners[slot], 0u, bin + 1u);
    }
    if atomicLoad(&owners[slot]) == bin + 1u {
        atomicAdd(&tallies[slot], 1u);
    } else {
        add_counts(bin, 1u);
    }
}
//# endif

fn run(group: u32) {
    let first = group % param_slices() * SLOTS;
    let slots = min(SLOTS, param_counts_len() - first);
    for (var slot = thread; slot < slots; slot += THREADS) {
        atomicStore(&tallies[slot], 0u);
//# if CACHES
        atomicStore(&owners[slot], 0u);
//# endif
    }
    workgroupBarrier();
    for (var tile = group / param_slices(); tile < param_tiles(); tile += param_groups() / param_slices()) {
        // Beside a search of edges, range checks cost nothing.
//# filter full_tile_if("is_full(tile)", ports.edges is defined)
        var bins: array<u32, ITEMS>;
//#   filter unroll("k", ITEMS)
        let i = tile * TILE + k * THREADS + thread;
        bins[k] = select(~0u, count_of(load_input(clamped(i)), i), in_bounds(i));
//#   endfilter
//#   filter unroll("k", ITEMS)
//#     if CACHES
        if bins[k] < param_counts_len() {
            count(bins[k]);
        }
//#     else
        atomicAdd(&tallies[min(bins[k] - first, SLOTS)], 1u);
//#     endif
//#   endfilter
//# endfilter
    }
    workgroupBarrier();
    for (var slot = thread; slot < slots; slot += THREADS) {
        let tally = atomicLoad(&tallies[slot]);
        if param_overwrites() != 0u {
            store_counts(first + slot, tally);
        } else if tally > 0u {
            add_counts({{ "atomicLoad(&owners[slot]) - 1u" if CACHES else "first + slot" }}, tally);
        }
    }
}
