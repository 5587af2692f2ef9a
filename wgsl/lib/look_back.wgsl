// The chain of `chain.wgsl` within one dispatch: a decoupled look-back (Merrill and Garland) whose
// grouping is fixed, so that timing cannot change a float's bits.
//
// Each tile posts its total, and the tile after each BLOCK of them posts that block's. A tile adds up
// the older blocks and then the latest one or two tile by tile, so no post waits for a prefix. Whoever
// has waited too long for a post computes it instead (Smith, Levien and Owens). It does so by running
// the code of its own tile again, which gives the same bits and takes no registers of its own.

//# from "lib/posts.wgsl" import posts

//# macro look_back(op, load_tile, meanwhile, store_tile, prefix="")
//# filter instance(prefix, op, {"load_tile": load_tile, "meanwhile": meanwhile, "store_tile": store_tile})
{{ posts(op) }}

const BLOCK = min({{ tuning.block_tiles }}u, THREADS);

// The blocks' slots come after those of the tiles.
fn block_slot(block: u32) -> u32 {
    return param_first_block() + block;
}

// The block that `tile` adds up, if any.
fn block_before(tile: u32) -> u32 {
    return select(NONE, tile / BLOCK - 1u, tile % BLOCK == 0u);
}

fn run(own: u32) {
    // It is not needed until the tile's own loads have arrived.
    let tag = next_epoch(own);
    if own >= param_tiles() {
        publish(own, own, tag, identity());
        return;
    }
    reset_max();
    var tile = own;
    var total: Acc;
    var spins = SPINS;
    loop {
        total = load_tile(tile);
        publish(own, tile, tag, total);
        meanwhile(tile);
        if tile != own {
            storageBarrier();
        }
        epoch = broadcast(tag);
        let missing = add_up_posts(own, spins);
        if (missing == NONE) & (tile == own) {
            break;
        }
        tile = select(missing, own, missing == NONE);
        // The other late tiles have had the same time, so they get no second wait.
        spins = 1u;
    }
    store_tile(own, added_up, total);
}

// Posts the `total` of `tile`, in the workgroup `own`.
fn publish(own: u32, tile: u32, tag: u32, total: Acc) {
    if thread == 0u {
        let is_absent = (tile == own) & ((own >= param_tiles()) | withheld(own));
        store_epoch(own, tag);
        post(tile, tag - u32(is_absent), total);
        if is_absent & (block_before(own) != NONE) {
            post(block_slot(block_before(own)), tag - 1u, total);
        }
    }
}

var<private> added_up: Acc;

// Leaves the total of the tiles before `own` in `added_up`, and on the way posts the block that ends
// there, if one does. Returns a tile that it has given up on, or NONE.
fn add_up_posts(own: u32, spins: u32) -> u32 {
    let old_blocks = max(own / BLOCK, 1u) - 1u;
    let terms = own - old_blocks * (BLOCK - 1u);
    var block = select(block_before(own), NONE, withheld(own));
    var done = 0u;
    added_up = identity();
    while (done < terms) | (block != NONE) {
        // While a block is to be posted, threads watch its tiles. After that they watch the terms of the sum.
        let term = done + thread;
        var slot = select(term + old_blocks * (BLOCK - 1u), block_slot(term), term < old_blocks);
        var watches = term < terms;
        if block != NONE {
            slot = block * BLOCK + thread;
            watches = thread < BLOCK;
        }
        var seen = Post(identity(), !watches);
        for (var spin = 0u; !seen.is_there & (spin < spins); spin++) {
            seen = peek(slot);
        }

        let missing = workgroup_max(select(slot + 1u, 0u, seen.is_there));
        if missing > param_first_block() {
            block = missing - 1u - param_first_block();
            continue;
        }
        if missing > 0u {
            return missing - 1u;
        }
        let sum = workgroup_scan(seen.value).total;
        if block == NONE {
            added_up = combine(added_up, sum);
            done += THREADS;
        } else if thread == block % THREADS {
            // This is the thread that would look at it next, and so must see it.
            post(block_slot(block), epoch, sum);
        }
        block = NONE;
    }
    return NONE;
}
//# endfilter
//# endmacro
