// Finds each tile's prefix within one dispatch. It is a decoupled look-back (Merrill and Garland) whose
// grouping is fixed, so that timing cannot change a float's bits.
//
// Each tile publishes its aggregate, and the first tile after each SUPERTILE of them publishes that
// supertile's. A tile adds up the older supertiles, and then the latest one or two tile by tile. So no status
// waits for a prefix. It calls the three functions of the kernel that `chain.wgsl` lists.

//# use status, Fallback { ends_with_own: true }

const SUPERTILE = min({{ hardware.tuning.supertile }}u, THREADS);

// The statuses of the supertiles come after those of the tiles.
fn status_of_supertile(supertile: u32) -> u32 {
    return param_first_supertile() + supertile;
}

// The supertile that `tile` adds up, if any.
fn supertile_before(tile: u32) -> u32 {
    return select(NONE, tile / SUPERTILE - 1u, tile % SUPERTILE == 0u);
}

fn process(own: u32) {
    // The tag is not needed until the tile's own loads have arrived.
    let tag = next_epoch(own);
    if own >= param_tiles() {
        publish_aggregate(own, own, tag, Acc_identity());
        return;
    }
    let aggregate = with_fallback(own, tag);
    store_tile(own, own_prefix, aggregate);
}

fn publish_tile(own: u32, tile: u32, has_tile: bool, tag: u32) -> Acc {
    let aggregate = load_tile(tile);
    publish_aggregate(own, tile, tag, aggregate);
    while_waiting(tile);
    return aggregate;
}

fn waits(own: u32) -> bool {
    return true;
}

// A workgroup that has nothing to publish overwrites its statuses with a stale tag.
fn publish_aggregate(own: u32, tile: u32, tag: u32, aggregate: Acc) {
    if thread == 0u {
        let is_absent = (tile == own) & ((own >= param_tiles()) | withheld(own));
        store_epoch(own, tag);
        publish(tile, tag - u32(is_absent), aggregate);
        if is_absent & (supertile_before(own) != NONE) {
            publish(status_of_supertile(supertile_before(own)), tag - 1u, aggregate);
        }
    }
}

var<private> own_prefix: Acc;

// Leaves the prefix of `own` in `own_prefix`. On the way it publishes the supertile that ends there, if one does.
fn poll_tiles(own: u32, spins: u32) -> u32 {
    let old_supertiles = max(own / SUPERTILE, 1u) - 1u;
    let terms = own - old_supertiles * (SUPERTILE - 1u);
    var supertile = select(supertile_before(own), NONE, withheld(own));
    var done = 0u;
    own_prefix = Acc_identity();
    while (done < terms) | (supertile != NONE) {
        // While a supertile is to be published, threads watch its tiles.
        // After that they watch the terms of the sum.
        let term = done + thread;
        var index = select(term + old_supertiles * (SUPERTILE - 1u), status_of_supertile(term), term < old_supertiles);
        var watches = term < terms;
        if supertile != NONE {
            index = supertile * SUPERTILE + thread;
            watches = thread < SUPERTILE;
        }
        var seen = Status(Acc_identity(), !watches);
        for (var spin = 0u; !seen.is_there & (spin < spins); spin++) {
            seen = poll(index);
        }

        let missing = workgroup_max(select(index + 1u, 0u, seen.is_there));
        if missing > param_first_supertile() {
            supertile = missing - 1u - param_first_supertile();
            continue;
        }
        if missing > 0u {
            return missing - 1u;
        }
        let sum = workgroup_scan(seen.value).total;
        if supertile == NONE {
            own_prefix = Acc_combine(own_prefix, sum);
            done += THREADS;
        } else if thread == supertile % THREADS {
            // This is the thread that would look at it next, and so must see it.
            publish(status_of_supertile(supertile), epoch, sum);
        }
        supertile = NONE;
    }
    return NONE;
}
