// Combines items into a few places by any monoid, in their order, and in a time that does not depend on how they fall.
//
// Each place has a bit for each item of a tile, which says that the item goes there. Counting those bits ranks the items
// by place. A scan that starts again at each place then gives the totals, which a thread for each place adds up.

//# use launch, restarts, WorkgroupScan { acc: &acc }
//# use Instance { prefix: "marks_", monoid: "Count", block: &WorkgroupScan { acc: &count } }

const MOST_PLACES = {{ MOST_PLACES }}u;
const MARK_WORDS = TILE / 32u;
const SHARE = MOST_PLACES * MARK_WORDS / THREADS;
//# let (share, words) = (MOST_PLACES * ITEMS / 32, restarts.value.words())
const_assert MOST_PLACES <= THREADS && THREADS % 32u == 0u && TILE <= 1u << 16u;

// It holds the marks, then the rank at which each word of those starts, and last the items in order.
var<workgroup> arena: array<atomic<u32>, SHARE * THREADS>;
// Each place's total in the tile, and then a word that says whether it has one.
var<workgroup> totals: array<array<atomic<u32>, {{ words + 1 }}>, MOST_PLACES>;

fn load_places(tile: u32) -> array<u32, ITEMS> {
    var places: array<u32, ITEMS>;
//# unroll k < ITEMS
    let i = tile * TILE + k * THREADS + thread;
    places[k] = select(~0u, load_indices_clamped(i), in_bounds(i));
//# end
    return places;
}

fn word_of(place: u32, k: u32) -> u32 {
    return min(place, MOST_PLACES - 1u) * MARK_WORDS + (k * THREADS + thread) / 32u;
}

// Lists the items that have `places` in their order, each as its place above its position. Returns their number.
fn list_by_place(places: array<u32, ITEMS>) -> u32 {
    atomicStore(&arena[k * THREADS + thread], 0u); //# unroll k < share
    workgroupBarrier();
    let bit = 1u << (thread % 32u);
//# unroll k < ITEMS
    if places[k] < param_places() {
        atomicOr(&arena[word_of(places[k], k)], bit);
    }
//# end
    workgroupBarrier();
    var ranks: array<u32, ITEMS>;
    ranks[k] = countOneBits(atomicLoad(&arena[word_of(places[k], k)]) & (bit - 1u)); //# unroll k < ITEMS
    var before: array<u32, SHARE + 1u>;
    before[k + 1u] = before[k] + countOneBits(atomicLoad(&arena[thread * SHARE + k])); //# unroll k < share
    let scanned = marks_workgroup_scan(before[SHARE]);
    atomicStore(&arena[thread * SHARE + k], scanned.before + before[k]); //# unroll k < share
    workgroupBarrier();
    ranks[k] += atomicLoad(&arena[word_of(places[k], k)]); //# unroll k < ITEMS
    workgroupBarrier();
//# unroll k < ITEMS
    if places[k] < param_places() {
        atomicStore(&arena[ranks[k]], (places[k] << 16u) | (k * THREADS + thread));
    }
//# end
    workgroupBarrier();
    return scanned.total;
}

// Leaves in `totals` those of the `count` items that are listed.
fn fold_by_place(tile: u32, count: u32) {
    // The thread's entries of the list, between those on either side. Where there is none, the place is no place's.
    var listed: array<u32, ITEMS + 2u>;
//# unroll k < ITEMS + 2
    let rank = thread * ITEMS + k - 1u;
    listed[k] = select(0xffff0000u, atomicLoad(&arena[min(rank, TILE)]), rank < count);
//# end
    var through: array<Acc, ITEMS>;
    through[k] = Acc(u32((listed[k] ^ listed[k + 1u]) > 0xffffu), value_at(tile * TILE + (listed[k + 1u] & 0xffffu))); //# unroll k < ITEMS
    through[k + 1u] = Acc_combine(through[k], through[k + 1u]); //# unroll k < ITEMS - 1
    let before = workgroup_scan(through[ITEMS - 1u]).before;
//# unroll k < ITEMS
    let place = listed[k + 1u] >> 16u;
    if (place < MOST_PLACES) & (place != listed[k + 2u] >> 16u) {
        let bits = Value_bits(Acc_combine(before, through[k]).value);
        atomicStore(&totals[place][word], bits{{ either(words > 1, "[word]", "") }}); //# unroll word < words
        atomicStore(&totals[place][{{ words }}], 1u);
    }
//# end
    workgroupBarrier();
}

fn process(group: u32) {
    let is_owner = thread < param_places();
    if is_owner {
        atomicStore(&totals[thread][{{ words }}], 0u);
    }
    let first = group * param_tiles_each();
    var ahead = load_places(first);
    var total = Value_identity();
    var is_filled = false;
    for (var tile = first; tile < min(first + param_tiles_each(), param_tiles()); tile++) {
        let places = ahead;
        ahead = load_places(tile + 1u);
        fold_by_place(tile, list_by_place(places));
        if is_owner && atomicExchange(&totals[thread][{{ words }}], 0u) != 0u {
            var bits = Value_bits(total);
            bits{{ either(words > 1, "[word]", "") }} = atomicLoad(&totals[thread][word]); //# unroll word < words
            total = Value_combine(total, Value_from(bits));
            is_filled = true;
        }
    }
    if is_owner {
        store_partial(group * param_places() + thread, Value_bits(total));
        store_filled(group * param_places() + thread, u32(is_filled));
    }
}
