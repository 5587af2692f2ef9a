// Workgroup memory for an `Acc` from each run of a tile, and a scan of them in order.
//
// A tile is ROWS rows, in each of which a thread has RUN neighbouring items. Such loads cost no
// more than coalesced ones, and leave RUN times fewer values to pass between threads.

var<workgroup> stash: array<AccBits, THREADS * ROWS * 33u / 32u>;

// One word of padding in 32 keeps strided threads in different banks.
fn put(at: u32, x: Acc) {
    stash[at + (at >> 5u)] = Acc_bits(x);
}

fn taken(at: u32) -> Acc {
    return Acc_from(stash[at + (at >> 5u)]);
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
