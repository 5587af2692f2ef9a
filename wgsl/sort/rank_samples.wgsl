// Ranks each sample among all, by a binary search in every sorted tile. A workgroup has RANKED samples, and each
// thread makes ITEMS searches side by side.

//# use launch, sampled, splitting

const RANKED = {{ RANKED }}u;
const_assert THREADS % RANKED == 0u && countOneBits(DRAWN_TILE) == 1u;

var<workgroup> ranks: array<atomic<u32>, RANKED>;

// The samples of a tile that lie before `end` are known to be within the `limit`.
struct Search {
    limit: Limit,
    end: u32,
}

fn process(group: u32) {
    let samples = param_samples();
    if (group * RANKED >= samples) | (samples <= DRAWN_TILE) {
        return;
    }
    if thread < RANKED {
        atomicStore(&ranks[thread], 0u);
    }
    workgroupBarrier();
    let number = group * RANKED + thread % RANKED;
    let key = load_sample_keys(number);
    let index = load_sample_indices(number);
    let tiles = samples / DRAWN_TILE;
    let own_tile = number / DRAWN_TILE;
    var ahead = 0u;
    for (var first = thread / RANKED; first < tiles; first += TILE / RANKED) {
        var searches: array<Search, ITEMS>;
//# unroll k < ITEMS
        let tile = min(first + k * THREADS / RANKED, tiles - 1u);
        // Equal keys count if they lie in an earlier tile.
        searches[k] = Search(limit_at(key, tile < own_tile), tile * DRAWN_TILE);
//# end
//# unroll level < drawn_tile.ilog2() + 1 unless matches!(sampled, Sampled::Items { .. })
        let step = max(DRAWN_TILE >> (level + 1u), 1u);
//#   unroll k < ITEMS
        searches[k].end += select(0u, step, is_within(load_sample_keys(searches[k].end + step - 1u), searches[k].limit));
//#   end
//# end
//# unroll k < ITEMS
        let tile = first + k * THREADS / RANKED;
        ahead += select(searches[k].end - tile * DRAWN_TILE, 0u, (tile == own_tile) | (tile >= tiles));
//# end
    }
    atomicAdd(&ranks[thread % RANKED], ahead);
    workgroupBarrier();
    if thread < RANKED {
        offer_splitter(atomicLoad(&ranks[thread]) + number % DRAWN_TILE, key, index);
    }
}
