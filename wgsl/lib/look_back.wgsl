// The chain of `chain.wgsl` within one dispatch: a decoupled look-back (Merrill and Garland) whose
// grouping is fixed, so that timing cannot change a float's bits.
//
// Each tile posts its total, and the tile after each BLOCK of them posts that block's. A tile adds up
// the older blocks and then the latest one or two tile by tile, so no post waits for a prefix. Whoever
// has waited too long for a post computes it instead, to the same bits (Smith, Levien and Owens).
//
// Nothing is cleared between runs. Every workgroup counts the runs in a word of its own, tags its
// posts with that count, and overwrites them on each run even if it has no tile.

//# macro look_back(op, sweep, prefix="")
//# filter instance(prefix, op, {"sweep": sweep})
//# include "lib/spin_limit.wgsl"

const BLOCK = min({{ tuning.block_tiles }}u, THREADS);
const NO_BLOCK = ~0u;

// The count of runs, of which a post keeps two bits.
var<private> epoch: u32;

// A slot is POST_WORDS long, and starts with its workgroup's count. The tiles' come first.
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
    return select(NO_BLOCK, tile / BLOCK - 1u, tile % BLOCK == 0u);
}

fn run(group: u32) {
    // Only thread 0's copy counts. It is not needed until the tile's own loads have arrived.
    epoch = load_chain(group * POST_WORDS);
    reset_max();
    if group < param_tiles() {
        sweep(group);
    } else {
        publish_total(group, identity());
    }
}

fn publish_total(tile: u32, total: Acc) {
    epoch += 1u;
    if thread == 0u {
        let is_absent = (tile >= param_tiles()) | withheld(tile);
        store_chain_unchecked(tile * POST_WORDS, epoch);
        post(tile, epoch - u32(is_absent), total);
        if is_absent & (block_before(tile) != NO_BLOCK) {
            post(block_slot(block_before(tile)), epoch - 1u, total);
        }
    }
}

fn tiles_before(tile: u32) -> Acc {
    return add_up_posts(tile, tile);
}

// Posts the block that `tile` is to, and returns the total of the tiles below `end`.
fn add_up_posts(tile: u32, end: u32) -> Acc {
    let old_blocks = max(end / BLOCK, 1u) - 1u;
    let terms = end - old_blocks * (BLOCK - 1u);
    var block = select(block_before(tile), NO_BLOCK, withheld(tile));
    var done = 0u;
    var total = identity();
    var spins = SPINS;
    epoch = broadcast(epoch);
    while (done < terms) | (block != NO_BLOCK) {
        // Each thread watches a tile of the block, or if that is done, a term.
        let term = done + thread;
        var slot = select(term + old_blocks * (BLOCK - 1u), block_slot(term), term < old_blocks);
        var watches = term < terms;
        if block != NO_BLOCK {
            slot = block * BLOCK + thread;
            watches = thread < BLOCK;
        }
        var seen = Post(identity(), !watches);
        for (var spin = 0u; !seen.is_there & (spin < spins); spin++) {
            seen = peek(slot);
        }

        // A post that is made good is stored by the thread that looks at it next, which must see it.
        let missing = workgroup_max(select(slot + 1u, 0u, seen.is_there));
        if missing > param_first_block() {
            block = missing - 1u - param_first_block();
        } else if missing > 0u {
            let redone = tile_total(missing - 1u);
            if watches & (slot == missing - 1u) {
                post(slot, epoch, redone);
            }
        } else {
            let sum = workgroup_scan(seen.value).total;
            if block == NO_BLOCK {
                total = combine(total, sum);
                done += THREADS;
            } else if thread == block % THREADS {
                post(block_slot(block), epoch, sum);
            }
            block = NO_BLOCK;
        }
        // Having waited once, it has given the others time too.
        spins = select(spins, 1u, missing > 0u);
    }
    return total;
}
//# endfilter
//# endmacro
