// One step of a radix selection, from the top bits down. It reads the last step's counts to narrow
// the range of keys that holds the kth, and then counts the next digit of the keys in that range.
// Every workgroup does the narrowing, which spares a dispatch. The step that finds the range
// settled collects the keys that are sure to be candidates instead, and later steps do nothing.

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
    // The step that found it.
    step: u32,
}

var<workgroup> narrowed: Range;
var<workgroup> tallies: array<atomic<u32>, DIGITS>;
var<private> keys: array<Key, ITEMS>;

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
    var range = Range(Key(), 32u * KEY_WORDS, 0u, select(params.len, 0u, params.k == 0u), 0u);
    if params.step == 0u {
        return range;
    }
    if params.step > 1u {
        let sizes = load_sizes(params.step - 1u);
        range = Range(load_lows(params.step - 1u), sizes.x, sizes.y, sizes.z, sizes.w);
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
            narrowed = Range(range.low | placed, open, below, counts[k], params.step);
        }
        below += counts[k];
//# endfilter
    } else if thread == 0u {
        narrowed = range;
    }
    return workgroupUniformLoad(&narrowed);
}

fn load_tile(nth: u32) -> u32 {
    // Each step starts with what the one before left in the cache.
    let tile = select(nth, params.tiles - 1u - nth, params.step % 2u == 1u);
//# filter unroll("k", ITEMS)
    keys[k] = encode(load_keys(tile * TILE + k * THREADS + thread));
//# endfilter
    return tile;
}

fn count_digits(group: u32, range: Range) {
    let shift = range.open - digit_bits(range);
    let digit_mask = (1u << digit_bits(range)) - 1u;
    let fixed = ~open_mask(range);
    for (var nth = group; nth < params.tiles; nth += params.groups) {
        let tile = load_tile(nth);
//# filter unroll("k", ITEMS) | whole_if("is_full(tile)")
        if exists(tile * TILE + k * THREADS + thread) & all((keys[k] & fixed) == range.low) {
            atomicAdd(&tallies[bits_from(keys[k], shift) & digit_mask], 1u);
        }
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

// Appends the keys below `high`, or up to it, to the candidates, in no order.
fn collect(group: u32, high: Key, inclusive: bool) {
    for (var nth = group; nth < params.tiles; nth += params.groups) {
        let tile = load_tile(nth);
        let first = tile * TILE + thread;
        var wanted = 0u;
//# filter unroll("k", ITEMS) | whole_if("is_full(tile)")
        let is_wanted = select(precedes(keys[k], high), !precedes(high, keys[k]), inclusive);
        wanted |= u32(exists(first + k * THREADS) & is_wanted) << k;
//# endfilter
        if wanted != 0u {
            var at = add_counts(params.step * DIGITS, countOneBits(wanted));
//# filter unroll("k", ITEMS)
            if (wanted & (1u << k)) != 0u {
                store_candidates(at, decode(keys[k]));
                store_origins(at, first + k * THREADS);
                at++;
            }
//# endfilter
        }
    }
}

fn run(group: u32) {
    let range = narrow();
    // If they do not all fit, the range is one key, and `ties.wgsl` adds as many of it as do.
    let all = range.below + range.inside;
    let fits = all <= params.room;
    if group == 0u && thread == 0u {
        store_lows(params.step, range.low);
        store_sizes(params.step, vec4(range.open, range.below, range.inside, range.step));
        store_verdict(0u, vec3(select(params.len, 0u, fits), range.below, min(all, params.room)));
    }
    if !is_settled(range) {
        count_digits(group, range);
    } else if range.step == params.step && all > 0u {
        collect(group, range.low | open_mask(range), fits);
    }
}
