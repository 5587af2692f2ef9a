// Finds the buckets of numbers by a search tree in the arena, from word MOST_BUCKETS on. It needs `deal.wgsl`.

// Node n has the children 2n and 2n + 1. Keys that reach its threshold go right.
fn threshold(node: u32) -> Key {
    let low = atomicLoad(&arena[MOST_BUCKETS + node]);
    return Key(low{{ either(key_words == 2, ", atomicLoad(&arena[2u * MOST_BUCKETS + node])", "") }});
}

// The node that holds the lower bound of a `leaf`, or 0.
fn last_right_turn(leaf: u32) -> u32 {
    return leaf >> (firstTrailingBit(leaf) + 1u);
}

// The last bucket that a key of this tile can reach. The tree alone would send LAST_KEY further, since no threshold
// is above that key.
var<workgroup> last_bucket: atomic<u32>;

// The tree has no indices. So the keys that equal a splitter stay before it only if it comes from a later tile.
fn plant_tree(leaves: u32, tile_end: u32) {
    var limits: array<Limit, SHARE + 1u>;
//# unroll k < share + 1
    let bucket = thread * SHARE + k;
    let limit = limit_at(load_splitter_keys_clamped(bucket), load_splitter_indices_clamped(bucket) >= tile_end);
    limits[k] = Limit(select(LAST_KEY, limit.next, bucket < bucket_count), (bucket >= bucket_count) | ((bucket > 0u) & limit.takes_all));
//# end
//# unroll k < share
    let bucket = thread * SHARE + k;
    if bucket < leaves {
        let node = last_right_turn(leaves + bucket);
        atomicStore(&arena[MOST_BUCKETS + node], bits_from(limits[k].next, 0u));
        atomicStore(&arena[2u * MOST_BUCKETS + node], limits[k].next.y); //# if key_words == 2
    }
    if !limits[k].takes_all & limits[k + 1u].takes_all {
        atomicStore(&last_bucket, bucket);
    }
//# end
}

// Moves item `k` back by a bucket if it comes before the splitter, and returns whether it did.
fn step_back(k: u32, start: u32) -> bool {
    let is_before = holds(k) & (buckets[k] > 0u) & is_before_splitter(k, start, buckets[k]);
    buckets[k] -= u32(is_before);
    return is_before;
}

fn find_buckets(start: u32, count: u32, leaves: u32) {
    plant_tree(leaves, start + count);
    workgroupBarrier();
    buckets[k] = 1u; //# unroll k < ITEMS
    for (var level = 1u; level < leaves; level *= 2u) {
        buckets[k] = 2u * buckets[k] + u32(!precedes(compared(keys[k]), threshold(buckets[k]))); //# unroll k < ITEMS
    }
    // A key that equals its threshold may have passed the few splitters that come from its own tile.
    let last = atomicLoad(&last_bucket);
    var is_unsure = false;
//# unroll k < ITEMS
    buckets[k] = min(buckets[k] - leaves, last);
    is_unsure |= all(compared(keys[k]) == threshold(last_right_turn(leaves + buckets[k])));
//# end
    while is_unsure {
        is_unsure = false;
        is_unsure |= step_back(k, start); //# unroll k < ITEMS
    }
}
