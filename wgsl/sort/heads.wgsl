// Says which segment each position of a tile lies in, from a bit for each position that starts one. It needs
// a `workgroup_scan` of sums.

//# use Bits {}

// For each 32 positions, their heads and the number of heads before them. The tile's first is left out.
var<workgroup> head_ranks: array<vec2u, TILE / 32u>;

// Segments are tiny if each aligned 32 positions have a head, so that none has more than 63 items.
const TINY = 3u;

// Each thread passes the heads of 32 items. Those past `count` are padding, and make one segment.
// Returns how many digits tell the segments apart, or TINY if their mean width is below COUNTED.
fn note_heads(heads: u32, count: u32) -> u32 {
    let first = thread * 32u;
    let mine = heads & bits_below(min(count + 1u, TILE), first) & ~bits_below(1u, first);
    let has_none = (mine == 0u) & (first > 0u) & (first < count);
    // The top half counts the words that have none.
    let scanned = workgroup_scan(countOneBits(mine) | (u32(has_none) << 16u));
    if first < TILE {
        head_ranks[thread] = vec2(mine, scanned.before & 0xffffu);
    }
    let all = scanned.total & 0xffffu;
    let is_tiny = (all == scanned.total) & (count < (all + 1u) * COUNTED);
    return broadcast(select(u32(all > 0u) + u32(all >= RADIX), TINY, is_tiny));
}

fn segment_of(at: u32) -> u32 {
    let entry = head_ranks[at >> 5u];
    return entry.y + countOneBits(entry.x << (~at & 31u));
}

// The start and the end of the TINY segment that `at` lies in. Padding gets an empty one.
fn tiny_segment_at(at: u32, count: u32) -> vec2u {
    let word = at >> 5u;
    let first = at & ~31u;
    let up_to = head_ranks[word].x & bits_below(at + 1u, first);
    let after = head_ranks[word].x ^ up_to;
    let earlier = select(0u, head_ranks[max(word, 1u) - 1u].x, word > 0u);
    let later = head_ranks[min(word + 1u, TILE / 32u - 1u)].x;
    let start = select(select(0u, first - 32u + firstLeadingBit(earlier), earlier != 0u), first + firstLeadingBit(up_to), up_to != 0u);
    let end = first + countTrailingZeros(after) + select(0u, countTrailingZeros(later), after == 0u);
    return select(vec2(at), vec2(start, min(end, count)), at < count);
}
