// The passes of a radix sort within a workgroup, which move only tags. A tag holds an item's position in the
// input, and above that two digits. Items of any width then move once. It needs `rank.wgsl` and a `workgroup_scan`
// of sums.

// A tile goes through workgroup memory in ROUNDS rounds.
const STAGED = THREADS * CHUNK;

const ORIGIN = 0xffffu;
const_assert TILE <= ORIGIN + 1u;

var<private> tags: array<u32, ITEMS>;

fn digit_at(k: u32) -> u32 {
    return (tags[k] >> digit_shift) & 255u;
}

// Every thread leaves each of its `words` at a place of the tile, and gets those that it `wants`.
fn exchange(words: array<u32, ITEMS>, places: array<u32, ITEMS>, wants: array<u32, ITEMS>) -> array<u32, ITEMS> {
    var got = words;
//# unroll round < ROUNDS
//#   unroll k < ITEMS
    if holds(k) & ((ROUNDS == 1u) | (places[k] - round * STAGED < STAGED)) {
        atomicStore(&arena[places[k] - round * STAGED], words[k]);
    }
//#   end
    workgroupBarrier();
//#   unroll k < ITEMS
    if holds(k) & ((ROUNDS == 1u) | (wants[k] - round * STAGED < STAGED)) {
        got[k] = atomicLoad(&arena[wants[k] - round * STAGED]);
    }
//#   end
    workgroupBarrier();
//# end
    return got;
}

fn positions() -> array<u32, ITEMS> {
    var all: array<u32, ITEMS>;
    all[k] = position(k); //# unroll k < ITEMS
    return all;
}

fn origins() -> array<u32, ITEMS> {
    var all: array<u32, ITEMS>;
    all[k] = tags[k] & ORIGIN; //# unroll k < ITEMS
    return all;
}

// Moves the tags to their `ranks`.
fn move_tags() {
    workgroupBarrier();
    tags = exchange(tags, ranks, positions());
}

// Leaves in `ranks` where the thread's tags belong by their `nth` digit. Returns how many have at most the digit `thread`.
fn rank_tags(nth: u32) -> u32 {
    digit_shift = 16u + nth * 8u;
    clear_counters();
    rank_in_teams({{ either(SUBGROUPS, "broadcast(u32(looks_unguessable())) != 0u", "false") }});
    let count = digit_count();
    let start = workgroup_scan(count).before;
    rank_in_tile(start);
    return start + count;
}
