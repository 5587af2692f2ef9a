// One step of a radix selection, from the top bits down. It reads the last step's counts to narrow
// the range of keys that holds the kth, and then counts the next digit of the keys in that range.
// Every workgroup does the narrowing, which spares a dispatch. Steps do nothing once all keys up to
// the range's end fit the room for candidates.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# include "lib/workgroup_scan.wgsl"

const DIGITS = 1u << DIGIT_BITS;
const SHARE = DIGITS / THREADS;

struct Range {
    // The keys from `low` that differ from it only in their `open` lowest bits.
    low: Key,
    open: u32,
    // How many keys lie below it, and how many in it.
    below: u32,
    inside: u32,
}

var<workgroup> narrowed: Range;
var<workgroup> tallies: array<atomic<u32>, DIGITS>;

fn is_settled(range: Range) -> bool {
    return range.open == 0u || range.below + range.inside <= params.room;
}

// Digits do not straddle words.
fn digit_bits(range: Range) -> u32 {
    return min((range.open - 1u) % 32u + 1u, DIGIT_BITS);
}

fn open_mask(range: Range) -> Key {
    let words = vec2(min(range.open, 32u), range.open - min(range.open, 32u));
    let masks = select((vec2(1u) << words) - 1u, vec2(~0u), words == vec2(32u));
    return masks.{{ "x" if KEY_WORDS == 1 else "xy" }};
}

fn narrow() -> Range {
    var range = Range(Key(), 32u * KEY_WORDS, 0u, select(params.len, 0u, params.k == 0u));
    if params.step == 0u {
        return range;
    }
    if params.step > 1u {
        let sizes = load_sizes(params.step - 1u);
        range = Range(load_lows(params.step - 1u), sizes.x, sizes.y, sizes.z);
    }
    var counts: array<u32, SHARE>;
    var mine = 0u;
//# filter unroll("k", 2 ** DIGIT_BITS // THREADS)
    counts[k] = load_counts((params.step - 1u) * DIGITS + thread * SHARE + k);
    mine += counts[k];
//# endfilter
    var below = range.below + workgroup_scan(mine).before;
    if !is_settled(range) {
        let open = range.open - digit_bits(range);
//# filter unroll("k", 2 ** DIGIT_BITS // THREADS)
        if below < params.k && params.k <= below + counts[k] {
            let digit = (thread * SHARE + k) << (open % 32u);
            let placed = {{ "digit" if KEY_WORDS == 1 else "select(vec2(digit, 0u), vec2(0u, digit), open >= 32u)" }};
            narrowed = Range(range.low | placed, open, below, counts[k]);
        }
        below += counts[k];
//# endfilter
    } else if thread == 0u {
        narrowed = range;
    }
    return workgroupUniformLoad(&narrowed);
}

// Says what to collect: the keys up to a bound, and then, if the range is one key that occurs too
// often for all to fit, as many of those as do.
fn conclude(range: Range) {
    let all = range.below + range.inside;
    let fits = all <= params.room;
    let sure = select(range.below, all, fits);
    store_bounds(0u, range.low | open_mask(range));
    store_verdict(0u, vec4(select(0u, params.len, sure > 0u), select(params.len, 0u, fits), sure, min(all, params.room)));
}

fn run(group: u32) {
    let range = narrow();
    if group == 0u && thread == 0u {
        store_lows(params.step, range.low);
        store_sizes(params.step, vec3(range.open, range.below, range.inside));
        conclude(range);
    }
    if is_settled(range) {
        return;
    }

    let shift = range.open - digit_bits(range);
    let digit_mask = (1u << digit_bits(range)) - 1u;
    let fixed = ~open_mask(range);
    for (var nth = group; nth < params.tiles; nth += params.groups) {
        // Each step starts with what the one before left in the cache.
        let tile = select(nth, params.tiles - 1u - nth, params.step % 2u == 1u);
//# filter whole_if("is_full(tile)")
        var keys: array<Key, ITEMS>;
//#   filter unroll("k", ITEMS)
        keys[k] = encode(load_keys(tile * TILE + k * THREADS + thread));
//#   endfilter
//#   filter unroll("k", ITEMS)
        if exists(tile * TILE + k * THREADS + thread) & all((keys[k] & fixed) == range.low) {
            atomicAdd(&tallies[bits_from(keys[k], shift) & digit_mask], 1u);
        }
//#   endfilter
//# endfilter
    }
    workgroupBarrier();
    for (var digit = thread; digit < DIGITS; digit += THREADS) {
        let tally = atomicLoad(&tallies[digit]);
        if tally > 0u {
            add_counts(params.step * DIGITS + digit, tally);
        }
    }
}
