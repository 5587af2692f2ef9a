// Orders the items of a tile by bucket. Within a bucket they lie in any order.

//# use launch, dealing, WorkgroupScan { acc: &acc }

const_assert countOneBits(MOST_BUCKETS) == 1u && MOST_BUCKETS % THREADS == 0u;
const SHARE = MOST_BUCKETS / THREADS;
//# let (share, key_words) = (most_buckets / THREADS, dealing.entries.encoding.key_words)

// It holds the size of each piece and then its start, with the search tree behind those. Then items go through it.
var<workgroup> arena: array<atomic<u32>, max((1u + KEY_WORDS) * MOST_BUCKETS, TILE)>;

// This is set first, since the parameter may be a formula.
var<private> bucket_count: u32;

// Node n of the tree has the children 2n and 2n + 1. Keys that reach its threshold go right.
fn threshold(node: u32) -> Key {
    let low = atomicLoad(&arena[MOST_BUCKETS + node]);
    return Key(low{{ either(key_words == 2, ", atomicLoad(&arena[2u * MOST_BUCKETS + node])", "") }});
}

// The last bucket that a key of this tile can reach.
var<workgroup> last_bucket: atomic<u32>;

// No threshold could keep the last key out of such a bucket.
fn is_beyond(bucket: u32, splitter: Ranked, tile_end: u32) -> bool {
    return (bucket >= bucket_count) | ((bucket > 0u) & !beats(splitter, Ranked(LAST_KEY, tile_end)));
}

// The tree has no indices. If a splitter comes from a later tile, equal keys belong before it, so its
// threshold is one higher.
fn plant_tree(leaves: u32, tile_end: u32) {
    var splitters: array<Ranked, SHARE + 1u>;
    splitters[k] = load_splitters_clamped(thread * SHARE + k); //# unroll k < share + 1
//# unroll k < share
    let bucket = thread * SHARE + k;
    atomicStore(&arena[bucket], 0u);
    let key = raised(select(LAST_KEY, key_in(splitters[k]), bucket < bucket_count), index_in(splitters[k]) >= tile_end);
    if bucket < leaves {
        let node = last_right_turn(leaves + bucket);
        atomicStore(&arena[MOST_BUCKETS + node], bits_from(key, 0u));
        atomicStore(&arena[2u * MOST_BUCKETS + node], key.y); //# if key_words == 2
    }
    if !is_beyond(bucket, splitters[k], tile_end) & is_beyond(bucket + 1u, splitters[k + 1u], tile_end) {
        atomicStore(&last_bucket, bucket);
    }
//# end
}

// The node that holds the lower bound of a `leaf`, or 0.
fn last_right_turn(leaf: u32) -> u32 {
    return leaf >> (firstTrailingBit(leaf) + 1u);
}

var<private> keys: array<Key, ITEMS>;
var<private> values: array<u32, ITEMS>; //# if values.is_some()
var<private> buckets: array<u32, ITEMS>;

// Moves item `k` back by a bucket if it comes before the splitter, and returns whether it did.
fn step_back(k: u32, start: u32) -> bool {
    let entry = Ranked(keys[k] & param_mask(), start + k * THREADS + thread);
    let is_before = (buckets[k] > 0u) & beats(entry, load_splitters(buckets[k]));
    buckets[k] -= u32(is_before);
    return is_before;
}

fn find_buckets(start: u32, leaves: u32) {
    buckets[k] = 1u; //# unroll k < ITEMS
    for (var level = 1u; level < leaves; level *= 2u) {
        buckets[k] = 2u * buckets[k] + u32(!precedes(keys[k] & param_mask(), threshold(buckets[k]))); //# unroll k < ITEMS
    }
    // A key that equals its threshold may have passed the few splitters that come from its own tile.
    let last = atomicLoad(&last_bucket);
    var is_unsure = false;
//# unroll k < ITEMS
    buckets[k] = min(buckets[k] - leaves, last);
    is_unsure |= all((keys[k] & param_mask()) == threshold(last_right_turn(leaves + buckets[k])));
//# end
    while is_unsure {
        is_unsure = false;
        is_unsure |= step_back(k, start); //# unroll k < ITEMS
    }
}

// Turns the sizes of the pieces into their starts.
fn lay_out_pieces(tile: u32) {
    var sizes: array<u32, SHARE>;
    var mine = 0u;
//# unroll k < share
    sizes[k] = atomicLoad(&arena[thread * SHARE + k]);
    mine += sizes[k];
//# end
    var end = workgroup_scan(mine).before;
//# unroll k < share
    let bucket = thread * SHARE + k;
    atomicStore(&arena[bucket], end);
    end += sizes[k];
    if bucket < bucket_count {
        store_piece_ends(piece_number(tile, bucket), end);
    }
//# end
}

fn process(tile: u32) {
    let start = tile * param_tile_len();
    if start >= param_len() {
        return;
    }
    if (tile == 0u) & (thread == 0u) {
        store_executions(0u, load_executions(0u) + 1u);
    }
    bucket_count = param_buckets();
    let count = min(param_len() - start, param_tile_len());
    keys[k] = encode(load_keys(start + min(k * THREADS + thread, count - 1u))); //# unroll k < ITEMS
    let leaves = 1u << (32u - countLeadingZeros(bucket_count - 1u));
    plant_tree(leaves, start + count);
    workgroupBarrier();
//# if values.is_some()
    values[k] = load_values(start + min(k * THREADS + thread, count - 1u)); //# unroll k < ITEMS
//# end
    find_buckets(start, leaves);

    // Padding stays where it is.
    var places: array<u32, ITEMS>;
//# unroll k < ITEMS
    places[k] = k * THREADS + thread;
    if k * THREADS + thread < count {
        places[k] = atomicAdd(&arena[buckets[k]], 1u);
    }
//# end
    workgroupBarrier();
    lay_out_pieces(tile);
    workgroupBarrier();
    places[k] += select(0u, atomicLoad(&arena[buckets[k]]), k * THREADS + thread < count); //# unroll k < ITEMS

    // The items go through the arena a word at a time.
    var moved: array<{{ dealt.bits() }}, ITEMS>;
//# for (word, nth) in this.words()
    workgroupBarrier();
    atomicStore(&arena[places[k]], {{ word }}); //# unroll k < ITEMS
    workgroupBarrier();
    moved[k]{{ nth }} = atomicLoad(&arena[k * THREADS + thread]); //# unroll k < ITEMS
//# end
//# unroll k < ITEMS
    if k * THREADS + thread < count {
        store_dealt_unchecked(start + k * THREADS + thread, moved[k]);
    }
//# end
}
