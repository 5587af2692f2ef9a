// Sorts up to ROOM entries within a workgroup. Interpolation between two bounds spreads them over about as many
// bins, and then each is compared with the rest of its bin. If that leaves a bin crowded, the workgroup draws
// knots from its entries, and interpolates between those.
//
// The kernel leaves entries in `entries` and a word for each in `carried`, striped. It calls `spread`, and then
// `place_of` for each. It needs ROOM, `entries.wgsl`, and a `workgroup_scan` of sums.

//# use Broadcast {}

//# let (share, knots) = ((ITEMS - 1).min(5), (THREADS / 4).min(64))
const SHARE = {{ share }}u;
const BINS = THREADS * SHARE;
const KNOTS = {{ knots }}u;
// A bin with more entries is crowded.
const CROWD = 64u;
// Most bins have at most four entries. In the others, so many more are compared at a time.
const STRIDE = 8u;

// The arena has a plane for each word of an entry. Until the entries go there, the first plane has the bins,
// and the knots lie behind those.
const PLANE = ROOM + STRIDE;
var<workgroup> arena: array<array<atomic<u32>, PLANE>, KEY_WORDS + 1u>;

const KNOTS_AT = BINS;
const DRAWN_AT = KNOTS_AT + KNOTS + 1u;
const RANKS_AT = DRAWN_AT + KNOTS;
const_assert RANKS_AT + KNOTS <= PLANE && THREADS % KNOTS == 0u && ROOM < (1u << 16u) && BINS / KNOTS < 128u;

var<private> entries: array<Ranked, ITEMS>;
var<private> carried: array<u32, ITEMS>;

fn get_word(plane: u32, at: u32) -> u32 {
    return atomicLoad(&arena[plane][at]);
}

fn put_word(plane: u32, at: u32, word: u32) {
    atomicStore(&arena[plane][at], word);
}

fn get_entry(at: u32) -> Ranked {
    var entry: Ranked;
    entry[word] = atomicLoad(&arena[word][at]); //# unroll word < key_words + 1
    return entry;
}

fn put_entry(at: u32, entry: Ranked) {
    atomicStore(&arena[word][at], entry[word]); //# unroll word < key_words + 1
}

struct Bounds {
    low: Ranked,
    high: Ranked,
}

// Maps the entries between two bounds onto bins, and never out of order. It keeps 32 bits of an entry: those
// of the key in which the bounds differ, and below them the top of the index.
struct Line {
    low: Key,
    // How far the key's distance from `low` is shifted down, and then up.
    down: u32,
    up: u32,
    origin: u32,
    // The shift that makes 32 bits of the whole line, and the bins for each 2^16 of its top half.
    stretch: u32,
    slope: u32,
}

// The leading zeros that all indices have.
var<private> index_zeros: u32;

// The top of an entry's index, in so many `bits`.
fn below_key(entry: Ranked, bits: u32) -> u32 {
    return (index_in(entry) << (index_zeros - 1u)) >> (31u - bits);
}

fn along(line: Line, entry: Ranked) -> u32 {
//# if key_words == 1
    let distance = (key_in(entry) - line.low) >> line.down;
//# else
    let whole = subtract_64(key_in(entry), line.low);
    let distance = bits_from(whole, line.down) | select(0u, (whole.y << 1u) << (~line.down & 31u), line.down < 32u);
//# end
    return (distance << line.up) + below_key(entry, line.up) - line.origin;
}

fn line_between(low: Ranked, high: Ranked, bins: u32) -> Line {
//# if key_words == 1
    let bits = 32u - countLeadingZeros(key_in(high) - key_in(low));
//# else
    let zeros = countLeadingZeros(subtract_64(key_in(high), key_in(low)));
    let bits = 64u - zeros.y - select(0u, zeros.x, zeros.y == 32u);
//# end
    let down = max(param_first_bit(), max(bits, 32u) - 32u);
    var line = Line(key_in(low), down, 32u - max(bits, down + 1u) + down, 0u, 0u, 0u);
    line.origin = below_key(low, line.up);
    let length = along(line, high) | 1u;
    line.stretch = countLeadingZeros(length);
    line.slope = (bins << 16u) / (((length << line.stretch) >> 16u) + 1u);
    return line;
}

fn bin_on(line: Line, entry: Ranked) -> u32 {
    return (((along(line, entry) << line.stretch) >> 16u) * line.slope) >> 16u;
}

fn knot(number: u32) -> Ranked {
    return get_entry(KNOTS_AT + number);
}

// The line from a knot to the next. All that the knot itself does not tell lies in one word, in place of its rank.
fn draw_line(number: u32) {
    let line = line_between(knot(number), knot(number + 1u), BINS / KNOTS);
    put_word(0u, RANKS_AT + number, line.down | (line.up << 8u) | (line.stretch << 16u) | (line.slope << 24u));
}

fn line_from(number: u32) -> Line {
    let low = knot(number);
    let bytes = (vec4(get_word(0u, RANKS_AT + number)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
    return Line(key_in(low), bytes.x, bytes.y, below_key(low, bytes.y), bytes.z, bytes.w);
}

// Sorts `low` and a random choice of the entries into knots, which `high` follows.
fn draw_knots(count: u32, low: Ranked, high: Ranked) {
    const SHARERS = THREADS / KNOTS;
    let held = (count + THREADS - 1u - thread) / THREADS;
    let choice = scrambled(count * THREADS + thread) % max(held, 1u);
    var mine = high;
    mine = select(mine, masked(entries[k]), (k == choice) & (held > 0u)); //# unroll k < ITEMS
    if thread % SHARERS == 0u {
        put_entry(DRAWN_AT + thread / SHARERS, select(mine, low, thread == 0u));
        put_word(0u, RANKS_AT + thread / SHARERS, 0u);
    }
    workgroupBarrier();
    mine = get_entry(DRAWN_AT + thread % KNOTS);
    var rank = 0u;
    for (var four = thread / KNOTS * 4u; four < KNOTS; four += SHARERS * 4u) {
//# unroll j < 4
        let other = get_entry(DRAWN_AT + four + j);
        rank += u32(select(beats(other, mine), !beats(mine, other), four + j < thread % KNOTS));
//# end
    }
    atomicAdd(&arena[0][RANKS_AT + thread % KNOTS], rank);
    workgroupBarrier();
    if thread < KNOTS {
        put_entry(KNOTS_AT + get_word(0u, RANKS_AT + thread), mine);
    }
    if thread == 0u {
        put_entry(KNOTS_AT + KNOTS, high);
    }
    workgroupBarrier();
}

// Each entry's bin, and later that bin's extent.
var<private> bins: array<u32, ITEMS>;
// Each entry's turn in its bin, and later its position in the arena.
var<private> turns: array<u32, ITEMS>;

fn bin_by_knots(count: u32) {
    if thread < KNOTS {
        draw_line(thread);
    }
    bins[k] = 0u; //# unroll k < ITEMS
//# unroll k < ITEMS
    if k * THREADS < count {
//#   unroll level < knots.ilog2()
        const step = KNOTS >> (level + 1u);
        bins[k] |= select(step, 0u, beats(masked(entries[k]), knot(bins[k] + step)));
//#   end
    }
//# end
    workgroupBarrier();
//# unroll k < ITEMS
    if k * THREADS < count {
        bins[k] = bins[k] * (BINS / KNOTS) + bin_on(line_from(bins[k]), masked(entries[k]));
    }
//# end
}

fn clear_bins() {
    put_word(0u, k * THREADS + thread, 0u); //# unroll k < share
}

// Counts the entries of each bin. Returns the latest turn that one of the thread's has got.
fn take_turns(count: u32) -> u32 {
    var latest = 0u;
    turns = array<u32, ITEMS>();
//# unroll k < ITEMS
    if k * THREADS + thread < count {
        turns[k] = atomicAdd(&arena[0][bins[k]], 1u);
    }
//# end
    latest = max(latest, turns[k]); //# unroll k < ITEMS
    return latest;
}

// Leaves in each bin its extent: its start, with its end in the top half.
fn lay_out_bins() {
    var sizes: array<u32, SHARE>;
    var mine = 0u;
//# unroll k < share
    sizes[k] = get_word(0u, thread * SHARE + k);
    mine += sizes[k];
//# end
    var start = workgroup_scan(mine).before;
//# unroll k < share
    put_word(0u, thread * SHARE + k, start * 0x10001u + (sizes[k] << 16u));
    start += sizes[k];
//# end
    workgroupBarrier();
}

// Puts `count` entries in order of bin. All lie within `bounds`, and the bins must be clear. From here on a
// thread has other entries, so that neighbouring threads read the same bins.
fn spread(count: u32, bounds: Bounds) {
    let line = line_between(bounds.low, bounds.high, BINS);
    bins[k] = bin_on(line, masked(entries[k])); //# unroll k < ITEMS
    if workgroup_max(u32(take_turns(count) > CROWD)) > 0u {
        clear_bins();
        draw_knots(count, bounds.low, bounds.high);
        bin_by_knots(count);
        take_turns(count);
        workgroupBarrier();
    }
    lay_out_bins();

    bins[k] = get_word(0u, min(bins[k], BINS)); //# unroll k < ITEMS
    turns[k] += bins[k] & 0xffffu; //# unroll k < ITEMS
    workgroupBarrier();
    // The extents and the carried words go through the arena first, and then the entries stay in it.
//# unroll k < ITEMS
    if k * THREADS + thread < count {
        put_word(0u, turns[k], bins[k]);
        put_word(1u, turns[k], carried[k]);
    }
//# end
    workgroupBarrier();
//# unroll k < ITEMS
    if k * THREADS < count {
        bins[k] = get_word(0u, min(k * THREADS + thread, ROOM));
        carried[k] = get_word(1u, min(k * THREADS + thread, ROOM));
    }
//# end
    workgroupBarrier();
//# unroll k < ITEMS
    if k * THREADS + thread < count {
        put_entry(turns[k], entries[k]);
    }
//# end
    if thread < STRIDE {
        put_entry(count + thread, NOBODY);
    }
    workgroupBarrier();
}

// The place in the sorted order of an `entry` whose bin has this `extent`. Looking past the bin does no harm,
// since all that follows is greater.
fn place_of(entry: Ranked, extent: u32) -> u32 {
    let start = extent & 0xffffu;
    var place = start;
    place += u32(beats(masked(get_entry(start + j)), masked(entry))); //# unroll j < 4
    for (var at = start + 4u; at < (extent >> 16u); at += STRIDE) {
        place += u32(beats(masked(get_entry(at + j)), masked(entry))); //# unroll j < 8
    }
    return place;
}
