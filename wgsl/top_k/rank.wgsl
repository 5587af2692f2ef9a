// Sorts at most a tile of candidates by counting, for each, those that come before it: by key, and
// then by index in the input. Every workgroup holds them all, and ranks OWN of them. The first k go
// straight to their places.

//# use launch, Ranked { encoding: &encoding }

fn candidate(number: u32) -> Ranked {
//# if let Among::Subranges { .. } = among
    let subrange = number >> firstTrailingBit(param_subrange_size());
    let i = load_subranges_clamped(subrange) * param_subrange_size() + (number & (param_subrange_size() - 1u));
    let is_there = (subrange < param_subranges_len()) & (i < param_candidates_len());
//# else
    let i = number;
    let is_there = i < param_candidates_len();
//# end
    return select(NOBODY, ranked(load_candidates_clamped(i), load_origins_clamped(i)), is_there);
}

// The kth best delegate is a threshold that every top-k key reaches. Few others do, unless the input is sorted.
fn has_a_chance(key: Ranked) -> bool {
//# if let Among::Subranges { threshold: Some(_), .. } = among
    let threshold = select(LAST_KEY, encode(load_delegates_clamped(param_k() - 1u)), param_delegates_len() == param_k());
    return (index_in(key) != ~0u) & !precedes(threshold, key_in(key));
//# else
    return index_in(key) != ~0u;
//# end
}

const_assert THREADS % OWN == 0u;
var<workgroup> contenders: array<Ranked, OWN>;
var<workgroup> ranks: array<atomic<u32>, OWN>;
var<workgroup> listed: atomic<u32>;

fn process(group: u32) {
    if thread == 0u {
        atomicStore(&listed, 0u);
    }
    workgroupBarrier();
    // A mapped key is computed by the same code in every workgroup, and so rounds alike.
    var mine = NOBODY;
    var held: array<Ranked, ITEMS>;
//# unroll k < ITEMS
    held[k] = candidate(k * THREADS + thread);
    if (k * THREADS + thread) / OWN == group {
        mine = held[k];
    }
//# end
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
        ahead += u32(beats(held[k], contender)); //# unroll k < ITEMS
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
