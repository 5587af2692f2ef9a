// Sums floats into `param_places()` groups by integer atomics, whose order does not matter.
//
// A tile first finds each group's greatest exponent. Then it adds the group's items in fixed point,
// with 38 bits below that: 19 in each of two words, which leaves them room for a tile's carries. One
// thread rounds each such sum to a float, and adds those up in the order of the tiles.

//# include "runtime/entry.wgsl"

const_assert TILE <= 1u << 12u;
const LOW = (1u << 19u) - 1u;
const NOT_FINITE = 0xffu;

// The slot after the last group takes what has none.
var<workgroup> exponents: array<atomic<u32>, SLOTS + 1u>;
var<workgroup> highs: array<atomic<i32>, SLOTS + 1u>;
var<workgroup> lows: array<atomic<i32>, SLOTS + 1u>;

fn exponent_of(bits: u32) -> u32 {
    return max((bits >> 23u) & 0xffu, 1u);
}

// Beside an infinity or a NaN, the two words count those that pull up and those that pull down.
fn fixed_point(bits: u32, greatest: u32) -> vec2i {
    let is_negative = bits >= 0x80000000u;
    let size = bits & 0x7fffffffu;
    let significand = (size & 0x7fffffu) | (u32(size >= 0x800000u) << 23u);
    let drop = greatest - exponent_of(bits);
    let low = select(significand >> min(drop - 14u, 31u), significand << (14u - drop), drop <= 14u);
    let parts = vec2i(vec2(significand >> min(drop + 5u, 31u), low & LOW));
    let pulls = (vec2(size) > vec2(0x7f800000u)) | (vec2(size == 0x7f800000u) & vec2(!is_negative, is_negative));
    return select(select(parts, -parts, is_negative), vec2i(pulls), greatest == NOT_FINITE);
}

// Empties a slot, and returns its sum.
fn take_sum(slot: u32) -> f32 {
    let greatest = atomicExchange(&exponents[slot], 1u);
    let high = atomicExchange(&highs[slot], 0);
    let low = atomicExchange(&lows[slot], 0);
    // Rounded, so that nothing cancels between the two.
    let carry = ((low >> 18u) + 1) >> 1u;
    let units = (f32(high + carry) * 0x1p19 + f32(low - (carry << 19u))) * 0x1p-37;
    let other = select(0x7f800000u | (u32(low > 0) << 31u), 0x7fc00000u, (low > 0) & (high > 0));
    return bitcast<f32>(select(bitcast<u32>(units * bitcast<f32>(greatest << 23u)), other, greatest == NOT_FINITE));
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
        let items = ahead;
        ahead = load_tile(tile + param_groups());
        workgroupBarrier();
//# filter unroll("k", ITEMS)
        atomicMax(&exponents[items[k].x], exponent_of(items[k].y));
//# endfilter
        workgroupBarrier();
//# filter unroll("k", ITEMS)
        let parts = fixed_point(items[k].y, atomicLoad(&exponents[items[k].x]));
        atomicAdd(&highs[items[k].x], parts.x);
        atomicAdd(&lows[items[k].x], parts.y);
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
