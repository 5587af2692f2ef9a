// One pass of a radix sort, after Onesweep (Adinets and Merrill). A tile ranks its keys by digit,
// sorts them through workgroup memory, and stores each digit's keys side by side.
//
// Workgroup memory limits occupancy, so keys go through it in rounds of STAGED.

//# include "runtime/entry.wgsl"
//# include "lib/workgroup_scan.wgsl"
//# include "lib/rank.wgsl"
//# include "sort/look_back.wgsl"

struct Hints {
    // Every key of the input has the same digit.
    constant: u32,
    // Many neighbours do, and their atomics would queue up.
    skewed: u32,
}
var<workgroup> shared_hints: Hints;

fn gather_hints(digit_total: u32) -> Hints {
    if digit_total == max(params.len, 1u) {
        shared_hints.constant = 1u;
    }
//# if GUESS and SUBGROUPS
    if subgroup == 0u {
        var twins = 0u;
//#   filter unroll("k", [4, ITEMS] | min)
        twins += u32(digit_of(keys[k]) == subgroupShuffleXor(digit_of(keys[k]), 3u));
//#   endfilter
        twins = subgroupAdd(twins);
        if lane == 0u {
            shared_hints.skewed = u32(twins > lanes);
        }
    }
//# endif
    return workgroupUniformLoad(&shared_hints);
}

fn rank_in_teams(tile: u32, skewed: bool) {
//# if GUESS
    if !skewed {
//#   if not ports.values
        // Padding must rank last even when keys need not keep their order.
        if params.stable == 0u && is_full(tile) {
            rank_in_any_order();
            return;
        }
//#   endif
        if guess_ranks() {
            return;
        }
        clear_counters();
    }
//# endif
    match_ranks();
}

fn copy_tile(tile: u32) {
    let first = afresh(tile * TILE);
//# filter unroll("k", ITEMS)
    store_sorted_keys(first + position(k), decode(keys[k]));
//# endfilter
//# if ports.values
//#   set batch = ITEMS if ports.values.words == 1 else 1
//#   filter unroll("batch", ITEMS // batch, batch < ITEMS)
    let at = first + batch * THREADS + thread;
    var values: array<{{ ports.values.bits }}, {{ batch }}>;
//#     filter unroll("k", batch)
    values[k] = load_values(at + k * THREADS);
//#     endfilter
//#     filter unroll("k", batch) | whole_if("is_full(tile)")
    store_sorted_values(at + k * THREADS, values[k]);
//#     endfilter
//#   endfilter
//# endif
}

// The digits of the keys that the thread has stored, four to a word.
var<private> stored_digits: array<u32, (ITEMS + 3u) / 4u>;

// The thread's jth place in a round. Past the last key it is that key's, whose store is then
// repeated: that needs no branch.
fn staged_at(tile: u32, round: u32, j: u32) -> u32 {
    return min(j * THREADS + thread, items_in(tile) - 1u - round * STAGED);
}

fn store_keys(tile: u32, round: u32, full: bool) {
    whole = true;
//# filter unroll("j", STAGED // THREADS)
    let at = select(staged_at(tile, round, j), j * THREADS + thread, full);
    let key = staged_key(at);
    store_sorted_keys(atomicLoad(&bins[digit_of(key)]) + round * STAGED + at, decode(key));
//#   if ports.values
    let k = round * (STAGED / THREADS) + j;
    stored_digits[k / 4u] |= digit_of(key) << (k % 4u * 8u);
//#   endif
//# endfilter
    whole = false;
}

fn move_keys(tile: u32, count: u32, origin: u32) {
//# filter unroll("round", TILE // STAGED)
    workgroupBarrier();
//#   filter unroll("k", ITEMS)
    let at = ranks[k] - round * STAGED;
    if STAGED == TILE || at < STAGED {
        stage_key(at, keys[k]);
    }
//#   endfilter
    if round == 0u {
        // As late as can be, to give the tiles before this one time.
        place_digits(tile, count, origin);
    } else {
        workgroupBarrier();
    }
//#   if not ports.values
    // With values, the registers that this takes cost more than it gains.
    if is_full(tile) {
        store_keys(tile, round, true);
    } else
//#   endif
    if round * STAGED < items_in(tile) {
        store_keys(tile, round, false);
    }
//# endfilter
}

//# if ports.values
// A value of one word follows its key through workgroup memory. For a wider one, its index does.
//#   set narrow = ports.values.words == 1
fn move_values(tile: u32) {
    var values: array<u32, ITEMS>;
    let first = afresh(tile * TILE);
//#   filter unroll("k", ITEMS)
    values[k] = {{ "load_values" if narrow else "" }}(first + position(k));
//#   endfilter
//#   filter unroll("round", TILE // STAGED)
    workgroupBarrier();
    let skipped = afresh(round * STAGED);
//#     filter unroll("k", ITEMS)
    let at = ranks[k] - skipped;
    if STAGED == TILE || at < STAGED {
        atomicStore(&arena[at], values[k]);
    }
//#     endfilter
    workgroupBarrier();
    if skipped < items_in(tile) {
        whole = true;
//#     filter unroll("j", STAGED // THREADS)
        const k = round * (STAGED / THREADS) + j;
        let digit = (stored_digits[k / 4u] >> (k % 4u * 8u)) & 255u;
        let at = staged_at(tile, afresh(round), j);
        let value = {{ "" if narrow else "load_values" }}(atomicLoad(&arena[at]));
        store_sorted_values(atomicLoad(&bins[digit]) + skipped + at, value);
//#     endfilter
        whole = false;
    }
//#   endfilter
}
//# endif

fn run(tile: u32) {
    choose_place(params.place);
    load_tile(tile);
    var digit_total = 0u;
    if thread < RADIX {
        digit_total = load_totals(params.place * RADIX + thread);
        clear_next_post(tile);
    }
    let hints = gather_hints(digit_total);
    if hints.constant != 0u {
        copy_tile(tile);
        return;
    }

    rank_in_teams(tile, hints.skewed != 0u);
    let count = digit_count();
    announce(tile, count);
    // Where the digit `thread` starts: in the sorted tile, and in the whole output.
    let start = workgroup_scan(vec2(count, digit_total)).before;
    rank_in_tile(start.x);
    move_keys(tile, count, start.y - start.x);
//# if ports.values
    move_values(tile);
//# endif
}
