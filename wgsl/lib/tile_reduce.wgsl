// Combines the items of a tile. Needs `item(i) -> Acc` for each i below `params.len`, and
// may name in PREPARE a function that makes a tile's items ready.
//
// A tile is ROWS rows, in each of which a thread has RUN neighbouring items. Such loads cost no
// more than coalesced ones, and leave RUN times fewer values to pass between threads.

//# include "lib/workgroup_scan.wgsl"
//# set IS_WHOLE = IS_WHOLE or "is_full(tile)"

// Where the run starts that `item` is being asked about.
var<private> run_start: u32;

// Item `k` of this thread's run in `row`, or the identity past the end. The tile is not empty.
fn tile_item(tile: u32, row: u32, k: u32) -> Acc {
    run_start = tile * TILE + (row * THREADS + thread) * RUN;
    let i = run_start + k;
    let x = item(nearest(i));
    if exists(i) {
        return x;
    }
    return identity();
}

//# if ROWS > 1 or REDUCES
var<workgroup> stash: array<AccBits, THREADS * ROWS * 33u / 32u>;

// One word of padding in 32 keeps strided threads in different banks.
fn put(at: u32, x: Acc) {
    stash[at + at / 32u] = Acc_bits(x);
}

fn taken(at: u32) -> Acc {
    return Acc_from(stash[at + at / 32u]);
}

// The thread's share of the stash, which holds the total of every run in order.
fn rake() -> Acc {
    workgroupBarrier();
    var total = taken(thread * ROWS);
//#   filter unroll("k", ROWS - 1)
    total = combine(total, taken(thread * ROWS + k + 1u));
//#   endfilter
    return total;
}

// Scans the totals in the stash, given the total before the thread's share.
fn scan_stash(before_my_share: Acc) {
    var before = before_my_share;
//#   filter unroll("k", ROWS)
    let total = taken(thread * ROWS + k);
    put(thread * ROWS + k, before);
    before = combine(before, total);
//#   endfilter
    workgroupBarrier();
}
//# endif

fn tile_total(tile: u32) -> Acc {
    if params.len == 0u {
        return identity();
    }
//# if PREPARE
    {{ PREPARE }}(tile);
//# endif
    var mine = identity();
//# set in_order = ROWS > 1 and not COMMUTATIVE
//# if in_order
    workgroupBarrier();
//# endif
    // As the fallback of a look-back this is rare, and must leave the registers to its caller.
//# filter unroll("row", ROWS, LOOK_BACK is true) | whole_if(IS_WHOLE, LOOK_BACK is true)
    var sum = tile_item(tile, row, 0u);
//#   filter unroll("k", RUN - 1)
    sum = combine(sum, tile_item(tile, row, k + 1u));
//#   endfilter
//#   if in_order
    put(row * THREADS + thread, sum);
//#   else
    mine = combine(mine, sum);
//#   endif
//# endfilter
//# if in_order
    mine = rake();
//# endif
    return workgroup_scan(mine).total;
}
