// The chain of `chain.wgsl` within one dispatch: a decoupled look-back (Merrill and Garland) whose
// grouping is fixed, so that timing cannot change a float's bits.
//
// Each tile posts its total, and the tile after each BLOCK of them posts that block's. A tile adds up
// the older blocks and then the latest one or two tile by tile, so no post waits for a prefix. Whoever
// has waited too long for a post computes it instead (Smith, Levien and Owens). It does so by running
// the code of its own tile again, which gives the same bits and takes no registers of its own.
//
// Posts need no clearing between runs, as long as every run has the same workgroups. Each counts the
// runs in a word of its own, tags its posts with that count, and overwrites them even if it has no tile.
//
// With `only_last`, as in a reduction, no tile but the last wants the total of the others.

//# macro look_back(op, load_tile, meanwhile, store_tile, only_last=false, prefix="")
//# filter instance(prefix, op, {"load_tile": load_tile, "meanwhile": meanwhile, "store_tile": store_tile})
//# include "lib/spin_limit.wgsl"

const BLOCK = min({{ tuning.block_tiles }}u, THREADS);
const NONE = ~0u;

// The count of runs, of which a post keeps two bits.
var<private> epoch: u32;

// The port `chain` has a slot of POST_WORDS for each tile, and then one for each block. The first
// word of a tile's slot is its count of runs.
fn block_slot(block: u32) -> u32 {
    return param_first_block() + block;
}

// Atomics are relaxed, so every word of a post has the tag in its top two bits. One more word holds
// the bits that this displaces from each 15.
const PAYLOAD = 0x3fffffffu;
const WORDS = {{ op.words }}u;
//# set spare_words = (op.words + 14) // 15
//# set word = "bits" if op.words == 1 else "bits[k]"

fn post(slot: u32, tag: u32, value: Acc) {
    let at = slot * POST_WORDS + 1u;
    let bits = Acc_bits(value);
    var displaced: array<u32, {{ spare_words }}>;
//# filter unroll("k", op.words)
    store_chain_unchecked(at + k, (tag << 30u) | ({{ word }} & PAYLOAD));
    displaced[k / 15u] |= ({{ word }} >> 30u) << (k % 15u * 2u);
//# endfilter
//# filter unroll("k", spare_words)
    store_chain_unchecked(at + WORDS + k, (tag << 30u) | displaced[k]);
//# endfilter
}

struct Post {
    value: Acc,
    is_there: bool,
}

fn peek(slot: u32) -> Post {
    let at = slot * POST_WORDS + 1u;
    var displaced: array<u32, {{ spare_words }}>;
    var bits: AccBits;
    var stale = 0u;
//# filter unroll("k", spare_words)
    displaced[k] = load_chain(at + WORDS + k);
    stale |= displaced[k] ^ (epoch << 30u);
//# endfilter
//# filter unroll("k", op.words)
    let seen = load_chain(at + k);
    {{ word }} = (seen & PAYLOAD) | ((displaced[k / 15u] >> (k % 15u * 2u)) << 30u);
    stale |= seen ^ (epoch << 30u);
//# endfilter
    return Post(Acc_from(bits), stale <= PAYLOAD);
}

// The block that `tile` adds up, if any.
fn block_before(tile: u32) -> u32 {
    return select(NONE, tile / BLOCK - 1u, tile % BLOCK == 0u);
}

fn run(own: u32) {
    // Only thread 0's copy counts. It is not needed until the tile's own loads have arrived.
    let runs = load_chain(own * POST_WORDS);
    if own >= param_tiles() {
        publish(own, own, runs + 1u, identity());
        return;
    }
    reset_max();
    var tile = own;
    var total: Acc;
    var spins = SPINS;
    loop {
        total = load_tile(tile);
        publish(own, tile, runs + 1u, total);
//# if meanwhile
        meanwhile(tile);
//# endif
//# if only_last
        if (own + 1u < param_tiles()) & (block_before(own) == NONE) {
            return;
        }
//# endif
        if tile != own {
            storageBarrier();
        }
        epoch = broadcast(runs + 1u);
        let missing = add_up_posts(own, {{ "select(0u, own, own + 1u == param_tiles())" if only_last else "own" }}, spins);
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
        store_chain_unchecked(own * POST_WORDS, tag);
        post(tile, tag - u32(is_absent), total);
        if is_absent & (block_before(own) != NONE) {
            post(block_slot(block_before(own)), tag - 1u, total);
        }
    }
}

var<private> added_up: Acc;

// Leaves the total of the tiles below `end` in `added_up`, and on the way posts the block that ends
// just before the tile `own`. Returns a tile that it has given up on, or NONE.
fn add_up_posts(own: u32, end: u32, spins: u32) -> u32 {
    let old_blocks = max(end / BLOCK, 1u) - 1u;
    let terms = end - old_blocks * (BLOCK - 1u);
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
