// Orders the items of a tile by bucket, stably.

//# use launch, dealing, rank, WorkgroupScan { acc: &acc }, Tags {}

const_assert countOneBits(MOST_BUCKETS) == 1u && countOneBits(THREADS) == 1u;
//# let share = most_buckets.div_ceil(THREADS)
const SHARE = {{ share }}u;

// This is set first, since the parameter may be a formula.
var<private> bucket_count: u32;

var<private> keys: array<Key, ITEMS>;
var<private> buckets: array<u32, ITEMS>;

fn is_before_splitter(k: u32, start: u32, bucket: u32) -> bool {
    let is_earlier = start + position(k) < load_splitter_indices(bucket);
    return is_within(compared(keys[k]), limit_at(load_splitter_keys(bucket), is_earlier));
}

//# if let Sampled::Numbers { .. } = dealing.sampled
//#   use SplitterTree { key_words: keys.words(), share }
const STAGED_WORDS = max((1u + KEY_WORDS) * MOST_BUCKETS, STAGED);
//# else
const STAGED_WORDS = max(MOST_BUCKETS, STAGED);

// Such keys would not fit a tree in workgroup memory, so the splitters are searched where they lie.
fn find_buckets(start: u32, count: u32, leaves: u32) {
    workgroupBarrier();
    buckets[k] = 0u; //# unroll k < ITEMS
    for (var step = leaves / 2u; step > 0u; step /= 2u) {
//#   unroll k < ITEMS
        let next = min(buckets[k] + step, bucket_count - 1u);
        buckets[k] = select(next, buckets[k], is_before_splitter(k, start, next));
//#   end
    }
}
//# end

//# if most_buckets > RADIX
// A bucket's number makes two digits of about the same width. So no pass counts the pieces, and the first words
// of the arena must.
const LOW_BITS = {{ most_buckets.ilog2() / 2 }}u;

fn store_ends(tile: u32, count: u32) {
    atomicAdd(&arena[buckets[k]], 1u); //# unroll k < ITEMS while holds(k)
    workgroupBarrier();
    var sizes: array<u32, SHARE>;
    var mine = 0u;
//#   unroll k < share
    sizes[k] = atomicLoad(&arena[thread * SHARE + k]);
    mine += sizes[k];
//#   end
    var end = workgroup_scan(mine).before;
//#   unroll k < share
    end += sizes[k];
    if thread * SHARE + k < bucket_count {
        store_piece_ends(piece_number(tile, thread * SHARE + k), min(end, count));
    }
//#   end
}

fn rank_by_bucket(tile: u32, count: u32) {
    store_ends(tile, count);
    tags[k] = ((buckets[k] >> LOW_BITS) << 24u) | ((buckets[k] % (1u << LOW_BITS)) << 16u) | position(k); //# unroll k < ITEMS
    for (var nth = 0u; nth < 2u; nth++) {
        if nth > 0u {
            move_tags();
        }
        rank_tags(nth);
    }
    workgroupBarrier();
    ranks = exchange(ranks, origins(), positions());
}
//# else
fn rank_by_bucket(tile: u32, count: u32) {
    tags[k] = buckets[k] << 16u; //# unroll k < ITEMS
    workgroupBarrier();
    let end = rank_tags(0u);
    if thread < bucket_count {
        store_piece_ends(piece_number(tile, thread), min(end, count));
    }
    workgroupBarrier();
}
//# end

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
    join_team(count);
    keys[k] = encode(load_keys(start + min(position(k), count - 1u))); //# unroll k < ITEMS
    reset_max();
    atomicStore(&arena[thread * SHARE + k], 0u); //# unroll k < either(most_buckets > RADIX, share, 0)
    find_buckets(start, count, 1u << (32u - countLeadingZeros(bucket_count - 1u)));
    // Padding ranks last.
    buckets[k] = select(MOST_BUCKETS - 1u, buckets[k], position(k) < count); //# unroll k < ITEMS
//# if values.is_some()
    var values: array<u32, ITEMS>;
    values[k] = load_values(start + min(position(k), count - 1u)); //# unroll k < ITEMS
//# end
    rank_by_bucket(tile, count);

    // The items go through the arena a word at a time.
    var carried: array<u32, ITEMS>;
    var items: array<{{ dealt.bits() }}, ITEMS>;
//# for word in 0..keys.words() + u32::from(values.is_some())
    carried[k] = {{ either(word < keys.words(), "keys", "values") }}[k]{{ nth_word(word, keys.words()) }}; //# unroll k < ITEMS
    carried = exchange(carried, ranks, positions());
    items[k]{{ nth_word(word, dealt.words()) }} = carried[k]; //# unroll k < ITEMS
//# end
//# unroll k < ITEMS while holds(k)
    if position(k) < count {
        store_dealt_unchecked(start + position(k), items[k]);
    }
//# end
}
