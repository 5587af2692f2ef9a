// Ranks a list of up to TILE keys within a workgroup, stably.
//
// A key's distance from a lower bound, followed by its position in the list, makes a number that no other key
// has. The top bits of that number are its bin, and the rest, which is no wider than a key, is its remainder.
// Each remainder is then compared with the others of its bin. While some bin is too crowded for that, all bins
// are first split by the next bits in which their remainders differ.
//
// It needs `bucket.wgsl`.

//# use KeyBits { key_words }

// Each thread has a bin after these for its padding.
//# let bins = TILE.next_power_of_two()
const BIN_BITS = {{ bins.ilog2() }}u;
// A word holds two bins. A thread's share of the words is odd, which starts the threads in different banks.
//# let share = bins / 2 / THREADS + 1
const SHARE = {{ share }}u;
const_assert countOneBits(THREADS) == 1u && BIN_BITS < 16u;
// A bin with more keys is crowded.
const CROWD = 48u;

// So many remainders are compared at a time.
//# let stride = 6
const STRIDE = {{ stride }}u;

// It holds either the bins, two to a word, or a plane for each word of a key.
var<workgroup> arena: array<atomic<u32>, max(KEY_WORDS * TILE + STRIDE, THREADS * SHARE)>;

fn get_key(at: u32) -> Key {
    return Key(atomicLoad(&arena[at]){{ either(key_words == 2, ", atomicLoad(&arena[TILE + at])", "") }});
}

fn put_key(at: u32, key: Key) {
    atomicStore(&arena[at], bits_from(key, 0u));
    atomicStore(&arena[TILE + at], key.y); //# if key_words == 2
}

// The thread's keys, and then their remainders.
var<private> keys: array<Key, ITEMS>;
// What is known of where each key belongs: its bin, and in the end its rank in the list.
var<private> ranks: array<u32, ITEMS>;

fn find_bins(low: Key, high: Key) {
    let zeros = leading_zeros(difference(high, low));
    let bits = max(32u * KEY_WORDS - zeros, param_first_bit()) - param_first_bit();
    let stretch = countLeadingZeros(count - 1u) - (32u - BIN_BITS);
    ranks[k] = 0u; //# unroll k < ITEMS
//# unroll k < ITEMS while holds(k)
    let distance = shifted_up(difference(compared(keys[k]), low), zeros);
    let at = position(k) << stretch;
    let bin = (top_word(distance) >> (32u - BIN_BITS)) | (at >> min(bits, BIN_BITS));
    ranks[k] = select((1u << BIN_BITS) + thread, bin, position(k) < count);
    keys[k] = shifted_up(distance, BIN_BITS) | shifted_up({{ either(key_words == 1, "at", "vec2(at, 0u)") }}, 32u * KEY_WORDS - bits);
//# end
}

fn clear_bins() {
    atomicStore(&arena[thread * SHARE + k], 0u); //# unroll k < share
}

// Counts the keys of each bin, and puts each key's turn in the top half of its rank. Returns the thread's latest.
fn take_turns() -> u32 {
    var latest = 0u;
//# unroll k < ITEMS while holds(k)
    let shift = ranks[k] % 2u * 16u;
    ranks[k] |= (atomicAdd(&arena[ranks[k] / 2u], 1u << shift) >> shift) << 16u;
    latest = max(latest, ranks[k]);
//# end
    return latest >> 16u;
}

// Turns the sizes of the bins into their starts.
fn lay_out_bins() {
    var sizes: array<u32, SHARE>;
    var mine = 0u;
//# unroll k < share
    sizes[k] = atomicLoad(&arena[thread * SHARE + k]);
    mine += sizes[k];
//# end
    var start = workgroup_scan((mine * 0x10001u) >> 16u).before;
//# unroll k < share
    atomicStore(&arena[thread * SHARE + k], start * 0x10001u + (sizes[k] << 16u));
    start += (sizes[k] * 0x10001u) >> 16u;
//# end
    workgroupBarrier();
}

// Replaces each bin by its start, with its size in the top half. If no bin `is_crowded`, the size takes only a byte,
// and the key's turn has the last.
fn find_extents(is_crowded: bool) {
//# unroll k < ITEMS while holds(k)
    let bin = ranks[k] & 0xffffu;
    let pair = atomicLoad(&arena[bin / 2u]);
    let ends = select(pair, (pair >> 16u) | (atomicLoad(&arena[(bin + 1u) / 2u]) << 16u), bin % 2u == 1u);
    ranks[k] = ends - (ends << 16u) + select((ranks[k] >> 16u) << 24u, 0u, is_crowded);
//# end
    workgroupBarrier();
}

// Splits a bin of at least 2^n keys into 2^n bins, numbered from its start. To find the bits that all its remainders
// share, each is compared with one that is left at the start, and the next word keeps the fewest that any has in
// common with that. A lone key reads junk there, which moves nothing.
fn split_bins() {
//# unroll k < ITEMS while holds(k)
    if (ranks[k] >> 16u) > 1u {
        put_key(ranks[k] & 0xffffu, keys[k]);
        atomicStore(&arena[(ranks[k] & 0xffffu) + 1u], ~0u);
    }
//# end
    workgroupBarrier();
//# unroll k < ITEMS while holds(k)
    if (ranks[k] >> 16u) > 1u {
        let start = ranks[k] & 0xffffu;
        let shared_bits = leading_zeros(keys[k] ^ get_key(start));
        if shared_bits < atomicLoad(&arena[start + 1u]) {
            atomicMin(&arena[start + 1u], shared_bits);
        }
    }
//# end
    workgroupBarrier();
//# unroll k < ITEMS while holds(k)
    let bits = firstLeadingBit(ranks[k] >> 16u);
    let start = ranks[k] & 0xffffu;
    let rest = shifted_up(keys[k], atomicLoad(&arena[start + 1u]));
    ranks[k] = start + ((top_word(rest) >> 1u) >> (31u - bits));
    keys[k] = shifted_up(rest, bits);
//# end
    workgroupBarrier();
    clear_bins();
    workgroupBarrier();
}

// How many of the next remainders from `at` are less than `mine`, of which `left` are in its bin. The others may
// be junk.
fn count_lesser(mine: Key, at: u32, left: u32) -> u32 {
    // This tells the compiler that no index needs a check.
    let first = min(at, TILE);
    var lesser = 0u;
    lesser += u32((j < left) & precedes(get_key(first + j), mine)); //# unroll j < stride
    return lesser;
}

fn compare_in_bins() {
    put_key((ranks[k] & 0xffffu) + (ranks[k] >> 24u), keys[k]); //# unroll k < ITEMS while holds(k)
    workgroupBarrier();
//# unroll k < ITEMS while holds(k)
    let start = ranks[k] & 0xffffu;
    let size = (ranks[k] >> 16u) & 255u;
    ranks[k] = start + count_lesser(keys[k], start, size);
    for (var nth = STRIDE; nth < size; nth += STRIDE) {
        ranks[k] += count_lesser(keys[k], start + nth, size - nth);
    }
//# end
    workgroupBarrier();
}

// Leaves in `ranks` where each of the keys belongs. All lie from `low` to `high`, and the bins must be clear.
fn rank_keys(low: Key, high: Key) {
    // A frequent key fills whole buckets, which are in order already.
    if broadcast(u32(all(low == high))) != 0u {
        ranks[k] = position(k); //# unroll k < ITEMS
        return;
    }
    find_bins(low, high);
    loop {
        let is_crowded = workgroup_max(u32(take_turns() >= CROWD)) > 0u;
        lay_out_bins();
        find_extents(is_crowded);
        if !is_crowded {
            break;
        }
        split_bins();
    }
    compare_in_bins();
}
