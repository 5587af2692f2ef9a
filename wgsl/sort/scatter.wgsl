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
    if thread < RADIX && digit_total == params.len {
        shared_hints.constant = 1u;
    }
//# if GUESS and SUBGROUPS
    if subgroup == 0u {
        var twins = 0u;
//#   filter unroll("k", 4)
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
        // Padding must rank last even when keys need not keep their order.
        if params.stable == 0u && is_full(tile) {
            rank_in_any_order();
            return;
        }
        if guess_ranks() {
            return;
        }
        clear_counters();
    }
//# endif
    match_ranks();
}

fn copy_tile(tile: u32) {
    let first = tile * TILE + params.zero;
//# filter unroll("k", ITEMS)
    store_sorted_keys(first + position(k), decode(keys[k]));
//# endfilter
//# if ports.values
    for (var i = first + thread; i < first + items_in(tile); i += THREADS) {
        store_sorted_values(i, load_values(i));
    }
//# endif
}

//# if ports.values
// A value of one word goes through workgroup memory beside its key. For a wider one, its index does.
//#   set narrow = ports.values.words == 1
var<private> values: array<u32, ITEMS>;

fn load_tile_values(tile: u32) {
//#   filter unroll("k", ITEMS)
    values[k] = {{ "load_values" if narrow else "" }}(tile * TILE + params.zero + position(k));
//#   endfilter
}
//# endif

fn stage(round: u32) {
//# filter unroll("k", ITEMS)
    let at = ranks[k] - round * STAGED;
    if STAGED == TILE || at < STAGED {
        stage_key(at, keys[k]);
//#   if ports.values
        atomicStore(&arena[KEY_WORDS * STAGED + at], values[k]);
//#   endif
    }
//# endfilter
}

// Padding lands past the end, where stores are dropped.
fn store_staged(tile: u32, round: u32) {
//# filter unroll("k", STAGED // THREADS) | whole_if("is_full(tile)")
    let at = k * THREADS + thread;
    let key = staged_key(at);
    let destination = atomicLoad(&bins[digit_of(key)]) + round * STAGED + at;
    store_sorted_keys(destination, decode(key));
//#   if ports.values
    let value = {{ "" if narrow else "load_values" }}(atomicLoad(&arena[KEY_WORDS * STAGED + at]));
    store_sorted_values(destination, value);
//#   endif
//# endfilter
}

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
//# if ports.values
    load_tile_values(tile);
//# endif
    // Where the digit `thread` starts: in the sorted tile, and in the whole output.
    let start = workgroup_scan(vec2(count, digit_total)).before;
    rank_in_tile(start.x);

//# filter unroll("round", TILE // STAGED)
    workgroupBarrier();
    stage(round);
    if round == 0u {
        // As late as can be, to give the tiles before this one time.
        place_digits(tile, count, start.y - start.x);
    } else {
        workgroupBarrier();
    }
    store_staged(tile, round);
//# endfilter
}
