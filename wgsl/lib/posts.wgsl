// Passes totals by `op` between the workgroups of one dispatch. To post a total is to publish it in a
// slot of the port `chain`, which has POST_WORDS words.
//
// Posts need no clearing between executions, as long as each has the same workgroups. A workgroup
// counts executions, its epoch, in the first word of its slot. It tags its posts with that, and
// overwrites them even if it has nothing to post.

//# macro posts(op, prefix="")
//# filter instance(prefix, op)
//# include "lib/spin_limit.wgsl"

const NONE = ~0u;

// What `peek` looks for. A tag keeps two bits of it.
var<private> epoch: u32;

// Only thread 0's copy counts, since that thread goes on to store it.
fn next_epoch(group: u32) -> u32 {
    return load_chain(group * POST_WORDS) + 1u;
}

fn store_epoch(group: u32, tag: u32) {
    store_chain_unchecked(group * POST_WORDS, tag);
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
//# endfilter
//# endmacro
