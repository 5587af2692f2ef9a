// Sums floats into a slice of the places by integer atomics, whose order does not matter.
//
// A tile first finds the greatest exponent at each place. Then it adds that place's items in fixed point,
// with 38 bits below that: 19 in each of two words, which leaves them room for a tile's carries. If a
// sum cancels so far that the bits below those would show in it, the tile adds 12 more at a time, as in
// long division. One thread rounds each sum to a float, and adds those up in the order of the tiles.
//
// All scaling is done on integers, since a compiler may regroup float products and flush subnormals.

//# use launch, share, Broadcast {}

const_assert TILE <= 1u << 12u;

// A place's state. Above its exponent are flags for items that are not finite, and a NaN sets both.
// Below are a flag for a sum that takes more bits, and the number of items that have bits left.
const UP = 1u << 31u;
const DOWN = 1u << 30u;
const EXPONENT_AT = 16u;
const GOES_ON = 1u << 15u;
const UNFINISHED = GOES_ON - 1u;

const LOW = (1i << 19u) - 1i;
const STEP = 12u;

// The counters after the last place take what has none. There is one for each bank, since that may be most items.
const SPARE = 32u;
var<workgroup> states: array<atomic<u32>, COUNTERS + SPARE>;
var<workgroup> highs: array<atomic<i32>, COUNTERS + SPARE>;
var<workgroup> lows: array<atomic<u32>, COUNTERS + SPARE>;

// Subnormals have the exponent of the least normal float.
fn exponent_of(bits: u32) -> u32 {
    return max((bits >> 23u) & 0xffu, 1u);
}

fn note(counter: u32, bits: u32) {
    atomicMax(&states[counter], exponent_of(bits) << EXPONENT_AT);
    if exponent_of(bits) == 0xffu {
        atomicOr(&states[counter], select(UP, 0u, bits == 0xff800000u) | select(DOWN, 0u, bits == 0x7f800000u));
    }
}

// An item is `significand` times 2 to the `power`, in units of its place's sum.
struct Term {
    significand: i32,
    power: i32,
}

fn term_of(bits: u32, state: u32) -> Term {
    let size = i32((bits & 0x7fffffffu) - ((exponent_of(bits) - 1u) << 23u));
    let power = i32(exponent_of(bits)) + 14 - i32(state >> EXPONENT_AT);
    return Term(select(size, -size, bits >= UP), power);
}

// Adds the bits of the term's whole part that are in `mask`.
fn add_low(counter: u32, term: Term, mask: i32) {
    let whole = (term.significand << u32(clamp(term.power, 0, 31))) >> u32(clamp(-term.power, 0, 31));
    atomicAdd(&lows[counter], u32(whole & mask));
    if (term.power < 0) & (term.significand != 0) {
        atomicAdd(&states[counter], 1u);
    }
}

fn add(counter: u32, bits: u32) {
    let term = term_of(bits, atomicLoad(&states[counter]));
    atomicAdd(&highs[counter], term.significand >> min(u32(19 - term.power), 31u));
    add_low(counter, term, LOW);
}

fn add_more(counter: u32, bits: u32) {
    let state = atomicLoad(&states[counter]);
    if (counter < COUNTERS) & ((state & GOES_ON) != 0u) {
        add_low(counter, term_of(bits, state), (1i << STEP) - 1i);
    }
}

// The float that is so many `units` of a sum with this `state`.
fn scaled(units: f32, state: u32) -> f32 {
    let bits = bitcast<u32>(units);
    let exponent = i32(exponent_of(bits) + (state >> EXPONENT_AT)) - 164;
    let fraction = bits & 0x7fffffu;
    let subnormal = (fraction | 0x800000u) >> min(u32(1 - exponent), 31u);
    let normal = select((u32(exponent) << 23u) | fraction, 0x7f800000u, exponent >= 0xff);
    let finite = select((bits & UP) | select(normal, subnormal, exponent < 1), 0u, bits == 0u);
    let other = select(0x7f800000u | ((state & DOWN) << 1u), 0x7fc00000u, state >= UP + DOWN);
    return bitcast<f32>(select(finite, other, state >= DOWN));
}

var<private> goes_on: bool;

// Empties a counter and returns its sum. If that needs more bits, it makes room for them and returns 0.
fn take_sum(counter: u32) -> f32 {
    let state = atomicExchange(&states[counter], 0u);
    let carried = atomicExchange(&lows[counter], 0u);
    let high = atomicExchange(&highs[counter], 0) + i32(carried >> 19u);
    let low = i32(carried) & LOW;
    // Each unfinished item is short by under a unit, and together they must stay below 2^-25 of the sum.
    if (state < DOWN) & (u32(abs(high)) < (state & UNFINISHED) << 6u) {
        atomicStore(&states[counter], (((state >> EXPONENT_AT) - STEP) << EXPONENT_AT) | GOES_ON);
        atomicStore(&highs[counter], (high << STEP) | (low >> (19u - STEP)));
        atomicStore(&lows[counter], u32((low << STEP) & LOW));
        goes_on = true;
        return 0.0;
    }
    return scaled(f32(high) * 0x1p19 + f32(low), state);
}

// Each item's counter, and the bits of this `component`.
fn load_tile(share: Share, nth: u32, component: u32) -> array<vec2u, ITEMS> {
    var items: array<vec2u, ITEMS>;
    if nth < share.tiles {
//# unroll k < ITEMS
        let i = share.start + nth * share.stride + k * THREADS + thread;
        let counter = load_indices(min(i, share.end - 1u)) - share.slice * COUNTERS;
//#   if item_words.is_some()
        let bits = load_input(min(i, share.end - 1u) * param_item_words() + component);
//#   else
        let bits = load_input(min(i, share.end - 1u)){{ either(components > 1, "[component]", "") }};
//#   end
        items[k] = vec2(select(COUNTERS + thread % SPARE, counter, (i < share.end) & (counter < COUNTERS)), bits);
//# end
    }
    return items;
}

fn process(group: u32) {
    let component = group % COMPONENTS;
    var sums: array<f32, COUNTERS / THREADS>;
//# unroll k < counters / THREADS
    atomicStore(&states[k * THREADS + thread], 0u);
    atomicStore(&highs[k * THREADS + thread], 0);
    atomicStore(&lows[k * THREADS + thread], 0u);
//# end
    reset_max();
    let share = share_of(group / COMPONENTS);
    var ahead = load_tile(share, 0u, component);
    workgroupBarrier();
    for (var nth = 0u; nth < share.tiles; nth++) {
        // The next tile arrives while this one goes through its barriers.
        var items = ahead;
        ahead = load_tile(share, nth + 1u, component);
        note(items[k].x, items[k].y); //# unroll k < ITEMS
        workgroupBarrier();
        add(items[k].x, items[k].y); //# unroll k < ITEMS
        loop {
            workgroupBarrier();
            goes_on = false;
            sums[k] += take_sum(k * THREADS + thread); //# unroll k < counters / THREADS
            if workgroup_max(u32(goes_on)) == 0u {
                break;
            }
            for (var item = 0u; item < ITEMS; item++) {
                // The array is rotated, since an index that varies would take it out of the registers.
                let first = items[0];
                add_more(first.x, first.y);
                items[k] = items[k + 1u]; //# unroll k < ITEMS - 1
                items[ITEMS - 1u] = first;
            }
        }
    }
//# unroll k < counters / THREADS
    if k * THREADS + thread < share.room {
        store_partial((share.stored_at + k * THREADS + thread) * COMPONENTS + component, bitcast<u32>(sums[k]));
    }
//# end
}
