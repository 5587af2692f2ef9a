// Draws a sample from each of `param_samples()` even stretches of the keys, and sorts each tile of samples by
// comparing all pairs. Every workgroup draws a whole tile, and ranks OWN of its samples.

//# use launch, sampled, splitting

const_assert THREADS % OWN == 0u;
const GROUPS_PER_TILE = TILE / OWN;
// So many threads share the work for one sample.
const SHARERS = THREADS / OWN;

var<workgroup> drawn: array<array<Key, 8>, TILE / 8u>;
var<workgroup> ranks: array<atomic<u32>, OWN>;

var<private> seed: u32;
// The keys of a stretch, and how many stretches have one more.
var<private> stretch: u32;
var<private> longer: u32;

// The finalizer of Appleby's MurmurHash3.
fn scrambled(number: u32) -> u32 {
    let once = (number ^ (number >> 16u)) * 0x85ebca6bu;
    let twice = (once ^ (once >> 13u)) * 0xc2b2ae35u;
    return twice ^ (twice >> 16u);
}

fn index_of(sample: u32) -> u32 {
    return sample * stretch + min(sample, longer) + (((scrambled(seed + sample) >> 16u) * stretch) >> 16u);
}

// How many of the `count` samples that the thread looks at come before sample `mine`. Samples lie in the order
// of their indices, so an equal key counts if it lies earlier.
fn count_before(mine: u32, count: u32) -> u32 {
    let key = drawn[mine / 8u][mine % 8u];
    var before = 0u;
    for (var eight = thread / OWN; eight < count / 8u; eight += SHARERS) {
        let limit = limit_at(key, eight < mine / 8u);
        before += u32(is_within(drawn[eight][j], limit)); //# unroll j < 8
    }
    for (var other = thread / OWN; other < mine % 8u; other += SHARERS) {
        let neighbour = drawn[mine / 8u][other];
        before += u32(!precedes(key, neighbour) & !precedes(neighbour, key));
    }
    return before;
}

fn process(group: u32) {
    let samples = param_samples();
    let first = group / GROUPS_PER_TILE * TILE;
    if (first >= samples) | (samples > param_keys_len()) {
        return;
    }
    let count = min(samples, TILE);
    stretch = param_keys_len() / samples;
    longer = param_keys_len() % samples;
    seed = scrambled(param_seed() + load_executions(0u));
    var keys: array<Key, ITEMS>;
    keys[k] = load_keys(index_of(first + min(k * THREADS + thread, count - 1u))); //# unroll k < ITEMS
    drawn[(k * THREADS + thread) / 8u][thread % 8u] = compared(encode(keys[k])); //# unroll k < ITEMS
    if thread < OWN {
        atomicStore(&ranks[thread], 0u);
    }
    workgroupBarrier();
    let mine = group % GROUPS_PER_TILE * OWN + thread % OWN;
    atomicAdd(&ranks[thread % OWN], count_before(mine, count));
    workgroupBarrier();
    if (thread < OWN) & (mine < count) {
        // A comparison that is no ordering can count a sample twice.
        let rank = min(atomicLoad(&ranks[thread]), count - 1u);
        let key = drawn[mine / 8u][mine % 8u];
        if samples > TILE {
            store_sample_keys(first + rank, key); //# if sample_keys.is_some()
            store_sample_indices(first + rank, index_of(first + mine));
        } else {
            offer_splitter(rank, key, index_of(first + mine));
        }
    }
}
