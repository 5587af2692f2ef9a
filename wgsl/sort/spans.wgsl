// Says which of the `keys` a tile of a radix sort holds. With `spans`, the sort runs within each long segment,
// which has tiles of its own. The tiles between those are empty.
// If the offsets were malformed, segments may overlap or lack tiles, but all tiles still lie within the keys.

//# use digits

struct Span {
    tile: u32,
    start: u32,
    count: u32,
    // The segment: its first tile, its keys, and where its counts begin in `totals`.
    first_tile: u32,
    origin: u32,
    len: u32,
    totals: u32,
}

fn span_of(tile: u32) -> Span {
//# if spans.is_some()
    // The segment's start, end, first tile and number.
    let segment = load_spans(tile);
    let start = segment.x + (tile - segment.z) * TILE;
    let count = min(segment.y - start, TILE);
    let totals = segment.w * param_passes() * RADIX;
    return Span(tile, start, count, segment.z, segment.x, segment.y - segment.x, totals);
//# else
    return Span(tile, tile * TILE, items_in(tile), 0u, 0u, param_len(), 0u);
//# end
}
