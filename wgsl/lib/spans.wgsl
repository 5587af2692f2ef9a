// Says which of the port `keys` a tile of a radix sort holds, and counts their digits.
//
// With the port `spans`, the sort runs within each long segment, which has tiles of its own. If the
// offsets were malformed those may overlap, but they still lie within the keys.

//# include "lib/digits.wgsl"

struct Span {
    tile: u32,
    start: u32,
    count: u32,
    // The segment: its first tile, its keys, and where its counts begin in the port `totals`.
    first_tile: u32,
    origin: u32,
    len: u32,
    totals: u32,
}

fn span_of(tile: u32) -> Span {
//# if ports.spans
    // The segment's start, end, first tile and number.
    let segment = load_spans(tile);
    let first_tile = min(segment.z, tile);
    let start = min(segment.x + (tile - first_tile) * TILE, segment.y - 1u);
    let count = min(segment.y - start, TILE);
    let totals = segment.w * param_places() * RADIX;
    return Span(tile, start, count, first_tile, segment.x, segment.y - segment.x, totals);
//# else
    return Span(tile, tile * TILE, items_in(tile), 0u, 0u, param_len(), 0u);
//# endif
}

const_assert THREADS >= RADIX;
// A count for each digit, and in a sort's pass then where its keys go.
var<workgroup> by_digit: array<atomic<u32>, RADIX>;

// Counts the digits of a tile in `by_digit`.
fn count_digits(span: Span) {
    if thread < RADIX {
        atomicStore(&by_digit[thread], 0u);
    }
    workgroupBarrier();
    // As the fallback of a look-back this is rare, and must leave the registers to its caller.
//# set batch = 1 if LOOK_BACK else ITEMS
//# filter unroll("first", ITEMS // batch, LOOK_BACK is defined) | full_tile_if("span.count == TILE", LOOK_BACK is defined)
    var keys: array<Key, {{ batch }}>;
//#   filter unroll("k", batch)
    keys[k] = encode(load_keys_clamped(span.start + (first + k) * THREADS + thread));
//#   endfilter
//#   filter unroll("k", batch)
    if full_tile | ((first + k) * THREADS + thread < span.count) {
        atomicAdd(&by_digit[digit_of(keys[k])], 1u);
    }
//#   endfilter
//# endfilter
    workgroupBarrier();
}
