// Sums floats into `param_places()` groups by integer atomics, whose order does not matter.
//
// A tile first finds each group's greatest exponent. Then it adds the group's items in fixed point,
// with 38 bits below that: 19 in each of two words, which leaves them room for a tile's carries. One
// thread rounds each such sum to a float, and adds those up in the order of the tiles.

//# include "runtime/entry.wgsl"

const_assert TILE <= 1u << 12u;

// Exponents stay where a float has them. Below the least, the scale would overflow; beside an infinity
// or a NaN, it is zero.
const EXPONENT = 0xffu << 23u;
const LEAST = 18u << 23u;
const NOT_FINITE = 272u << 23u;

// The slot after the last group takes what has none.
var<workgroup> exponents: array<atomic<u32>, SLOTS + 1u>;
var<workgroup> highs: array<atomic<i32>, SLOTS + 1u>;
var<workgroup> lows: array<atomic<i32>, SLOTS + 1u>;

// Notes the exponent of an item, and returns what is left to add. Of infinities and NaNs, the two words
// count those that pull up and those that pull down.
fn note(slot: u32, bits: u32) -> u32 {
    if (bits & EXPONENT) != EXPONENT {
        atomicMax(&exponents[slot], bits & EXPONENT);
        return bits;
    }
    atomicMax(&exponents[slot], NOT_FINITE);
    atomicAdd(&highs[slot], i32(bits != 0xff800000u));
    atomicAdd(&lows[slot], i32(bits != 0x7f800000u));
    return 0u;
}

// Scaling by a power of two, and taking the whole part away, are exact.
fn add(slot: u32, bits: u32) {
    let scaled = bitcast<f32>(bits) * bitcast<f32>(NOT_FINITE - atomicLoad(&exponents[slot]));
    let high = i32(scaled);
    atomicAdd(&highs[slot], high);
    atomicAdd(&lows[slot], i32((scaled - f32(high)) * 0x1p19));
}

// Empties a slot, and returns its sum.
fn take_sum(slot: u32) -> f32 {
    let greatest = atomicExchange(&exponents[slot], LEAST);
    let high = atomicExchange(&highs[slot], 0);
    let low = atomicExchange(&lows[slot], 0);
    // Rounded, so that nothing cancels between the two.
    let carry = ((low >> 18u) + 1) >> 1u;
    let units = (f32(high + carry) * 0x1p19 + f32(low - (carry << 19u))) * 0x1p-37;
    let other = select(0x7f800000u | (u32(low > 0) << 31u), 0x7fc00000u, (low > 0) & (high > 0));
    return bitcast<f32>(select(bitcast<u32>(units * bitcast<f32>(greatest)), other, greatest == NOT_FINITE));
}

// Each item's slot, and its bits.
fn load_tile(tile: u32) -> array<vec2u, ITEMS> {
    var items: array<vec2u, ITEMS>;
    if tile < param_tiles() {
//# filter unroll("k", ITEMS)
        let i = tile * TILE + k * THREADS + thread;
        items[k] = vec2(select(SLOTS, min(load_indices(clamped(i)), SLOTS), in_bounds(i)), load_input(clamped(i)));
//# endfilter
    }
    return items;
}

fn run(group: u32) {
    var sums: array<f32, SLOTS / THREADS>;
//# filter unroll("k", SLOTS // THREADS)
    take_sum(k * THREADS + thread);
//# endfilter
    var ahead = load_tile(group);
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        // The next tile arrives while this one goes through its barriers.
        var items = ahead;
        ahead = load_tile(tile + param_groups());
        workgroupBarrier();
//# filter unroll("k", ITEMS)
        items[k].y = note(items[k].x, items[k].y);
//# endfilter
        workgroupBarrier();
//# filter unroll("k", ITEMS)
        add(items[k].x, items[k].y);
//# endfilter
        workgroupBarrier();
//# filter unroll("k", SLOTS // THREADS)
        sums[k] += take_sum(k * THREADS + thread);
//# endfilter
    }
//# filter unroll("k", SLOTS // THREADS)
    if k * THREADS + thread < param_places() {
        store_partial(group * param_places() + k * THREADS + thread, bitcast<u32>(sums[k]));
    }
//# endfilter
}
