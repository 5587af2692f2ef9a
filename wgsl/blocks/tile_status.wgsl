// Passes aggregates between the workgroups of one dispatch. Each tile has a status of STATUS_WORDS words
// in `statuses`, where it publishes its aggregate for others to poll.
//
// Statuses need no clearing between executions, as long as each execution has the same workgroups. A
// workgroup counts executions, its epoch, in the first word of its status. It tags what it publishes with
// that, and overwrites its status even if it has nothing to publish.

//# use SpinLimit {}

const NONE = ~0u;

// The epoch that `poll` looks for, of which a tag keeps two bits.
var<private> epoch: u32;

// Only thread 0's copy counts, since that thread goes on to store it.
fn next_epoch(group: u32) -> u32 {
    return load_statuses(group * STATUS_WORDS) + 1u;
}

fn store_epoch(group: u32, tag: u32) {
    store_statuses_unchecked(group * STATUS_WORDS, tag);
}

// Atomics are relaxed, so every word of a status has the tag in its top two bits. One more word holds
// the bits that this displaces from each 15.
const PAYLOAD = 0x3fffffffu;
//# let spare_words = aggregate_words.div_ceil(15)
//# let word = either(aggregate_words == 1, "bits", "bits[k]")

fn publish(index: u32, tag: u32, value: Acc) {
    let at = index * STATUS_WORDS + 1u;
    let bits = Acc_bits(value);
    var displaced: array<u32, {{ spare_words }}>;
//# unroll k < aggregate_words
    store_statuses_unchecked(at + k, (tag << 30u) | ({{ word }} & PAYLOAD));
    displaced[k / 15u] |= ({{ word }} >> 30u) << (k % 15u * 2u);
//# end
    store_statuses_unchecked(at + AGGREGATE_WORDS + k, (tag << 30u) | displaced[k]); //# unroll k < spare_words
}

struct Status {
    value: Acc,
    is_there: bool,
}

fn poll(index: u32) -> Status {
    let at = index * STATUS_WORDS + 1u;
    var displaced: array<u32, {{ spare_words }}>;
    var bits: AccBits;
    var stale = 0u;
//# unroll k < spare_words
    displaced[k] = load_statuses(at + AGGREGATE_WORDS + k);
    stale |= displaced[k] ^ (epoch << 30u);
//# end
//# unroll k < aggregate_words
    let seen = load_statuses(at + k);
    {{ word }} = (seen & PAYLOAD) | ((displaced[k / 15u] >> (k % 15u * 2u)) << 30u);
    stale |= seen ^ (epoch << 30u);
//# end
    return Status(Acc_from(bits), stale <= PAYLOAD);
}
