// Sorts at most a tile of candidates by counting, for each, those that come before it: by key, and
// then by index in the input. Every workgroup holds them all, and ranks OWN of them. The first k go
// straight to their places.
//
// In a tournament, the candidates are the `heats` of `param_heat_size()` keys that had the best winners.

//# include "runtime/entry.wgsl"
//# include "lib/ranked.wgsl"

fn candidate(number: u32) -> Ranked {
//# if ports.heats
    let heat = number >> firstTrailingBit(param_heat_size());
    let i = load_heats_clamped(heat) * param_heat_size() + (number & (param_heat_size() - 1u));
    let is_there = (heat < param_heats_len()) & (i < param_candidates_len());
//# else
    let i = number;
    let is_there = (i < param_candidates_len()) {{ "& (i < load_count(0u))" if ports.count else "" }};
//# endif
    return select(NOBODY, ranked(load_candidates_clamped(i), load_origins_clamped(i)), is_there);
}

// Few keys are as good as the last of k `winners`, unless the input is in order.
fn has_a_chance(it: Ranked) -> bool {
//# if ports.winners
    let bar = select(LAST_KEY, encode(load_winners_clamped(param_k() - 1u)), param_winners_len() == param_k());
    return (index_in(it) != ~0u) & !precedes(bar, key_in(it));
//# else
    return index_in(it) != ~0u;
//# endif
}

const_assert THREADS % OWN == 0u;
var<workgroup> contenders: array<Ranked, OWN>;
var<workgroup> ranks: array<atomic<u32>, OWN>;
var<workgroup> listed: atomic<u32>;

fn run(group: u32) {
    if thread == 0u {
        atomicStore(&listed, 0u);
    }
    workgroupBarrier();
    // A mapped key is computed by the same code in every workgroup, and so rounds alike.
    var mine = NOBODY;
    var held: array<Ranked, ITEMS>;
//# filter unroll("k", ITEMS)
    held[k] = candidate(k * THREADS + thread);
    if (k * THREADS + thread) / OWN == group {
        mine = held[k];
    }
//# endfilter
    if has_a_chance(mine) {
        let at = atomicAdd(&listed, 1u);
        contenders[at] = mine;
        atomicStore(&ranks[at], 0u);
    }
    workgroupBarrier();

    // Threads start at different contenders, so that their atomics seldom meet.
    let count = atomicLoad(&listed);
    var at = thread % max(count, 1u);
    for (var left = count; left > 0u; left--) {
        let contender = contenders[at];
        var ahead = 0u;
//# filter unroll("k", ITEMS)
        ahead += u32(beats(held[k], contender));
//# endfilter
        if ahead > 0u {
            atomicAdd(&ranks[at], ahead);
        }
        at = select(at + 1u, 0u, at + 1u == count);
    }
    workgroupBarrier();
    if thread < count {
        let rank = atomicLoad(&ranks[thread]);
        store_keys(rank, decode(key_in(contenders[thread])));
        store_indices(rank, index_in(contenders[thread]));
    }
}
