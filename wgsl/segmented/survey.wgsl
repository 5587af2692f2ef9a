// Prepares a segmented sort. It sets a bit of `heads` where each segment starts that has items, and
// gives each segment of more than SHORT items its own tiles of `param_long_tile()`.

//# include "runtime/entry.wgsl"
//# include "lib/offsets.wgsl"

// The words of `counts`.
const LONG_TILES = 0u;
const LONG_SEGMENTS = 1u;

// Segments with so many tiles that the whole workgroup lists them.
const QUEUE = THREADS / 4u;
var<workgroup> queue: array<vec4u, QUEUE>;
var<workgroup> queued: atomic<u32>;

fn tiles_between(start: u32, end: u32) -> u32 {
    return (end - start - 1u) / param_long_tile() + 1u;
}

// `segment` is as `lib/spans.wgsl` reads it. Only malformed offsets overrun the table.
fn list_tiles(segment: vec4u, first: u32, step: u32) {
    let end = min(segment.z + tiles_between(segment.x, segment.y), param_spans_len());
    for (var tile = segment.z + first; tile < end; tile += step) {
        store_spans(tile, segment);
    }
}

fn list_segment(start: u32, end: u32) {
    let tiles = tiles_between(start, end);
    let nth = min(add_counts(LONG_SEGMENTS, 1u), param_most_long() - 1u);
    let segment = vec4(start, end, add_counts(LONG_TILES, tiles), nth);
    var place = QUEUE;
    if tiles > {{ tuning.listed_tiles }}u {
        place = atomicAdd(&queued, 1u);
    }
    if place < QUEUE {
        queue[place] = segment;
    } else {
        list_tiles(segment, 0u, 1u);
    }
}

fn run(group: u32) {
    if thread == 0u {
        atomicStore(&queued, 0u);
    }
    workgroupBarrier();
    let first = (group * THREADS + thread) * ITEMS;
    var offsets: array<u32, ITEMS + 1u>;
//# filter unroll("k", ITEMS + 1)
    offsets[k] = offset_of(min(first + k, param_cuts() - 1u));
//# endfilter
    var bits = 0u;
    var long = 0u;
//# filter unroll("k", ITEMS)
    bits |= u32(offsets[k] < offsets[k + 1u]) << (offsets[k] % 32u);
    long |= u32(offsets[k] + SHORT < offsets[k + 1u]) << k;
    if bits != 0u && (k + 1u == ITEMS || offsets[k] / 32u != offsets[k + 1u] / 32u) {
        add_heads(offsets[k] / 32u, bits);
        bits = 0u;
    }
//# endfilter

    for (; long != 0u; long &= long - 1u) {
        let segment = first + firstTrailingBit(long);
        list_segment(offset_of(segment), offset_of(segment + 1u));
    }
    workgroupBarrier();
    let count = min(atomicLoad(&queued), QUEUE);
    for (var place = 0u; place < count; place++) {
        list_tiles(queue[place], thread, THREADS);
    }
}
