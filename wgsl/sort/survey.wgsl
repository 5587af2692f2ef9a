// Prepares a segmented sort. It sets a bit of `heads` where each segment starts that has items, and
// gives each segment of more than SHORT items its own tiles of `param_long_tile()`.

//# use launch, offsets

// The words of `counts`.
const LONG_TILES = 0u;
const LONG_SEGMENTS = 1u;

// A segment with more tiles than this joins a queue, and the whole workgroup lists them.
const MANY_TILES = 16u;
const QUEUE = THREADS / 4u;
var<workgroup> queue: array<vec4u, QUEUE>;
var<workgroup> queued: atomic<u32>;

fn tiles_between(start: u32, end: u32) -> u32 {
    return (end - start - 1u) / param_long_tile() + 1u;
}

// `segment` is as `spans.wgsl` reads it. Only malformed offsets overrun the table.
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
    var at = QUEUE;
    if tiles > MANY_TILES {
        at = atomicAdd(&queued, 1u);
    }
    if at < QUEUE {
        queue[at] = segment;
    } else {
        list_tiles(segment, 0u, 1u);
    }
}

fn process(group: u32) {
    if thread == 0u {
        atomicStore(&queued, 0u);
    }
    workgroupBarrier();
    let first = (group * THREADS + thread) * ITEMS;
    var offsets: array<u32, ITEMS + 1u>;
    offsets[k] = offset_of(min(first + k, param_cuts() - 1u)); //# unroll k < ITEMS + 1
    var bits = 0u;
    var long = 0u;
//# unroll k < ITEMS
    bits |= u32(offsets[k] < offsets[k + 1u]) << (offsets[k] % 32u);
    long |= u32(offsets[k] + SHORT < offsets[k + 1u]) << k;
    if bits != 0u && (k + 1u == ITEMS || offsets[k] / 32u != offsets[k + 1u] / 32u) {
        add_heads(offsets[k] / 32u, bits);
        bits = 0u;
    }
//# end

    for (; long != 0u; long &= long - 1u) {
        let segment = first + firstTrailingBit(long);
        list_segment(offset_of(segment), offset_of(segment + 1u));
    }
    workgroupBarrier();
    let count = min(atomicLoad(&queued), QUEUE);
    for (var at = 0u; at < count; at++) {
        list_tiles(queue[at], thread, THREADS);
    }
}
