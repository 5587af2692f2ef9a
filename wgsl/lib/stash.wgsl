// Workgroup memory for a value of `op` from each run of a tile, and a raking scan of them in order.

//# macro stash(op, prefix="")
//# filter instance(prefix, op)
var<workgroup> stash: array<AccBits, {{ (THREADS * ROWS) | padded }}>;

fn stash_store(at: u32, x: Acc) {
    stash[padded(at)] = Acc_bits(x);
}

fn stash_load(at: u32) -> Acc {
    return Acc_from(stash[padded(at)]);
}

// The total of the thread's share of the stash: ROWS neighbouring entries.
fn rake() -> Acc {
    workgroupBarrier();
    var total = stash_load(thread * ROWS);
//#   filter unroll("k", ROWS - 1)
    total = combine(total, stash_load(thread * ROWS + k + 1u));
//#   endfilter
    return total;
}

// Scans the totals in the stash, given the total before the thread's share.
fn scan_stash(before_my_share: Acc) {
    var before = before_my_share;
//#   filter unroll("k", ROWS)
    let total = stash_load(thread * ROWS + k);
    stash_store(thread * ROWS + k, before);
    before = combine(before, total);
//#   endfilter
    workgroupBarrier();
}
//# endfilter
//# endmacro
