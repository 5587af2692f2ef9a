// Each workgroup counts many tiles in its own memory, and adds that to the result once.
//
// With MANY bins, that memory is a cache: a bin gets the slot it maps to if it comes first, and
// goes straight to the result if not. Frequent bins tend to come first, so none becomes a queue.

//# include "runtime/entry.wgsl"
//# include "lib/bins.wgsl"

var<workgroup> tallies: array<atomic<u32>, SLOTS>;

//# if MANY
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
    let slots = min(SLOTS, param_counts_len());
    for (var slot = thread; slot < slots; slot += THREADS) {
        atomicStore(&tallies[slot], 0u);
//# if MANY
        atomicStore(&owners[slot], 0u);
//# endif
    }
    workgroupBarrier();
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        // Beside a search of edges, range checks cost nothing.
//# filter full_tile_if("is_full(tile)", ports.edges is defined)
        var bins: array<u32, ITEMS>;
//#   filter unroll("k", ITEMS)
        let i = tile * TILE + k * THREADS + thread;
        bins[k] = select(~0u, bin_of(load_input(clamped(i))), in_bounds(i));
//#     if values.channels
        bins[k] = select(~0u, i % param_channels() * bin_count() + bins[k], bins[k] < bin_count());
//#     endif
//#   endfilter
//#   filter unroll("k", ITEMS)
//#     if MANY
        if bins[k] < param_counts_len() {
            count(bins[k]);
        }
//#     else
        // The slot after the last bin takes what has none, which spares a branch.
        atomicAdd(&tallies[min(bins[k], param_counts_len())], 1u);
//#     endif
//#   endfilter
//# endfilter
    }
    workgroupBarrier();
    for (var slot = thread; slot < slots; slot += THREADS) {
        let tally = atomicLoad(&tallies[slot]);
        if param_overwrites() != 0u {
            store_counts(slot, tally);
        } else if tally > 0u {
            add_counts({{ "atomicLoad(&owners[slot]) - 1u" if MANY else "slot" }}, tally);
        }
    }
}
