// Finds each needle's bound by binary search, so that needles may come in any order.
//
// With several needles for each thread, a tile first narrows the haystack to what lies between its
// least and greatest, and stages evenly spaced keys of that. Sorted needles then find all that they
// need in workgroup memory, and random ones the top levels of their search. Between two samples keys
// are mostly spread evenly, so there a search interpolates, which touches far fewer cache lines.

//# use launch, Broadcast {}, comparison
//# let key_words = comparison.key_words()

fn item_of(key: Key) -> Key {
    return key;
}

fn counts(key: Key, needle: Key) -> bool {
    return select(precedes(key, needle), !precedes(needle, key), UPPER);
}

fn is_below(i: u32, needle: Key) -> bool {
    return counts(encode(load_haystack(i)), needle);
}

//# if ends.is_some()
fn is_not_above(i: u32, needle: Key) -> bool {
    return !precedes(needle, encode(load_haystack(i)));
}

//#   use PartitionPoint { name: "end_within", below: "is_not_above", sought: "Key", by: Probes::One }
//# end

fn store_bounds(i: u32, needle: Key, bound: u32) {
    store_output(i, bound);
//# if ends.is_some()
    // Few keys equal a needle, so steps that double pass them soon.
    var low = bound;
    var step = 1u;
    while step <= param_haystack_len() - low && is_not_above(low + step - 1u, needle) {
        low += step;
        step = min(2u * step, 1u << 30u);
    }
    store_ends(i, end_within(low, low + min(step - 1u, param_haystack_len() - low), needle));
//# end
}

//# if ITEMS == 1
//#   use PartitionPoint { name: "bound", below: "is_below", sought: "Key", by: Probes::One }

fn process(tile: u32) {
    let i = tile * TILE + thread;
    if i < param_len() {
        let needle = encode(load_needles(i));
        store_bounds(i, needle, bound(0u, param_haystack_len(), needle));
    }
}
//# else
//#   use PartitionPoint { name: "bound", below: "is_below", sought: "Key", by: Probes::Workgroup }

const_assert countOneBits(TILE) == 1u;
var<workgroup> samples: array<Key, {{ padded_len(TILE) }}>;

fn gap(lower: Key, higher: Key) -> f32 {
//#   if key_words == 1
    return f32(higher - lower);
//#   else
    return dot(vec2f(subtract_64(higher, lower)), vec2(1.0, 0x1p32));
//#   end
}

// A needle's bound lies from `low` to `high`, between two keys.
struct Bracket {
    low: u32,
    high: u32,
    below: Key,
    above: Key,
}

fn close_in(around: Bracket, needle: Key) -> u32 {
    var left = around;
    // After so many probes that interpolate, it falls back on halving.
    var guesses = 8;
    while left.low < left.high {
        // Aim half a key below the needle for a lower bound, and half above it for an upper one.
        let guess = (gap(left.below, needle) + select(-0.5, 0.5, UPPER)) / max(gap(left.below, left.above), 1.0);
        let share = select(0.5, saturate(guess), guesses > 0);
        let probe = left.low + min(u32(share * f32(left.high - left.low)), left.high - left.low - 1u);
        let key = encode(load_haystack(probe));
        // Guesses would only creep along a run of equal keys.
        guesses = select(guesses - 1, 0, all(key == left.below) | all(key == left.above));
        if counts(key, needle) {
            left = Bracket(probe + 1u, left.high, key, left.above);
        } else {
            left = Bracket(left.low, probe, left.below, key);
        }
    }
    return left.low;
}

fn process(tile: u32) {
    if has_no_items() {
        return;
    }
    reset_max();
    // The complement of the least needle's top word, and the greatest needle's.
    var extremes = vec2u();
    var needles: array<Key, ITEMS>;
//#   unroll k < ITEMS
    needles[k] = encode(load_needles(clamped(tile * TILE + k * THREADS + thread)));
    let top = bits_from(needles[k], 32u * (KEY_WORDS - 1u));
    extremes = max(extremes, vec2(~top, top));
//#   end
    workgroupBarrier();
    let least = Key({{ either(key_words == 2, "0u, ", "") }}~workgroup_max(extremes.x));
    let greatest = Key({{ either(key_words == 2, "~0u, ", "") }}workgroup_max(extremes.y));
    let low = bound(0u, param_haystack_len(), least);
    let len = bound(low, param_haystack_len(), greatest) - low;

    // Each sample is the last of `stride` keys. A long stride is odd, to spread over the cache's sets.
    let stride = (len / TILE + 1u) | u32(len >= 8u * TILE);
    let count = len / stride;
    if count == 0u {
        samples[thread] = least;
    } else {
//#   unroll k < ITEMS
        let at = k * THREADS + thread;
        samples[padded(at)] = encode(load_haystack(low + min(at + 1u, count) * stride - 1u));
//#   end
    }
    workgroupBarrier();

    var found: array<u32, ITEMS>;
    for (var step = select(TILE / 2u, 0u, count == 0u); step > 0u; step /= 2u) {
//#   unroll k < ITEMS
        let next = found[k] + step;
        found[k] = select(found[k], next, (next <= count) & counts(samples[padded(next - 1u)], needles[k]));
//#   end
    }
//#   unroll k < ITEMS
    let first = found[k] * stride;
    let below = select(least, samples[padded(max(found[k], 1u) - 1u)], found[k] > 0u);
    let above = select(greatest, samples[padded(found[k])], found[k] < count);
    let around = Bracket(low + first, low + first + min(stride - 1u, len - first), below, above);
    store_bounds(tile * TILE + k * THREADS + thread, needles[k], close_in(around, needles[k]));
//#   end
}
//# end
