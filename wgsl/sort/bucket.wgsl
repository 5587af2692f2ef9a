// Has a workgroup sort a bucket, which is its piece of every tile. Up to TILE of those items make a list. If the
// bucket has more, its lists are sorted in turn and then merged. The kernel declares:
//
//   get_word(at), put_word(at, word)    TILE words of workgroup memory, which `sort_list` may overwrite
//   sort_list(bucket, first, spills)    sorts the items at `sources`, and stores them from place `first` on. If
//                                       the list spills, it stores their positions in `spilled` instead.
//   store_item(place, item)             stores a dealt item

//# use dealing, WorkgroupScan { acc: &acc }, Broadcast {}, Spill {}

alias Dealt = {{ dealt.bits() }};

fn key_of(item: Dealt) -> Key {
    return item{{ first_words(dealing.sampled.key_words(), dealt.words()) }};
}

// The length of the list. The threads take an item each at a time, and padding fills their last turn.
var<private> count: u32;

fn holds(k: u32) -> bool {
    return k * THREADS < count;
}

fn position(k: u32) -> u32 {
    return k * THREADS + thread;
}

// How many items the earlier buckets have.
var<workgroup> items_before: atomic<u32>;
// A bit for each item of the list that starts a piece. For each such item, and for every 32nd, `get_word` gives
// how far from there the piece lies in `dealt`.
var<workgroup> heads: array<atomic<u32>, TILE / 32u>;

// This is set first, since the parameter may be a formula.
var<private> tile_len: u32;

// Marks the pieces of the list that starts at item `done` of the bucket. Returns the size of the bucket.
fn mark_pieces(bucket: u32, done: u32) -> u32 {
    var pieces: array<vec2u, PIECES>;
//# unroll k < pieces
    let number = piece_number(thread * PIECES + k, bucket);
    pieces[k] = vec2(load_piece_ends_clamped(number - param_most_tiles()), load_piece_ends_clamped(number));
//# end
    if thread < TILE / 32u {
        atomicStore(&heads[thread], 0u);
    }
    if thread == 0u {
        atomicStore(&items_before, 0u);
    }
    var mine = vec2u();
//# unroll k < pieces
    let is_there = (thread * PIECES + k) * tile_len < param_len();
    pieces[k] = select(vec2u(), vec2(select(0u, pieces[k].x, bucket > 0u), pieces[k].y), is_there);
    mine += pieces[k];
//# end
    let scanned = workgroup_scan(mine.y - mine.x);
    var first = scanned.before;
//# unroll k < pieces
    let shift = (thread * PIECES + k) * tile_len + pieces[k].x - first + done;
    let next = first + pieces[k].y - pieces[k].x;
    let listed = clamp(vec2(first, next), vec2(done), vec2(done + TILE)) - done;
    if listed.x < listed.y {
        put_word(listed.x, shift);
        atomicOr(&heads[listed.x / 32u], 1u << (listed.x % 32u));
        for (var at = (listed.x | 31u) + 1u; at < listed.y; at += 8u * 32u) {
            put_word(min(at + j * 32u, listed.y - 1u), shift); //# unroll j < 8
        }
    }
    first = next;
//# end
    if mine.x > 0u {
        atomicAdd(&items_before, mine.x);
    }
    return broadcast(scanned.total);
}

// Where in `dealt` the thread's items lie.
var<private> sources: array<u32, ITEMS>;

fn find_sources() {
    sources[k] = 0u; //# unroll k < ITEMS
//# unroll k < ITEMS while holds(k)
    let at = min(position(k), count - 1u);
    let head = at - countLeadingZeros((atomicLoad(&heads[at / 32u]) | 1u) << (~at & 31u));
    sources[k] = at + get_word(head);
//# end
}

fn process(group: u32) {
    let buckets = param_buckets();
    if (group >= buckets) | (param_len() == 0u) {
        return;
    }
    // The two outer buckets may have more to do, so they start first.
    let bucket = select(group, buckets, group == 0u) - 1u;
    tile_len = param_tile_len();
    var size = 1u;
    reset_max();
    for (var done = 0u; done < size; done += TILE) {
        size = mark_pieces(bucket, done);
        if size == 0u {
            return;
        }
        count = min(size - done, TILE);
        find_sources();
        sort_list(bucket, atomicLoad(&items_before) + done, size > TILE);
    }
    if size > TILE {
        merge_spilled(atomicLoad(&items_before), size);
    }
}
