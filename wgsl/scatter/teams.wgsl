// Combines items into a few places by any monoid, in their order. Each place has a bit for each item of a tile,
// which says that the item goes there. Each thread of the place's team folds the items of a few words of those.

//# use launch, TeamScan { acc: &acc }

const MARK_WORDS = TILE / 32u;

var<workgroup> marks: array<atomic<u32>, {{ MOST_PLACES }}u * MARK_WORDS>;
var<workgroup> has_items: array<atomic<u32>, THREADS>;

fn load_places(tile: u32) -> array<u32, ITEMS> {
    var places: array<u32, ITEMS>;
//# unroll k < ITEMS
    let i = tile * TILE + k * THREADS + thread;
    places[k] = select(~0u, load_indices_clamped(i), in_bounds(i));
//# end
    return places;
}

// The total of the items that are marked in `count` words from `first`, which it clears.
fn fold(tile: u32, first: u32, count: u32) -> Acc {
    var total = Acc_identity();
    var word = first;
    var bits = 0u;
    // One loop takes both words and bits, so that threads do not wait for each other at the end of each word.
    while (bits != 0u) | (word < first + count) {
        if bits == 0u {
            bits = atomicExchange(&marks[word], 0u);
            word++;
        }
        if bits != 0u {
            let i = tile * TILE + (word - 1u) % MARK_WORDS * 32u + firstTrailingBit(bits);
            total = Acc_combine(total, Acc_from(load_input(i)));
            bits &= bits - 1u;
        }
    }
    return total;
}

fn process(group: u32) {
    let place = thread / param_team();
    let words = MARK_WORDS / param_team();
    for (var word = thread; word < param_places() * MARK_WORDS; word += THREADS) {
        atomicStore(&marks[word], 0u);
    }
    atomicStore(&has_items[thread], 0u);
    let first = group * param_tiles_each();
    var ahead = load_places(first);
    var total = Acc_identity();
    for (var tile = first; tile < min(first + param_tiles_each(), param_tiles()); tile++) {
        workgroupBarrier();
//# unroll k < ITEMS
        if ahead[k] < param_places() {
            atomicOr(&marks[ahead[k] * MARK_WORDS + (k * THREADS + thread) / 32u], 1u << (thread % 32u));
            atomicStore(&has_items[ahead[k]], 1u);
        }
//# end
        ahead = load_places(tile + 1u);
        workgroupBarrier();
        let mine = fold(tile, thread * words, select(0u, words, place < param_places()));
        total = Acc_combine(total, team_scan(mine, param_team()).total);
    }
    workgroupBarrier();
    if (thread % param_team() == 0u) & (place < param_places()) {
        store_partial(group * param_places() + place, Acc_bits(total));
        store_filled(group * param_places() + place, atomicLoad(&has_items[place]));
    }
}
