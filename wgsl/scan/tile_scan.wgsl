// Declares the `process` of a scan that keeps a tile in registers. The kernel declares `item(i) -> Acc`, and
// the `store_tile` of `chain.wgsl`. That finds the scan within the tile in `items`, striped: the thread's
// `items[k]` belongs to item `k * THREADS + thread`.

//# use chain, Raking {}, Chunks { open_chunk }

const_assert ROUNDS % CHUNK == 0u;

var<private> items: array<Acc, ITEMS>;
// The total before the thread's share of the raking grid, or with one round before its item.
var<private> before_mine: Acc;

fn load_tile(tile: u32) -> Acc {
    items[k] = Acc_identity(); //# unroll k < ITEMS
    if !{{ is_empty }}() {
        {{ open_tile }}(tile); //# if let Some(open_tile) = open_tile
//# full_tile_if is_full(tile) unless open_tile.is_some()
//#   unroll round < ROUNDS
        load_chunk(tile, round);
        items[round * CHUNK + k] = loaded[k]; //# unroll k < CHUNK
//#   end
//# end
    }
//# unroll round < either(ROUNDS > 1, ROUNDS, 0)
//#   unroll k < CHUNK - 1
    items[round * CHUNK + k + 1u] = Acc_combine(items[round * CHUNK + k], items[round * CHUNK + k + 1u]);
//#   end
    grid_store(round * THREADS + thread, items[round * CHUNK + CHUNK - 1u]);
//# end
    let scanned = workgroup_scan({{ either(ROUNDS > 1, "rake()", "items[0]") }});
    before_mine = scanned.before;
    return scanned.total;
}

fn while_waiting(tile: u32) {
//# if ROUNDS > 1
    scan_grid(before_mine);
    add_earlier_chunks();
    to_striped();
//# else
    items[0] = {{ either(exclusive, "before_mine", "Acc_combine(before_mine, items[0])") }};
//# end
}

//# if ROUNDS > 1
fn add_earlier_chunks() {
//#   unroll round < ROUNDS
    let before = grid_load(round * THREADS + thread);
    var shifted = before;
//#     unroll k < CHUNK
    let through = Acc_combine(before, items[round * CHUNK + k]);
    items[round * CHUNK + k] = {{ either(exclusive, "shifted", "through") }};
    shifted = through;
//#     end
//#   end
}

// Rearranges the items from blocked to striped, through the raking grid. Stores of chunks would each fill a
// quarter of a sector, which costs a scan 40% on an H100.
fn to_striped() {
//#   unroll batch < CHUNK
    workgroupBarrier();
//#     unroll k < ROUNDS
    grid_store((k / CHUNK * THREADS + thread) * CHUNK + k % CHUNK, items[batch * ROUNDS + k]);
//#     end
    workgroupBarrier();
    items[batch * ROUNDS + k] = grid_load(k * THREADS + thread); //# unroll k < ROUNDS
//#   end
}
//# end
