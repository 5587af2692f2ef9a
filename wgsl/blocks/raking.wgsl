// A raking grid: workgroup memory with an entry for each chunk of a tile. Each thread rakes ROUNDS
// neighbouring entries, so one scan across the workgroup scans them all in order.

var<workgroup> raking_grid: array<AccBits, {{ padded_len(THREADS * ROUNDS) }}>;

fn grid_store(at: u32, x: Acc) {
    raking_grid[padded(at)] = Acc_bits(x);
}

fn grid_load(at: u32) -> Acc {
    return Acc_from(raking_grid[padded(at)]);
}

// The total of the thread's share of the grid.
fn rake() -> Acc {
    workgroupBarrier();
    var total = grid_load(thread * ROUNDS);
    total = Acc_combine(total, grid_load(thread * ROUNDS + k + 1u)); //# unroll k < ROUNDS - 1
    return total;
}

// Scans the grid in place, given the total before the thread's share.
fn scan_grid(before_my_share: Acc) {
    var before = before_my_share;
//# unroll k < ROUNDS
    let total = grid_load(thread * ROUNDS + k);
    grid_store(thread * ROUNDS + k, before);
    before = Acc_combine(before, total);
//# end
    workgroupBarrier();
}
